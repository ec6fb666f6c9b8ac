package dev.waybill.planner.statement;

import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.catalog.TableConstraint;
import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Coalesce;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Comparison;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.op.Edit;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Scan;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.LoadCsv;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * LOAD CSV's merge mode: each record replaces the stored rows that have its key, or else is added.
 */
final class Upsert {
  private Upsert() {}

  /** The key to merge by, all of whose columns must be among those that are loaded. */
  static TableConstraint.Key key(Table table, List<TableColumn> loaded, LoadCsv statement) {
    TableConstraint.Key key = declared(table, statement);
    for (int column : key.columns()) {
      if (!loaded.contains(table.column(column))) {
        throw Errors.invalid(
                statement.table().span(),
                "a merge needs each record's '"
                    + table.column(column).name()
                    + "', which is part of the key")
            .withHint("list it in COLUMNS");
      }
    }
    return key;
  }

  /** The primary key. Without one, an edge is known by its endpoints, and a row by a UNIQUE key. */
  private static TableConstraint.Key declared(Table table, LoadCsv statement) {
    List<Integer> ends = table.connection().stream().map(end -> end.columns().get(0)).toList();
    List<TableConstraint.Key> keys = table.constraints(TableConstraint.Key.class);
    Optional<TableConstraint.Key> key = table.primaryKey();
    if (key.isEmpty() && !ends.isEmpty()) {
      return keys.stream()
          .filter(unique -> Set.copyOf(unique.columns()).equals(Set.copyOf(ends)))
          .findFirst()
          .orElse(new TableConstraint.Key("", false, ends, false));
    }
    return key.or(() -> keys.stream().filter(only -> keys.size() == 1).findFirst())
        .orElseThrow(
            () ->
                Errors.invalid(statement.table().span(), table.name() + " has no key to merge by")
                    .withHint("give it a PRIMARY KEY, or use MODE append or the MERGE statement"));
  }

  /**
   * The same new rows, each beside the stored row that it replaces.
   *
   * @param generated an IDENTITY column that the file does not fill, and that a replaced row keeps
   */
  static Changes of(
      Planning planning,
      Changes inserting,
      TableConstraint.Key key,
      Optional<TableColumn> generated) {
    Table table = inserting.table();
    Scan stored = planning.scan(table).withPosition(planning.ids);
    List<Column> old = stored.columns().subList(0, table.columns().size());
    List<Column> values = new ArrayList<>(inserting.added().orElseThrow().values());
    List<Expr> equal = new ArrayList<>();
    List<Output<Expr>> kept = new ArrayList<>();
    List<TableColumn> assigned = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      TableColumn column = table.columns().get(i);
      boolean keyed = key.columns().contains(column.id());
      if (keyed) {
        equal.add(
            new Comparison(
                column.nullable() ? Comparison.Op.NOT_DISTINCT : Comparison.Op.EQ,
                values.get(i),
                old.get(i)));
      }
      if (generated.equals(Optional.of(column))) {
        Column either = planning.ids.create(column.name(), column.type());
        kept.add(new Output<>(either, Coalesce.of(List.of(old.get(i), values.set(i, either)))));
      } else if (!keyed || !column.type().exactEquality()) {
        assigned.add(column);
      }
    }
    if (assigned.isEmpty()) {
      assigned.add(table.column(key.columns().get(0)));
    }
    return new Changes(
        table,
        Project.extend(new Join(Join.Kind.LEFT, inserting.rows(), stored, And.of(equal)), kept),
        Optional.of(new Changes.Added(values, Optional.empty())),
        Optional.of(new Changes.Removed(old, stored.position().orElseThrow())),
        assigned,
        Set.of(Edit.Effect.INSERT, Edit.Effect.UPDATE),
        inserting.loading());
  }
}
