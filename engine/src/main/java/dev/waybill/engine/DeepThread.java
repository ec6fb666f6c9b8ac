package dev.waybill.engine;

import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A thread with room for the deepest statement. The planner and DuckDB both recurse, and a stack
 * overflow in native code ends the process, so the caller's stack is never relied on.
 */
final class DeepThread<T> {
  /** Address space only: pages are committed as they are touched. */
  private static final long STACK_BYTES = 512L << 20;

  /** Starting a thread costs as much as a small query, so one waits a moment for more work. */
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          2,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          task -> {
            Thread thread = new Thread(null, task, "waybill-statement", STACK_BYTES);
            thread.setDaemon(true);
            return thread;
          });

  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile @Nullable Thread thread;
  private Optional<T> result = Optional.empty();
  private @Nullable Throwable thrown;

  private DeepThread() {}

  static <T> DeepThread<T> start(Supplier<T> work) {
    DeepThread<T> started = new DeepThread<>();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    THREADS.execute(() -> started.run(work, loader));
    return started;
  }

  /** Does some work that cannot be cancelled, and from which only a failure to show escapes. */
  static <T> T call(Supplier<T> work) {
    return start(() -> Failures.guarded(work)).result(() -> {});
  }

  private void run(Supplier<T> work, ClassLoader loader) {
    Thread.currentThread().setContextClassLoader(loader);
    thread = Thread.currentThread();
    try {
      result = Optional.of(work.get());
    } catch (Throwable e) {
      thrown = e;
    } finally {
      ended.countDown();
    }
  }

  /** The work's result, or what it threw. */
  T result(Runnable onInterrupt) {
    await(onInterrupt);
    if (thrown instanceof Error error) {
      throw error;
    }
    if (thrown != null) {
      throw thrown instanceof RuntimeException unchecked
          ? unchecked
          : new IllegalStateException(thrown);
    }
    return result.orElseThrow();
  }

  /** Waits for the work to end, even if interrupted: nothing may go on writing behind a caller. */
  void await(Runnable onInterrupt) {
    boolean interrupted = false;
    while (ended.getCount() > 0 && !Thread.currentThread().equals(thread)) {
      try {
        ended.await();
      } catch (InterruptedException e) {
        interrupted = true;
        onInterrupt.run();
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
