package dev.waybill.cli;

import static dev.waybill.cli.ManualPage.CHECKOUT;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.cli.ManualPage.Block;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Holds the README and the manual to the product. docs/developing.md gives the conventions. */
class ManualTest {
  private static final Pattern OPTION = Pattern.compile("(?<!\\S)--[a-z][a-z0-9-]*");

  /** These also name the options of scripts. */
  private static final Set<String> FOR_MAINTAINERS =
      Set.of("docs/benchmarks.md", "docs/developing.md");

  @TempDir static Path folder;
  private static CommandProcess waybill;

  @BeforeAll
  static void start() throws IOException {
    waybill = new CommandProcess(folder);
  }

  @AfterAll
  static void stop() throws IOException {
    waybill.close();
  }

  static List<ManualPage> pages() throws IOException {
    Stream<Path> others =
        Stream.of("README.md", "CHANGELOG.md", "examples/tpch/README.md").map(CHECKOUT::resolve);
    try (Stream<Path> docs = Files.list(CHECKOUT.resolve("docs"))) {
      return Stream.concat(others, docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .map(ManualPage::read)
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesRun(ManualPage page) throws Exception {
    new PageRun(folder, waybill).follow(page);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```sql\nSELECT * FROM gone\n```",
        "```sql parse\nSELECT FROM\n```",
        "```sql\nSELECT 41\n```\n```output\n42\n```",
        "```sql\nSELECT 1\n```\n```output\nerror[…\n```",
        "```sh\nwaybill serve --gone\n```",
        "```sh\nwaybill show gone.json\n```",
        "```sh\nscripts/gone\n```",
        "```yaml\nrun: |\n  waybill check . \\\n    --gone\n```",
      })
  void aRottenExampleFails(String markdown, @TempDir Path elsewhere) throws IOException {
    ManualPage page = ManualPage.read(Files.writeString(elsewhere.resolve("a.md"), markdown));
    assertThatThrownBy(() -> new PageRun(folder, waybill).follow(page))
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void javaCompilesOrIsQuotedFromAFileThatDoes(@TempDir Path classes) throws IOException {
    List<Block> standalone = new ArrayList<>();
    for (Block block : pages().stream().flatMap(page -> page.blocks().stream()).toList()) {
      if (block.attribute("from").isPresent()) {
        String source = Files.readString(CHECKOUT.resolve(block.attribute("from").get()));
        for (String paragraph : block.text().split("\n\n", -1)) {
          assertThat(source).as("%s", block).containsIgnoringWhitespaces(paragraph);
        }
      } else if (block.language().equals("java")) {
        standalone.add(block);
      }
    }
    assertThat(JavaExamples.errors(standalone, classes)).isEmpty();
  }

  @Test
  void linksResolve() throws IOException {
    List<String> broken = new ArrayList<>();
    for (ManualPage page : pages()) {
      for (String link : page.links()) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
        if (!Files.exists(target)
            || (parts.length > 1 && !ManualPage.read(target).anchors().contains(parts[1]))) {
          broken.add(page + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeLinksToEveryPage() throws IOException {
    assertThat(ManualPage.read(CHECKOUT.resolve("README.md")).links())
        .containsAll(
            pages().stream().map(String::valueOf).filter(p -> p.startsWith("docs/")).toList());
  }

  @Test
  void theCommandsOptionsAndScriptsInProseExist() throws IOException {
    CommandLine main =
        Main.commandLine(
            Run.streams("", Writer.nullWriter(), Writer.nullWriter()), Subcommands::addAll);
    Map<String, CommandLine> commands = main.getSubcommands();
    Set<String> all = commands.values().stream().flatMap(ManualTest::options).collect(toSet());
    List<String> unknown = new ArrayList<>();
    for (ManualPage page : pages()) {
      for (String span : page.codeSpans()) {
        List<String> words = List.of(span.replaceFirst("^\\./", "").split(" ", -1));
        List<String> used = OPTION.matcher(span).results().map(MatchResult::group).toList();
        boolean known = true;
        if (words.get(0).equals("waybill") && words.size() > 1) {
          CommandLine command = words.get(1).startsWith("-") ? main : commands.get(words.get(1));
          known = command != null && options(command).collect(toSet()).containsAll(used);
        } else if (span.startsWith("--")) {
          known = all.containsAll(used) || FOR_MAINTAINERS.contains(page.toString());
        } else if (span.startsWith("scripts/")) {
          known = Files.exists(CHECKOUT.resolve(words.get(0)));
        }
        if (!known) {
          unknown.add(page + ": " + span);
        }
      }
    }
    assertThat(unknown).isEmpty();
  }

  private static Stream<String> options(CommandLine command) {
    CommandLine.Model.CommandSpec spec = command.getCommandSpec();
    return Stream.of(spec.optionsMap(), spec.negatedOptionsMap()).flatMap(m -> m.keySet().stream());
  }
}
