package dev.waybill.cli;

import dev.waybill.engine.Result;
import dev.waybill.engine.Session;
import dev.waybill.engine.Workload;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.advise.Advisor;
import dev.waybill.server.format.AdviceReport;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code waybill advise}. */
@Command(
    name = "advise",
    description = "Recommend how to distribute tables for a workload.",
    sortOptions = false,
    customSynopsis = "waybill advise [OPTIONS] (-c SQL | FILE...)",
    footer = "%nA comment such as '-- weight: 24' above a statement says how often it runs.")
final class AdviseCommand implements Subcommand {
  /** The forms of the advice. */
  enum Form {
    SQL,
    SYNAPSE,
    JSON
  }

  static final class Forms extends Choices<Form> {
    Forms() {
      super("--format", List.of(Form.values()));
    }
  }

  @Mixin ScriptOptions scripts = new ScriptOptions();
  @Mixin WarehouseOptions warehouse = new WarehouseOptions();
  @Mixin CollationOption collation = new CollationOption();
  @Mixin TopologyOptions size = new TopologyOptions();

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = Forms.class,
      order = 2,
      description = "sql (default); synapse, which copies and renames tables; or json.")
  String formatName = "sql";

  @Option(
      names = "--replica-budget",
      paramLabel = "PERCENT",
      order = 4,
      description = "How much of the data may be in replicated tables (default: 5).")
  String budget = "5";

  @Option(
      names = "--plans",
      paramLabel = "N",
      order = 5,
      description = "Stop trying changes after making this many plans (default: ${DEFAULT-VALUE}).")
  long plans = Advisor.DEFAULT.plans();

  @Mixin SchemaOption schema = new SchemaOption();

  @Override
  public int run(Streams streams) {
    Form form = new Forms().of(formatName);
    Advisor advisor = advisor();
    if (!scripts.given() && streams.typedInput()) {
      throw new UsageException("give the workload, with -c or in files");
    }
    ResultPrinter failures =
        (form == Form.JSON ? ResultPrinter.Style.JSON : ResultPrinter.Style.TABLE).printer(streams);
    try {
      scripts.findFiles(schema, warehouse);
      return warehouse.inSession(
          streams,
          schema.paths,
          collation.value(),
          Session.Options.DEFAULT.withTopology(size.topology()),
          session -> advise(session, advisor, form, failures));
    } catch (StatementException e) {
      failures.accept(new Result.Failed(e));
      return Main.FAILED;
    }
  }

  private Advisor advisor() {
    if (!budget.matches("(100|\\d{1,2}(\\.\\d{1,9})?)%?")) {
      throw new UsageException("--replica-budget takes a percentage from 0 to 100");
    }
    if (plans < 0) {
      throw new UsageException("--plans takes a number from 0 up");
    }
    return new Advisor(Double.parseDouble(budget.replace("%", "")) / 100, plans);
  }

  private int advise(Session session, Advisor advisor, Form form, ResultPrinter failures) {
    Streams streams = failures.streams;
    Workload workload = new Workload();
    Consumer<Result> receiver =
        result -> {
          if (result instanceof Result.Failed) {
            failures.accept(result);
          } else if (result instanceof Result.Skipped skipped) {
            streams.notice(
                "%s:%d is left out: %s"
                    .formatted(
                        skipped.position().source(), skipped.position().line(), skipped.reason()));
          }
        };
    int status =
        scripts
            .withDefaults(session)
            .run(
                streams,
                failures,
                (script, onFailure) -> session.collect(workload, script, onFailure, receiver));
    if (status != Main.DONE && !scripts.goesOn()) {
      return status;
    }
    if (workload.isEmpty()) {
      streams.notice("Nothing to advise on: no statement reads or writes rows.");
      return status;
    }
    AdviceReport report = new AdviceReport(session.advise(workload, advisor));
    streams.println(
        switch (form) {
          case SQL -> report.withAlters();
          case SYNAPSE -> report.withCopies(session.catalog());
          case JSON -> report.json();
        });
    return status;
  }
}
