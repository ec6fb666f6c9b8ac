package dev.waybill.cli;

import dev.waybill.engine.Result;
import dev.waybill.engine.SavedPlan;
import dev.waybill.explain.Format;
import dev.waybill.plan.error.StatementException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill show}. */
@Command(
    name = "show",
    description = "Show a saved plan, Waybill's or another engine's.",
    sortOptions = false,
    customSynopsis = "waybill show [OPTIONS] [FILE | -]")
final class ShowCommand implements Subcommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "The plan. '-' or none means standard input.")
  @Nullable String file;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = PlanForm.OrFormat.class,
      order = 2,
      description =
          "tree (default), xml, rows, json, svg or html; or proto or proto-json, to convert the file.")
  String format = "tree";

  @Override
  public int run(Streams streams) {
    Enum<?> chosen = PlanForm.orFormat(format, streams);
    if (file == null && streams.typedInput()) {
      throw new UsageException("give the plan to show, in a file or on standard input");
    }
    try {
      SavedPlan plan = read(file == null ? "-" : file, streams);
      if (chosen instanceof PlanForm form) {
        form.write(plan.bytes(), streams);
      } else {
        streams.println(plan.render((Format) chosen, streams.outPalette()));
      }
      return Main.DONE;
    } catch (StatementException e) {
      ExplainCommand.failures(chosen, streams).accept(new Result.Failed(e));
      return Main.FAILED;
    }
  }

  static SavedPlan read(String file, Streams streams) {
    return file.equals("-")
        ? SavedPlan.read("<stdin>", streams.in())
        : SavedPlan.read(Path.of(file));
  }
}
