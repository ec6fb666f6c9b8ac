package dev.waybill.spark;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.ExecutorAllocationClient;
import org.apache.spark.SparkContext;

/** Limits the wait of a job that has lost every executor, which Spark would never end. */
final class Starvation {
  private Starvation() {}

  /** Joins the work, for as long as there are executors to do it. */
  static void await(CompletableFuture<?> work, SparkContext context) {
    Duration timeout = Settings.timeout(context.conf());
    long starved = 0;
    while (!work.thenApply(done -> true).completeOnTimeout(false, 1, TimeUnit.SECONDS).join()) {
      starved = hasNoExecutor(context) ? starved + 1 : 0;
      if (starved > timeout.toSeconds()) {
        throw new StatementException(
                ErrorCode.REMOTE,
                "the Spark master "
                    + context.master()
                    + " has given no executor for "
                    + timeout.toSeconds()
                    + " s")
            .withHint("check it and its workers; to wait longer, set " + Settings.TIMEOUT);
      }
    }
  }

  static boolean hasNoExecutor(SparkContext context) {
    return context.schedulerBackend() instanceof ExecutorAllocationClient cluster
        && cluster.getExecutorIds().isEmpty();
  }
}
