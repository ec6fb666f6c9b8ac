package dev.waybill.cli;

import dev.waybill.engine.Result;
import dev.waybill.engine.Session;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.StatementException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code waybill run}. */
@Command(
    name = "run",
    description = "Run a saved plan.",
    sortOptions = false,
    customSynopsis = "waybill run [OPTIONS] PLAN")
final class RunCommand implements Subcommand {
  @Mixin WarehouseOptions warehouse = new WarehouseOptions();
  @Mixin RunnerOption runner = new RunnerOption();

  @Parameters(
      paramLabel = "PLAN",
      description = "A file from explain --format proto. '-' means standard input.")
  String file = "";

  @Mixin StyleOption format = new StyleOption();

  @Override
  public int run(Streams streams) {
    ResultPrinter printer = format.style().printer(streams);
    Session.Options options = Session.Options.DEFAULT.withRunner(runner.choice());
    try {
      Plan plan = ShowCommand.read(file, streams).plan();
      return warehouse.inSession(
          streams,
          List.of(),
          Optional.empty(),
          options,
          session -> session.run(plan, printer) ? Main.DONE : Main.FAILED);
    } catch (StatementException e) {
      printer.accept(new Result.Failed(e));
      return Main.FAILED;
    }
  }
}
