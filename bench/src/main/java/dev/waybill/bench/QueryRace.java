package dev.waybill.bench;

import static java.util.Objects.requireNonNull;

import dev.waybill.cli.sample.Sample;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.plan.type.Collation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;

/**
 * Some queries on the local runner, beside DuckDB on the same Parquet files. Each time covers all
 * from the text to the last row. The binary collation compares strings as DuckDB does. Beside it
 * run the default collation, a warehouse with no caches, and DuckDB on tables of its own.
 */
final class QueryRace implements AutoCloseable {
  private static final int LEAST_WARM_UPS = 3;
  private static final int MOST_WARM_UPS = 12;

  record Query(String name, String tsql, String standardSql) {}

  /** Says how a session's answer differs from DuckDB's, if it does. */
  interface Judge {
    Optional<String> difference(Session session, Query query) throws Exception;
  }

  private interface Engine {
    Object run(Query query) throws Exception;
  }

  /**
   * @param kept changes for as long as the engine's caches fill
   */
  private record Entrant(String name, Engine engine, LongSupplier kept) {}

  final Path folder;
  final DuckDbPeer duckdb;
  final Warehouse binary;
  private final Settings settings;
  private final List<Query> queries;
  private final List<Entrant> entrants = new ArrayList<>();
  private final List<Session> sessions = new ArrayList<>();
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  QueryRace(Settings settings, Sample.DataSet data, List<Query> queries) throws Exception {
    this.settings = settings;
    this.queries = queries;
    Samples samples = closing(new Samples(settings));
    folder = samples.folder(data, Collation.BINARY);
    duckdb = enter("duckdb", new DuckDbPeer(folder));
    binary = enter("binary", Warehouse.open(folder));
    // Ignoring case changes some of TPC-DS's answers, so DuckDB could not check them.
    if (data == Sample.DataSet.TPCH && settings.only.matcher("default").find()) {
      var unused = enter("default", Warehouse.open(samples.folder(data, Collation.DEFAULT)));
    }
    if (settings.only.matcher("uncached").find()) {
      var unused = enter("uncached", Warehouse.open(folder, Samples.UNCACHED));
    }
    if (settings.only.matcher("duckdb-tables").find()) {
      enter("duckdb-tables", new DuckDbPeer(folder))
          .copyInto(samples.scratch.resolve("own.duckdb"));
    }
  }

  private <T extends AutoCloseable> T closing(T resource) {
    open.push(resource);
    return resource;
  }

  private DuckDbPeer enter(String name, DuckDbPeer peer) {
    entrants.add(new Entrant(name, query -> peer.query(query.standardSql), () -> 0));
    return closing(peer);
  }

  private Warehouse enter(String name, Warehouse warehouse) {
    Session session = warehouse.session();
    sessions.add(session);
    entrants.add(new Entrant(name, query -> session.query(query.tsql), warehouse::decodedBytes));
    return closing(warehouse);
  }

  /** Prints the times, and gives the binary collation's ratio to each other entrant. */
  Map<String, Double> run(Judge judge) throws Exception {
    double[] first = new double[entrants.size()];
    for (int i = 0; i < first.length; i++) {
      first[i] = warmUp(entrants.get(i));
    }
    for (Query query : queries) {
      for (Session session : sessions) {
        require(judge, session, query);
      }
    }
    System.out.printf(
        "Scale %s, median of %d warm runs, in ms and as a ratio to the first%n%5s",
        settings.scale, settings.runs, "query");
    entrants.forEach(entrant -> System.out.printf("%17s", entrant.name));
    System.out.println();
    Map<String, double[]> times = new LinkedHashMap<>();
    double[] totals = new double[entrants.size()];
    for (Query query : queries) {
      double[] ms =
          Stopwatch.medians(
              settings.runs,
              entrants.stream()
                  .<Callable<?>>map(entrant -> () -> entrant.engine.run(query))
                  .toList());
      print(query.name, ms);
      times.put(query.name, ms);
      Arrays.setAll(totals, i -> totals[i] + ms[i]);
    }
    print("all", totals);
    print("first", first);
    Map<String, Double> ratios = new LinkedHashMap<>();
    for (int i = 0; i < totals.length; i++) {
      if (i > 0) {
        printWorst(times, i);
      }
      ratios.put(entrants.get(i).name, totals[i] / totals[1]);
    }
    ratios.keySet().removeIf(name -> !name.startsWith("duckdb"));
    return ratios;
  }

  static void require(Judge judge, Session session, Query query) throws Exception {
    Optional<String> difference = judge.difference(session, query);
    if (difference.isPresent()) {
      throw new IllegalStateException("query " + query.name + " disagrees: " + difference.get());
    }
  }

  /** Gives the milliseconds of the first pass. */
  private double warmUp(Entrant entrant) throws Exception {
    Callable<?> pass =
        () -> {
          for (Query query : queries) {
            entrant.engine.run(query);
          }
          return entrant;
        };
    double first = Stopwatch.medians(1, List.of(pass))[0];
    long kept = 0;
    for (int passes = 1;
        passes < LEAST_WARM_UPS || (passes < MOST_WARM_UPS && kept != entrant.kept.getAsLong());
        passes++) {
      kept = entrant.kept.getAsLong();
      pass.call();
    }
    return first;
  }

  private static void print(String name, double[] ms) {
    System.out.printf("%5s", name);
    Arrays.stream(ms)
        .forEach(time -> System.out.printf(Locale.ROOT, "%10.1f %5.2fx", time, ms[0] / time));
    System.out.println();
  }

  private void printWorst(Map<String, double[]> times, int entrant) {
    String worst =
        times.keySet().stream()
            .max(
                Comparator.comparingDouble(
                    name ->
                        requireNonNull(times.get(name))[entrant]
                            / requireNonNull(times.get(name))[0]))
            .orElseThrow();
    double[] ms = requireNonNull(times.get(worst));
    System.out.printf(
        Locale.ROOT,
        "The worst query of %s is %s, at %.2fx%n",
        entrants.get(entrant).name,
        worst,
        ms[0] / ms[entrant]);
  }

  @Override
  public void close() throws IOException {
    for (AutoCloseable resource : open) {
      try {
        resource.close();
      } catch (Exception e) {
        throw new IOException(e);
      }
    }
  }
}
