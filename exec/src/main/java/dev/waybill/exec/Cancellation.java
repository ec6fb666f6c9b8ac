package dev.waybill.exec;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** Lets any thread stop one statement, before or while it runs. */
public final class Cancellation {
  private final Set<Runnable> listeners = new CopyOnWriteArraySet<>();
  private volatile boolean cancelled;

  /** Returns at once. The statement then fails with {@link ErrorCode#CANCELLED}. */
  public void cancel() {
    cancelled = true;
    listeners.forEach(Runnable::run);
  }

  /** Fails if the statement has been cancelled. */
  public void check() {
    if (cancelled) {
      throw new StatementException(ErrorCode.CANCELLED, "the statement was cancelled");
    }
  }

  void listen(Runnable listener) {
    listeners.add(listener);
  }

  void forget(Runnable listener) {
    listeners.remove(listener);
  }
}
