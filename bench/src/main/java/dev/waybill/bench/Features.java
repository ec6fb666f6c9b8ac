package dev.waybill.bench;

import static java.util.stream.Collectors.joining;

import dev.waybill.bench.Interfaces.Call;
import dev.waybill.bench.Interfaces.Form;
import dev.waybill.engine.OnFailure;
import dev.waybill.engine.SavedPlan;
import dev.waybill.engine.Session;
import dev.waybill.engine.Workload;
import dev.waybill.explain.Format;
import dev.waybill.planner.advise.Advisor;
import dev.waybill.server.format.AdviceReport;
import dev.waybill.sql.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A parcel service's warehouse of some size, and one use of each feature on it. */
final class Features {
  /** The interfaces, with the one that the others are measured against first. */
  enum Way {
    JAVA,
    HTTP,
    TDS,
    COMMAND
  }

  /**
   * One thing to time.
   *
   * @param written for a write, a query whose rows are its answer
   * @param mark for a plan or report, a pattern whose matches are its answer
   */
  record Feature(
      String name, Map<Way, Call> calls, Optional<String> written, Optional<String> mark) {}

  private static final String SCHEMA =
      """
      CREATE TABLE customers (id int PRIMARY KEY, name varchar(30) NOT NULL, city varchar(20) NOT NULL) AS NODE
        WITH (DISTRIBUTION = HASH(id));
      CREATE TABLE refers (CONNECTION (customers TO customers)) AS EDGE;
      CREATE TABLE parcels (id bigint NOT NULL, customer int NOT NULL, kilos decimal(7,2), sent date, label varchar(30), note varchar(30))
        WITH (DISTRIBUTION = HASH(id));
      CREATE TABLE arrivals (id bigint PRIMARY KEY, customer int NOT NULL REFERENCES customers (id), kilos decimal(7,2) CHECK (kilos >= 0),
        sent date, label varchar(30), note varchar(30)) WITH (DISTRIBUTION = HASH(id));
      GO
      CREATE PROCEDURE weigh @customers int AS
      BEGIN
        CREATE TABLE #weights (customer int, kilos decimal(38,2));
        WHILE @customers > 0
        BEGIN
          INSERT #weights SELECT customer, SUM(kilos) FROM parcels WHERE customer = @customers GROUP BY customer;
          SET @customers -= 1;
        END
        SELECT COUNT(*), SUM(kilos) FROM #weights;
        DROP TABLE #weights;
      END
      """;
  private static final String JOIN =
      "SELECT c.city, YEAR(p.sent), COUNT(*), SUM(p.kilos) FROM parcels p JOIN customers c ON c.id = p.customer"
          + " GROUP BY c.city, YEAR(p.sent)";
  private static final String INSERT =
      "INSERT parcels VALUES (-1, 7, 1.5, '2024-02-29', 'by hand', NULL);";

  private final Interfaces client;
  private final int parcels;
  private final Path csv;
  private final Path workload;
  private final Path plan;

  /** Fills the client's branch. Its tables, workload and plan all grow with the parcels. */
  Features(Interfaces client, int parcels, Path scratch) throws IOException {
    this.client = client;
    this.parcels = parcels;
    Path folder = Files.createDirectory(scratch.resolve(client.session.branch()));
    int customers = parcels / 10;
    client.session.execute(SCHEMA);
    load(folder, "customers", customers, i -> i + "|Customer " + mix(i) + "|City " + mix(i) % 200);
    load(folder, "refers", parcels / 2, i -> mix(i) % customers + "|" + mix(~i) % customers);
    csv = load(folder, "parcels", parcels, i -> parcel(i, customers));
    client.session.execute(
        lines(parcels / 2500, "CREATE TABLE depot_%d (id int, opened date, city varchar(20));"));
    workload =
        Files.writeString(
            folder.resolve("workload.sql"), lines(parcels / 2500, JOIN + " HAVING COUNT(*) > %d;"));
    plan =
        Files.writeString(
            folder.resolve("plan.txt"),
            "Append  (cost=0.00..9000.00 rows=9000 width=8)\n"
                + lines(
                    parcels / 100, "  ->  Seq Scan on day_%d  (cost=0.00..1.00 rows=1 width=8)"));
  }

  private static int mix(int i) {
    long mixed = i * 0x9E3779B97F4A7C15L;
    return (int) (((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 34);
  }

  private static String parcel(int i, int customers) {
    int mixed = mix(i);
    return String.join(
        "|",
        "" + i,
        "" + mixed % customers,
        mixed % 301 + "." + mixed % 97,
        LocalDate.ofEpochDay(18_000 + mixed % 1999).toString(),
        "Parcel " + Integer.toString(mixed, 36),
        mixed % 3 == 0 ? "" : "Left at door " + mixed % 53);
  }

  private static String lines(int count, String pattern) {
    return IntStream.rangeClosed(0, count).mapToObj(pattern::formatted).collect(joining("\n"));
  }

  private Path load(Path folder, String table, int rows, IntFunction<String> row)
      throws IOException {
    Path file = folder.resolve(table + ".csv");
    Files.write(file, IntStream.range(0, rows).mapToObj(row).toList());
    LoadBenchmark.load(client.session, file, table);
    return file;
  }

  List<Feature> all() throws IOException {
    String scan = "SELECT * FROM parcels";
    return List.of(
        query("lookup", "SELECT * FROM parcels WHERE id = " + parcels / 3),
        query("scan as json", scan),
        inForm("scan as csv", scan, Form.CSV),
        inForm("scan as table", scan, Form.TABLE),
        query("join, aggregate", JOIN),
        query(
            "window",
            "SELECT TOP 100 id, SUM(kilos) OVER (PARTITION BY customer ORDER BY sent, id) AS so_far FROM parcels ORDER BY so_far DESC, id"),
        query("sort by text", "SELECT id FROM parcels ORDER BY label, id"),
        query(
            "graph, two hops",
            "SELECT c.city, COUNT(*) FROM customers c JOIN refers a ON a.[from] = c.id JOIN refers b ON b.[from] = a.[to] GROUP BY c.city"),
        query(
            "system views",
            "SELECT t.name, c.name FROM sys.tables t JOIN sys.columns c ON c.object_id = t.object_id"),
        query("procedure", "EXEC weigh 10"),
        planned("EXPLAIN", "EXPLAIN " + JOIN),
        planned("EXPLAIN ANALYZE", "EXPLAIN ANALYZE " + JOIN),
        write("INSERT", INSERT, "parcels"),
        write(
            "INSERT SELECT",
            "INSERT parcels SELECT -id, customer, kilos, sent, label, note FROM parcels WHERE kilos < 100",
            "parcels"),
        write(
            "CTAS",
            "CREATE TABLE sorted WITH (DISTRIBUTION = HASH(customer)) AS SELECT * FROM parcels WHERE kilos > 9",
            "sorted"),
        write("UPDATE", "UPDATE parcels SET kilos += 1 WHERE customer % 10 = 3", "parcels"),
        write("DELETE", "DELETE parcels WHERE sent < '2020-01-01'", "parcels"),
        write(
            "MERGE",
            """
            MERGE parcels p USING (SELECT id * 20 AS parcel, id FROM customers) c ON p.id = c.parcel
            WHEN MATCHED THEN UPDATE SET kilos = 0 WHEN NOT MATCHED THEN INSERT (id, customer) VALUES (c.parcel, c.id);""",
            "parcels"),
        write("LOAD, checked", "LOAD CSV '" + csv + "' INTO arrivals DELIMITER '|'", "arrivals"),
        write(
            "transaction",
            "BEGIN TRAN;" + INSERT + "UPDATE parcels SET kilos = 2 WHERE id = -1; COMMIT",
            "parcels"),
        write(
            "branch, merge",
            "CREATE BRANCH trial; USE BRANCH trial; %s USE BRANCH %s; MERGE BRANCH trial INTO %2$s; DROP BRANCH trial"
                .formatted(INSERT, client.session.branch()),
            "parcels"),
        new Feature(
            "statistics",
            calls("CREATE STATISTICS by_label ON parcels (label)", "mutate", Form.JSON),
            Optional.of("SELECT name FROM sys.stats"),
            Optional.empty()),
        show(),
        advise(),
        report(
            "check",
            "Passed: \\d+",
            Map.of(Way.COMMAND, client.onBranch(Form.TEXT, "check", workload.toString()))));
  }

  private Map<Way, Call> calls(String sql, String path, Form form) {
    String format = form.name().toLowerCase(Locale.ROOT);
    Map<String, String> fields =
        Map.of("sql", sql, "branch", client.session.branch(), "format", format);
    Map<Way, Call> calls = new EnumMap<>(Way.class);
    calls.put(Way.JAVA, client.java(sql));
    if (form != Form.TABLE) {
      calls.put(Way.HTTP, client.http(path, fields, form));
    }
    if (form == Form.JSON) {
      calls.put(Way.TDS, client.tds(sql));
    }
    calls.put(Way.COMMAND, client.onBranch(form, "sql", "--format", format, "-c", sql));
    return calls;
  }

  private Feature query(String name, String sql) {
    return inForm(name, sql, Form.JSON);
  }

  private Feature inForm(String name, String sql, Form form) {
    return new Feature(name, calls(sql, "query", form), Optional.empty(), Optional.empty());
  }

  private Feature planned(String name, String sql) {
    return report(name, "[A-Z]+_MOVE", calls(sql, "query", Form.JSON));
  }

  private Feature write(String name, String sql, String table) {
    return new Feature(
        name,
        calls(sql, "mutate", Form.JSON),
        Optional.of("SELECT COUNT(*), SUM(id), SUM(kilos) FROM " + table),
        Optional.empty());
  }

  private static Feature report(String name, String mark, Map<Way, Call> calls) {
    return new Feature(name, new EnumMap<>(calls), Optional.empty(), Optional.of(mark));
  }

  private Feature show() throws IOException {
    Call java =
        rows -> {
          try (var in = Files.newInputStream(plan)) {
            rows.accept(List.of(Format.TREE.render(SavedPlan.read("plan", in).document())));
          }
        };
    Map<String, ?> fields = Map.of("plan", Files.readString(plan), "formats", List.of("tree"));
    return report(
        "show",
        "day_\\d+",
        Map.of(
            Way.JAVA, java,
            Way.HTTP, client.http("plans/read", fields, Form.TEXT),
            Way.COMMAND, client.command(Form.TEXT, "show", plan.toString())));
  }

  private Feature advise() throws IOException {
    String sql = Files.readString(workload);
    Call java =
        rows -> {
          Workload all = new Workload();
          client.session.collect(
              all, Script.of("workload", sql), OnFailure.STOP, Session.throwing(unused -> {}));
          rows.accept(
              List.of(new AdviceReport(client.session.advise(all, Advisor.DEFAULT)).withAlters()));
        };
    Map<String, ?> fields = Map.of("sql", sql, "branch", client.session.branch());
    return report(
        "advise",
        "ALTER TABLE [^;\"]+",
        Map.of(
            Way.JAVA, java,
            Way.HTTP, client.http("advise", fields, Form.TEXT),
            Way.COMMAND, client.onBranch(Form.TEXT, "advise", workload.toString())));
  }
}
