package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.document.Metric;
import dev.waybill.document.PlanNode;
import dev.waybill.explain.Steps;
import dev.waybill.plan.op.Estimate;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Estimates against true counts, with no statistics but those that writes keep. */
class EstimatesTest {
  private static final String SALES =
      """
      SELECT n AS id, 3650 + n %% 730 AS day, CASE WHEN n %% 2 = 0 THEN 7 ELSE n %% 3000 END AS item,
        CAST(CASE WHEN n %% 50 = 0 THEN 'Rare' ELSE 'Usual' END AS varchar(10)) AS kind,
        CAST(n %% 300 AS decimal(9,2)) * (n %% 300) AS price, NULLIF(n %% 4, 0) AS coupon
      FROM numbers WHERE n BETWEEN %d AND %d""";

  private static Warehouse warehouse;
  private static Session session;

  @BeforeAll
  static void load(@TempDir Path folder) {
    try (Warehouse first = Warehouse.open(folder)) {
      first
          .session()
          .execute(
              """
              CREATE TABLE digits WITH (DISTRIBUTION = REPLICATE) AS
              SELECT n FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) v(n);
              CREATE TABLE numbers WITH (DISTRIBUTION = REPLICATE) AS
              SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n + 10000 * e.n AS n FROM digits a, digits b, digits c, digits d, digits e;
              CREATE TABLE days WITH (DISTRIBUTION = REPLICATE) AS SELECT n AS day, n / 365 AS year, n %% 7 AS weekday FROM numbers WHERE n < 14600;
              CREATE TABLE owners WITH (DISTRIBUTION = HASH(id)) AS SELECT day AS id, day %% 20 AS n FROM days WHERE year IN (10, 11);
              CREATE TABLE sales WITH (DISTRIBUTION = HASH(id)) AS %s;
              INSERT sales %s"""
                  .formatted(SALES.formatted(0, 29_999), SALES.formatted(30_000, 99_999)));
    }
    warehouse = Warehouse.open(folder);
    session = warehouse.session();
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  private static void assertClose(String query) {
    List<Estimate> estimates = session.explain(query).plan().last().estimates();
    double rows =
        ((Number) session.query("SELECT COUNT(*) FROM (" + query + ") t").toList().get(0).get(0))
            .doubleValue();
    assertThat(estimates).flatMap(Estimate::guesses).isEmpty();
    assertThat(estimates.get(0).rows()).isBetween(rows / 1.4, rows * 1.4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT item FROM sales",
        "SELECT DISTINCT id FROM sales",
        "SELECT id FROM sales WHERE item = 7",
        "SELECT id FROM sales WHERE item = 9",
        "SELECT id FROM sales WHERE kind = 'rare '",
        "SELECT id FROM sales WHERE kind <> 'Rare'",
        "SELECT id FROM sales WHERE price < 2500",
        "SELECT id FROM sales WHERE id BETWEEN 20000 AND 40000",
        "SELECT id FROM sales WHERE coupon IS NULL",
        "SELECT id FROM sales s JOIN days d ON d.day = s.day WHERE d.year = 10",
        "SELECT id FROM sales s JOIN days d ON d.day = s.day WHERE d.year = 10 OR d.year = 11",
        "SELECT id FROM sales s JOIN days d ON d.day = s.day WHERE d.weekday = 3",
        "SELECT a.n FROM owners a, owners b WHERE (a.n = 1 AND b.n = 2) OR (a.n = 2 AND b.n = 1)",
        "SELECT DISTINCT d.year FROM sales s JOIN days d ON d.day = s.day WHERE d.year IN (10, 11)"
      })
  void anEstimateIsCloseAndNoGuess(String query) {
    assertClose(query);
  }

  @Test
  void aRankRunsThroughItsPartition() {
    assertClose(
        "SELECT day FROM (SELECT day, ROW_NUMBER() OVER (PARTITION BY year ORDER BY day) AS r FROM days) d WHERE r = 1");
    assertClose(
        "SELECT day FROM (SELECT day, RANK() OVER (ORDER BY day) AS r FROM days) d WHERE r < 11");
  }

  @Test
  void aCaseOfConstantsHasAValueForEach() {
    assertClose(
        "SELECT COUNT(*) AS n FROM sales GROUP BY CASE WHEN id < 100 THEN 'a' WHEN id < 500 THEN 'b' ELSE 'c' END");
    assertClose(
        "SELECT COUNT(*) AS n FROM sales GROUP BY IIF(id < 100, 1, 0), IIF(id < 200, 1, 0), IIF(id < 300, 1, 0), IIF(id < 400, 1, 0)");
  }

  @Test
  void aScalarSubqueryKeepsItsColumnsRange() {
    assertClose(
        "SELECT id FROM sales s JOIN days d ON s.day = d.day WHERE d.year = (SELECT year FROM days WHERE day = 4000)");
  }

  @Test
  void aConditionOnTwoDimensionsDoesNotMultiplyTheFacts() {
    assertClose(
        "SELECT s.id FROM sales s, days d, numbers i WHERE s.day = d.day AND s.item = i.n AND (d.weekday < 6 OR i.n < 10)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s.id, n FROM sales s JOIN owners o ON o.id = s.day WHERE o.id < 3700",
        "SELECT t.last FROM owners o JOIN (SELECT day, MAX(id) AS last FROM sales GROUP BY day) t ON t.day = o.id WHERE o.n = 3"
      })
  void aConditionThatIsAppliedTwiceCountsOnce(String query) {
    List<PlanNode> steps = Steps.of(session.analyze(query));
    assertThat(steps).hasSizeGreaterThan(1);
    for (PlanNode step : steps) {
      double rows = step.metric("rows", Metric.Kind.MEASURED).orElseThrow().value();
      assertThat(step.metric("rows", Metric.Kind.ESTIMATED).orElseThrow().value())
          .as(step.label())
          .isBetween(rows / 1.4, rows * 1.4);
    }
  }

  @Test
  void aCopyHasItsSourcesSketchesUnderItsOwnColumns() {
    session.execute(
        """
        CREATE TABLE moved WITH (DISTRIBUTION = HASH(item)) AS SELECT kind, item FROM sales;
        CREATE TABLE part WITH (DISTRIBUTION = HASH(item)) AS SELECT kind, item FROM sales WHERE item <> 7;
        CREATE TABLE halved WITH (DISTRIBUTION = HASH(item)) AS SELECT item / 2 AS item FROM sales""");
    assertClose("SELECT kind FROM moved WHERE item = 7");
    assertClose("SELECT item FROM moved WHERE kind = 'Rare'");
    assertClose("SELECT kind FROM part WHERE item < 8");
    assertClose("SELECT item FROM halved WHERE item = 3");
  }

  @Test
  void sketchesFollowUpdatesSmallInsertsAndTruncation() {
    session.execute(
        "CREATE TABLE t WITH (DISTRIBUTION = ROUND_ROBIN) AS SELECT n AS k FROM numbers WHERE n < 2000");
    session.execute("UPDATE t SET k = 5 WHERE k < 1000");
    assertClose("SELECT k FROM t WHERE k = 5");
    session.execute(
        "INSERT t SELECT 6 FROM numbers WHERE n < 300; INSERT t SELECT 6 FROM numbers WHERE n < 300");
    assertClose("SELECT k FROM t WHERE k = 6");
    session.execute("INSERT t SELECT 8 FROM numbers WHERE n < 100; UPDATE STATISTICS t");
    assertClose("SELECT k FROM t WHERE k = 8");
    session.execute("TRUNCATE TABLE t; INSERT t SELECT n FROM numbers WHERE n < 1500");
    assertClose("SELECT k FROM t WHERE k = 5");
  }
}
