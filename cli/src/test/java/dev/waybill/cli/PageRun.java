package dev.waybill.cli;

import static dev.waybill.cli.ManualPage.CHECKOUT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.waybill.cli.ManualPage.Block;
import dev.waybill.sql.Batch;
import dev.waybill.sql.Script;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Follows a page from top to bottom in an empty folder, as docs/developing.md describes. */
final class PageRun {
  private static final Path SETUPS = CHECKOUT.resolve("cli/src/test/manual");

  /** What would reach another machine, or never end. */
  private static final Pattern ONLY_PARSED =
      Pattern.compile(
          "(?i)REMOTE TABLE|s3://|postgresql://|--from|--runner[ =]spark|waybill (serve|mcp)");

  private final Path folder;
  private final CommandProcess waybill;

  PageRun(Path folder, CommandProcess waybill) {
    this.folder = folder;
    this.waybill = waybill;
  }

  void follow(ManualPage page) throws Exception {
    FileUtils.cleanDirectory(folder.toFile());
    FileUtils.copyDirectory(
        CHECKOUT.resolve("examples").toFile(), folder.resolve("examples").toFile());
    Path setup = SETUPS.resolve(page.toString().replaceFirst("^docs/", ""));
    if (Files.exists(setup)) {
      follow(ManualPage.read(setup).blocks());
    }
    follow(page.blocks());
  }

  private void follow(List<Block> blocks) throws Exception {
    for (int i = 0; i < blocks.size(); i++) {
      Block block = blocks.get(i);
      Optional<Block> output =
          blocks.stream()
              .skip(i + 1L)
              .limit(1)
              .filter(b -> b.language().equals("output"))
              .findAny();
      if (block.attribute("file").isPresent()) {
        Path file = folder.resolve(block.attribute("file").get());
        Files.createDirectories(file.getParent());
        Files.writeString(file, block.text());
        continue;
      }
      switch (block.language()) {
        case "sql" -> sql(block, output);
        case "sh" -> shell(block, ShellExample.ofScript(block.text()));
        case "console" -> shell(block, ShellExample.ofTranscript(block.text()));
        case "output" -> assertThat(blocks.get(i - 1).language()).as("%s", block).isEqualTo("sql");
        default -> embeddedCommands(block);
      }
    }
  }

  private void sql(Block block, Optional<Block> output) throws Exception {
    if (block.flags().contains("parse") || ONLY_PARSED.matcher(block.text()).find()) {
      assertThat(output).as("%s is not run, so it can show no output", block).isEmpty();
      assertThatCode(() -> Script.of("", block.text()).batches().forEach(Batch::statements))
          .as("%s", block)
          .doesNotThrowAnyException();
      return;
    }
    List<String> arguments = Stream.concat(Stream.of("sql"), block.flags().stream()).toList();
    CommandProcess.Reply reply = waybill.run(arguments, block.text(), "");
    String excerpt = output.map(Block::text).orElse("").stripTrailing();
    assertThat(reply.status())
        .as("%s%n%s", block, reply.shown())
        .isEqualTo(excerpt.contains("error[") ? Main.FAILED : Main.DONE);
    assertThat(trimmed(reply.shown())).as("%s", block).containsPattern(pattern(excerpt));
  }

  /** Another program is not run, and so nothing after it can be. A setup may use Git. */
  private void shell(Block block, List<ShellExample> lines) throws Exception {
    boolean runs = true;
    for (ShellExample line : lines) {
      List<String> first = line.commands().get(0);
      if (first.get(0).equals("git") && block.file().startsWith(SETUPS)) {
        ProcessBuilder git = new ProcessBuilder(first).directory(folder.toFile());
        git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        assertThat(git.start().waitFor()).as("%s %s", block, first).isZero();
        continue;
      }
      line.commands().forEach(command -> parse(block, command));
      runs &= line.commands().size() == 1 && isWaybill(first);
      if (runs && !ONLY_PARSED.matcher(String.join(" ", first)).find()) {
        run(block, first, line.output());
      }
    }
  }

  /** The commands inside a block of another kind, such as a CI job. */
  private static void embeddedCommands(Block block) {
    assertThat(block.text()).as("%s must be marked console", block).doesNotStartWith("$ ");
    Pattern.compile("(?m)^ *(\\./)?waybill (.*\\\\\n)*.*\n")
        .matcher(block.text())
        .results()
        .flatMap(line -> ShellExample.ofScript(line.group()).get(0).commands().stream())
        .forEach(command -> parse(block, command));
  }

  private static void parse(Block block, List<String> command) {
    if (isWaybill(command)) {
      String[] arguments = arguments(command).toArray(String[]::new);
      Streams unused = Run.streams("", Writer.nullWriter(), Writer.nullWriter());
      assertThatCode(() -> Main.commandLine(unused, Subcommands::addAll).parseArgs(arguments))
          .as("%s %s", block, command)
          .doesNotThrowAnyException();
    } else if (command.get(0).startsWith("scripts/")) {
      assertThat(CHECKOUT.resolve(command.get(0))).as("%s", block).isExecutable();
    }
  }

  private void run(Block block, List<String> command, String expected) throws Exception {
    String file = command.contains(">") ? command.get(command.indexOf(">") + 1) : "";
    CommandProcess.Reply reply = waybill.run(arguments(command), "", file);
    String shown = trimmed(reply.shown());
    if (expected.isEmpty()) {
      assertThat(reply.status()).as("%s %s%n%s", block, command, shown).isZero();
    } else if (!pattern(expected).matcher(shown).matches()) {
      if (Boolean.getBoolean("waybill.rewrite") && !expected.contains("…")) {
        rewrite(block.file(), expected, shown);
      } else {
        assertThat(shown)
            .as("%s; -Dwaybill.rewrite=true records it, unless it has an ellipsis", block)
            .isEqualTo(expected);
      }
    }
  }

  private static void rewrite(Path page, String old, String now) throws IOException {
    Files.writeString(page, Files.readString(page).replace("\n" + old + "\n", "\n" + now + "\n"));
  }

  private static boolean isWaybill(List<String> command) {
    return command.get(0).matches("(.*/)?waybill");
  }

  private static List<String> arguments(List<String> command) {
    return command.stream().skip(1).takeWhile(w -> !w.equals(">")).toList();
  }

  private static String trimmed(String shown) {
    return shown
        .replaceFirst("(?m)^created a warehouse in .*\n", "")
        .replaceAll("(?m) +$", "")
        .stripTrailing();
  }

  /** An ellipsis stands for any text. */
  private static Pattern pattern(String shown) {
    return Pattern.compile(
        Stream.of(shown.split("…", -1)).map(Pattern::quote).collect(joining(".*?")),
        Pattern.DOTALL);
  }
}
