package dev.waybill.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.document.Metric;
import dev.waybill.document.PlanDocument;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class SparkRunnerTest {
  private static Warehouse warehouse;
  private static Session local;
  private static Session spark;

  @BeforeAll
  static void fill() {
    warehouse = Warehouse.temporary();
    local = warehouse.session();
    spark = TestCluster.session(warehouse, TestCluster.withTasks(2));
    TestCluster.numbers(local, 5);
    spark.query("SELECT 1");
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  private static void agree(String query) {
    assertThat(spark.query(query).toList()).isNotEmpty().isEqualTo(local.query(query).toList());
  }

  private static List<Object> row(String query) {
    return local.query(query).toList().get(0);
  }

  @Test
  void rowsThatTakeManyPiecesAreBroadcastAndGathered() {
    local.execute(
        "CREATE TABLE wide WITH (DISTRIBUTION = HASH(n)) AS SELECT n, CONCAT(NEWID(), NEWID(), NEWID()) AS text FROM numbers");

    agree(
        "SELECT a.n, b.text FROM numbers a INNER REPLICATE JOIN wide b ON a.n = b.n + 1 ORDER BY a.n");
  }

  @Test
  void tasksNumberWriteAndEditRows() throws Exception {
    spark.execute("CREATE TABLE t (id INT IDENTITY, n INT, k INT) WITH (DISTRIBUTION = HASH(k))");
    try (Tasks tasks = new Tasks()) {
      assertThat(spark.execute("INSERT t SELECT n, k FROM numbers")).isEqualTo(100_000);
      assertThat(spark.execute("UPDATE t SET k = -1 WHERE n < 100")).isEqualTo(100);
      assertThat(spark.execute("DELETE t WHERE n >= 90000")).isEqualTo(10_000);

      tasks.settle();
      assertThat(tasks.titles).filteredOn(title -> title.endsWith("files")).hasSize(3);
    }
    assertThat(row("SELECT COUNT(*), COUNT(DISTINCT id), COUNT(DISTINCT n) FROM t"))
        .containsOnly(90_000);
    assertThat(row("SELECT COUNT(*) FROM t WHERE k = -1")).containsExactly(100);
  }

  @Test
  void aLoadIsCheckedAndWrittenOnTheCluster(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("a.csv"), "1,a\n2,b\n3,c\n");
    spark.execute("CREATE TABLE loaded (id INT PRIMARY KEY, name CHAR(1))");
    String copy = "COPY INTO loaded FROM '" + file + "'";

    assertThat(spark.execute(copy)).isEqualTo(3);
    assertThatThrownBy(() -> spark.execute(copy)).hasMessageContaining("a.csv");
    assertThat(row("SELECT COUNT(*), MAX(name) FROM loaded")).containsExactly(3, "c");
  }

  @Test
  void aTasksErrorIsTheStatementsOwnAndLeavesNoTable() {
    assertThatThrownBy(
            () ->
                spark.execute(
                    "CREATE TABLE bad WITH (DISTRIBUTION = HASH(q)) AS SELECT 1 / (n - 77) AS q FROM numbers"))
        .isInstanceOfSatisfying(
            StatementException.class,
            e -> assertThat(e.code()).isEqualTo(ErrorCode.DIVIDE_BY_ZERO));
    assertThat(row("SELECT OBJECT_ID('bad')")).containsOnlyNulls();
  }

  @Test
  void aTasksErrorKeepsItsNumber() {
    assertThatThrownBy(() -> spark.query("SELECT MAX(PARSE(CONCAT('x', n) AS int)) FROM numbers"))
        .isInstanceOfSatisfying(
            StatementException.class, e -> assertThat(e.signal().number()).isEqualTo(9819));
  }

  @Test
  void analysingMeasuresWhatTheStagedRunnerDoes() throws Exception {
    String query =
        "SELECT a.k, a.n FROM numbers a JOIN numbers b ON a.k = b.n WHERE b.k = 5 ORDER BY a.k";
    try (Tasks tasks = new Tasks()) {
      List<String> measured = counts(spark.analyze(query));

      tasks.settle();
      assertThat(tasks.titles).isNotEmpty();
      assertThat(measured).isNotEmpty().isEqualTo(counts(local.analyze(query)));
    }
  }

  private static List<String> counts(PlanDocument plan) {
    return plan.root()
        .preOrder()
        .flatMap(node -> node.metrics().stream())
        .map(Metric::toString)
        .filter(metric -> metric.contains("MEASURED") && metric.matches(".*unit=(rows|bytes).*"))
        .toList();
  }

  @Test
  @Timeout(300)
  void cancellingAStatementStopsItsTasks() throws Exception {
    try (Tasks tasks = new Tasks()) {
      tasks.whenOneStarts("step 2", spark::cancel);

      assertThatThrownBy(
              () ->
                  spark.query(
                      "SELECT MAX(a.n ^ b.n ^ c.d ^ d.d ^ e.d ^ f.d) FROM numbers a, numbers b, digit c, digit d, digit e, digit f"))
          .isInstanceOfSatisfying(
              StatementException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED));
      while (tasks.running.get() > 0) {
        Thread.sleep(20);
      }
    }
    agree("SELECT COUNT(*) FROM numbers");
  }

  @Test
  void aFewMovedRowsAreMergedWithoutAnotherJob() throws Exception {
    String query =
        "SELECT c, COUNT(*) FROM (SELECT k, COUNT(*) AS c FROM numbers GROUP BY k) g GROUP BY c ORDER BY c";
    try (Tasks tasks = new Tasks()) {
      assertThat(TestCluster.session(warehouse, TestCluster.sizedByData()).query(query).toList())
          .hasSize(2)
          .isEqualTo(local.query(query).toList());
      tasks.settle();
      assertThat(tasks.titles).containsOnly("step 1");
    }
  }

  @Test
  void tasksAreSizedByTheirData() {
    assertThat(
            TestCluster.session(warehouse, TestCluster.sizedByData())
                .execute("SELECT k, COUNT(*) AS c INTO counted FROM numbers GROUP BY k"))
        .isEqualTo(1009);
  }
}
