package dev.waybill.engine;

import dev.waybill.catalog.Name;
import dev.waybill.document.Finding;
import dev.waybill.document.PlanDocument;
import dev.waybill.engine.project.Project;
import dev.waybill.engine.system.Request;
import dev.waybill.exec.Cancellation;
import dev.waybill.plan.error.Position;
import dev.waybill.plan.error.StatementException;
import dev.waybill.sql.Script;
import dev.waybill.sql.tree.Dml;
import dev.waybill.sql.tree.Statement;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Says which statements a file holds and for which object, and plans each. This is the one place
 * that knows: whoever checks a project sees only the entries.
 */
public final class FilePlans {
  /** What became of a statement. */
  public sealed interface Entry {
    /** The view, routine or label that the statement belongs to, if it has one. */
    Optional<String> object();

    /** Counted from 1. */
    int line();
  }

  public record Planned(
      @Override Optional<String> object, @Override int line, PlanDocument document)
      implements Entry {}

  /** A statement that has findings and no plan. */
  public record Remarked(
      @Override Optional<String> object, @Override int line, String text, List<Finding> findings)
      implements Entry {}

  /** A statement that only a run could plan. */
  public record Skipped(
      @Override Optional<String> object, @Override int line, String text, String reason)
      implements Entry {}

  public record Failed(
      @Override Optional<String> object, @Override int line, StatementException error)
      implements Entry {}

  private FilePlans() {}

  /**
   * Plans one of a project's files without running it. A failure does not stop the statements after
   * it.
   */
  public static void ofSql(Session session, Project project, Path file, Consumer<Entry> receiver) {
    orFailure(
        receiver,
        () -> {
          Script script = project.read(file);
          Receiver listener = new Receiver(script.name(), receiver);
          var unused =
              session.walk(
                  script,
                  OnFailure.CONTINUE,
                  ScriptWalk.Callees.SILENT,
                  listener,
                  new Cancellation());
        });
  }

  /** Reads a file of any engine's plans. */
  public static void ofPlans(Path file, Consumer<Entry> receiver) {
    orFailure(
        receiver,
        () ->
            SavedPlan.read(file)
                .documents()
                .forEach(plan -> receiver.accept(new Planned(Optional.empty(), 1, plan))));
  }

  private static void orFailure(Consumer<Entry> receiver, Runnable work) {
    try {
      work.run();
    } catch (StatementException e) {
      receiver.accept(new Failed(Optional.empty(), e.position().map(Position::line).orElse(1), e));
    }
  }

  private record Receiver(String source, Consumer<Entry> entries) implements ScriptWalk.Listener {
    @Override
    public void accept(ScriptWalk.Place place, Result result) {
      if (result instanceof Result.Planned planned) {
        entries.accept(new Planned(object(place), line(place), planned.document()));
      } else if (result instanceof Result.Skipped skipped) {
        entries.accept(new Skipped(object(place), line(place), text(place), skipped.reason()));
      } else if (result instanceof Result.Failed failed) {
        // An error inside dynamic SQL has a place in that text, not in this file.
        Optional<Position> here =
            failed.error().position().filter(at -> at.source().equals(source));
        entries.accept(
            new Failed(
                object(place), here.map(Position::line).orElse(line(place)), failed.error()));
      }
    }

    @Override
    public void remarks(ScriptWalk.Place place, List<Finding> findings) {
      entries.accept(new Remarked(object(place), line(place), text(place), findings));
    }
  }

  private static int line(ScriptWalk.Place place) {
    return place.statement().map(statement -> statement.span().line()).orElse(1);
  }

  private static String text(ScriptWalk.Place place) {
    return place.statement().map(statement -> statement.span().masked()).orElse("");
  }

  private static Optional<String> object(ScriptWalk.Place place) {
    return place
        .module()
        .map(Name::toString)
        .or(() -> place.statement().flatMap(FilePlans::object));
  }

  private static Optional<String> object(Statement statement) {
    if (statement instanceof Statement.CreateTableAs table) {
      return Optional.of(ScratchCatalog.name(table.name()))
          .filter(name -> !name.isTemporary())
          .map(Name::toString);
    }
    boolean namedByLabel =
        statement instanceof Statement.SelectQuery
            || statement instanceof Statement.Insert
            || statement instanceof Dml;
    return namedByLabel ? Request.label(statement) : Optional.empty();
  }
}
