package dev.waybill.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import dev.waybill.cli.sample.Sample;
import dev.waybill.engine.RunnerChoice;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.plan.type.Collation;
import dev.waybill.spark.SparkRunner;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * TPC-H on the cluster of {@code scripts/with-spark}: the spark runner, Spark with Comet, and Spark
 * SQL. Each in turn is an application with all the cores, and the same memory for each executor.
 * The peers read bucketed copies of the warehouse's files, since they cannot use its buckets.
 */
@AutoService(Benchmark.class)
public final class SparkBenchmark implements Benchmark {
  /** An engine stops warming up, and later being timed, after the pass that takes it past this. */
  private static final Duration ENOUGH = Duration.ofSeconds(90);

  private static final int WARM_UP_PASSES = 6;
  private static final int HEAP_GB = 1;
  private static final int NATIVE_GB = 3;

  private interface Engine {
    List<List<@Nullable Object>> answer(int query) throws IOException;
  }

  private final Map<Integer, List<List<@Nullable Object>>> answers = new HashMap<>();

  @Override
  public String name() {
    return "spark";
  }

  static String master() {
    return requireNonNull(System.getenv("WAYBILL_TEST_SPARK"), "run this under scripts/with-spark");
  }

  /** The runner, on the cluster of {@code scripts/with-spark}. */
  static RunnerChoice runner(Map<String, String> more) {
    Map<String, String> settings = new HashMap<>(more);
    settings.put("spark.master", master());
    settings.put("spark.executor.memory", HEAP_GB + "g");
    settings.put("spark.waybill.memory", NATIVE_GB + "g");
    return RunnerChoice.named("spark", settings);
  }

  @Override
  public Map<String, Double> run(Settings settings) throws IOException {
    if (settings.data == null) {
      settings.data = Bench.checkout().resolve("bench/target/data");
    }
    Path folder;
    try (Samples samples = new Samples(settings)) {
      folder = samples.folder(Sample.DataSet.TPCH, Collation.BINARY).toAbsolutePath();
    }
    Map<String, double[]> times = new LinkedHashMap<>();
    try (Warehouse warehouse = Warehouse.open(folder)) {
      Session session = warehouse.session(Session.Options.DEFAULT.withRunner(runner(Map.of())));
      times.put("waybill", time(settings, query -> session.query(Tpch.tsql(query)).toList()));
    } finally {
      SparkRunner.stop();
    }
    for (String peer : List.of("comet", "spark")) {
      if (settings.only.matcher(peer).find()) {
        times.put(peer, timePeer(settings, folder, peer.equals("comet") ? comet() : plain()));
      }
    }
    print(settings, times);
    Map<String, Double> ratios = new LinkedHashMap<>();
    double ours = Arrays.stream(requireNonNull(times.remove("waybill"))).sum();
    times.forEach((peer, ms) -> ratios.put(peer, Arrays.stream(ms).sum() / ours));
    return ratios;
  }

  private static Map<String, Object> plain() {
    return Map.of(
        "spark.master",
        master(),
        "spark.executor.memory",
        (HEAP_GB + NATIVE_GB) + "g",
        "spark.locality.wait",
        "0",
        "spark.sql.join.preferSortMergeJoin",
        false,
        "spark.sql.autoBroadcastJoinThreshold",
        "32m",
        "spark.sql.codegen.cache.maxEntries",
        2000);
  }

  private static Map<String, Object> comet() {
    Map<String, Object> settings = new HashMap<>(plain());
    settings.put("spark.executor.memory", HEAP_GB + "g");
    settings.put("spark.memory.offHeap.enabled", true);
    settings.put("spark.memory.offHeap.size", NATIVE_GB + "g");
    settings.put("spark.plugins", "org.apache.spark.CometPlugin");
    settings.put(
        "spark.shuffle.manager",
        "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager");
    settings.put("spark.comet.exec.forceShuffledHashJoin", true);
    settings.put("spark.comet.exec.forceShuffledHashJoin.maxBuildSize", "64g");
    settings.put(
        "spark.executor.extraClassPath",
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(jar -> jar.contains("comet-spark"))
            .collect(joining(File.pathSeparator)));
    return settings;
  }

  private double[] timePeer(Settings settings, Path folder, Map<String, Object> conf)
      throws IOException {
    // A bucket and a partition for each core, and more once each would pass 4M of lineitem's rows.
    int cores = Runtime.getRuntime().availableProcessors();
    int buckets = cores * (int) Math.ceil(settings.scale * 1.5 / cores);
    Path copies = folder.resolveSibling(folder.getFileName() + "-spark-" + buckets);
    try (SparkPeer peer = new SparkPeer(folder, copies, buckets, conf)) {
      return time(
          settings,
          query -> {
            SparkPeer.Answer answer = peer.answer(Tpch.sparkSql(query));
            if (query == 1
                && conf.containsKey("spark.plugins")
                    != answer.plan().toString().contains("Comet")) {
              throw new IllegalStateException("the wrong engine ran:\n" + answer.plan());
            }
            return answer.rows();
          });
    }
  }

  /** Each query's median time, in milliseconds. */
  private double[] time(Settings settings, Engine engine) throws IOException {
    passes(engine, Math.min(WARM_UP_PASSES, 2 * settings.runs));
    List<double[]> passes = passes(engine, settings.runs);
    return IntStream.range(0, Tpch.QUERIES)
        .mapToDouble(
            i -> passes.stream().mapToDouble(ms -> ms[i]).sorted().toArray()[passes.size() / 2])
        .toArray();
  }

  private List<double[]> passes(Engine engine, int most) throws IOException {
    List<double[]> passes = new ArrayList<>();
    long deadline = System.nanoTime() + ENOUGH.toNanos();
    while (passes.size() < most && System.nanoTime() < deadline) {
      double[] ms = new double[Tpch.QUERIES];

      for (int query = 1; query <= Tpch.QUERIES; query++) {
        long start = System.nanoTime();
        var rows = engine.answer(query);
        ms[query - 1] = (System.nanoTime() - start) / 1e6;
        check(query, rows);
      }
      passes.add(ms);
      System.err.printf(Locale.ROOT, "a pass took %.1f s%n", Arrays.stream(ms).sum() / 1e3);
    }
    return passes;
  }

  private void check(int query, List<List<@Nullable Object>> rows) {
    Optional<String> difference =
        Answers.difference(answers.computeIfAbsent(query, unused -> rows), rows);
    if (difference.isPresent()) {
      throw new IllegalStateException("query " + query + " disagrees: " + difference.get());
    }
  }

  private static void print(Settings settings, Map<String, double[]> times) {
    System.out.printf("TPC-H at scale %s, median of warm runs, in ms%nquery", settings.scale);
    times.keySet().forEach(name -> System.out.printf("%10s", name));
    for (int query = 1; query <= Tpch.QUERIES; query++) {
      System.out.printf("%n%5d", query);
      for (double[] ms : times.values()) {
        System.out.printf(Locale.ROOT, "%10.0f", ms[query - 1]);
      }
    }
    System.out.printf("%n  all");
    times.values().forEach(ms -> System.out.printf(Locale.ROOT, "%10.0f", Arrays.stream(ms).sum()));
    System.out.println();
  }
}
