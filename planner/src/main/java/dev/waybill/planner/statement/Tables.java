package dev.waybill.planner.statement;

import dev.waybill.catalog.Layout;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Statistics;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableOptions;
import java.util.List;
import java.util.Optional;

/** Turns CREATE TABLE into a table. */
final class Tables {
  static final int MAX_COLUMNS = 1_024;

  private final Planning planning;

  Tables(Planning planning) {
    this.planning = planning;
  }

  Table define(Statement.CreateTable statement) {
    return new ConstraintDefinitions(planning)
        .addForeignKeys(alone(statement), statement.constraints());
  }

  /** The table without its foreign keys, for which other tables must exist. */
  Table alone(Statement.CreateTable statement) {

    Name name = new Relations(planning).claim(statement.name());
    Table bare = create(name, List.of(), TableOptions.NONE);
    Table table =
        new ColumnDefinitions(planning)
            .add(
                new GraphTables(planning).begin(bare, statement),
                statement.columns(),
                statement.constraints());
    table = new ConstraintDefinitions(planning).addOwn(table, statement.constraints());
    GraphTables.requireComplete(table, statement);
    return table.withLayout(new Layouts(planning, name, table.columns()).of(statement.options()));
  }

  Table create(Name name, List<TableColumn> columns, TableOptions options) {
    Layout layout = new Layouts(planning, name, columns).of(options);
    return new Table(
        planning.tableIds.apply(name).toString(),
        name,
        columns,
        layout,
        Statistics.NONE,
        Optional.empty());
  }
}
