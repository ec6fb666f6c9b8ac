package dev.waybill.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.plan.Plan;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.Topology;
import dev.waybill.planner.Planner;
import dev.waybill.planner.bind.Caller;
import dev.waybill.planner.narrow.DynamicFilters;
import dev.waybill.planner.statement.Action;
import dev.waybill.planner.statement.Environment;
import dev.waybill.planner.statement.Locations;
import dev.waybill.sql.Script;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Wherever rows are placed, whatever the statistics claim, however costs are distorted and however
 * the distributions are split into sets, a query gives what one plain database gives. {@code
 * -Dwaybill.seeds=FIRST:COUNT} runs other seeds, or more.
 */
class RandomQueryTest {
  private static final int QUERIES_A_SEED = 40;
  private static final int TOTALS_A_SEED = 4;

  /** A seed may make no table large enough to narrow, but so many together do. */
  private static final int ENOUGH_SEEDS = 8;

  private static final List<String> LAYOUTS =
      List.of(
          "HASH(k)",
          "HASH(k)",
          "HASH(v)",
          "HASH(s)",
          "HASH(k, v)",
          "HASH(v, k)",
          "ROUND_ROBIN",
          "REPLICATE",
          "REPLICATE");

  @TestFactory
  Stream<DynamicTest> equalsOnePlainDatabase() {
    AtomicInteger narrowed = new AtomicInteger();
    Stream<DynamicTest> checks =
        seeds()
            .mapToObj(
                seed ->
                    DynamicTest.dynamicTest(
                        "seed " + seed, () -> check(new Random(seed * 7919L), narrowed)));
    DynamicTest coverage =
        DynamicTest.dynamicTest(
            "some queries had dynamic filters", () -> assertThat(narrowed).hasPositiveValue());
    return seeds().count() < ENOUGH_SEEDS ? checks : Stream.concat(checks, Stream.of(coverage));
  }

  static IntStream seeds() {
    String[] seeds = System.getProperty("waybill.seeds", "1:8").split(":", 2);
    return IntStream.iterate(Integer.parseInt(seeds[0]), seed -> seed + 1)
        .limit(Integer.parseInt(seeds[1]));
  }

  private static void check(Random random, AtomicInteger narrowed) throws SQLException {
    int distributions = pick(random, List.of(4, 7, 60, 60));
    Session.Options options =
        Session.Options.DEFAULT.withTopology(new Topology(1 + random.nextInt(4), distributions));
    List<Set<Integer>> sets = randomSets(random, distributions);
    try (Warehouse warehouse = Warehouse.temporary();
        Session local = warehouse.session(options);
        Session staged =
            warehouse.session(options.withRunner(RunnerChoice.staged((count, rows) -> sets)));
        Connection plain = DriverManager.getConnection("jdbc:duckdb:")) {
      StringBuilder setup = new StringBuilder();
      for (String table : RandomQueries.TABLES) {
        setup.append(createTable(random, table, plain));
      }
      local.execute(setup.toString());

      RandomQueries queries = new RandomQueries(random);
      Random noise = new Random(random.nextLong());
      Planner erratic =
          new Planner(
              local.catalog(),
              new Environment(
                  options.topology(),
                  DynamicFilters.ON,
                  () -> Instant.EPOCH,
                  Locations.UNSEEN,
                  cost -> cost * Math.exp(5 * noise.nextGaussian())),
              Caller.OWNER);
      int answered = 0;
      int replanned = 0;
      for (int i = 0; i < QUERIES_A_SEED + TOTALS_A_SEED; i++) {
        RandomQueries.Query query = i < QUERIES_A_SEED ? queries.next() : queries.nextTotals();
        Optional<List<String>> expected = answer(plain, query.plain());
        if (expected.isPresent()) {
          answered++;
          String context = setup + query.tsql();
          assertThat(answer(local, query.tsql(), context))
              .as("local: %s", context)
              .isEqualTo(expected.get());
          assertThat(answer(staged, query.tsql(), context))
              .as("staged over %s: %s", sets, context)
              .isEqualTo(expected.get());
          Plan usual = staged.explain(query.tsql()).plan();
          if (!FilterLines.of(usual).equals(FilterLines.NONE)) {
            narrowed.incrementAndGet();
          }
          Plan unusual =
              ((Action.Query) erratic.plan(Script.of("sql", query.tsql()).statements().get(0)))
                  .plan();
          if (!moves(unusual).equals(moves(usual))) {
            replanned++;
            assertThat(sorted((Rows) staged.run(unusual)))
                .as("distorted costs, over %s: %s", sets, context)
                .isEqualTo(expected.get());
          }
        }
      }
      assertThat(answered).isGreaterThan(QUERIES_A_SEED / 2);
      assertThat(replanned).isPositive();
    }
  }

  private static List<String> moves(Plan plan) {
    return plan.steps().stream().map(step -> step.sink() + " of " + step.columns()).toList();
  }

  static List<Set<Integer>> randomSets(Random random, int distributions) {
    int count = 2 + random.nextInt(3);
    Map<Integer, Set<Integer>> sets = new TreeMap<>();
    for (int distribution = 0; distribution < distributions; distribution++) {
      sets.computeIfAbsent(random.nextInt(count), unused -> new TreeSet<>()).add(distribution);
    }
    return List.copyOf(sets.values());
  }

  /** Creates a table in the plain database, and returns the T-SQL that creates its twin. */
  static String createTable(Random random, String table, Connection plain) throws SQLException {
    String numbers =
        "k %s, v %s"
            .formatted(
                pick(random, List.of("int", "int", "bigint", "decimal(9,1)")),
                pick(random, List.of("int", "smallint")));
    StringBuilder tsql =
        new StringBuilder(
            "CREATE TABLE %s (%s, s varchar(5)) WITH (DISTRIBUTION = %s);\n"
                .formatted(table, numbers, pick(random, LAYOUTS)));
    List<String> rows = new ArrayList<>();
    for (int count = random.nextInt(12) == 0 ? 0 : 3 + random.nextInt(6); count > 0; count--) {
      String string = pick(random, List.of("'a'", "'A'", "'a '", "'b'", "'B '", "'c'", "NULL"));
      rows.add("(%s,%s,%s)".formatted(number(random), number(random), string));
    }
    try (Statement statement = plain.createStatement()) {
      statement.execute("CREATE TABLE %s (%s, s varchar)".formatted(table, numbers));
      if (!rows.isEmpty()) {
        String values = String.join(",", rows);
        // The plain database gets each string in the one spelling that stands for all its equals.
        statement.execute(
            "INSERT INTO " + table + " VALUES " + values.toLowerCase(Locale.ROOT).replace(" ", ""));
        tsql.append("INSERT INTO %s VALUES %s;\n".formatted(table, values));
      }
    }
    if (random.nextBoolean()) {
      tsql.append(
          "UPDATE STATISTICS %s WITH ROWCOUNT = %d;\n"
              .formatted(table, (long) Math.pow(10, random.nextInt(10))));
    }
    if (random.nextInt(3) == 0) {
      int least = 100 * random.nextInt(3) - 100;
      tsql.append(
          "CREATE STATISTICS absurd ON %s (%s) WITH DISTINCT_COUNT = %d, NULL_COUNT = 0, MIN = %d, MAX = %d;\n"
              .formatted(
                  table,
                  pick(random, List.of("k", "v")),
                  (long) Math.pow(10, random.nextInt(10)),
                  least,
                  least + random.nextInt(2)));
    }
    return tsql.toString();
  }

  private static String number(Random random) {
    return random.nextInt(6) == 0 ? "NULL" : Integer.toString(random.nextInt(5));
  }

  /** Empty for the few shapes of correlation that the plain database says it cannot run. */
  static Optional<List<String>> answer(Connection plain, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = plain.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        rows.add(
            text(Arrays.asList(result.getObject(1), result.getObject(2), result.getObject(3))));
      }
    } catch (SQLException e) {
      if (Pattern.compile("(?i)not implemented|not supported|unsupported|must be INNER or LEFT")
          .matcher(e.getMessage())
          .find()) {
        return Optional.empty();
      }
      throw new SQLException(sql, e);
    }
    return Optional.of(rows.stream().sorted().toList());
  }

  static List<String> answer(Session session, String sql, String context) {
    try {
      return sorted(session.query(sql));
    } catch (StatementException e) {
      throw new AssertionError(e.getMessage() + "\n" + context, e);
    }
  }

  private static List<String> sorted(Rows rows) {
    return rows.toList().stream().map(RandomQueryTest::text).sorted().toList();
  }

  private static String text(List<Object> row) {
    return row.stream()
        .map(
            value ->
                value instanceof Number
                    ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
                    : String.valueOf(value).toLowerCase(Locale.ROOT).strip())
        .collect(joining(" "));
  }

  static <T> T pick(Random random, List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
