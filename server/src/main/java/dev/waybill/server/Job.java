package dev.waybill.server;

import dev.waybill.engine.Session;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request's work in a session. It waits its turn, runs once, and can be stopped. */
public final class Job {
  private final Admission admission;
  private final String protocol;
  private volatile Session session;
  private final AtomicReference<@Nullable StatementException> stopped = new AtomicReference<>();

  /** Completed with whether it may run. */
  final CompletableFuture<Boolean> turn = new CompletableFuture<>();

  private Duration limit;
  private BooleanSupplier abandoned = () -> false;
  private volatile OptionalLong started = OptionalLong.empty();
  private volatile String outcome = "ok";
  private boolean ended;

  Job(Admission admission, String protocol, Session session, Duration limit) {
    this.admission = admission;
    this.protocol = protocol;
    this.session = session;
    this.limit = limit;
  }

  /** Shortens the time that it may run. */
  public Job within(Duration time) {
    limit = time.compareTo(limit) < 0 ? time : limit;
    return this;
  }

  /** Has it cancelled once its client has gone. The test is asked often, and must not block. */
  public Job until(BooleanSupplier clientGone) {
    abandoned = clientGone;
    return this;
  }

  /**
   * Does the work on this thread, when its turn comes.
   *
   * @throws StatementException {@link ErrorCode#BUSY} or {@link ErrorCode#CANCELLED} if the work
   *     did not begin, or else what the work threw
   */
  public <T> T run(Supplier<T> work) {
    long arrived = System.nanoTime();
    try {
      admission.enter(this);
      started = OptionalLong.of(System.nanoTime());
      check();
      return work.get();
    } catch (StatementException e) {
      throw failed(e);
    } catch (RuntimeException | Error e) {
      outcome = "error";
      throw e;
    } finally {
      synchronized (this) {
        ended = true;
      }
      admission.leave(this, protocol, outcome, Duration.ofNanos(System.nanoTime() - arrived));
    }
  }

  /** Goes on in another session, with the same turn and what is left of its time. */
  public void moveTo(Session next) {
    session = next;
    check();
  }

  /** Fails if it has been stopped. Work that runs several scripts asks between them. */
  public void check() {
    StatementException why = stopped.get();
    if (why != null) {
      throw why;
    }
  }

  /**
   * Notes a failure for the metrics, and gives it as the client should see it: a cancellation says
   * whether it was a time-out or a shutdown.
   */
  public StatementException failed(StatementException error) {
    StatementException why = stopped.get();
    StatementException shown = error.code() == ErrorCode.CANCELLED && why != null ? why : error;
    outcome =
        switch (shown.code()) {
          case BUSY, CANCELLED, TIMED_OUT -> shown.code().label();
          default -> "error";
        };
    return shown;
  }

  /** Any thread may call it, whether the job waits, runs or has ended. */
  public void cancel() {
    stop(new StatementException(ErrorCode.CANCELLED, "the statement was cancelled"));
  }

  synchronized void stop(StatementException why) {
    // The session may have gone on to its next job.
    if (!ended) {
      stopped.compareAndSet(null, why);
      turn.complete(false);
      session.cancel();
    }
  }

  /** A session forgets a cancellation that comes between its scripts, so this repeats it. */
  void watch() {
    if (stopped.get() != null || abandoned.getAsBoolean()) {
      cancel();
    } else if (started.isPresent() && System.nanoTime() - started.getAsLong() > limit.toNanos()) {
      String seconds = BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString();
      stop(
          new StatementException(
              ErrorCode.TIMED_OUT, "the request ran for more than its " + seconds + " s"));
    }
  }
}
