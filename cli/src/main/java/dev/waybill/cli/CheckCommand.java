package dev.waybill.cli;

import static java.util.Objects.requireNonNull;

import dev.waybill.catalog.Table;
import dev.waybill.document.TextRules;
import dev.waybill.engine.ScriptFile;
import dev.waybill.engine.Session;
import dev.waybill.explain.Figures;
import dev.waybill.explain.check.Baseline;
import dev.waybill.explain.check.CheckFileException;
import dev.waybill.explain.check.Config;
import dev.waybill.explain.check.Digest;
import dev.waybill.explain.check.Examined;
import dev.waybill.explain.check.JunitReport;
import dev.waybill.explain.check.MarkdownReport;
import dev.waybill.explain.check.SarifReport;
import dev.waybill.explain.check.TextReport;
import dev.waybill.explain.check.Verdict;
import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.advise.Scheme;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill check}. */
@Command(
    name = "check",
    description = "Fail on findings in SQL or plan files, or on what got worse since a baseline.",
    sortOptions = false,
    customSynopsis = "waybill check [OPTIONS] FILE...")
final class CheckCommand implements Subcommand {
  private static final String CONFIG = "waybill.toml";

  enum Form {
    TEXT,
    MARKDOWN,
    SARIF,
    JUNIT
  }

  /** The statements of one checkout, and how its tables are distributed. */
  private record Side(List<Examined> statements, Map<String, String> distributions) {
    List<Digest> digests() {
      return statements.stream().map(Examined::digest).toList();
    }

    Map<String, String> redistributedSince(Side old) {
      Map<String, String> changes = new HashMap<>();
      distributions.forEach(
          (table, now) -> {
            String was = old.distributions.getOrDefault(table, now);
            if (!was.equalsIgnoreCase(now)) {
              changes.put(table, "went from " + was + " to " + now);
            }
          });
      return changes;
    }
  }

  static final class Forms extends Choices<Form> {
    Forms() {
      super("--format", List.of(Form.values()));
    }
  }

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Files named *.sql or *.sqlproj, plan files, or folders of them.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "DIR",
      order = 1,
      description = "Fail only on what is new since this baseline.")
  @Nullable Path baseline;

  @Option(
      names = "--update",
      order = 2,
      description = "Write the baseline, which accepts all that is there.")
  boolean update;

  @Option(
      names = "--against",
      paramLabel = "DIR|REV",
      order = 3,
      description = "Fail only on what is new since this other checkout, or Git revision.")
  @Nullable String against;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = 4,
      description = "Thresholds and waivers (default: " + CONFIG + ", if it exists).")
  @Nullable Path configFile;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = Forms.class,
      order = 5,
      description = "text (default), markdown, sarif or junit.")
  String format = "text";

  @Option(
      names = {"-v", "--verbose"},
      order = 6,
      description = "List every note in the text.")
  boolean verbose;

  @Mixin SchemaOption schema = new SchemaOption();

  @Option(
      names = "--variable",
      paramLabel = "NAME=VALUE",
      order = 8,
      description = "The text of $(NAME) in the files. Repeatable.")
  Map<String, String> variables = new LinkedHashMap<>();

  @Mixin StrictOption strict = new StrictOption();

  @Mixin WarehouseOptions warehouse = new WarehouseOptions();
  @Mixin CollationOption collation = new CollationOption();
  @Mixin TopologyOptions size = new TopologyOptions();

  @Override
  public int run(Streams streams) {
    Form form = new Forms().of(format);
    if (baseline != null && against != null) {
      throw new UsageException("give --baseline or --against, not both");
    }
    if (update && baseline == null) {
      throw new UsageException("--update needs --baseline DIR, the folder to write");
    }
    try {
      return check(form, streams);
    } catch (CheckFileException e) {
      throw new UsageException(requireNonNull(e.getMessage()));
    } catch (IOException | UncheckedIOException e) {
      throw new StatementException(
          ErrorCode.IO, "cannot use the baseline " + baseline + ": " + Disk.reason(e), e);
    }
  }

  private int check(Form form, Streams streams) throws IOException {
    schema.orProjectsAmong(paths, warehouse);
    warehouse.variables = variables;
    Checkout checkout = Checkout.of(paths, schema.paths);
    Config config =
        strict.on ? config(checkout).failingOn(TextRules.NOT_ON_SYNAPSE) : config(checkout);
    Optional<List<Digest>> before = Optional.empty();
    if (baseline != null && !update) {
      if (!Files.isDirectory(baseline)) {
        throw new UsageException(
            "there is no baseline in " + baseline + "; write it with --update");
      }
      before = Optional.of(new Baseline(baseline).read());
    }
    Side now = examine(checkout, config, streams);
    Map<String, String> redistributed = Map.of();
    if (against != null) {
      Side old = examineOther(checkout, against, config, streams);
      before = Optional.of(old.digests());
      redistributed = now.redistributedSince(old);
    } else if (baseline != null && update) {
      int changed = new Baseline(baseline).update(now.digests(), checkout::covers);
      streams.notice("Changed " + Figures.count(changed, "file") + " in " + baseline + ".");
      before = Optional.of(now.digests());
    }
    Verdict verdict = Verdict.of(now.statements, before, redistributed, config);
    streams.println(
        switch (form) {
          case TEXT ->
              verbose
                  ? TextReport.full(verdict, streams.outPalette())
                  : TextReport.brief(verdict, streams.outPalette());
          case MARKDOWN -> MarkdownReport.of(verdict);
          case SARIF -> SarifReport.of(verdict);
          case JUNIT -> JunitReport.of(verdict);
        });
    verdict.notices().forEach(streams::notice);
    return verdict.passed() ? Main.DONE : Main.FAILED;
  }

  private Config config(Checkout checkout) {
    Path file = configFile != null ? configFile : checkout.root().resolve(CONFIG);
    return configFile == null && !Files.exists(file)
        ? Config.DEFAULT
        : Config.read(file.toString(), ScriptFile.text(file), LocalDate.now(ZoneOffset.UTC));
  }

  /** What the other side skips is no news, and would say everything twice. */
  private Side examineOther(Checkout checkout, String other, Config config, Streams streams) {
    if (Files.isDirectory(Path.of(other))) {
      return examine(checkout.in(Path.of(other), other), config, streams.withoutNotices());
    }
    try (GitRevision revision = new GitRevision(checkout.root(), other)) {
      return examine(checkout.in(revision.checkOut(), other), config, streams.withoutNotices());
    }
  }

  private Side examine(Checkout checkout, Config config, Streams streams) {
    Side side = new Side(new ArrayList<>(), new HashMap<>());
    warehouse.inSession(
        streams,
        checkout.schema(),
        collation.value(),
        Session.Options.DEFAULT.withTopology(size.topology()),
        session -> {
          if (!schema.paths.isEmpty()) {
            // The database is named after its folder, and must keep that name in another checkout.
            warehouse.database = session.catalog().database();
          }
          for (Table table : session.catalog().tables()) {
            side.distributions.put(
                table.name().toString(), Scheme.of(table).text(table, name -> name));
          }
          side.statements.addAll(checkout.examine(session, variables, config.thresholds()));
          return Main.DONE;
        });
    return side;
  }
}
