package dev.waybill.cli;

import dev.waybill.engine.RunnerChoice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What carries out a command's plans. */
final class RunnerOption {
  enum Runner {
    LOCAL,
    STAGED,
    SPARK
  }

  static final class Runners extends Choices<Runner> {
    Runners() {
      super("--runner", List.of(Runner.values()));
    }
  }

  @Option(
      names = "--runner",
      paramLabel = "RUNNER",
      completionCandidates = Runners.class,
      order = 4,
      description = "local (default); staged, which copies the rows of each move; or spark.")
  String name = "local";

  @Option(
      names = "--master",
      paramLabel = "URL",
      order = 4,
      description = "Spark's master, such as spark://host:7077.")
  @Nullable String master;

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      order = 4,
      description = "A setting of Spark's. Repeatable.")
  Map<String, String> settings = new HashMap<>();

  private RunnerChoice spark() {
    Map<String, String> all = new HashMap<>(settings);
    if (master != null) {
      all.put("spark.master", master);
    }
    return RunnerChoice.named("spark", all);
  }

  RunnerChoice choice() {
    Runner runner = new Runners().of(name);
    if (runner != Runner.SPARK && (master != null || !settings.isEmpty())) {
      throw new UsageException("--master and --conf need --runner spark");
    }
    return switch (runner) {
      case LOCAL -> RunnerChoice.LOCAL;
      case STAGED -> RunnerChoice.STAGED;
      case SPARK -> spark();
    };
  }
}
