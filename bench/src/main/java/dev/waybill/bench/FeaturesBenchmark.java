package dev.waybill.bench;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import dev.waybill.bench.Features.Feature;
import dev.waybill.bench.Features.Way;
import dev.waybill.bench.Interfaces.Call;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Every feature through every interface, at one size and at ten times it. A time includes the
 * client's reading of each value. The server is a process of its own, and each command is a new
 * one.
 */
@AutoService(Benchmark.class)
public final class FeaturesBenchmark implements Benchmark {
  private static final int PARCELS = 50_000;

  /** A call is repeated only while its timed runs have taken less than this together. */
  private static final double ENOUGH_MS = 400;

  /** A sum over rows that depends neither on their order nor on their values' Java types. */
  private static final class Digest implements Consumer<List<? extends @Nullable Object>> {
    private final Optional<String> mark;
    private long count;
    private long sum;

    Digest(Optional<String> mark) {
      this.mark = mark;
    }

    @Override
    public void accept(List<? extends @Nullable Object> row) {
      if (mark.isEmpty()) {
        add(row);
      } else {
        Matcher marks = Pattern.compile(mark.get()).matcher(row.toString());
        marks.results().map(found -> List.of(found.group())).distinct().forEach(this::add);
      }
    }

    private void add(List<? extends @Nullable Object> row) {
      long hash = 0;
      for (Object value : row) {
        hash = 31 * hash + String.valueOf(value).hashCode();
      }
      count++;
      sum += hash * hash;
    }
  }

  /** A branch of one size, which goes back to its first commit after each write. */
  private record Size(Interfaces client, List<Feature> features, long commit) {}

  @Override
  public String name() {
    return "features";
  }

  @Override
  public Map<String, Double> run(Settings settings) throws Exception {
    int parcels = (int) (PARCELS * settings.scale);
    try (Samples samples = new Samples(settings)) {
      Path folder = samples.scratch.resolve("parcels");
      try (Warehouse warehouse = Warehouse.open(folder);
          Session main = warehouse.session()) {
        main.execute("CREATE SCHEMA spare; CREATE BRANCH small; CREATE BRANCH large");
        try (ServedProcess server =
                new ServedProcess("-w", folder.toString(), "--allow-source=" + samples.scratch);
            Interfaces small = new Interfaces(on(warehouse, "small"), folder, server);
            Interfaces large = new Interfaces(on(warehouse, "large"), folder, server)) {
          // The launcher builds on its first run.
          small.command(Interfaces.Form.TEXT, "--version").run(unused -> {});
          System.out.printf(
              Locale.ROOT,
              "ms at %,d rows, ms at ten times as many, the growth, and [the latter over the Java API's]%n%-16s%29s%29s%29s%29s%14s%n",
              parcels,
              "",
              "Java API",
              "HTTP",
              "TDS",
              "command",
              "its peak MB");
          compare(
              fill(warehouse, small, parcels, samples.scratch),
              fill(warehouse, large, 10 * parcels, samples.scratch),
              settings);
          System.out.println("All answers agree. The server ends with " + server.memory());
        }
      }
    }
    return Map.of();
  }

  private static Session on(Warehouse warehouse, String branch) {
    return warehouse.session(Session.Options.DEFAULT.withBranch(branch));
  }

  private static Size fill(Warehouse warehouse, Interfaces client, int parcels, Path scratch)
      throws Exception {
    List<Feature> features = new Features(client, parcels, scratch).all();
    return new Size(client, features, warehouse.history(client.session.branch()).get(0).id());
  }

  private static void compare(Size small, Size large, Settings settings) throws Exception {
    for (int i = 0; i < small.features.size(); i++) {
      Feature feature = small.features.get(i);
      if (!settings.only.matcher(feature.name()).find()) {
        continue;
      }
      // The large goes first, so that the compiler's warming up cannot hide growth.
      Map<Way, Double> late = times(large, large.features.get(i), settings.runs);
      Map<Way, Double> early = times(small, feature, settings.runs);
      System.out.printf("%-16s", feature.name());
      for (Way way : Way.values()) {
        System.out.printf("%29s", late.containsKey(way) ? figures(way, early, late) : "");
      }
      System.out.printf(
          Locale.ROOT,
          "%9.0f %4.0f%n",
          small.client.commandMegabytes(),
          large.client.commandMegabytes());
    }
  }

  private static String figures(Way way, Map<Way, Double> small, Map<Way, Double> large) {
    double before = requireNonNull(small.get(way));
    double after = requireNonNull(large.get(way));
    Double java = way == Way.JAVA ? null : large.get(Way.JAVA);
    String ratio = java == null ? "" : String.format(Locale.ROOT, "[%.1fx]", after / java);
    return String.format(
        Locale.ROOT, "%.0f %5.0f %4.1fx %8s", before, after, after / before, ratio);
  }

  /** The first run gives the answer, and is a command's only one. The others' medians count. */
  private static Map<Way, Double> times(Size size, Feature feature, int runs) throws Exception {
    Map<Way, Double> medians = new EnumMap<>(Way.class);
    Map<Way, List<Long>> answers = new EnumMap<>(Way.class);
    for (Map.Entry<Way, Call> way : feature.calls().entrySet()) {
      Digest digest = new Digest(feature.mark());
      double first = once(size, feature, way.getValue(), digest);
      answers.put(way.getKey(), List.of(digest.count, digest.sum));
      List<Double> times = new ArrayList<>();
      if (way.getKey() == Way.COMMAND) {
        times.add(first);
      } else {
        for (double spent = 0; times.size() < runs && spent < ENOUGH_MS; ) {
          times.add(once(size, feature, way.getValue(), unused -> {}));
          spent += times.get(times.size() - 1);
        }
      }
      medians.put(way.getKey(), times.stream().sorted().toList().get((times.size() - 1) / 2));
    }
    if (Set.copyOf(answers.values()).size() > 1 || answers.containsValue(List.of(0L, 0L))) {
      throw new IllegalStateException(feature.name() + " has the counts and sums " + answers);
    }
    return medians;
  }

  private static double once(
      Size size, Feature feature, Call call, Consumer<List<? extends @Nullable Object>> rows)
      throws Exception {
    long start = System.nanoTime();
    call.run(rows);
    double ms = (System.nanoTime() - start) / 1e6;
    if (feature.written().isPresent()) {
      Session session = size.client.session;
      session.query(feature.written().get()).forEach(rows);
      session.execute("RESTORE BRANCH " + session.branch() + " TO COMMIT '" + size.commit + "'");
    }
    return ms;
  }
}
