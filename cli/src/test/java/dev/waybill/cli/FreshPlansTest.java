package dev.waybill.cli;

import static dev.waybill.document.Metric.Kind.ESTIMATED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.document.Metric;
import dev.waybill.document.PlanNode;
import dev.waybill.document.PlanTerms;
import dev.waybill.engine.SavedPlan;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plans that a real PostgreSQL and DuckDB make now. */
class FreshPlansTest {
  private static final String POSTGRES = System.getenv("WAYBILL_TEST_POSTGRES");
  private static final String TABLES =
      "CREATE TABLE a AS SELECT i AS k, i % 100 AS g FROM generate_series(1, 30000) s(i);"
          + "CREATE TABLE b AS SELECT i AS k, 'it''s (' || i AS v FROM generate_series(1, 300) s(i);"
          + "CREATE INDEX b_k ON b (k); ANALYZE a; ANALYZE b";
  private static final List<String> QUERIES =
      List.of(
          "SELECT 1",
          "SELECT g, count(*) FROM a LEFT JOIN b ON a.k = b.k WHERE v IS DISTINCT FROM ':) (' GROUP BY g ORDER BY 2 LIMIT 3",
          "SELECT * FROM a ORDER BY g, k DESC",
          "WITH c AS MATERIALIZED (SELECT g, sum(k) s FROM a GROUP BY g) SELECT * FROM c x JOIN c y ON x.s = y.s + 1",
          "WITH c AS MATERIALIZED (SELECT g FROM a) SELECT count(*) FROM c",
          "SELECT k, (SELECT max(v) FROM b WHERE b.k = a.g) FROM a WHERE k < (SELECT count(*) / 100 FROM a)",
          "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 9) SELECT * FROM r",
          "SELECT rank() OVER (ORDER BY k) FROM b UNION SELECT g FROM a WHERE k < 0");

  private static PlanNode read(String plan) {
    return SavedPlan.read("plan", new ByteArrayInputStream(plan.getBytes(UTF_8))).document().root();
  }

  private static String ask(Statement sql, String query) throws SQLException {
    StringJoiner lines = new StringJoiner("\n");
    try (ResultSet rows = sql.executeQuery(query)) {
      while (rows.next()) {
        lines.add(rows.getString(rows.getMetaData().getColumnCount()));
      }
    }
    return lines.toString();
  }

  private static long count(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().count();
  }

  private static double total(PlanNode root, String metric) {
    return root.preOrder()
        .flatMap(node -> node.metric(metric).stream())
        .mapToDouble(Metric::value)
        .sum();
  }

  private static List<String> shape(PlanNode root) {
    return root.preOrder()
        .map(
            node ->
                node.children().size()
                    + " "
                    + node.metric(PlanTerms.ROWS, ESTIMATED)
                    + node.metric(PlanTerms.OWN_COST)
                    + node.detail(PlanTerms.TABLE))
        .toList();
  }

  private static Connection postgres() throws SQLException {
    assumeTrue(
        POSTGRES != null, "run under scripts/with-postgres for the tests that need PostgreSQL");
    return DriverManager.getConnection(POSTGRES);
  }

  @Test
  void postgresqlsTextAndJsonAgree() throws SQLException {
    try (Connection connection = postgres();
        Statement sql = connection.createStatement()) {
      connection.setAutoCommit(false);
      sql.execute(
          "CREATE SCHEMA fresh; SET LOCAL search_path = fresh; SET LOCAL work_mem = '64kB';"
              + TABLES);
      for (int workers : List.of(0, 2)) {
        sql.execute(
            "SET LOCAL parallel_setup_cost = 0; SET LOCAL parallel_tuple_cost = 0; SET LOCAL min_parallel_table_scan_size = 0; SET LOCAL max_parallel_workers_per_gather = "
                + workers);
        for (String query : QUERIES) {
          String json = ask(sql, "EXPLAIN (FORMAT JSON) " + query);
          assertThat(shape(read(ask(sql, "EXPLAIN " + query))))
              .as(query)
              .isEqualTo(shape(read(json)));
          for (String options :
              List.of(
                  "COSTS OFF",
                  "ANALYZE, VERBOSE, BUFFERS",
                  "ANALYZE, TIMING OFF",
                  "ANALYZE, FORMAT JSON")) {
            String plan = ask(sql, "EXPLAIN (" + options + ") " + query);
            PlanNode root = read(plan);
            assertThat(root.preOrder().count()).as(plan).isEqualTo(count("Node Type", json));
            assertThat(total(root, PlanTerms.OWN_TIME))
                .as(plan)
                .isLessThanOrEqualTo(1.02 * total(root, PlanTerms.EXECUTION_TIME) + 0.3);
            if (plan.contains("external merge")) {
              assertThat(total(root, PlanTerms.SPILL_BYTES)).as(plan).isPositive();
            }
          }
        }
      }
      connection.rollback();
    }
  }

  @Test
  void analyzingALivePostgresqlChangesNothing() throws SQLException {
    try (Connection connection = postgres();
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE TABLE live_plans AS SELECT 1 AS k");
      try {
        assertThat(live("SELECT $x$;$x$, E'\\';' /* /* ; */ */ FROM live_plans", "--analyze").out())
            .contains("Seq Scan on public.live_plans", "ran in");
        assertThat(live("DELETE FROM live_plans").out())
            .contains("ModifyTable on public.live_plans (Delete)");
        assertThat(live("DELETE FROM live_plans", "--analyze").err())
            .contains("read-only transaction");
        assertThat(
                live(
                        "SELECT 1; COMMIT; DELETE FROM live_plans; SELECT k INTO live_copy FROM live_plans",
                        "--analyze",
                        "--continue")
                    .status())
            .isEqualTo(1);
        assertThat(
                live(
                        "DELETE FROM live_plans",
                        "--analyze",
                        "--context",
                        "transaction_read_only=off")
                    .status())
            .isEqualTo(1);
        assertThat(
                ask(
                    sql,
                    "SELECT count(*) || ' ' || (to_regclass('live_copy') IS NULL) FROM live_plans"))
            .isEqualTo("1 true");
        assertThat(live("SELECT pg_sleep(30)", "--analyze", "--timeout", "1").err())
            .contains("did not answer within 1 s");
        assertThat(Run.of("explain", "--from", POSTGRES + "hunter2", "-c", "SELECT 1").err())
            .contains("authentication failed")
            .doesNotContain("hunter2");
      } finally {
        sql.execute("DROP TABLE live_plans");
      }
    }
  }

  @Test
  void interruptingStopsTheStatementInPostgresql() throws Exception {
    String running =
        "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'EXPLAIN%pg_sleep(601)' AND state = 'active'";
    try (Connection connection = postgres();
        Statement sql = connection.createStatement()) {
      FutureTask<Run> run =
          new FutureTask<>(() -> live("SELECT pg_sleep(601)", "--analyze", "--timeout", "600"));
      Thread thread = new Thread(run);
      thread.start();
      awaitAnswer(sql, running, "1");

      thread.interrupt();

      assertThat(run.get(1, TimeUnit.MINUTES).err()).contains("error[cancelled]");
      awaitAnswer(sql, running, "0");
    }
  }

  private static void awaitAnswer(Statement sql, String query, String answer) throws Exception {
    for (int tries = 0; tries < 3_000 && !ask(sql, query).equals(answer); tries++) {
      Thread.sleep(20);
    }
    assertThat(ask(sql, query)).isEqualTo(answer);
  }

  private static Run live(String sql, String... options) {
    return Run.of(
        Stream.concat(Stream.of("explain", "--from", POSTGRES, "-c", sql), Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void duckDbsPlansAndProfiles() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = connection.createStatement()) {
      sql.execute(TABLES);
      for (String query : QUERIES) {
        for (String options : List.of("FORMAT JSON", "ANALYZE, FORMAT JSON")) {
          String plan = ask(sql, "EXPLAIN (" + options + ") " + query);
          PlanNode root = read(plan);
          assertThat(root.preOrder().count()).as(plan).isEqualTo(count("\"extra_info\"", plan));
          assertThat(total(root, PlanTerms.OWN_TIME) > 0)
              .as(plan)
              .isEqualTo(options.startsWith("ANALYZE"));
        }
      }
      assertThat(Run.withInput(ask(sql, "EXPLAIN SELECT * FROM a"), "show").err())
          .contains("FORMAT JSON");
    }
  }
}
