package dev.waybill.cli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** The subcommands. Reading the options of them all takes longer than most take to run. */
final class Subcommands {
  private static final List<Class<? extends Subcommand>> ALL =
      List.of(
          SqlCommand.class,
          ApplyCommand.class,
          ExplainCommand.class,
          ShowCommand.class,
          DiffCommand.class,
          CheckCommand.class,
          AdviseCommand.class,
          RunCommand.class,
          SampleCommand.class,
          ServeCommand.class,
          McpCommand.class,
          HistoryCommand.class,
          BackupCommand.class,
          VerifyCommand.class);

  private Subcommands() {}

  static void addAll(CommandLine waybill) {
    ALL.forEach(waybill::addSubcommand);
  }

  /** Adds as much as it takes to parse these arguments, and to answer them with help. */
  static void addFor(List<String> args, CommandLine waybill) {
    for (Class<?> type : ALL) {
      if (args.indexOf(heading(type).name()) == 0) {
        waybill.addSubcommand(type);
        return;
      }
    }
    for (Class<?> type : ALL) {
      Command heading = heading(type);
      waybill.addSubcommand(args.contains(heading.name()) ? type : withoutOptions(heading));
    }
  }

  private static Command heading(Class<?> type) {
    return requireNonNull(type.getAnnotation(Command.class));
  }

  private static CommandSpec withoutOptions(Command heading) {
    CommandSpec spec = CommandSpec.create().name(heading.name());
    spec.usageMessage().description(heading.description());
    return spec;
  }
}
