package dev.waybill.bench;

import com.google.auto.service.AutoService;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.cli.sample.Sample;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Topology;
import dev.waybill.plan.type.SqlType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * What TPC-H's plans would scan, move and schedule at 1 TB and 100 TB, for the model in
 * docs/spark.md. Only the {@link TaskCost} is measured. The rest are estimates, from a small
 * sample's statistics declared at those sizes.
 */
@AutoService(Benchmark.class)
public final class ScalingBenchmark implements Benchmark {
  private static final double SAMPLE = 0.02;
  private static final Set<String> FIXED = Set.of("nation", "region");

  /** The columns with more values at a larger scale. */
  private static final Pattern GROWING =
      Pattern.compile(".*_(order|part|supp|cust)key|[csp]_name|.*_(comment|address|phone)");

  private record Size(double scale, Topology topology) {}

  /** A column as the sample has it. */
  private record Seen(String table, TableColumn column, long rows, List<@Nullable Object> facts) {}

  @Override
  public String name() {
    return "scaling";
  }

  @Override
  public Map<String, Double> run(Settings settings) throws Exception {
    try (Warehouse warehouse = Warehouse.temporary()) {
      Session session = warehouse.session();
      new Sample(Sample.DataSet.TPCH, SAMPLE, Sample.Layout.HASHED, Optional.empty())
          .load(session, line -> {});
      double taskMillis = TaskCost.measure(warehouse);
      List<Seen> columns = survey(session);
      System.out.println("Estimated for all 22 queries; a broadcast counts once");
      System.out.println(
          "  scale  distributions  steps  M rows scanned  MB shuffled  MB broadcast  largest, MB      tasks  scheduling, s");
      for (Size size :
          List.of(
              new Size(1, Topology.DEFAULT),
              new Size(1_000, new Topology(15, 240)),
              new Size(100_000, new Topology(240, 3_840)))) {
        columns.forEach(column -> declare(session, column, size.scale));
        print(
            size,
            warehouse.session(Session.Options.DEFAULT.withTopology(size.topology)),
            taskMillis);
      }
    }
    return Map.of();
  }

  private static List<Seen> survey(Session session) {
    List<Seen> columns = new ArrayList<>();
    for (Table table : session.catalog().tables()) {
      String name = table.name().name();
      for (TableColumn column : table.columns()) {
        List<@Nullable Object> facts =
            session
                .query(
                    "SELECT COUNT(DISTINCT %1$s), MIN(%1$s), MAX(%1$s), COUNT(*) FROM %2$s"
                        .formatted(column.name(), name))
                .toList()
                .get(0);
        columns.add(new Seen(name, column, Long.parseLong(String.valueOf(facts.get(3))), facts));
      }
    }
    return columns;
  }

  private static void declare(Session session, Seen seen, double scale) {
    long times = FIXED.contains(seen.table) ? 1 : Math.round(scale / SAMPLE);
    String name = seen.column.name();
    boolean grows = GROWING.matcher(name).matches();
    long distinct = Long.parseLong(String.valueOf(seen.facts.get(0))) * (grows ? times : 1);
    SqlType type = seen.column.type();
    String ends = type.isTemporal() ? ", MIN = '%s', MAX = '%s'" : ", MIN = %s, MAX = %s";
    if (scale > 1) {
      session.execute("DROP STATISTICS " + seen.table + ".of_" + name);
    }
    session.execute(
        "UPDATE STATISTICS %1$s WITH ROWCOUNT = %2$s; CREATE STATISTICS of_%3$s ON %1$s (%3$s) WITH DISTINCT_COUNT = %4$s, NULL_COUNT = 0%5$s"
            .formatted(
                seen.table,
                seen.rows * times,
                name,
                distinct,
                grows || type.isString()
                    ? ""
                    : ends.formatted(seen.facts.get(1), seen.facts.get(2))));
  }

  private static void print(Size size, Session session, double taskMillis) throws IOException {
    List<Step> steps = new ArrayList<>();
    for (int query = 1; query <= Tpch.QUERIES; query++) {
      steps.addAll(session.explain(Tpch.tsql(query)).plan().steps());
    }
    double scanned = 0;
    for (Step step : steps) {
      List<Operator> operators = step.root().preOrder();
      for (int i = 0; i < operators.size(); i++) {
        scanned += operators.get(i) instanceof Scan ? step.estimates().get(i).rows() : 0;
      }
    }
    long tasks =
        steps.stream().filter(step -> step.location().isDistributed()).count()
            * size.topology.distributions();
    System.out.printf(
        Locale.ROOT,
        "%7.0f %14d %6d %,15.0f %,12.0f %,13.0f %,12.0f %,10d %,14.0f%n",
        size.scale,
        size.topology.distributions(),
        steps.size(),
        scanned / 1e6,
        megabytes(steps, Move.Kind.SHUFFLE_MOVE).sum(),
        megabytes(steps, Move.Kind.BROADCAST_MOVE).sum(),
        megabytes(steps, Move.Kind.BROADCAST_MOVE).max().orElse(0),
        tasks,
        tasks * taskMillis / 1e3);
  }

  private static DoubleStream megabytes(List<Step> steps, Move.Kind kind) {
    return steps.stream()
        .filter(step -> step.sink() instanceof Move move && move.kind() == kind)
        .mapToDouble(step -> step.estimates().get(0).rows() * step.width() / 1e6);
  }
}
