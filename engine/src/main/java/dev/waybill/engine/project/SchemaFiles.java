package dev.waybill.engine.project;

import static java.util.stream.Collectors.groupingBy;

import dev.waybill.catalog.Catalog;
import dev.waybill.explain.Figures;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.error.ParseFailures;
import dev.waybill.planner.statement.Declarations;
import dev.waybill.sql.Batch;
import dev.waybill.sql.DynamicSql;
import dev.waybill.sql.Omission;
import dev.waybill.sql.ParseException;
import dev.waybill.sql.Script;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.Statement;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What a project's files declare, what they hold besides, and which of them do not parse. */
public final class SchemaFiles {

  private final Project project;
  private final Declarations declarations = new Declarations();
  private final List<Omission> omissions = new ArrayList<>();
  private final List<StatementException> faults = new ArrayList<>();

  /**
   * Reads the files.
   *
   * @throws StatementException at a fault that the other objects cannot do without: one in a file's
   *     bytes, or in the syntax of anything but a view or a routine
   */
  public SchemaFiles(Project project) {
    this.project = project;
    if (project.files().isEmpty()) {
      String where = Figures.list(project.paths().stream().map(Path::toString).toList());
      throw new StatementException(ErrorCode.BAD_SOURCE, "there are no .sql files in " + where);
    }
    project.files().forEach(this::add);
    for (Statement statement : declarations.skipped()) {
      String what = statement.text().split("\\W", 2)[0].toUpperCase(Locale.ROOT);
      omissions.add(new Omission(what, Omission.Reason.NO_DEFINITION, statement.span()));
    }
  }

  private void add(Path file) {
    Script script;
    try {
      script = project.read(file);
    } catch (StatementException e) {
      if (e.position().isEmpty()) {
        throw e;
      }
      faults.add(e);
      return;
    }
    List<Statement> statements = new ArrayList<>();
    script.batches().forEach(batch -> add(batch, statements, 0));
    declarations.add(statements);
  }

  private void add(Batch batch, List<Statement> statements, int depth) {
    for (Batch.Result result : batch.results(omissions::add)) {
      if (result instanceof Batch.Failed failed) {
        if (!batch.definesModule() && failed.error().kind() != ParseException.Kind.UNSUPPORTED) {
          throw ParseFailures.of(failed.error());
        }
        faults.add(ParseFailures.of(failed.error()));
        continue;
      }
      // Both branches of an IF count: a file that tests for an object goes on to define it.
      for (Statement statement : Procedural.flatten(List.of(result.statement()))) {
        Optional<DynamicSql> dynamic =
            DynamicSql.of(statement).filter(unused -> depth < DynamicSql.NESTING);
        if (dynamic.isPresent()) {
          add(dynamic.get().batch(), statements, depth + 1);
        } else if (statement instanceof Procedural || hasValues(statement)) {
          statements.add(statement);
        }
      }
    }
  }

  private boolean hasValues(Statement statement) {
    try {
      project.requireValues(statement.span());
      return true;
    } catch (StatementException e) {
      faults.add(e);
      return false;
    }
  }

  public Project project() {
    return project;
  }

  public Declarations declarations() {
    return declarations;
  }

  public List<Omission> omissions() {
    return List.copyOf(omissions);
  }

  /** Why some of the text declares nothing. */
  public List<StatementException> faults() {
    return List.copyOf(faults);
  }

  /** The name that the files' USE gives the database, or else their .sqlproj. */
  public Optional<String> database() {
    return declarations.database().or(project::name);
  }

  /** The catalog with all that can be defined. What is left out is told in a few lines. */
  public Catalog addTo(Catalog empty, Consumer<String> notices) {
    List<StatementException> broken = new ArrayList<>(faults);
    Catalog catalog = declarations.addTo(empty, broken::add);
    omissions.stream()
        .collect(groupingBy(Omission::reason, TreeMap::new, Collectors.toList()))
        .forEach((reason, alike) -> notices.accept(summary(reason, alike)));
    for (StatementException fault : broken) {
      String where = fault.position().map(at -> " at " + at.source() + ":" + at.line()).orElse("");
      notices.accept("left out the statement" + where + ": " + fault.getMessage());
    }
    return catalog;
  }

  private static String summary(Omission.Reason reason, List<Omission> alike) {
    boolean one = alike.size() == 1;
    String which =
        switch (reason) {
          case AZURE -> one ? "that matters only in Azure" : "that matter only in Azure";
          case PRINCIPALS -> "on users and permissions";
          case MASKS -> one ? "that masks data" : "that mask data";
          case NO_DEFINITION -> one ? "that defines nothing" : "that define nothing";
        };
    return "skipped %s %s, %s %s"
        .formatted(
            Figures.count(alike.size(), reason == Omission.Reason.MASKS ? "clause" : "statement"),
            which,
            one ? "at" : "the first at",
            alike.get(0).span());
  }
}
