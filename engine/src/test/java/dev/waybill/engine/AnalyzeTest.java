package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.document.Finding;
import dev.waybill.document.Metric;
import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import dev.waybill.explain.Steps;
import dev.waybill.plan.op.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnalyzeTest {
  private static final String WINDOW = "SELECT id, COUNT(*) OVER (PARTITION BY %s) FROM t";

  @TempDir static Path folder;
  private static Warehouse warehouse;
  private static Session session;

  @BeforeAll
  static void load() {
    warehouse = Warehouse.open(folder);
    session = warehouse.session(Session.Options.DEFAULT.withTopology(new Topology(4, 60)));
    session.execute(
        """
        CREATE TABLE d WITH (DISTRIBUTION = REPLICATE) AS SELECT n FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) v(n);
        CREATE TABLE t WITH (DISTRIBUTION = HASH(id)) AS
        SELECT a.n + 10 * b.n + 100 * c.n + 1000 * e.n AS id, a.n % 2 AS parity, a.n + 10 * b.n + 100 * c.n AS even FROM d a, d b, d c, d e;
        CREATE TABLE log (id int IDENTITY, k int CHECK (k >= 0)) WITH (DISTRIBUTION = HASH(k))""");
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  private static double measured(PlanNode step, String name) {
    return step.metric(name, Metric.Kind.MEASURED).orElseThrow().value();
  }

  private static List<Path> dataFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("tables"))) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  @Test
  void aMoveHasMeasurementsBesideItsEstimates() {
    PlanDocument plan = session.analyze(WINDOW.formatted("even"));
    PlanNode shuffle = Steps.of(plan).get(0);
    assertThat(shuffle.metric("rows", Metric.Kind.ESTIMATED)).isPresent();
    assertThat(measured(shuffle, "rows")).isEqualTo(10_000);
    assertThat(measured(shuffle, "bytes_moved")).isEqualTo(80_000);
    assertThat(measured(shuffle, "distributions_filled")).isEqualTo(60);
    assertThat(measured(shuffle, "own_time")).isPositive();
    assertThat(plan.findings()).isEmpty();
  }

  @Test
  void everyFormatShowsThem() {
    String query = "SELECT TOP 3 id FROM t ORDER BY id";
    assertThat(session.query("EXPLAIN ANALYZE " + query).toList().get(0).get(0).toString())
        .contains("<measured rows=\"3\"");
    assertThat(
            session
                .query("EXPLAIN ANALYZE (FORMAT TREE) " + query)
                .toList()
                .get(0)
                .get(0)
                .toString())
        .contains("measured: 3 rows");
  }

  @Test
  void aFewValuedKeyIsSkew() {
    PlanDocument plan = session.analyze(WINDOW.formatted("parity"));
    assertThat(measured(Steps.of(plan).get(0), "fullest_distribution")).isEqualTo(5000);
    assertThat(plan.findings()).extracting(Finding::rule).containsExactly("skew");
    assertThat(plan.findings().get(0).message())
        .endsWith("moved 10,000 rows, and one of 60 distributions got 5,000 rows");
  }

  @Test
  void columnsThatGoTogetherAreAMisestimateUntilTheirRowsAreStored() {
    String rows = "SELECT id FROM t WHERE even = id - id / 1000 * 1000";
    assertThat(session.analyze(rows).findings())
        .filteredOn(finding -> finding.rule().equals("misestimate"))
        .singleElement()
        .extracting(Finding::fix)
        .asString()
        .contains("temporary table");
    session.execute("CREATE TABLE #stored WITH (DISTRIBUTION = HASH(id)) AS " + rows);
    assertThat(session.analyze("SELECT id FROM #stored").findings()).isEmpty();
  }

  @Test
  void aWriteIsCheckedAndLeavesNothing() throws IOException {
    List<Path> before = dataFiles();
    assertThat(measured(session.analyze("INSERT log (k) SELECT id FROM t").root(), "rows"))
        .isEqualTo(10_000);
    assertThat(measured(session.analyze("DELETE t WHERE parity = 0").root(), "rows"))
        .isEqualTo(5000);
    session.analyze("CREATE TABLE copy WITH (DISTRIBUTION = ROUND_ROBIN) AS SELECT * FROM t");
    assertThatThrownBy(() -> session.analyze("INSERT log (k) VALUES (-1)"))
        .hasMessageContaining("-1");
    assertThatThrownBy(() -> session.analyze("SELECT 1; DROP TABLE t"))
        .hasMessageContaining("one statement");
    assertThat(dataFiles()).isEqualTo(before);
    assertThat(session.names()).doesNotContain("copy");
    session.execute("INSERT log (k) VALUES (5)");
    assertThat(session.query("SELECT id, k FROM log").toList()).containsExactly(List.of(1, 5));
  }

  @Test
  void aRemoteWriteIsRefused() {
    assertThatThrownBy(
            () ->
                session.analyze(
                    "CREATE REMOTE TABLE db.dbo.r AT ('Data Source = 127.0.0.1, 1433; User ID = u; Password = p') AS SELECT id FROM t"))
        .hasMessageContaining("outside the warehouse");
  }
}
