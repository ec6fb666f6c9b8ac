package dev.waybill.planner.statement;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Relation;
import dev.waybill.catalog.Table;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.Topology;
import dev.waybill.planner.bind.Caller;
import dev.waybill.planner.error.Errors;
import dev.waybill.planner.narrow.DynamicFilters;
import dev.waybill.sql.tree.Control;
import dev.waybill.sql.tree.Creation;
import dev.waybill.sql.tree.External;
import dev.waybill.sql.tree.GraphKind;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.RoutineStatement;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableChange;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes one catalog of many files of DDL, whose order says nothing. Statements apply kind by kind:
 * schemas, tables, external objects, views, routines, tables made from queries, {@link Additions},
 * then statistics. A view's query is not checked until something reads it. A DROP takes back only
 * what its own file has defined above it.
 */
public final class Declarations {
  /** A view or a routine, whose body is not yet checked. */
  public record Module(Name name, Creation mode, Statement statement) {}

  /**
   * A catalog with the files' objects.
   *
   * @param fills give the tables that are made from queries their rows, in an order that works
   */
  public record Built(Catalog catalog, List<Module> modules, List<Statement.Insert> fills) {}

  private final List<Statement> definitions = new ArrayList<>();
  private final Map<StatementKind, List<Statement>> statements = new EnumMap<>(StatementKind.class);
  private final Additions additions = new Additions();
  private final List<Statement> skipped = new ArrayList<>();

  /** Adds one file's statements. Those inside an IF or a block are to be given one by one. */
  public void add(List<Statement> written) {
    List<Statement> file = written.stream().filter(Declarations::matters).toList();
    Set<Declared> droppedBelow = new HashSet<>();
    Deque<Statement> kept = new ArrayDeque<>();
    for (int i = file.size() - 1; i >= 0; i--) {
      Statement statement = file.get(i);
      droppedBelow.addAll(Declared.droppedBy(statement));
      if (Declared.by(statement)
          .filter(
              subject -> droppedBelow.contains(subject) || droppedBelow.contains(subject.owner()))
          .isEmpty()) {
        kept.addFirst(statement);
      }
    }
    for (Statement statement : kept) {
      if (Declared.by(statement).isPresent()) {
        definitions.add(statement);
      }
      if (statement instanceof TableChange change && Declared.by(statement).isPresent()) {
        additions.add(change);
      } else if (Declared.by(statement).isPresent() || statement instanceof Statement.Use) {
        statements
            .computeIfAbsent(StatementKind.of(statement), kind -> new ArrayList<>())
            .add(statement);
      } else if (Declared.droppedBy(statement).isEmpty()) {
        skipped.add(statement);
      }
    }
  }

  private static boolean matters(Statement statement) {
    return !(statement instanceof Control.SetOption
        || statement instanceof Procedural.Block
        || (statement instanceof Procedural holder && !holder.parts().isEmpty()));
  }

  /** The statements that only read or write rows. */
  public List<Statement> skipped() {
    return List.copyOf(skipped);
  }

  /** The database that the first USE names. */
  public Optional<String> database() {
    return all(StatementKind.USE, Statement.Use.class)
        .map(use -> use.database().text())
        .findFirst();
  }

  /** The statements that define something. */
  public List<Statement> all() {
    return List.copyOf(definitions);
  }

  /**
   * The catalog that the files alone define.
   *
   * @param broken hears why a view, a routine, a table made from a query, statistics or a change
   *     that depends on an order are left out. Any other failure is thrown
   */
  public Catalog addTo(Catalog empty, Consumer<StatementException> broken) {
    return build(empty, Declarations::id, broken).catalog;
  }

  /** As {@link #addTo}, for a warehouse. The tables that it has already cannot be changed. */
  public Built build(Catalog stored, Consumer<StatementException> broken) {
    for (Statement statement : definitions) {
      Declared subject = Declared.by(statement).orElseThrow();
      Name name = new Name(subject.schema(), subject.relation());
      boolean changes =
          statement instanceof TableChange
              || statement instanceof Statement.CreateStatistics
              || statement instanceof Statement.UpdateStatistics;
      if (changes && stored.table(name).isPresent()) {
        throw Errors.error(
            ErrorCode.DUPLICATE_OBJECT,
            statement.span(),
            "there is already a table " + stored.table(name).get().name());
      }
    }
    return build(stored, name -> UUID.randomUUID(), broken);
  }

  private Built build(
      Catalog start, Function<Name, UUID> ids, Consumer<StatementException> broken) {
    Planning planning =
        new Planning(
            start,
            new Environment(Topology.DEFAULT, DynamicFilters.OFF, Instant.EPOCH, Locations.UNSEEN),
            Caller.OWNER,
            ids);
    additions.refused().forEach(broken);
    planning = apply(planning, Declarations::fail, StatementKind.USE);
    for (var schema : all(StatementKind.CREATE_SCHEMA, Statement.CreateSchema.class).toList()) {
      // Each file that needs a schema may create it, under IF NOT EXISTS.
      if (planning.catalog.schema(schema.name().text()).isEmpty()) {
        planning = planning.over(new Schemas(planning).create(schema));
      }
    }
    // An edge table takes its first columns' types from its node tables.
    List<Statement.CreateTable> tables =
        all(StatementKind.CREATE_TABLE, Statement.CreateTable.class)
            .sorted(Comparator.comparing(table -> table.kind() == GraphKind.EDGE))
            .toList();
    for (Statement.CreateTable table : tables) {
      planning = planning.over(planning.catalog.with(new Tables(planning).alone(table)));
    }
    for (var resource :
        all(StatementKind.CREATE_EXTERNAL_RESOURCE, External.CreateResource.class).toList()) {
      try {
        planning = planning.over(new ExternalResources(planning).declare(resource));
      } catch (StatementException e) {
        broken.accept(e.at(Errors.position(resource.span())));
      }
    }
    planning = apply(planning, broken, StatementKind.CREATE_EXTERNAL_TABLE);
    List<Module> modules = new ArrayList<>();
    planning = addModules(planning, modules, broken);
    // A table that is made from a query may read added columns, and may have some added.
    Catalog plain = planning.catalog;
    List<Statement.Insert> fills = new ArrayList<>();
    planning = additions.columns(planning, name -> plain.table(name).isPresent());
    planning = addDerivedTables(planning, fills, broken);
    planning =
        additions.constraints(
            additions.columns(planning, name -> plain.table(name).isEmpty()), tables);
    planning = apply(planning, broken, StatementKind.CREATE_STATISTICS);
    return new Built(
        apply(planning, broken, StatementKind.UPDATE_STATISTICS).catalog, modules, fills);
  }

  private static void fail(StatementException failure) {
    throw failure;
  }

  private Planning addModules(
      Planning start, List<Module> added, Consumer<StatementException> broken) {
    Planning planning = start;
    List<Statement> modules =
        Stream.of(
                StatementKind.CREATE_VIEW,
                StatementKind.CREATE_FUNCTION,
                StatementKind.CREATE_PROCEDURE)
            .flatMap(kind -> all(kind, Statement.class))
            .sorted(Comparator.comparing(module -> replaces(mode(module))))
            .toList();
    for (Statement statement : modules) {
      try {
        Relation module =
            statement instanceof Statement.CreateView view
                ? new Relations(planning).declareView(view)
                : new Routines(planning).declare((RoutineStatement.Create) statement);
        planning = planning.over(planning.catalog.with(module));
        added.add(new Module(module.name(), mode(statement), statement));
      } catch (StatementException e) {
        broken.accept(e);
      }
    }
    return planning;
  }

  private static Creation mode(Statement module) {
    return module instanceof Statement.CreateView view
        ? view.mode()
        : ((RoutineStatement.Create) module).mode();
  }

  /** The same files give the same catalog, and so the same plans, byte for byte. */
  private static UUID id(Name table) {
    String name = Name.fold(table.schema()) + "\0" + Name.fold(table.name());
    return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8));
  }

  private static int replaces(Creation mode) {
    return switch (mode) {
      case CREATE -> 0;
      case CREATE_OR_ALTER -> 1;
      case ALTER -> 2;
    };
  }

  private Planning apply(Planning start, Consumer<StatementException> broken, StatementKind kind) {
    Planning planning = start;
    for (Statement statement : all(kind, Statement.class).toList()) {
      try {
        planning = planning.over(planning.action(statement).withoutRunning(planning.catalog));
      } catch (StatementException e) {
        broken.accept(e.at(Errors.position(statement.span())));
      }
    }
    return planning;
  }

  /** One of these may read another, so those that lack a table wait for the next round. */
  private Planning addDerivedTables(
      Planning start, List<Statement.Insert> fills, Consumer<StatementException> broken) {
    Planning planning = start;
    List<Statement.CreateTableAs> waiting =
        all(StatementKind.CREATE_TABLE_AS_SELECT, Statement.CreateTableAs.class).toList();
    while (!waiting.isEmpty()) {
      List<Statement.CreateTableAs> again = new ArrayList<>();
      List<StatementException> failures = new ArrayList<>();
      for (Statement.CreateTableAs statement : waiting) {
        try {
          Table table = new Writes(planning).define(statement);
          planning = planning.over(planning.catalog.with(table));
          fills.add(fill(table, statement));
        } catch (StatementException e) {
          if (e.code() == ErrorCode.UNKNOWN_OBJECT) {
            again.add(statement);
            failures.add(e);
          } else {
            broken.accept(e);
          }
        }
      }
      if (again.size() == waiting.size()) {
        failures.forEach(broken);
        break;
      }
      // A chain that is listed backwards then resolves in one more round.
      Collections.reverse(again);
      waiting = again;
    }
    return planning;
  }

  private static Statement.Insert fill(Table table, Statement.CreateTableAs source) {
    List<Identifier> columns =
        table.columns().stream().map(each -> new Identifier(each.name(), source.span())).toList();
    return new Statement.Insert(
        source.name(), List.of(), columns, source.query(), source.hints(), source.span());
  }

  private <T> Stream<T> all(StatementKind kind, Class<T> type) {
    return statements.getOrDefault(kind, List.of()).stream().map(type::cast);
  }
}
