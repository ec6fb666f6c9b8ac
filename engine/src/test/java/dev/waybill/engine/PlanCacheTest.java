package dev.waybill.engine;

import static dev.waybill.engine.Expect.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.SqlType;
import dev.waybill.sql.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanCacheTest {
  private static final List<@Nullable Integer> NUMBERS =
      Arrays.asList(99, 98, 1, 2, null, 0, -1, 300, 2);
  private static final List<@Nullable String> TEXTS =
      Arrays.asList("20240102", "20240103", "2024-01-01", "b", "", null, "A ", "20240101", "%");

  private static Warehouse cached;
  private static Warehouse plain;

  private final Session session = cached.session();

  /** Both are of one folder, so the one without a cache says what is right. */
  @BeforeAll
  static void open(@TempDir Path folder) {
    cached = Warehouse.open(folder);
    cached
        .session()
        .execute(
            """
            CREATE TABLE t (k int NOT NULL, s varchar(10), d date, m decimal(9, 2))
            WITH (DISTRIBUTION = HASH(k), PARTITION (k RANGE RIGHT FOR VALUES (2, 3)))
            CREATE TABLE u (k int, n bigint)
            INSERT t VALUES (1, 'a', '20240101', 1.5), (2, 'B', '20240102', NULL), (3, NULL, NULL, 3)
            INSERT u VALUES (1, 10), (1, 11), (3, 30), (NULL, 0)""");
    plain = Warehouse.open(folder, Warehouse.Options.DEFAULT.withCaching(Warehouse.Caching.OFF));
  }

  @AfterEach
  void end() {
    session.close();
  }

  @AfterAll
  static void close() {
    plain.close();
    cached.close();
  }

  private static Parameter number(@Nullable Integer value) {
    return new Parameter("@n", SqlType.INT, value);
  }

  private static Parameter text(@Nullable String value) {
    return new Parameter("@s", SqlType.nvarchar(4000, Collation.DEFAULT), value);
  }

  private static String outcome(Session session, String sql, Parameter... parameters) {
    try {
      Rows rows = session.query(sql, parameters);
      return rows.columns() + " " + rows.toList();
    } catch (StatementException e) {
      return e.code() + " " + e.getMessage() + " " + e.position();
    }
  }

  /** Twice, so that the second comes from the cache. */
  private String rows(String sql) {
    var unused = session.query(sql);
    return session.query(sql).toList().toString();
  }

  private static long planned(Runnable work) {
    long before = cached.planCache().misses();
    work.run();
    return cached.planCache().misses() - before;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t WHERE k = @n",
        "SELECT k FROM t WHERE k >= @n AND k < @n + 2 ORDER BY k",
        "SELECT k FROM t WHERE s = @s OR k IN (@n, 3) ORDER BY k",
        "SELECT k FROM t WHERE d = @s",
        "SELECT k FROM t WHERE CAST(k AS tinyint) > @n ORDER BY k",
        "SELECT k FROM t WHERE m BETWEEN @n AND @s ORDER BY k",
        "SELECT k FROM t WHERE s LIKE @s ORDER BY k",
        "SELECT k, m / @n, m * @n FROM t ORDER BY k",
        "SELECT TOP (@n) k FROM t ORDER BY k",
        "SELECT LEFT(s, @n), UPPER(@s), ISNULL(@n, 7) FROM t ORDER BY k",
        "SELECT k FROM t WHERE @n = 1 OR @s IS NULL ORDER BY k",
        "SELECT t.k, SUM(n + @n) FROM t JOIN u ON t.k = u.k AND n > @n GROUP BY t.k ORDER BY 1",
        "SELECT LAG(k, @n) OVER (ORDER BY k) FROM t ORDER BY k",
        "SELECT CASE WHEN @n > 0 THEN (SELECT n FROM u WHERE k = @n) END",
        "SELECT OBJECT_ID(@s), CHAR(@n)",
        "SELECT value FROM STRING_SPLIT('a%b', @s) ORDER BY 1",
        "SET DATEFORMAT dmy SELECT CAST(@s AS datetime)",
        "CREATE TABLE #w (k tinyint NOT NULL, s varchar(8)) INSERT #w VALUES (@n, @s) SELECT * FROM #w"
      })
  void everyValueGivesWhatPlanningAfreshWould(String sql) {
    for (int i = 0; i < NUMBERS.size(); i++) {
      Parameter[] values = {number(NUMBERS.get(i)), text(TEXTS.get(i))};
      try (Session one = cached.session();
          Session other = plain.session()) {
        assertThat(outcome(one, sql, values)).isEqualTo(outcome(other, sql, values));
      }
    }
    assertThat(plain.planCache().hits()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s FROM t WHERE k = @n",
        "SELECT k FROM t WHERE d > @s AND m < @n",
        "SELECT s FROM t JOIN u ON t.k = u.k WHERE n * 2 > @n",
        "EXEC sp_executesql N'SELECT m FROM t WHERE k = @k', N'@k int', @n",
        "DECLARE @m bigint = (SELECT MAX(n) FROM u WHERE k = @n)",
        "INSERT #w VALUES (@n, @s, @s, @n)",
        "INSERT #w (k, d) VALUES (@n, @s), (@n, '20200101')",
        "UPDATE #w SET s = @s, m = @n WHERE k = @n",
        "DELETE #w WHERE k = @n"
      })
  void aStatementIsPlannedForItsFirstTwoValuesOnly(String sql) {
    session.execute("CREATE TABLE #w (k int NOT NULL, s varchar(8), d date, m bigint)");
    session.execute("INSERT #w (k) SELECT 100 * a.k + 10 * b.k + c.k FROM t a, t b, t c, u");

    assertThat(
            planned(
                () ->
                    IntStream.of(111, 112, 113, 121, 1)
                        .forEach(n -> session.execute(sql, number(n), text(2000 + n + "0101")))))
        .isEqualTo(2);
  }

  @Test
  void recompilePlansForEveryValue() {
    String sql = "SELECT k FROM t WHERE k = @n OPTION (RECOMPILE)";
    long hits = cached.planCache().hits();
    IntStream.of(1, 2, 3, 3)
        .forEach(
            n -> assertThat(session.query(sql, number(n)).toList()).hasToString("[[" + n + "]]"));
    assertThat(cached.planCache().hits()).isEqualTo(hits);
  }

  @Test
  void sessionsShareAQueryAndAProcedure() {
    session.execute("CREATE PROC p @k int AS SELECT s FROM t WHERE k = @k");
    Runnable calls =
        () ->
            IntStream.rangeClosed(1, 3)
                .forEach(
                    k -> {
                      try (Session own = cached.session()) {
                        own.execute("SELECT COUNT(*) FROM t");
                        own.execute("EXEC p " + k);
                      }
                    });

    assertThat(planned(calls)).isEqualTo(3);
    assertThat(planned(calls)).isZero();
  }

  @Test
  void aKeptPlanStillChoosesItsPartitionAndDistribution() {
    String sql = "UPDATE t SET m = 0 WHERE k = @n AND s = 'none'";
    IntStream.of(2, 3).forEach(k -> session.execute(sql, number(k)));
    List<PlanDocument> plans = new ArrayList<>();

    assertThat(planned(() -> plans.add(receipt(session, sql)))).isZero();
    assertThat(labels(plans.get(0).root()))
        .anyMatch(label -> label.contains("partitions 1"))
        .isEqualTo(labels(receipt(plain.session(), sql).root()));
  }

  private static PlanDocument receipt(Session session, String sql) {
    List<Result> results = new ArrayList<>();
    session.execute(Script.of("sql", sql), List.of(number(1)), OnFailure.STOP, results::add);
    return ((Result.Done) results.get(0)).receipt().orElseThrow().plan().orElseThrow();
  }

  private static List<String> labels(PlanNode node) {
    List<String> all = new ArrayList<>(List.of(node.label()));
    node.children().forEach(child -> all.addAll(labels(child)));
    return all;
  }

  @Test
  void rowsDefinitionsAndBranchesAreAlwaysTodays() {
    session.execute("CREATE TABLE a (x int) INSERT a VALUES (1)");
    session.execute("CREATE VIEW v AS SELECT x FROM a");
    assertThat(rows("SELECT * FROM a ORDER BY 1")).isEqualTo("[[1]]");
    assertThat(rows("SELECT SUM(x) FROM v")).isEqualTo("[[1]]");

    plain.session().execute("INSERT a VALUES (2) ALTER TABLE a ADD y int");
    assertThat(rows("SELECT * FROM a ORDER BY 1")).isEqualTo("[[1, null], [2, null]]");
    session.execute("ALTER VIEW v AS SELECT -x AS x FROM a");
    assertThat(rows("SELECT SUM(x) FROM v")).isEqualTo("[[-3]]");
    session.execute("CREATE BRANCH side USE BRANCH side DELETE a WHERE x = 1");
    assertThat(rows("SELECT SUM(x) FROM v")).isEqualTo("[[-2]]");
    session.execute("USE BRANCH main BEGIN TRAN INSERT a (x) VALUES (4)");
    assertThat(rows("SELECT SUM(x) FROM v")).isEqualTo("[[-7]]");
    session.execute("ROLLBACK");
    assertThat(rows("SELECT SUM(x) FROM v")).isEqualTo("[[-3]]");
    session.execute("DROP TABLE a");
    assertFails(ErrorCode.UNKNOWN_OBJECT, () -> session.query("SELECT SUM(x) FROM v"));
  }

  @Test
  void aNewForeignKeyIsEnforced() {
    session.execute("CREATE TABLE parent (k int PRIMARY KEY) INSERT parent VALUES (1), (2), (3)");
    session.execute("DELETE parent WHERE k = @n", number(8));
    session.execute("DELETE parent WHERE k = @n", number(9));
    session.execute("CREATE TABLE child (k int REFERENCES parent (k)) INSERT child VALUES (1)");

    assertThat(outcome(session, "DELETE parent WHERE k = @n", number(1))).contains("child");
  }

  @Test
  void statisticsAskForANewPlanAndOtherTablesDoNot() {
    session.execute("CREATE TABLE b (x int) CREATE TABLE c (x int)");
    Runnable query = () -> session.execute("SELECT x FROM b");
    query.run();

    session.execute("INSERT c VALUES (1) DROP TABLE c");
    assertThat(planned(query)).isZero();
    session.execute("UPDATE STATISTICS b WITH ROWCOUNT = 1000000");
    assertThat(planned(query)).isOne();
  }

  @Test
  void rightsAndUsersAreAlwaysTodays() {
    session.execute("CREATE USER ann WITHOUT LOGIN GRANT SELECT ON u TO ann");
    String sql = "SELECT MAX(USER_NAME()) FROM u";
    try (Session ann = cached.sessionAs("ann", Session.Options.DEFAULT)) {
      assertThat(rows(sql)).isEqualTo("[[dbo]]");
      assertThat(ann.query(sql).toList()).hasToString("[[ann]]");

      plain.session().execute("DENY SELECT ON u TO ann");
      assertFails(ErrorCode.UNKNOWN_OBJECT, () -> ann.query(sql));
    }
  }

  @Test
  void eachSessionHasItsOwnTemporaryTablesAndSettings() {
    String sql = "SELECT *, DATEPART(weekday, '20240101') FROM #own";
    try (Session other = cached.session()) {
      session.execute("SELECT 1 AS x INTO #own");
      other.execute("SELECT 'a' AS y INTO #own");

      assertThat(rows(sql)).isEqualTo("[[1, 2]]");
      assertThat(other.query(sql).toList()).hasToString("[[a, 2]]");
      session.execute("SET DATEFIRST 1");
      assertThat(rows(sql)).isEqualTo("[[1, 1]]");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SYSDATETIME()", "RAND()", "NEWID()", "@@SPID"})
  void whatDiffersEachTimeStillDoes(String value) {
    try (Session other = cached.session()) {
      assertThat(rows("SELECT " + value))
          .isNotEqualTo(other.query("SELECT " + value).toList().toString());
    }
  }

  @Test
  void sessionsRunOneJoinAtOnce() {
    String sql = "SELECT COUNT(*) FROM u JOIN t ON t.k = u.k WHERE t.m = @n * 1.5";
    IntStream.range(0, 60)
        .parallel()
        .forEach(
            i -> {
              try (Session own = cached.session()) {
                assertThat(own.query(sql, number(i % 3)).toList().get(0).get(0))
                    .isEqualTo(List.of(0, 2, 1).get(i % 3));
              }
            });
  }
}
