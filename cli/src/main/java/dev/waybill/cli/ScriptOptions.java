package dev.waybill.cli;

import dev.waybill.engine.OnFailure;
import dev.waybill.engine.Result;
import dev.waybill.engine.SavedPlan;
import dev.waybill.engine.ScriptFile;
import dev.waybill.engine.Session;
import dev.waybill.engine.project.Project;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.error.ParseFailures;
import dev.waybill.sql.Script;
import dev.waybill.sql.SqlcmdVariables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where a command's SQL comes from, and what happens when some of it fails. */
final class ScriptOptions {
  @Option(
      names = {"-c", "--command"},
      paramLabel = "SQL",
      order = 1,
      description = "The statements, in place of files.")
  @Nullable String sql;

  @Parameters(
      paramLabel = "FILE",
      description = "Scripts, in order. '-' or none means standard input.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--continue",
      order = 3,
      description = "Report a failed statement, go on, and exit 1 at the end.")
  boolean keepGoing;

  @Option(
      names = {"-v", "--variable"},
      paramLabel = "NAME=VALUE",
      order = 3,
      description = "The text of $(NAME) in the scripts. Repeatable.")
  Map<String, String> variables = new LinkedHashMap<>();

  /** Adds the variables of the project that a session's schema was read from. */
  ScriptOptions withDefaults(Session session) {
    session.project().ifPresent(project -> project.variables().forEach(variables::putIfAbsent));
    return this;
  }

  /** For a command that only plans, a folder or a .sqlproj stands for its files, as in check. */
  void findFiles(SchemaOption schema, WarehouseOptions warehouse) {
    List<Path> paths = files.stream().map(Path::of).toList();
    schema.orProjectsAmong(paths, warehouse);
    warehouse.variables = variables;
    List<String> found = new ArrayList<>();
    for (Path path : paths) {
      if (Files.isRegularFile(path) && !Project.isSql(path) && SavedPlan.read(path).recognised()) {
        throw new UsageException(path + " is a plan, not SQL; read it with waybill show");
      }
      List<Path> within = Project.of(List.of(path), variables).files();
      if (within.isEmpty()) {
        throw new UsageException("there are no .sql files in " + path);
      }
      within.forEach(file -> found.add(file.toString()));
    }
    files = found;
  }

  /** Whether the command line names any SQL. */
  boolean given() {
    if (sql != null && !files.isEmpty()) {
      throw new UsageException("give -c or files, not both");
    }
    return sql != null || !files.isEmpty();
  }

  /** Whether the work is to go on after a failure. */
  boolean goesOn() {
    return keepGoing && !Thread.currentThread().isInterrupted();
  }

  boolean several() {
    return files.size() > 1;
  }

  /**
   * Hands each script to {@code runner}, which says whether it succeeded, and returns the exit
   * status. All are read first, so that a mistyped name stops the command before it does anything.
   */
  int run(Streams streams, Consumer<Result> failures, BiPredicate<Script, OnFailure> runner) {
    boolean succeeded = true;
    List<Script> scripts = new ArrayList<>();
    SqlcmdVariables sqlcmd = new SqlcmdVariables(variables);
    for (String file : given() && sql == null ? files : List.of("-")) {
      try {
        Script script = read(file, streams);
        scripts.add(ParseFailures.translated(() -> sqlcmd.expand(script)));
      } catch (StatementException e) {
        failures.accept(new Result.Failed(e));
        succeeded = false;
      }
    }
    for (Script script : scripts) {
      if (succeeded || goesOn()) {
        succeeded &= runner.test(script, keepGoing ? OnFailure.CONTINUE : OnFailure.STOP);
      }
    }
    return succeeded ? Main.DONE : Main.FAILED;
  }

  private Script read(String file, Streams streams) {
    if (sql != null) {
      return Script.of("<command>", sql);
    }
    return file.equals("-")
        ? ScriptFile.read("<stdin>", streams.in())
        : ScriptFile.read(Path.of(file));
  }
}
