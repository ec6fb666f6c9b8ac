package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.sql.Script;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements over rows of more than twice the memory limit, beside a decoded column. */
class SpillTest {
  private static final int ROWS = 1_500_000;
  private static final long LIMIT = 64L << 20;
  private static final String PADDING = "x".repeat(72);
  private static Warehouse warehouse;

  /** {@code k} has each id once, in another order. */
  @BeforeAll
  static void load(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("t.csv");
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long id = 0; id < ROWS; id++) {
        out.write(id + "," + id * 7919 % ROWS + "," + (10_000_000 + id) + PADDING + "\n");
      }
    }
    warehouse = Warehouse.temporary(Warehouse.Options.DEFAULT.withMemoryLimit(LIMIT));
    try (Session session = warehouse.session()) {
      session.execute(
          "CREATE TABLE t (id int PRIMARY KEY, k int, s char(80) COLLATE Latin1_General_100_BIN2) WITH (DISTRIBUTION = HASH(id))");
      assertThat(session.execute("COPY INTO t FROM '" + file + "'")).isEqualTo(ROWS);
      for (int run = 0; run < 500 && warehouse.decodedBytes() == 0; run++) {
        assertThat(session.query("SELECT MAX(k % 7) FROM t").toList()).hasToString("[[6]]");
      }
      assertThat(warehouse.decodedBytes()).isPositive();
    }
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"local", "staged"})
  void eachOperatorFinishes(String runner) {
    try (Session session =
        warehouse.session(Session.Options.DEFAULT.withRunner(RunnerChoice.named(runner)))) {
      int[] next = {0};
      session.execute(
          Script.of("sort", "SELECT k, s FROM t ORDER BY k"),
          OnFailure.STOP,
          Session.throwing(
              result ->
                  ((Rows) result).forEach(row -> next[0] += row.get(0).equals(next[0]) ? 1 : 0)));
      assertThat(next[0]).isEqualTo(ROWS);

      for (String all :
          List.of(
              "t a JOIN t b ON a.k = b.id WHERE LEN(a.s + b.s) = 160",
              "(SELECT s, COUNT(*) AS n FROM t GROUP BY s) g WHERE n = 1",
              "(SELECT s, k, ROW_NUMBER() OVER (PARTITION BY k % 1000 ORDER BY k) AS n FROM t) w WHERE n + LEN(s) = k / 1000 + 81")) {
        assertThat(session.query("SELECT COUNT(*) FROM " + all).toList())
            .as(all)
            .containsExactly(List.of(ROWS));
      }
      assertThat(
              session.execute(
                  "CREATE TABLE "
                      + runner
                      + "_copy WITH (DISTRIBUTION = HASH(k)) AS SELECT * FROM t"))
          .isEqualTo(ROWS);
    }
  }

  @Test
  void wideRowsAreWrittenInSmallerGroups() {
    try (Warehouse other =
            Warehouse.temporary(Warehouse.Options.DEFAULT.withMemoryLimit(3 * LIMIT));
        Session session = other.session()) {
      session.execute(
          """
          WITH d (n) AS (SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) v (n))
          SELECT CONCAT(a.n, b.n, c.n, d.n, e.n, '%s') AS s INTO wide FROM d a, d b, d c, d, d e"""
              .formatted("x".repeat(2995)));
      assertThat(session.query("SELECT SUM(LEN(s)) FROM wide").toList())
          .containsExactly(List.of(300_000_000));
    }
  }
}
