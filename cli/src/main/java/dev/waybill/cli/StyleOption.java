package dev.waybill.cli;

import picocli.CommandLine.Option;

/** {@code --format}, for the commands that print rows. */
final class StyleOption {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = 2,
      description = "table (default), csv or json.")
  String name = "table";

  ResultPrinter.Style style() {
    return Choices.of("--format", name, ResultPrinter.Style.class);
  }
}
