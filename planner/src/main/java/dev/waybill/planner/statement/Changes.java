package dev.waybill.planner.statement;

import static java.util.Objects.requireNonNull;

import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.IsNull;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Not;
import dev.waybill.plan.op.Edit;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.SortKey;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Write;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What a write does to one table. Each of its rows adds a row, removes a stored one, or does both,
 * which is an update. No stored row is removed twice.
 *
 * @param rows has every column that {@code added} and {@code removed} name, and perhaps more
 * @param added empty for a statement that only removes
 * @param removed empty for a statement that only adds
 * @param assigned the columns in which an updated row may differ from the one that it replaces
 * @param loading present if the rows come from files
 */
record Changes(
    Table table,
    Operator rows,
    Optional<Added> added,
    Optional<Removed> removed,
    List<TableColumn> assigned,
    Set<Edit.Effect> effects,
    Optional<Loading> loading) {

  /**
   * The new rows.
   *
   * @param values one for each of the table's columns, of its type. One that no row changes may be
   *     the same column as in {@link Removed}.
   * @param marker NULL in a row that adds nothing; empty if every row adds
   */
  record Added(List<Column> values, Optional<Column> marker) {
    /** What is true of the rows that add. */
    Expr when() {
      return marker.map(column -> Not.of(IsNull.of(column))).orElse(Literal.TRUE);
    }
  }

  /**
   * The stored rows that go.
   *
   * @param values one for each of the table's columns
   * @param position as {@link Scan#withPosition} gives it; NULL in a row that removes nothing
   */
  record Removed(List<Column> values, Column position) {
    /** What is true of the rows that remove. */
    Expr when() {
      return Not.of(IsNull.of(position));
    }
  }

  /** Adds every row. The rows have exactly the table's columns, in order. */
  static Changes inserting(Table table, Operator rows) {
    return new Changes(
        table,
        rows,
        Optional.of(new Added(rows.columns(), Optional.empty())),
        Optional.empty(),
        List.of(),
        Set.of(Edit.Effect.INSERT),
        Optional.empty());
  }

  /** Adds every record. The rows have the table's columns, in order, and then any origin. */
  static Changes loading(Table table, Operator rows, Loading loading) {
    Added added = new Added(rows.columns().subList(0, table.columns().size()), Optional.empty());
    return new Changes(
        table,
        rows,
        Optional.of(added),
        Optional.empty(),
        List.of(),
        Set.of(Edit.Effect.INSERT),
        Optional.of(loading));
  }

  /** Whether the table may come to hold a value in this column that the row did not have. */
  boolean mayAdd(TableColumn column) {
    return effects.contains(Edit.Effect.INSERT) || assigned.contains(column);
  }

  /** Whether the table may lose a value that it holds in this column. */
  boolean mayRemove(TableColumn column) {
    return effects.contains(Edit.Effect.DELETE) || assigned.contains(column);
  }

  /** The columns of {@code rows} that mean something here, each once. */
  List<Column> columns() {
    Set<Column> columns = new LinkedHashSet<>();
    added.ifPresent(side -> columns.addAll(side.values));
    added.flatMap(Added::marker).ifPresent(columns::add);
    removed.ifPresent(side -> columns.addAll(side.values));
    removed.ifPresent(side -> columns.add(side.position));
    loading.flatMap(Loading::origin).ifPresent(columns::add);
    return List.copyOf(columns);
  }

  /** The same changes, in other rows that have the same columns. */
  Changes with(Operator other) {
    return new Changes(table, other, added, removed, assigned, effects, loading);
  }

  /** The same changes, in rows whose columns stand for {@link #columns} by position. */
  Changes over(Operator other) {
    Map<Column, Column> renamed = new HashMap<>();
    Iterator<Column> replacements = other.columns().iterator();
    columns().forEach(column -> renamed.put(column, replacements.next()));
    UnaryOperator<Column> rename = column -> requireNonNull(renamed.get(column));
    return new Changes(
        table,
        other,
        added.map(a -> new Added(a.values.stream().map(rename).toList(), a.marker.map(rename))),
        removed.map(
            r -> new Removed(r.values.stream().map(rename).toList(), rename.apply(r.position))),
        assigned,
        effects,
        loading.map(files -> files.renamed(rename)));
  }

  /** The logical step that makes these changes. */
  Step step(String database) {
    List<Column> values = added.map(Added::values).orElseGet(() -> removed.orElseThrow().values);
    Scan target = table.scan(database, table.name().name(), values);
    List<Column> set =
        assigned.stream().map(column -> values.get(table.columns().indexOf(column))).toList();
    List<SortKey> order =
        table.layout().sortIndex().stream()
            .flatMap(index -> index.keys().stream())
            .map(key -> new SortKey(values.get(table.place(key.column())), key.descending()))
            .toList();
    return new Step(
        rows,
        new Write(
            target,
            removed.map(old -> new Edit(effects, old.position, set, added.flatMap(Added::marker))),
            order,
            loading.flatMap(Loading::load)));
  }
}
