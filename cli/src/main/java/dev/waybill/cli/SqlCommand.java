package dev.waybill.cli;

import dev.waybill.engine.Result;
import dev.waybill.engine.RunnerChoice;
import dev.waybill.engine.Session;
import dev.waybill.plan.error.StatementException;
import dev.waybill.sql.SqlcmdVariables;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code waybill sql}. */
@Command(
    name = "sql",
    description = "Run scripts, or open a shell.",
    sortOptions = false,
    customSynopsis = "waybill sql [OPTIONS] [-c SQL | FILE...]")
final class SqlCommand implements Subcommand {

  @Mixin ScriptOptions scripts = new ScriptOptions();
  @Mixin WarehouseOptions warehouse = new WarehouseOptions();
  @Mixin CollationOption collation = new CollationOption();
  @Mixin TopologyOptions size = new TopologyOptions();

  @Mixin StyleOption format = new StyleOption();

  @Mixin StrictOption strict = new StrictOption();

  @Mixin RunnerOption runner = new RunnerOption();

  @Override
  public int run(Streams streams) {
    ResultPrinter.Style style = format.style();
    RunnerChoice choice = runner.choice();
    boolean shell = !scripts.given() && streams.typedInput();
    Session.Options options =
        Session.Options.DEFAULT
            .withTopology(size.topology())
            .withRunner(choice)
            .withStrict(strict.on);
    ResultPrinter printer = style.printer(streams);
    try {
      return warehouse.inSession(
          streams,
          List.of(),
          collation.value(),
          options,
          session ->
              shell
                  ? new Shell(session, streams, style, new SqlcmdVariables(scripts.variables)).run()
                  : scripts.run(
                      streams,
                      printer,
                      (script, onFailure) -> session.execute(script, onFailure, printer)));
    } catch (StatementException e) {
      printer.accept(new Result.Failed(e));
      return Main.FAILED;
    }
  }
}
