package dev.waybill.planner.statement;

import dev.waybill.catalog.Name;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Scan;
import dev.waybill.planner.bind.BoundQuery;
import dev.waybill.planner.bind.Hints;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Dml;
import dev.waybill.sql.tree.Query;
import dev.waybill.sql.tree.Select;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** INSERT and CREATE TABLE AS SELECT. */
final class Writes {
  private final Planning planning;

  Writes(Planning planning) {
    this.planning = planning;
  }

  Action insert(Statement.Insert statement) {
    Hints.checkTable(statement.tableHints());
    planning.obey(statement.hints());
    Table table = planning.names.table(statement.table());
    List<TableColumn> unlisted =
        DefaultCells.areAll(statement.source())
            ? List.of()
            : table.columns().stream().filter(column -> column.identity().isEmpty()).toList();
    List<TableColumn> targets =
        new Defaults(planning, table).targets(statement.table(), statement.columns(), unlisted);
    DefaultCells cells = new DefaultCells(statement.source(), targets);
    BoundQuery source = planning.source().bind(cells.query());
    if (source.columns().size() - cells.added() != targets.size()) {
      String wanted =
          statement.columns().isEmpty()
              ? table.name() + (table.identityColumn().isPresent() ? " takes " : " has ")
              : "the INSERT lists ";
      throw Errors.invalid(
          statement.source().span(),
          wanted
              + Errors.count(targets.size(), "column")
              + ", but each row has "
              + Errors.count(source.columns().size(), "value"));
    }
    return write(statement, table, targets, cells.flagged(), source, statement.source().span());
  }

  Action.Write createTableAs(Statement.CreateTableAs statement) {
    planning.obey(statement.hints());
    BoundQuery source = source(statement);
    Table table = define(statement, source);
    return write(statement, table, table.columns(), List.of(), source, statement.query().span());
  }

  /**
   * A round-robin table. As in T-SQL, an ORDER BY that chooses no rows is checked and has no
   * effect.
   */
  Action.Write selectInto(Dml.SelectInto statement) {
    Query query = statement.query();
    if (ordersInVain(query)) {
      var unused = planning.source().bind(query);
      query = new Query(query.with(), query.body(), List.of(), null, null, query.span());
    }
    TableOptions defaults = TableOptions.NONE;
    return createTableAs(
        new Statement.CreateTableAs(
            statement.name(), List.of(), defaults, query, statement.hints(), statement.span()));
  }

  private static boolean ordersInVain(Query query) {
    boolean limited =
        query.offset() != null || (query.body() instanceof Select select && select.top() != null);
    return !query.orderBy().isEmpty() && !limited;
  }

  /** The table that the statement creates, with no plan to fill it. */
  Table define(Statement.CreateTableAs statement) {
    return define(statement, source(statement));
  }

  BoundQuery source(Statement.CreateTableAs statement) {
    Query query = statement.query();
    if (ordersInVain(query)) {
      throw Errors.invalid(query.orderBy().get(0).span(), "a table's rows have no order")
          .withHint("remove ORDER BY, or add TOP");
    }
    return planning.source().view(statement.name().name(), statement.columns(), query);
  }

  private Table define(Statement.CreateTableAs statement, BoundQuery source) {
    Name name = new Relations(planning).claim(statement.name());
    Definitions.requireAtMost(
        Tables.MAX_COLUMNS,
        Collections.nCopies(source.columns().size(), statement.query()),
        "a table",
        "columns");
    Set<Column> notNull = DeclaredNullability.notNull(statement.query(), source);
    List<TableColumn> columns = new ArrayList<>();
    for (Column column : source.columns()) {
      columns.add(
          new TableColumn(
              columns.size() + 1,
              source.names().get(columns.size()),
              column.type(),
              !notNull.contains(column)));
    }
    return new Tables(planning).create(name, columns, statement.options());
  }

  private Action.Write write(
      Statement statement,
      Table table,
      List<TableColumn> targets,
      List<TableColumn> flagged,
      BoundQuery source,
      Span place) {
    Scan target = planning.scan(table);
    Operator rows =
        Errors.at(
            place, () -> new Assignments(planning, table, source).into(target, targets, flagged));
    return planning.write(statement.text(), Changes.inserting(table, rows));
  }
}
