package dev.waybill.engine;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;

/**
 * Measures the plans that {@link Session#explain} gave for one script. Each statement runs by
 * itself, so one is refused if it follows a statement whose effect would be missing.
 */
public final class Measurer {
  private final Session session;
  private int plans;
  private boolean followsUnrun;

  public Measurer(Session session) {
    this.session = session;
  }

  /** The script's next result, with measurements if it is a plan. A failure is thrown. */
  public Result measured(Result result) {
    if (!(result instanceof Result.Planned planned)) {
      followsUnrun |= !(result instanceof Result.Failed);
      return result;
    }
    plans++;
    String which = "plan " + plans + " cannot be measured: ";
    if (followsUnrun) {
      throw new StatementException(
              ErrorCode.UNSUPPORTED,
              which + "it follows a statement that measuring does not run, such as DDL or SET")
          .withHint("measure it alone, or run a script with EXPLAIN ANALYZE in it");
    }
    try {
      return new Result.Planned(planned.plan(), session.analyze(planned.plan().statement()));
    } catch (StatementException e) {
      // Its place is in the one statement, and would mislead as a place in the script.
      throw new StatementException(e.code(), which + e.getMessage(), e).withHint(e::hint);
    }
  }
}
