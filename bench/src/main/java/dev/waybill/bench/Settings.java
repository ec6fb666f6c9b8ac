package dev.waybill.bench;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that benchmarks share. */
public final class Settings {
  @Option(
      names = "--scale",
      description =
          "The TPC-H scale factor, or the size of other input beside the usual (default: 1).")
  double scale = 1;

  @Option(
      names = "--runs",
      description = "Timed runs of each query; the median counts (default: 5).")
  int runs = 5;

  @Option(names = "--seconds", description = "How long serve's clients run (default: 300).")
  int seconds = 300;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Keep the generated warehouses here, and use those that are there.")
  @Nullable Path data;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Time only the functions, features or rivals that match.")
  Pattern only = Pattern.compile("");
}
