package dev.waybill.cli;

import java.util.List;
import picocli.CommandLine.Option;

/** {@code --format}, for the commands that print rows. */
final class StyleOption {
  static final class Styles extends Choices<ResultPrinter.Style> {
    Styles() {
      super("--format", List.of(ResultPrinter.Style.values()));
    }
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = Styles.class,
      order = 2,
      description = "table (default), csv or json.")
  String name = "table";

  ResultPrinter.Style style() {
    return new Styles().of(name);
  }
}
