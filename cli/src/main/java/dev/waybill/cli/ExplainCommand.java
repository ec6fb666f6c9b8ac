package dev.waybill.cli;

import dev.waybill.engine.Measurer;
import dev.waybill.engine.OnFailure;
import dev.waybill.engine.PlanText;
import dev.waybill.engine.Result;
import dev.waybill.engine.Session;
import dev.waybill.explain.Format;
import dev.waybill.explain.picture.Picture;
import dev.waybill.plan.error.StatementException;
import dev.waybill.sql.Script;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code waybill explain}. */
@Command(
    name = "explain",
    description = "Show what statements would move, without running them.",
    sortOptions = false,
    customSynopsis = "waybill explain [OPTIONS] (-c SQL | FILE...)")
final class ExplainCommand implements Subcommand {
  private static final Set<Enum<?>> PICTURES = Set.of(Format.SVG, Format.HTML);

  @Mixin ScriptOptions scripts = new ScriptOptions();
  @Mixin WarehouseOptions warehouse = new WarehouseOptions();
  @Mixin CollationOption collation = new CollationOption();
  @Mixin TopologyOptions size = new TopologyOptions();
  @Mixin FromOptions from = new FromOptions();

  @Option(
      names = "--analyze",
      order = 4,
      description = "Run the statements too, publishing nothing, and show what was measured.")
  boolean analyze;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      completionCandidates = PlanForm.OrFormat.class,
      order = 2,
      description =
          "tree (default), xml, rows, json, svg or html; or proto or proto-json, to save the plan.")
  String formatName = "tree";

  @Mixin SchemaOption schema = new SchemaOption();

  private int plans;
  private final List<byte[]> saved = new ArrayList<>();
  private final List<Picture> pictures = new ArrayList<>();

  @Override
  public int run(Streams streams) {
    Enum<?> chosen = PlanForm.orFormat(formatName, streams);
    if (!scripts.given() && streams.typedInput()) {
      throw new UsageException("give the SQL to explain, with -c or in files");
    }
    ResultPrinter failures = failures(chosen, streams);
    try {
      if (from.given()) {
        if (!(chosen instanceof Format format) || format == Format.XML || !schema.paths.isEmpty()) {
          throw new UsageException(
              "--from takes no --schema, and its formats are tree, rows, json, svg and html");
        }
        return from.explain(scripts, analyze, format, failures);
      }
      scripts.findFiles(schema, warehouse);
      if (analyze && (chosen instanceof PlanForm || !schema.paths.isEmpty())) {
        throw new UsageException(
            "'--analyze' needs a warehouse, and a format other than a plan file");
      }
      int status =
          warehouse.inSession(
              streams,
              schema.paths,
              collation.value(),
              Session.Options.DEFAULT.withTopology(size.topology()),
              session ->
                  scripts
                      .withDefaults(session)
                      .run(
                          streams,
                          failures,
                          (script, onFailure) ->
                              explain(session, script, onFailure, chosen, failures)));
      if (status == Main.DONE && chosen instanceof PlanForm form) {
        if (saved.size() != 1) {
          throw new UsageException("a plan file holds one plan, and this SQL has " + saved.size());
        }
        form.write(saved.get(0), streams);
        return status;
      }
      if (!pictures.isEmpty()) {
        streams.println(drawn(chosen));
      } else if (status == Main.DONE && plans == 0) {
        streams.notice("Nothing to explain: no statement reads or writes rows.");
      }
      return status;
    } catch (StatementException e) {
      failures.accept(new Result.Failed(e));
      return Main.FAILED;
    }
  }

  static ResultPrinter failures(Enum<?> format, Streams streams) {
    return (format.equals(Format.JSON) ? ResultPrinter.Style.JSON : ResultPrinter.Style.TABLE)
        .printer(streams);
  }

  /** A session runs one thing at a time, so the plans are measured once they are all made. */
  private boolean plan(
      Session session, Script script, OnFailure onFailure, Consumer<Result> receiver) {
    if (!analyze) {
      return session.explain(script, onFailure, receiver);
    }
    List<Result> results = new ArrayList<>();
    boolean succeeded = session.explain(script, onFailure, results::add);
    Measurer measurer = new Measurer(session);
    for (Result result : results) {
      try {
        receiver.accept(measurer.measured(result));
      } catch (StatementException e) {
        receiver.accept(new Result.Failed(e));
        succeeded = false;
        if (onFailure == OnFailure.STOP) {
          break;
        }
      }
    }
    return succeeded;
  }

  private boolean explain(
      Session session, Script script, OnFailure onFailure, Enum<?> chosen, ResultPrinter failures) {
    if (chosen instanceof Format format && !PICTURES.contains(format)) {
      return print(session, script, onFailure, format, failures);
    }
    Consumer<Result.Planned> keep =
        chosen instanceof PlanForm
            ? planned -> saved.add(planned.plan().toBytes())
            : planned -> pictures.add(Picture.of(planned.document()));
    return plan(session, script, onFailure, result -> sort(result, keep, failures));
  }

  private static void sort(Result result, Consumer<Result.Planned> plans, ResultPrinter failures) {
    if (result instanceof Result.Planned planned) {
      plans.accept(planned);
    } else if (result instanceof Result.Failed || result instanceof Result.Skipped) {
      failures.accept(result);
    }
  }

  private String drawn(Enum<?> format) {
    if (format.equals(Format.HTML)) {
      return Picture.html(pictures);
    }
    if (pictures.size() > 1) {
      throw new UsageException(
          "an SVG file holds one plan, and this SQL has "
              + pictures.size()
              + "; use --format html");
    }
    return pictures.get(0).svg();
  }

  private boolean print(
      Session session, Script script, OnFailure onFailure, Format format, ResultPrinter failures) {
    Streams streams = failures.streams;
    List<Result> results = new ArrayList<>();
    Deque<String> texts = new ArrayDeque<>();
    boolean succeeded =
        plan(
            session,
            script,
            onFailure,
            result -> {
              results.add(result);
              // The session's thread has the stack for the deepest plan.
              if (result instanceof Result.Planned planned) {
                texts.add(format.render(planned.document(), streams.outPalette()));
              }
            });
    boolean titled = format == Format.TREE && (scripts.several() || texts.size() > 1);
    Consumer<Result.Planned> print =
        planned -> {
          if (titled) {
            streams.println(
                (plans == 0 ? "" : "\n")
                    + PlanText.title(planned.document(), streams.outPalette()));
          }
          streams.println(texts.remove());
          plans++;
        };
    results.forEach(result -> sort(result, print, failures));
    return succeeded;
  }
}
