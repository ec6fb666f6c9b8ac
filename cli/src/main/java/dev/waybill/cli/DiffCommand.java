package dev.waybill.cli;

import dev.waybill.document.PlanDocument;
import dev.waybill.explain.diff.PlanDiff;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill diff}. */
@Command(
    name = "diff",
    description = "Compare two plans by their structure.",
    sortOptions = false,
    customSynopsis = "waybill diff [OPTIONS] A B")
final class DiffCommand implements Subcommand {
  enum Form {
    TEXT,
    JSON,
    HTML
  }

  static final class Forms extends Choices<Form> {
    Forms() {
      super("--format", List.of(Form.values()));
    }
  }

  @Parameters(
      index = "0",
      paramLabel = "A",
      description = "The old plan. '-' means standard input.")
  String before = "";

  @Parameters(index = "1", paramLabel = "B", description = "The new plan.")
  String after = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = Forms.class,
      order = 1,
      description = "text (default), json, or html for the two side by side.")
  String format = "text";

  @Option(names = "--exit-code", order = 2, description = "Exit 1 if the structures differ.")
  boolean exitCode;

  @Override
  public int run(Streams streams) {
    Form form = new Forms().of(format);
    if (before.equals("-") && after.equals("-")) {
      throw new UsageException("only one of the plans can come from standard input");
    }
    PlanDocument old = ShowCommand.read(before, streams).document();
    PlanDocument now = ShowCommand.read(after, streams).document();
    if (!old.engine().equals(now.engine())) {
      streams.notice(
          "These plans are from %s and %s, whose words for the same work differ."
              .formatted(old.engine(), now.engine()));
    }
    PlanDiff diff = new PlanDiff(old, now);
    streams.println(
        switch (form) {
          case TEXT -> diff.text(streams.outPalette());
          case JSON -> diff.json();
          case HTML -> diff.html(before, after);
        });
    return exitCode && !diff.same() ? Main.FAILED : Main.DONE;
  }
}
