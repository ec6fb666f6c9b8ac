package dev.waybill.bench;

import com.google.auto.service.AutoService;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** From starting a process to its first plan, beside Spark. The files are in the system's cache. */
@AutoService(Benchmark.class)
public final class StartBenchmark implements Benchmark {
  @Override
  public String name() {
    return "start";
  }

  @Override
  public Map<String, Double> run(Settings settings) throws Exception {
    String waybill = Bench.checkout().resolve("waybill").toAbsolutePath().toString();
    String schema = Bench.checkout().resolve("examples/picture/schema.sql").toString();
    String query = Bench.checkout().resolve("examples/picture/query.sql").toString();
    try (Samples samples = new Samples(settings)) {
      // The first run also builds, and saves the launcher's class data.
      Path plan = samples.scratch.resolve("query.plan");
      Files.write(
          plan, output(List.of(waybill, "explain", "--schema", schema, "--format=proto", query)));

      Map<String, Callable<?>> tasks = new LinkedHashMap<>();
      tasks.put(
          "waybill explain --schema",
          printing("_MOVE", List.of(waybill, "explain", "--schema", schema, query)));
      tasks.put("spark's first plan", printing("Exchange", spark(samples.scratch, query)));
      tasks.put("waybill show", printing("_MOVE", List.of(waybill, "show", plan.toString())));
      tasks.put("waybill --help", printing("Usage", List.of(waybill, "--help")));

      var unused = Stopwatch.medians(1, List.copyOf(tasks.values()));
      double[] ms = Stopwatch.medians(settings.runs, List.copyOf(tasks.values()));
      int task = 0;
      for (String name : tasks.keySet()) {
        System.out.printf(Locale.ROOT, "%-26s %6.0f ms%n", name, ms[task++]);
      }
      System.out.println("Both have the same JVM flags, but only Waybill saves its class data.");
      return Map.of("spark", ms[1] / ms[0]);
    }
  }

  private static List<String> spark(Path scratch, String query) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.startsWith("--add-opens"))
        .forEach(command::add);
    command.add("-Djava.io.tmpdir=" + scratch);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(SparkFirstPlan.class.getName(), query));
    return command;
  }

  private static Callable<?> printing(String wanted, List<String> command) {
    return () -> {
      String text = new String(output(command), StandardCharsets.UTF_8);
      if (!text.contains(wanted)) {
        throw new IOException("expected " + wanted + " in " + text);
      }
      return text;
    };
  }

  private static byte[] output(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    byte[] output = process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IOException(command.get(0) + " exited with " + process.exitValue());
    }
    return output;
  }
}
