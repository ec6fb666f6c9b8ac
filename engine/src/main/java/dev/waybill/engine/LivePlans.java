package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.document.PlanDocument;
import dev.waybill.explain.findings.Findings;
import dev.waybill.explain.live.LiveCall;
import dev.waybill.explain.live.LiveEngine;
import dev.waybill.explain.live.LiveException;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Asks another engine's server for plans. Every failure is a {@link StatementException}. */
public final class LivePlans {
  private LivePlans() {}

  /** The statements of a script in the server's own dialect. */
  public static List<String> statements(LiveEngine engine, String script) {
    return translated(() -> engine.statements(script));
  }

  /** The plan of one of those, with its findings. Interrupting the thread cancels the call. */
  public static PlanDocument of(LiveEngine engine, String statement) {
    LiveCall call = new LiveCall();
    return DeepThread.start(() -> of(engine, statement, call)).result(call::cancel);
  }

  static PlanDocument of(LiveEngine engine, String statement, LiveCall call) {
    return Failures.guarded(
        () -> Findings.addTo(translated(() -> engine.explain(statement, call))));
  }

  private static <T> T translated(Supplier<T> work) {
    try {
      return work.get();
    } catch (CancellationException e) {
      throw new StatementException(ErrorCode.CANCELLED, "the statement was cancelled", e);
    } catch (LiveException e) {
      StatementException failure =
          new StatementException(ErrorCode.REMOTE, requireNonNull(e.getMessage()), e);
      throw e.hint().isEmpty() ? failure : failure.withHint(e.hint());
    }
  }
}
