package dev.waybill.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.engine.RunnerChoice;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** What goes wrong on a real cluster. {@code scripts/test-spark} runs these. */
@EnabledIfEnvironmentVariable(named = TestCluster.VARIABLE, matches = ".+")
class ClusterFailuresTest {
  private static final String COPY =
      "CREATE TABLE copied WITH (DISTRIBUTION = HASH(id)) AS SELECT NEWID() AS id, n FROM numbers";
  private static final int HALTED = 77;

  @TempDir Path folder;
  private Warehouse warehouse;

  @BeforeEach
  void open() {
    warehouse = Warehouse.open(folder.resolve("warehouse"));
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  private static List<ProcessHandle> executors() {
    return Stream.of(System.getenv("WAYBILL_TEST_SPARK_WORKERS").split(" "))
        .flatMap(worker -> ProcessHandle.of(Long.parseLong(worker)).orElseThrow().children())
        .toList();
  }

  /** Kills both, so that the rows of the earlier steps are certain to be lost. */
  private static void killExecutors() {
    executors().forEach(ProcessHandle::destroyForcibly);
  }

  private Session started(int digits) {
    TestCluster.numbers(warehouse.session(), digits);
    Session spark = TestCluster.session(warehouse, TestCluster.withTasks(12));
    spark.query("SELECT COUNT(*) FROM numbers");
    return spark;
  }

  @Test
  void aQuerySurvivesTheDeathOfItsExecutors() throws Exception {
    String query =
        "SELECT k, SUM(CAST(r AS BIGINT) * n) FROM (SELECT k, n, ROW_NUMBER() OVER (PARTITION BY k ORDER BY n) AS r FROM numbers) t GROUP BY k ORDER BY k";
    Session spark = started(6);
    try (Tasks tasks = new Tasks()) {
      tasks.whenOneEnds("step 2", ClusterFailuresTest::killExecutors);

      assertThat(spark.query(query).toList()).isEqualTo(warehouse.session().query(query).toList());
      tasks.settle();
      assertThat(tasks.failed).hasPositiveValue();
    }
  }

  /** The rows are placed by NEWID, so those computed again would go elsewhere. */
  @Test
  void aCopySurvivesItWithEachRowOnce() throws Exception {
    Session spark = started(6);
    try (Tasks tasks = new Tasks()) {
      tasks.whenOneEnds("files", ClusterFailuresTest::killExecutors);

      assertThat(spark.execute(COPY)).isEqualTo(1_000_000);
      tasks.settle();
      assertThat(tasks.failed).hasPositiveValue();
    }
    assertThat(
            warehouse
                .session()
                .query("SELECT COUNT(*), COUNT(DISTINCT n), COUNT(DISTINCT id) FROM copied")
                .toList()
                .get(0))
        .containsOnly(1_000_000);
  }

  @Test
  void theDeathOfTheControlNodePublishesNothing() throws Exception {
    TestCluster.numbers(warehouse.session(), 6);
    long before = dataFiles();
    SparkRunner.stop();
    List<String> command = new ArrayList<>();
    command.add(ProcessHandle.current().info().command().orElseThrow());
    command.addAll(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-D" + Settings.EXECUTOR_JARS + "=" + System.getProperty(Settings.EXECUTOR_JARS),
            "-cp",
            System.getProperty("java.class.path"),
            Doomed.class.getName(),
            folder.resolve("warehouse").toString()));

    Process control = new ProcessBuilder(command).redirectErrorStream(true).start();

    String output = new String(control.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(control.waitFor()).as(output).isEqualTo(HALTED);
    assertThat(dataFiles()).isGreaterThan(before);
    assertThat(warehouse.session().query("SELECT name FROM sys.tables ORDER BY name").toList())
        .containsExactly(List.of("digit"), List.of("numbers"));
    executors().forEach(executor -> executor.onExit().join());
    warehouse.session().execute("VACUUM");
    assertThat(dataFiles()).isEqualTo(before);
  }

  private long dataFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).count();
    }
  }

  /** A control node that dies once a task has written its files. */
  static final class Doomed {
    private Doomed() {}

    public static void main(String[] arguments) throws Exception {
      Session spark =
          TestCluster.session(Warehouse.open(Path.of(arguments[0])), TestCluster.withTasks(30));
      spark.query("SELECT 1");
      new Tasks().whenOneEnds("files", () -> Runtime.getRuntime().halt(HALTED));
      spark.execute(COPY);
    }
  }

  @Test
  void aShuffleOfSeveralTimesTheExecutorsMemoryCompletes() throws Exception {
    int heap = 450;
    int engine = 190;
    List<String> ids = IntStream.range(0, 26).mapToObj(i -> "id" + i).toList();
    TestCluster.numbers(warehouse.session(), 7);
    SparkRunner.stop();
    Session spark =
        TestCluster.session(
            warehouse,
            RunnerChoice.named(
                "spark",
                Map.of(
                    Settings.MASTER,
                    TestCluster.MASTER,
                    "spark.cores.max",
                    "2",
                    "spark.executor.memory",
                    heap + "m",
                    "spark.waybill.memory",
                    engine + "m")));
    spark.query("SELECT 1");
    try (Tasks tasks = new Tasks()) {
      List<Object> counts =
          spark
              .query(
                  "SELECT %s FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id0 ORDER BY id1) AS r FROM (SELECT %s FROM numbers) a) b WHERE r = 1"
                      .formatted(
                          ids.stream()
                              .map(id -> "COUNT(NULLIF(" + id + ", id0))")
                              .skip(1)
                              .collect(joining(", ")),
                          ids.stream().map(id -> "NEWID() AS " + id).collect(joining(", "))))
              .toList()
              .get(0);

      assertThat(counts).containsOnly(10_000_000);
      tasks.settle();
      assertThat(tasks.shuffled).hasValueGreaterThan(3 * 2 * ((long) (heap + engine) << 20));
    } finally {
      SparkRunner.stop();
    }
  }

  private void refuses(Map<String, String> settings, String message) {
    SparkRunner.stop();
    assertThatThrownBy(
            () ->
                TestCluster.session(warehouse, RunnerChoice.named("spark", settings))
                    .query("SELECT 1"))
        .isInstanceOf(StatementException.class)
        .hasMessageEndingWith(message);
  }

  @Test
  void aClusterWithNoRoomIsReportedInTime() {
    refuses(
        Map.of(
            Settings.MASTER,
            TestCluster.MASTER,
            Settings.TIMEOUT,
            "15s",
            "spark.executor.memory",
            "9999g"),
        "gave no executor within 15 s");
  }

  @Test
  void theLossOfAllExecutorsForGoodIsReportedInTime() {
    Session spark = started(2);
    try {
      SparkContext context = SparkContext.getOrCreate();
      context.conf().set(Settings.TIMEOUT, "2s");
      context.requestTotalExecutors(0, 0, scala.collection.immutable.Map$.MODULE$.empty());
      while (!context.getExecutorIds().isEmpty()) {
        killExecutors();
        LockSupport.parkNanos(100_000_000);
      }
      assertThatThrownBy(() -> spark.query("SELECT SUM(n) FROM numbers"))
          .hasMessageEndingWith("has given no executor for 2 s");
    } finally {
      SparkRunner.stop();
    }
  }

  /** A master of another version cannot read the request, and says nothing. */
  @Test
  void aMasterThatDoesNotAnswerIsReportedInTime() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      refuses(
          Map.of(
              Settings.MASTER,
              "spark://127.0.0.1:" + silent.getLocalPort(),
              Settings.TIMEOUT,
              "8s"),
          "did not accept the application within 8 s");
    }
    assertThat(TestCluster.session(warehouse, TestCluster.sizedByData()).query("SELECT 1").toList())
        .hasSize(1);
  }
}
