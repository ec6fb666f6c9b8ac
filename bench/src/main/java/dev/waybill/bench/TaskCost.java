package dev.waybill.bench;

import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.spark.SparkRunner;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/**
 * What one more task costs the control node, on the cluster of {@code scripts/with-spark}: a query
 * with a shuffle runs in few tasks and in many. The CPU time is that of Java's threads, which
 * leaves out its compiler and collector.
 */
final class TaskCost extends SparkListener {
  private static final String QUERY =
      "SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM orders GROUP BY o_custkey) t";
  private static final int FEW = 2;
  private static final int MANY = 60;

  /** The later half count. */
  private static final int ROUNDS = 10;

  private final LongAdder started = new LongAdder();

  private record Spent(long tasks, double millis) {}

  private TaskCost() {}

  /** In milliseconds, over a warehouse that has TPC-H's tables. */
  static double measure(Warehouse warehouse) throws Exception {
    try {
      Session few = session(warehouse, FEW);
      Session many = session(warehouse, MANY);
      few.query(QUERY).toList();
      TaskCost cost = new TaskCost();
      SparkContext.getOrCreate().addSparkListener(cost);
      double[] each = new double[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        Spent less = cost.run(few);
        Spent more = cost.run(many);
        each[round] = (more.millis - less.millis) / (more.tasks - less.tasks);
        System.out.printf(
            Locale.ROOT,
            "%d tasks took %.0f ms of the control node's CPU, and %d took %.0f ms%n",
            less.tasks,
            less.millis,
            more.tasks,
            more.millis);
      }
      double median = Arrays.stream(each).skip(ROUNDS / 2).sorted().toArray()[ROUNDS / 4];
      System.out.printf(Locale.ROOT, "Measured: %.1f ms for each task%n%n", median);
      return median;
    } finally {
      SparkRunner.stop();
    }
  }

  private static Session session(Warehouse warehouse, int tasks) {
    return warehouse.session(
        Session.Options.DEFAULT.withRunner(
            SparkBenchmark.runner(Map.of("spark.waybill.tasks", Integer.toString(tasks)))));
  }

  private Spent run(Session session) throws Exception {
    Map<Long, Long> before = cpuNanos();
    session.query(QUERY).toList();
    SparkContext.getOrCreate().listenerBus().waitUntilEmpty();
    long nanos =
        cpuNanos().entrySet().stream()
            .mapToLong(
                thread -> Math.max(0, thread.getValue() - before.getOrDefault(thread.getKey(), 0L)))
            .sum();
    return new Spent(started.sumThenReset(), nanos / 1e6);
  }

  private static Map<Long, Long> cpuNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    Map<Long, Long> byThread = new HashMap<>();
    for (long id : threads.getAllThreadIds()) {
      byThread.put(id, threads.getThreadCpuTime(id));
    }
    return byThread;
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart start) {
    started.increment();
  }
}
