package dev.waybill.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.auto.service.AutoService;
import dev.waybill.bench.MixedClients.Tally;
import dev.waybill.engine.Parameter;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.plan.type.SqlType;
import dev.waybill.server.Limits;
import java.io.InputStream;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/** The same mixed work over HTTP and through the Java API, and then one very large result. */
@AutoService(Benchmark.class)
public final class ServeBenchmark implements Benchmark {
  private static final int STRETCHES = 6;
  private static final long STREAMED = 100L * MixedClients.SALES;

  @Override
  public String name() {
    return "serve";
  }

  /**
   * The two take turns, so that both meet the same machine. The Java API alternates between all
   * clients at once and as many as the server admits, and its better figure counts.
   */
  @Override
  public Map<String, Double> run(Settings settings) throws Exception {
    Duration stretch = Duration.ofSeconds(settings.seconds).dividedBy(STRETCHES);
    try (ServedProcess server = new ServedProcess("--temporary");
        Warehouse warehouse = Warehouse.temporary()) {
      server.write(MixedClients.SCHEMA, Map.of());
      warehouse.session().execute(MixedClients.SCHEMA);
      Semaphore turns = new Semaphore(Limits.DEFAULT.running(), true);
      MixedClients remote = new MixedClients(() -> server);
      MixedClients embedded = new MixedClients(() -> new Embedded(warehouse.session(), turns));
      remote.run(stretch);
      embedded.run(stretch);

      Tally http = new Tally(0, 0, 0);
      Tally[] api = {http, http};
      for (int i = 0; i < STRETCHES; i++) {
        Tally served = remote.run(stretch);
        String memory = server.memory();
        int atOnce = i % 2 == 0 ? MixedClients.CLIENTS : Limits.DEFAULT.running();
        turns.drainPermits();
        turns.release(atOnce);
        Tally direct = embedded.run(stretch);
        System.out.printf(
            Locale.ROOT,
            "HTTP %6.0f/s, %s; Java API %6.0f/s, %d at once%n",
            served.rate(),
            memory,
            direct.rate(),
            atOnce);
        http = http.plus(served);
        api[i % 2] = api[i % 2].plus(direct);
      }
      System.out.printf(
          Locale.ROOT,
          "%d clients for %.0f s: %,d right answers, %,d busy, no error%n",
          MixedClients.CLIENTS,
          http.seconds(),
          http.answered(),
          http.busy());
      stream(server);
      return Map.of("java-api", http.rate() / Math.max(api[0].rate(), api[1].rate()));
    }
  }

  private static void stream(ServedProcess server) throws Exception {
    String sql =
        "SELECT id + %d * (a.n + 10 * b.n), store, CONCAT('sale ', id) FROM sales, digits a, digits b"
            .formatted(MixedClients.SALES);
    long start = System.nanoTime();
    long rows = 0;
    long sum = 0;
    try (InputStream body = server.post("query", Map.of("sql", sql));
        JsonParser json = ServedProcess.JSON.createParser(body)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.START_ARRAY && json.getParsingContext().getNestingDepth() == 3) {
          rows++;
          sum += json.nextLongValue(-1);
        }
      }
    }
    if (rows != STREAMED || sum != STREAMED * (STREAMED - 1) / 2) {
      throw new IllegalStateException(
          "the " + rows + " rows that were streamed are not the right ones");
    }
    System.out.printf(
        Locale.ROOT,
        "%,d rows through a heap of %d MB in %.1f s; %s%n",
        rows,
        ServedProcess.HEAP_MB,
        (System.nanoTime() - start) / 1e9,
        server.memory());
  }

  /** A session that its client keeps. It writes and reads no JSON. */
  private record Embedded(Session session, Semaphore turns) implements MixedClients.Connection {
    private OptionalLong inTurn(LongSupplier work) {
      turns.acquireUninterruptibly();
      try {
        return OptionalLong.of(work.getAsLong());
      } finally {
        turns.release();
      }
    }

    private static Parameter[] declared(Map<String, Integer> parameters) {
      return parameters.entrySet().stream()
          .map(each -> new Parameter("@" + each.getKey(), SqlType.INT, each.getValue()))
          .toArray(Parameter[]::new);
    }

    @Override
    public OptionalLong read(String sql, Map<String, Integer> parameters) {
      return inTurn(
          () ->
              ((Number)
                      requireNonNull(
                          session.query(sql, declared(parameters)).toList().get(0).get(0)))
                  .longValue());
    }

    @Override
    public OptionalLong write(String sql, Map<String, Integer> parameters) {
      return inTurn(() -> session.execute(sql, declared(parameters)));
    }

    @Override
    public OptionalLong explain(String sql) {
      return inTurn(
          () ->
              session
                  .explain(sql)
                  .document()
                  .root()
                  .preOrder()
                  .filter(node -> node.label().startsWith("SHUFFLE_MOVE"))
                  .count());
    }
  }
}
