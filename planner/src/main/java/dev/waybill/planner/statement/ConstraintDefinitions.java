package dev.waybill.planner.statement;

import static java.util.stream.Collectors.joining;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.catalog.TableConstraint;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.op.SqlWriter;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.Script;
import dev.waybill.sql.tree.Constraint;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.TableChange;
import dev.waybill.sql.tree.TableOptions;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the constraints that a statement writes into a table's, with T-SQL's checks on them. */
final class ConstraintDefinitions {
  private static final int MAX_KEY_COLUMNS = 32;

  private final Planning planning;

  ConstraintDefinitions(Planning planning) {
    this.planning = planning;
  }

  /** Keys come before foreign keys, which may refer to them. */
  Table add(Table table, List<Constraint> constraints) {
    GraphTables.refuseConnections(constraints);
    return addForeignKeys(addOwn(table, constraints), constraints);
  }

  /** Adds the constraints that name no other table. */
  Table addOwn(Table start, List<Constraint> constraints) {
    Table table = start;
    for (Constraint constraint : constraints) {
      if (constraint.rule() instanceof Constraint.PrimaryKey primary) {
        table = table.with(key(table, constraint, primary.columns()));
      } else if (constraint.rule() instanceof Constraint.Unique unique) {
        table = table.with(key(table, constraint, unique.columns()));
      } else if (constraint.rule() instanceof Constraint.Check check) {
        table = table.with(check(table, constraint, check));
      } else if (constraint.rule() instanceof Constraint.Cardinality bounds) {
        table = table.with(GraphTables.cardinality(table, constraint, bounds));
      }
    }
    return table;
  }

  Table addForeignKeys(Table start, List<Constraint> constraints) {
    Table table = start;
    for (Constraint constraint : constraints) {
      if (constraint.rule() instanceof Constraint.ForeignKey key) {
        table = table.with(foreignKey(table, constraint, key));
      }
    }
    return table;
  }

  private static TableConstraint key(
      Table table, Constraint constraint, List<TableOptions.IndexColumn> written) {
    Definitions.requireAtMost(MAX_KEY_COLUMNS, written, "a key", "columns");
    boolean primary = constraint.rule() instanceof Constraint.PrimaryKey;
    if (primary && table.primaryKey().isPresent()) {
      throw Definitions.invalid(constraint, table.name() + " can have only one PRIMARY KEY");
    }
    List<TableColumn> columns =
        Definitions.columns(
            table.name(),
            table.columns(),
            written.stream().map(TableOptions.IndexColumn::name).toList());
    for (int i = 0; i < columns.size(); i++) {
      TableColumn column = columns.get(i);
      if (column.type().size() == SqlType.MAX) {
        throw Definitions.invalid(
            written.get(i),
            "'" + column.name() + "' is " + column.type() + ", which cannot be part of a key");
      }
      if (primary && constraint.enforced() && column.nullable()) {
        throw Definitions.invalid(
                written.get(i),
                "'" + column.name() + "' allows NULL, so it cannot be part of a PRIMARY KEY")
            .withHint("make it NOT NULL");
      }
    }
    String name =
        name(table, constraint.name(), primary ? "PK" : "UQ", primary ? List.of() : columns);
    return new TableConstraint.Key(name, primary, ids(columns), constraint.enforced());
  }

  private TableConstraint check(Table table, Constraint constraint, Constraint.Check check) {
    List<Expression.Column> references = planning.binder.references(check.condition(), table);
    List<TableColumn> columns =
        references.stream()
            .map(column -> table.column(column.name().text()).orElseThrow())
            .distinct()
            .toList();
    return new TableConstraint.Check(
        name(table, constraint.name(), "CK", columns),
        respell(check.span(), references, name -> name.span().text()),
        ids(columns),
        constraint.enforced());
  }

  /** The CHECK as it reads once one of the table's columns has another name. */
  TableConstraint.Check renaming(
      Table table, TableConstraint.Check check, TableColumn column, String to) {
    Constraint.Check parsed = Script.check(check.name(), check.condition());
    String text =
        respell(
            parsed.span(),
            planning.binder.references(parsed.condition(), table),
            name ->
                Name.same(name.text(), column.name()) ? SqlWriter.quote(to) : name.span().text());
    return new TableConstraint.Check(check.name(), text, check.columns(), check.enforced());
  }

  /** The text with each reference written anew and without its table, whose name may change. */
  private static String respell(
      Span whole, List<Expression.Column> references, Function<Identifier, String> spelling) {
    StringBuilder text = new StringBuilder();
    int at = whole.start();
    for (Expression.Column reference : references) {
      text.append(whole.source().text(), at, reference.span().start())
          .append(spelling.apply(reference.name()));
      at = reference.span().end();
    }
    return text.append(whole.source().text(), at, whole.end()).toString();
  }

  private TableConstraint foreignKey(
      Table table, Constraint constraint, Constraint.ForeignKey key) {
    Table parent = planning.over(planning.catalog.with(table)).names.table(key.table());
    List<TableColumn> columns = Definitions.columns(table.name(), table.columns(), key.columns());
    List<TableColumn> referenced = referenced(parent, key);
    if (columns.size() != referenced.size()) {
      throw Definitions.invalid(
          constraint,
          "the foreign key has "
              + Errors.count(columns.size(), "column")
              + ", but refers to "
              + referenced.size());
    }
    TableConstraint.ForeignKey defined =
        new TableConstraint.ForeignKey(
            name(table, constraint.name(), "FK", columns),
            ids(columns),
            parent.id(),
            ids(referenced),
            constraint.enforced());
    if (!parent.hasKeyFor(defined)) {
      throw Definitions.invalid(
          key.table(),
          "%s has no %sPRIMARY KEY or UNIQUE constraint on (%s)"
              .formatted(
                  parent.name(),
                  constraint.enforced() ? "enforced " : "",
                  names(referenced, ", ")));
    }
    for (int i = 0; i < columns.size(); i++) {
      requireSameType(key.columns().get(i), columns.get(i), parent, referenced.get(i));
    }
    return defined;
  }

  private static List<TableColumn> referenced(Table parent, Constraint.ForeignKey key) {
    if (!key.referenced().isEmpty()) {
      return Definitions.columns(parent.name(), parent.columns(), key.referenced());
    }
    return parent
        .primaryKey()
        .orElseThrow(
            () ->
                Definitions.invalid(key.table(), parent.name() + " has no PRIMARY KEY")
                    .withHint("list the columns of one of its UNIQUE constraints"))
        .columns()
        .stream()
        .map(parent::column)
        .toList();
  }

  private static void requireSameType(
      Identifier where, TableColumn own, Table parent, TableColumn referenced) {
    if (own.type().equals(referenced.type())) {
      return;
    }
    String other = parent.name() + "." + referenced.name();
    throw Definitions.invalid(
        where,
        own.type().toString().equals(referenced.type().toString())
            ? "'" + own.name() + "' has another collation than " + other + ", which it refers to"
            : "'"
                + own.name()
                + "' is "
                + own.type()
                + ", but refers to "
                + other
                + ", which is "
                + referenced.type());
  }

  /** Removes constraints and defaults by name. A key stays while a foreign key needs it. */
  Table drop(Table start, TableChange.DropConstraints statement) {
    Table table = start;
    for (Identifier name : statement.names()) {
      List<String> names = constraintNames(table);
      if (!statement.ifExists()
          && names.stream().noneMatch(known -> Name.same(known, name.text()))) {
        throw Errors.suggest(
            Errors.error(
                    ErrorCode.UNKNOWN_OBJECT,
                    name.span(),
                    table.name() + " has no constraint '" + name.text() + "'")
                .withHint(names.isEmpty() ? "it has none" : "it has " + String.join(", ", names)),
            name.text(),
            names);
      }
      if (GraphTables.essential(table).anyMatch(needed -> Name.same(needed.name(), name.text()))) {
        throw Definitions.invalid(
            name,
            table.name()
                + (table.kind() == Table.Kind.NODE
                    ? " is a node table, which needs its PRIMARY KEY"
                    : " is an edge table, which needs its CONNECTION"));
      }
      Predicate<String> stays = known -> !Name.same(known, name.text());
      table =
          table
              .withConstraints(
                  table.constraints().stream()
                      .filter(constraint -> stays.test(constraint.name()))
                      .toList())
              .withColumns(
                  table.columns().stream()
                      .map(
                          column ->
                              column.withDefault(
                                  column.defaultValue().filter(value -> stays.test(value.name()))))
                      .toList());
    }
    for (Catalog.Reference reference : planning.catalog.with(table).referencesTo(table)) {
      if (!table.hasKeyFor(reference.key())) {
        throw Definitions.invalid(
                statement.names().get(0),
                "the foreign key "
                    + reference.key().name()
                    + " of "
                    + reference.child().name()
                    + " needs this key")
            .withHint("drop that constraint first");
      }
    }
    return table;
  }

  private static List<String> constraintNames(Table table) {
    return Stream.concat(
            table.constraints().stream().map(TableConstraint::name),
            table.columns().stream()
                .flatMap(column -> column.defaultValue().stream())
                .map(TableColumn.Default::name))
        .toList();
  }

  /** The name that is written, or else one such as {@code FK_orders_customer} that is free. */
  static String name(
      Table table, @Nullable Identifier written, String prefix, List<TableColumn> columns) {
    Set<String> taken = constraintNames(table).stream().map(Name::fold).collect(Collectors.toSet());
    if (written != null) {
      if (taken.contains(Name.fold(written.text()))) {
        throw Errors.error(
            ErrorCode.DUPLICATE_OBJECT,
            written.span(),
            table.name() + " already has a constraint named '" + written.text() + "'");
      }
      return written.text();
    }
    String whole =
        prefix + "_" + table.name().name() + (columns.isEmpty() ? "" : "_" + names(columns, "_"));
    // Short enough, with a number after it, to be written as a name.
    String stem = whole.substring(0, Math.min(whole.length(), 120));
    String name = stem;
    for (int n = 2; taken.contains(Name.fold(name)); n++) {
      name = stem + "_" + n;
    }
    return name;
  }

  private static String names(List<TableColumn> columns, String separator) {
    return columns.stream().map(TableColumn::name).collect(joining(separator));
  }

  private static List<Integer> ids(List<TableColumn> columns) {
    return columns.stream().map(TableColumn::id).toList();
  }
}
