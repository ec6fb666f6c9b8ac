package dev.waybill.cli;

import static java.util.Objects.requireNonNull;

import dev.waybill.document.PlanDocument;
import dev.waybill.engine.LivePlans;
import dev.waybill.engine.OnFailure;
import dev.waybill.engine.PlanText;
import dev.waybill.engine.Result;
import dev.waybill.explain.Format;
import dev.waybill.explain.live.LiveEngine;
import dev.waybill.explain.live.LiveOptions;
import dev.waybill.plan.error.StatementException;
import dev.waybill.sql.Script;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code waybill explain --from}: another engine's plans, from its server. */
final class FromOptions {
  private static final String PASSWORD = "WAYBILL_FROM_PASSWORD";
  private static final int DEFAULT_SECONDS = 30;
  private static final int MOST_SECONDS = 86_400;

  @Option(
      names = "--from",
      paramLabel = "URL",
      order = 30,
      description =
          "Ask a live Druid (http[s]://HOST:PORT) or PostgreSQL (postgresql://HOST/DATABASE) for the plans.")
  @Nullable String url;

  @Option(
      names = "--user",
      paramLabel = "NAME",
      order = 31,
      description = "The login for --from. Its password is taken from " + PASSWORD + ".")
  String user = "";

  @Option(
      names = "--context",
      paramLabel = "NAME=VALUE",
      order = 32,
      description = "For --from: Druid's query context, or a PostgreSQL setting. Repeatable.")
  Map<String, String> context = new LinkedHashMap<>();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      order = 33,
      description =
          "For --from: how long each statement may take (default: " + DEFAULT_SECONDS + ").")
  @Nullable Integer seconds;

  @Option(
      names = "--ca-cert",
      paramLabel = "FILE",
      order = 34,
      description = "For --from: the PEM certificates to trust, in place of the system's.")
  @Nullable Path certificates;

  boolean given() {
    if (url == null
        && (!user.isEmpty() || !context.isEmpty() || seconds != null || certificates != null)) {
      throw new UsageException("--user, --context, --timeout and --ca-cert need --from");
    }
    return url != null;
  }

  /** Prints the plan of each statement, and returns the exit status. */
  int explain(ScriptOptions scripts, boolean analyze, Format format, ResultPrinter failures) {
    Streams streams = failures.streams;
    LiveEngine engine = engine("--from", analyze, streams);
    List<PlanDocument> plans = new ArrayList<>();
    BiPredicate<Script, OnFailure> ask =
        (script, onFailure) -> {
          List<String> statements = new ArrayList<>();
          boolean succeeded =
              attempt(
                  () -> statements.addAll(LivePlans.statements(engine, script.text())), failures);
          for (String statement : statements) {
            if (succeeded || scripts.goesOn()) {
              succeeded &= attempt(() -> plans.add(LivePlans.of(engine, statement)), failures);
            }
          }
          return succeeded;
        };
    int status;
    try (Interruption interruption = new Interruption()) {
      status = interruption.during(() -> scripts.run(streams, failures, ask));
    }
    if (!plans.isEmpty()) {
      streams.println(PlanText.render(plans, format, streams.outPalette()));
    } else if (status == Main.DONE) {
      streams.notice("Nothing to explain: there is no query.");
    }
    return status;
  }

  private static boolean attempt(Runnable work, ResultPrinter failures) {
    try {
      work.run();
      return true;
    } catch (StatementException e) {
      failures.accept(new Result.Failed(e));
      return false;
    }
  }

  LiveEngine engine(String option, boolean analyze, Streams streams) {
    int timeout = seconds == null ? DEFAULT_SECONDS : seconds;
    if (timeout < 1 || timeout > MOST_SECONDS) {
      throw new UsageException("--timeout takes from 1 to " + MOST_SECONDS + " seconds");
    }
    String password = streams.environment().getOrDefault(PASSWORD, "");
    try {
      return LiveEngine.at(
          requireNonNull(url),
          new LiveOptions(
              user,
              password,
              context,
              Duration.ofSeconds(timeout),
              Optional.ofNullable(certificates),
              analyze));
    } catch (IllegalArgumentException e) {
      throw new UsageException(option + ": " + e.getMessage());
    }
  }
}
