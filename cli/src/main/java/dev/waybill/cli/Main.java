package dev.waybill.cli;

import static java.util.Objects.requireNonNull;

import dev.waybill.explain.Palette;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code waybill} command. */
@Command(
    name = "waybill",
    description = "A SQL warehouse that shows what a statement will move before it runs.",
    footer = "%nStart with:%n  waybill sample tpch --scale 0.1%n  waybill sql")
public final class Main {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;

  /** What a shell reports of any program whose reader went away. */
  static final int CLOSED_PIPE = 141;

  static {
    // Picocli would open every jar in search of Groovy, and load types that no option has.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
  }

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 99,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Option(
      names = "--extension",
      paramLabel = "JAR",
      scope = ScopeType.INHERIT,
      order = 98,
      description = "An extension to load. Repeatable.")
  List<Path> extensions = new ArrayList<>();

  private Main() {}

  public static void main(String[] args) {
    System.exit(run(Streams.ofProcess(), args));
  }

  static int run(Streams streams, String... args) {
    int status;
    try {
      status = execute(streams, args);
      streams.flush();
    } catch (Streams.OutputFailure e) {
      if (e.closedPipe()) {
        return CLOSED_PIPE;
      }
      streams.report(
          new StatementException(ErrorCode.IO, "cannot write the output: " + e.reason()));
      return FAILED;
    }
    return status;
  }

  private static int execute(Streams streams, String... args) {
    CommandLine command =
        commandLine(streams, waybill -> Subcommands.addFor(List.of(args), waybill));
    try {
      CommandLine.ParseResult parsed = command.parseArgs(args);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return DONE;
      }
      if (!parsed.hasSubcommand()) {
        command.usage(streams.err());
        return WRONG_USAGE;
      }
      Extensions.install(command.<Main>getCommand().extensions, streams.environment());
      return ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(streams);
    } catch (ParameterException e) {
      streams.wrongUsage(requireNonNull(e.getMessage()));
      UnmatchedArgumentException.printSuggestions(e, streams.err());
      streams.notice("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
      return WRONG_USAGE;
    } catch (UsageException e) {
      streams.wrongUsage(requireNonNull(e.getMessage()));
      return WRONG_USAGE;
    } catch (Streams.OutputFailure e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      streams.report(ErrorReport.of(e));
      return FAILED;
    }
  }

  static CommandLine commandLine(Streams streams, Consumer<CommandLine> addSubcommands) {
    CommandLine command = new CommandLine(new Main());
    // The settings reach only the subcommands that are already there.
    addSubcommands.accept(command);
    command
        .setOut(new PrintWriter(streams.out()))
        .setErr(streams.err())
        .setColorScheme(
            Help.defaultColorScheme(
                streams.outPalette() == Palette.ANSI ? Help.Ansi.ON : Help.Ansi.OFF))
        .setUsageHelpLongOptionsMaxWidth(24)
        // An argument is SQL or a path, whatever it begins with.
        .setExpandAtFiles(false)
        .setAllowOptionsAsOptionParameters(true)
        .setAllowSubcommandsAsOptionParameters(true);
    command
        .getCommandSpec()
        .version("waybill " + Main.class.getPackage().getImplementationVersion());
    return command;
  }
}
