package dev.waybill.cli;

import picocli.AutoComplete;

/** Prints the script with which bash and zsh complete the command, for a release to include. */
final class CompletionScript {
  private CompletionScript() {}

  public static void main(String[] args) {
    System.out.print(
        AutoComplete.bash("waybill", Main.commandLine(Streams.ofProcess(), Subcommands::addAll)));
  }
}
