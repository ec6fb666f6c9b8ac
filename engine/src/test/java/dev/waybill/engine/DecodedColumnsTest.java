package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.plan.type.Collation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecodedColumnsTest {
  private static final String FILL =
      """
      CREATE TABLE %s WITH (DISTRIBUTION = HASH(k)) AS
      WITH d (n) AS (SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) v (n))
      SELECT a.n * 100 + b.n * 10 + c.n AS k, CAST(REPLICATE(CAST(NEWID() AS char(36)), %d) AS varchar(8000)) AS s
      FROM d a, d b, d c""";

  /** Runs a query until more is kept than before, and checks each answer, the last from memory. */
  private static void repeat(Warehouse warehouse, Session session, String sql, String expected) {
    long before = warehouse.decodedBytes();
    for (int run = 0; run < 500 && warehouse.decodedBytes() == before; run++) {
      assertThat(session.query(sql).toList()).hasToString(expected);
    }
    assertThat(warehouse.decodedBytes()).isNotEqualTo(before);
    assertThat(session.query(sql).toList()).hasToString(expected);
  }

  @Test
  void answersFollowTheTable() {
    try (Warehouse warehouse = Warehouse.temporary()) {
      Session session = warehouse.session();
      Session earlier = warehouse.session();
      session.execute(FILL.formatted("t", 100));
      String sum = "SELECT SUM(k) FROM t";

      repeat(warehouse, session, sum, "[[499500]]");
      assertThat(warehouse.decodedBytes()).isPositive();
      session.execute("ALTER TABLE t ADD n int");
      repeat(warehouse, session, "SELECT MAX(LEN(s)), MAX(n) FROM t WHERE k > 5", "[[3600, null]]");

      earlier.execute("BEGIN TRAN");
      session.execute("DELETE t WHERE k > 2");
      assertThat(earlier.query(sum).toList()).hasToString("[[499500]]");
      assertThat(session.query(sum).toList()).hasToString("[[3]]");
      assertThat(warehouse.decodedBytes()).isZero();
    }
  }

  @Test
  void aColumnThatWasRolledBackDoesNotStandForTheNextOneAdded() {
    try (Warehouse warehouse = Warehouse.temporary()) {
      Session session = warehouse.session();
      session.execute(FILL.formatted("t", 1));
      session.execute("BEGIN TRAN");
      session.execute("ALTER TABLE t ADD n int");
      repeat(warehouse, session, "SELECT MAX(k), MAX(n) FROM t", "[[999, null]]");
      session.execute("ROLLBACK");
      session.execute("ALTER TABLE t ADD d date");
      assertThat(session.query("SELECT MAX(k), MAX(YEAR(d)) FROM t").toList())
          .hasToString("[[999, null]]");
    }
  }

  @Test
  void theLeastRecentlyReadMakeRoom() {
    try (Warehouse warehouse =
        Warehouse.temporary(Warehouse.Options.DEFAULT.withMemoryLimit(60L << 20))) {
      Session session = warehouse.session();
      for (int rows : List.of(340_000, 380_000, 420_000)) {
        // Random bytes, which do not compress: about 6 MB of the 15 that there is room for.
        session.execute(
            "CREATE TABLE t"
                + rows
                + " WITH (DISTRIBUTION = HASH(k)) AS SELECT k, NEWID() AS g FROM "
                + numbers(rows));
        repeat(
            warehouse,
            session,
            "SELECT COUNT(*) FROM t" + rows + " WHERE g <> '00000000-0000-0000-0000-000000000000'",
            "[[" + rows + "]]");
        assertThat(warehouse.decodedBytes()).isBetween(5L << 20, 15L << 20);
      }
    }
  }

  private static String numbers(int count) {
    String digits =
        IntStream.range(0, 150)
            .mapToObj(i -> "(" + i + ")")
            .collect(Collectors.joining(", ", "(VALUES ", ")"));
    return "(SELECT 1 + a.n + 150 * b.n + 22500 * c.n AS k FROM %s a (n), %1$s b (n), %1$s c (n)) n WHERE k <= %s"
        .formatted(digits, count);
  }

  /** Knowing how a column is spelled shortens the SQL, and must not change an answer. */
  @ParameterizedTest
  @ValueSource(
      strings = {"Latin1_General_100_CI_AS", "Latin1_General_100_CS_AS", "Latin1_General_100_BIN2"})
  void answersAreThoseOfTheFilesHoweverTextIsSpelled(String collation) {
    List<String> columns = List.of("up", "low", "mixed", "padded", "accented", "fixed");
    List<String> queries = new ArrayList<>();
    for (String c : columns) {
      Stream.of(
              "SELECT #, COUNT(*) FROM t GROUP BY # ORDER BY #",
              "SELECT COUNT(DISTINCT #), MIN(#), MAX(#) FROM t",
              "SELECT k, RANK() OVER (PARTITION BY # ORDER BY k), RANK() OVER (ORDER BY #) FROM t ORDER BY k",
              "SELECT k FROM t WHERE # IN ('ab', 'C ') OR # LIKE 'A[_]%' ORDER BY k",
              "SELECT k FROM t WHERE # LIKE '%b' AND # >= 'Aa' ORDER BY k",
              "SELECT a.k, b.k FROM t a JOIN t b ON a.# = b.up ORDER BY 1, 2",
              "SELECT x, COUNT(*) FROM (SELECT # FROM t UNION ALL SELECT low FROM t UNION ALL SELECT 'aB') u (x) GROUP BY x ORDER BY x")
          .forEach(query -> queries.add(query.replace("#", c)));
    }
    try (Warehouse warehouse =
        Warehouse.temporary(Warehouse.Options.DEFAULT.withCollation(Collation.named(collation)))) {
      Session session = warehouse.session();
      session.execute(
"""
CREATE TABLE t (k int, up nvarchar(5), low nvarchar(5), mixed nvarchar(5), padded nvarchar(5), accented nvarchar(5), fixed nchar(5));
INSERT t VALUES (1, 'AB', 'ab', 'Ab', 'AB ', N'ÄB', 'AB'), (2, 'AB', 'c', 'aB', 'AB', N'ＡB', 'AB '),
  (3, 'A_B', 'a_b', 'C', 'C  ', 'AB', 'C'), (4, 'C', NULL, 'a_b', NULL, 'C', NULL)""");
      Session staged = warehouse.session(Session.Options.DEFAULT.withRunner(RunnerChoice.STAGED));
      repeat(warehouse, session, "SELECT COUNT(*) FROM (SELECT DISTINCT * FROM t) d", "[[4]]");
      for (String query : queries) {
        assertThat(session.query(query).toList()).as(query).isEqualTo(staged.query(query).toList());
      }
    }
  }

  /** Tables of two buckets, joined and grouped one at a time, from files and then from memory. */
  @Test
  void largeHashTablesGoBucketByBucket() {
    try (Warehouse warehouse = Warehouse.temporary()) {
      Session session = warehouse.session();
      session.execute(
          "CREATE TABLE t WITH (DISTRIBUTION = HASH(k)) AS SELECT k / 2 AS k, k % 2 AS odd FROM "
              + numbers(2_200_000));
      repeat(
          warehouse,
          session,
          "SELECT COUNT(*), SUM(n) FROM (SELECT k, SUM(odd) AS n FROM t GROUP BY k) g",
          "[[1100001, 1100000]]");
      assertThat(
              session
                  .query(
                      "SELECT COUNT(*), COUNT(b.k) FROM t a LEFT JOIN t b ON a.k = b.k AND a.odd < b.odd")
                  .toList())
          .hasToString("[[2200000, 1099999]]");
    }
  }

  @Test
  void aPreparedQueryGivesItsRowsItsFailureAndNewValuesEachTime() {
    try (Warehouse warehouse = Warehouse.temporary()) {
      Session session = warehouse.session();
      session.execute(
          "CREATE TABLE t WITH (DISTRIBUTION = HASH(k)) AS SELECT k FROM " + numbers(5000));
      Set<Object> drawn = new HashSet<>();
      for (int run = 0; run < 3; run++) {
        assertThat(session.query("SELECT k FROM t").toList()).hasSize(5000);
        assertThatThrownBy(() -> session.query("SELECT 1 / (k - 4000) FROM t").toList())
            .hasMessageContaining("division by zero");
        drawn.add(session.query("SELECT NEWID() FROM t WHERE k = 1").toList());
      }
      assertThat(drawn).hasSize(3);
    }
  }
}
