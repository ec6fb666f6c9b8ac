package dev.waybill.engine;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Routine;
import dev.waybill.catalog.access.Permission;
import dev.waybill.document.Finding;
import dev.waybill.engine.access.Access;
import dev.waybill.engine.script.Arguments;
import dev.waybill.engine.script.SpRename;
import dev.waybill.engine.script.UnknownVariables;
import dev.waybill.engine.script.ValueQueries;
import dev.waybill.exec.Cancellation;
import dev.waybill.plan.type.Collation;
import dev.waybill.planner.bind.Locals;
import dev.waybill.sql.Batch;
import dev.waybill.sql.DynamicSql;
import dev.waybill.sql.Script;
import dev.waybill.sql.tree.Declaration;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.RoutineStatement;
import dev.waybill.sql.tree.Statement;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Goes through a script without running it: into views and routines, down both sides of every IF,
 * once round every WHILE, and through every CATCH. {@link WalkSteps} plans what it meets.
 */
final class ScriptWalk {
  /** Hears what becomes of each statement. */
  interface Listener {
    void accept(Place place, Result result);

    /** The findings of a statement that has no plan to carry them. */
    default void remarks(Place place, List<Finding> findings) {}

    /** Comes before each statement that is not inside a block, a routine or dynamic SQL. */
    default void starting(Statement statement) {}

    default void planned(Statement statement, Rehearsal.Planned planned) {}
  }

  /** A statement, and the view or routine that holds it. */
  record Place(Optional<Name> module, Optional<Statement> statement) {}

  /** What becomes of the procedures that a script calls. */
  enum Callees {
    /** Their statements are planned like the script's own. */
    SHOWN,
    /** The same, and afresh for each of the script's outermost statements. */
    REPEATED,
    /** They are checked where they are defined, and here only define what they do. */
    SILENT
  }

  /**
   * Where in a script the walk is.
   *
   * @param depth how many calls lead here
   */
  record Scope(UnknownVariables variables, Optional<Name> module, int depth, Set<Mark> marks) {
    enum Mark {
      /** It runs only under some condition, or its failure is caught. */
      GUARDED,
      /** At the top of one of the files that the catalog was read from. */
      DECLARED,
      /** Nothing is reported. */
      SILENT
    }

    boolean is(Mark mark) {
      return marks.contains(mark);
    }

    Scope with(Mark mark) {
      Set<Mark> more = EnumSet.of(mark);
      more.addAll(marks);
      return new Scope(variables, module, depth, more);
    }

    Scope inside(Name routine, UnknownVariables own, int level) {
      Set<Mark> kept = new HashSet<>(marks);
      kept.remove(Mark.DECLARED);
      return new Scope(own, Optional.of(routine), level, kept);
    }
  }

  private final Rehearsal rehearsal;
  private final Callees callees;
  private final WalkSteps steps;
  private final Listener listener;
  private final Set<Name> entered = new HashSet<>();

  ScriptWalk(
      Rehearsal rehearsal,
      OnFailure onFailure,
      Callees callees,
      Cancellation cancellation,
      Listener listener) {
    this.rehearsal = rehearsal;
    this.callees = callees;
    this.listener = listener;
    this.steps = new WalkSteps(rehearsal, onFailure, cancellation, listener);
  }

  /** Whether every statement succeeded. */
  boolean script(Script script) {
    return walk(script, Batch::results, Set.of());
  }

  /** The same, for one of the files that the catalog was read from. */
  boolean declaration(Script script) {
    return walk(script, batch -> batch.results(omitted -> {}), Set.of(Scope.Mark.DECLARED));
  }

  private boolean walk(
      Script script, Function<Batch, List<Batch.Result>> parser, Set<Scope.Mark> marks) {
    if (steps.begin()) {
      for (Batch batch : script.batches()) {
        batch(
            () -> parser.apply(batch),
            new Scope(declare(List.of(), List.of()), Optional.empty(), 0, marks));
      }
    }
    return steps.succeeded();
  }

  private UnknownVariables declare(List<Declaration> parameters, List<Statement> body) {
    Collation collation = steps.scratch().catalog().collation();
    return new UnknownVariables(Locals.of(parameters, body, collation), collation);
  }

  private void batch(Supplier<List<Batch.Result>> parser, Scope scope) {
    for (Batch.Result parsed : steps.parse(parser, scope)) {
      Optional<Statement> statement = steps.attempt(scope, Optional.empty(), parsed::statement);
      statement
          .flatMap(
              each ->
                  steps.attempt(
                      scope,
                      statement,
                      () -> {
                        scope.variables.locals().admit(each);
                        if (scope.depth == 0) {
                          start(each);
                        }
                        return each;
                      }))
          .ifPresent(each -> visit(each, scope));
    }
  }

  private void start(Statement outermost) {
    listener.starting(outermost);
    if (callees == Callees.REPEATED) {
      entered.clear();
    }
  }

  private void visit(Statement statement, Scope scope) {
    if (steps.stopped()) {
      return;
    }
    if (statement instanceof Procedural procedural) {
      steer(procedural, scope);
    } else if (statement instanceof Statement.CreateView view) {
      Scope inside = scope.inside(ScratchCatalog.name(view.name()), scope.variables, scope.depth);
      if (steps.defineModule(view, scope, inside)) {
        steps.query(view, view.query(), inside);
      }
    } else if (statement instanceof RoutineStatement.Create routine) {
      routine(routine, scope);
    } else {
      steps.plan(statement, scope);
    }
  }

  private void routine(RoutineStatement.Create routine, Scope scope) {
    Name name = ScratchCatalog.name(routine.name());
    if (!steps.defineModule(routine, scope, scope.inside(name, scope.variables, 1))) {
      return;
    }
    if (routine instanceof RoutineStatement.CreateProcedure procedure) {
      Scope inside = scope.inside(name, declare(procedure.parameters(), procedure.body()), 1);
      entered.clear();
      entered.add(name);
      steps.aside(
          () ->
              rehearsal.scoped(
                  () -> procedure.body().forEach(statement -> visit(statement, inside))));
      entered.clear();
    } else if (routine instanceof RoutineStatement.CreateTableFunction function) {
      Scope inside = scope.inside(name, declare(function.parameters(), List.of()), 1);
      steps.query(function, function.query(), inside);
    }
  }

  private void steer(Procedural statement, Scope scope) {
    steps.steering(statement, scope);
    if (statement instanceof Procedural.AssignSelected set) {
      steps.values(set, set.select(), scope);
      return;
    }
    if (!scope.is(Scope.Mark.DECLARED)) {
      expressions(statement)
          .forEach(value -> steps.values(statement, ValueQueries.select(value), scope));
    }
    Scope guarded = scope.with(Scope.Mark.GUARDED);
    List<Statement> parts = statement.parts();
    if (statement instanceof Procedural.If || statement instanceof Procedural.While) {
      steps
          .scratch()
          .either(
              () -> visit(parts.get(0), guarded),
              () -> parts.stream().skip(1).forEach(otherwise -> visit(otherwise, guarded)));
    } else if (statement instanceof Procedural.Try attempt) {
      // A CATCH may begin anywhere in its TRY, so it sees the objects of both ends.
      steps.scratch().either(() -> visit(attempt.attempt(), guarded), () -> {});
      steps.scratch().either(() -> {}, () -> visit(attempt.handler(), guarded));
    } else if (statement instanceof Procedural.Execute
        || statement instanceof Procedural.ExecuteText) {
      rehearsal.scoped(() -> call(statement, scope));
    } else {
      parts.forEach(part -> visit(part, scope));
    }
  }

  /** What a statement works out itself. */
  private static Stream<Expression> expressions(Procedural statement) {
    if (statement instanceof Procedural.If choice) {
      return Stream.of(ValueQueries.of(choice.condition()));
    } else if (statement instanceof Procedural.While loop) {
      return Stream.of(ValueQueries.of(loop.condition()));
    } else if (statement instanceof Procedural.Declare declare) {
      return declare.variables().stream().flatMap(each -> Stream.ofNullable(each.value()));
    } else if (statement instanceof Procedural.Assign set) {
      return Stream.of(set.value());
    } else if (statement instanceof Procedural.Print print) {
      return Stream.of(print.message());
    }
    return statement instanceof Procedural.Return exit
        ? Stream.ofNullable(exit.value())
        : Stream.empty();
  }

  private void call(Procedural call, Scope scope) {
    Optional<DynamicSql> written = DynamicSql.of(call);
    if (scope.depth >= DynamicSql.NESTING) {
      steps.skip(call, scope, "it is more than " + DynamicSql.NESTING + " calls deep");
    } else if (written.isPresent()) {
      dynamic(call, written.get(), scope);
    } else if (call instanceof Procedural.Execute execute
        && execute.procedure() instanceof ObjectName name
        && !DynamicSql.isCall(execute)) {
      if (!scope.is(Scope.Mark.DECLARED)) {
        stored(execute, name, scope);
      }
    } else {
      steps.skipDynamic(call, scope);
    }
  }

  private void dynamic(Statement call, DynamicSql sql, Scope scope) {
    steps
        .attempt(
            scope,
            Optional.of(call),
            () -> declare(Script.parameters("parameters", sql.parameters()), List.of()))
        .ifPresent(
            own ->
                steps.at(
                    call,
                    () ->
                        batch(
                            () ->
                                scope.is(Scope.Mark.DECLARED)
                                    ? sql.batch().results(omitted -> {})
                                    : sql.batch().results(),
                            new Scope(own, scope.module, scope.depth + 1, scope.marks))));
  }

  /** Each procedure is entered once, so that the work is bounded by the text that there is. */
  private void stored(Procedural.Execute call, ObjectName written, Scope scope) {
    Name name = ScratchCatalog.name(written);
    Catalog catalog = steps.scratch().catalog();
    if (Name.fold(name.name()).startsWith("sp_") && catalog.relation(name).isEmpty()) {
      steps
          .attempt(scope, Optional.of(call), () -> SpRename.written(call))
          .ifPresent(
              renaming ->
                  renaming.ifPresentOrElse(
                      statement -> visit(statement, scope),
                      () ->
                          steps.skip(
                              call,
                              scope,
                              "it calls "
                                  + name.name()
                                  + ", which is taken for a system procedure")));
      return;
    }
    Access access = rehearsal.access();
    Optional<Routine> routine =
        steps.attempt(
            scope,
            Optional.of(call),
            () -> access.procedure(written, catalog, rehearsal.context(scope.variables)));
    if (routine.isPresent() && !access.rights().holds(Permission.ALTER, routine.get())) {
      steps.skip(call, scope, "this user may not read " + name);
    } else if (routine.isPresent()) {
      steps
          .attempt(scope, Optional.of(call), () -> definition(routine.get(), call))
          .filter(unused -> entered.add(name))
          .ifPresent(procedure -> enter(name, procedure, scope));
    }
  }

  private static RoutineStatement.CreateProcedure definition(
      Routine routine, Procedural.Execute call) {
    var procedure =
        (RoutineStatement.CreateProcedure) Script.routine(routine.title(), routine.text());
    var unused =
        Arguments.match(routine.name().toString(), procedure.parameters(), call.arguments());
    return procedure;
  }

  private void enter(Name name, RoutineStatement.CreateProcedure procedure, Scope caller) {
    Scope from = callees == Callees.SILENT ? caller.with(Scope.Mark.SILENT) : caller;
    steps
        .attempt(from, Optional.empty(), () -> declare(procedure.parameters(), procedure.body()))
        .map(own -> from.inside(name, own, caller.depth + 1))
        .ifPresent(inside -> procedure.body().forEach(statement -> visit(statement, inside)));
  }
}
