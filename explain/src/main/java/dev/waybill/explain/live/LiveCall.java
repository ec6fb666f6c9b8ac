package dev.waybill.explain.live;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** One request to a server, which any thread can cancel. */
public final class LiveCall {
  /** A server that has stalled may not answer a goodbye either. */
  private static final long HANG_UP_MILLIS = 1_000;

  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
  private volatile Runnable hangUp = () -> {};

  /** Returns at once. The call then fails with {@link CancellationException}. */
  public void cancel() {
    cancelled.complete(true);
  }

  /** Says how to stop the server's work, and fails if that is already wanted. */
  void stopsBy(Runnable stop) {
    hangUp = stop;
    check();
  }

  private void check() {
    if (cancelled.isDone()) {
      throw new CancellationException();
    }
  }

  /** A socket cannot be interrupted, so the exchange has a thread that can be left behind. */
  <T> T await(Supplier<T> exchange, Address server, Duration timeout) {
    CompletableFuture<T> reply = CompletableFuture.supplyAsync(exchange, LiveCall::start);
    try {
      CompletableFuture.anyOf(reply, cancelled)
          .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
          .join();
      check();
      return reply.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof TimeoutException) {
        throw server.timedOut(timeout);
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    } finally {
      if (!reply.isDone()) {
        cancel();
        CompletableFuture.runAsync(hangUp, LiveCall::start)
            .handle((done, failure) -> true)
            .completeOnTimeout(false, HANG_UP_MILLIS, TimeUnit.MILLISECONDS)
            .join();
      }
    }
  }

  private static void start(Runnable work) {
    Thread thread = new Thread(work, "waybill-live");
    thread.setDaemon(true);
    thread.start();
  }
}
