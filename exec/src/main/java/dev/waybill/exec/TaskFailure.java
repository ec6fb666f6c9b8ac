package dev.waybill.exec;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import org.jspecify.annotations.Nullable;

/** Why a task failed, in a form that travels to the control node. */
public final class TaskFailure extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final String ELSEWHERE =
      "this failed on an executor, which must reach the warehouse's files by itself, with credentials of its own for S3";

  /** Absent where the statement must start again. */
  private final @Nullable ErrorCode code;

  private final @Nullable String hint;
  private final int number;

  private TaskFailure(@Nullable ErrorCode code, String message, @Nullable String hint, int number) {
    super(message, null, false, false);
    this.code = code;
    this.hint = hint;
    this.number = number;
  }

  TaskFailure(StatementException cause) {
    this(
        cause.code(),
        cause.getMessage(),
        cause.hint().orElse(cause.code() == ErrorCode.IO ? ELSEWHERE : null),
        cause.signal().number());
  }

  /** Rows that might differ from one run to the next were lost, and computed again. */
  static TaskFailure recomputed() {
    return new TaskFailure(null, "executors kept being lost while the statement ran", null, 0);
  }

  boolean is(ErrorCode kind) {
    return code == kind;
  }

  boolean restartsStatement() {
    return code == null;
  }

  /** Whether another attempt at the same task may do better. */
  public boolean mayPass() {
    return code == ErrorCode.IO || code == ErrorCode.OUT_OF_MEMORY || code == ErrorCode.CANCELLED;
  }

  StatementException reported() {
    StatementException failure =
        code == null
            ? new StatementException(ErrorCode.REMOTE, String.valueOf(getMessage()))
            : new StatementException(code, String.valueOf(getMessage())).numbered(number);
    return hint == null ? failure : failure.withHint(hint);
  }
}
