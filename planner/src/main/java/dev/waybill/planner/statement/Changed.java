package dev.waybill.planner.statement;

import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableConstraint;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.op.Edit;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.planner.check.Rows;
import dev.waybill.planner.check.Subject;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A write's changes as the checks see them, read from the step that computes them once. */
record Changed(Changes changes, Step kept, Planning planning) implements Subject {
  @Override
  public Table table() {
    return changes.table();
  }

  @Override
  public Scope scope() {
    return changes.loading().filter(Loading::overwrites).isPresent()
        ? Scope.REPLACEMENT
        : Scope.CHANGES;
  }

  @Override
  public Optional<Rows> added() {
    Changes read = read();
    List<Column> origins = read.loading().flatMap(Loading::origin).stream().toList();
    return read.added().map(side -> rows(read, side.when(), side.values()).from(origins));
  }

  @Override
  public Optional<Rows> removed() {
    if (scope() == Scope.REPLACEMENT) {
      Scan all = planning.scan(table());
      return Optional.of(Rows.of(all, table(), all.columns()));
    }
    Changes read = read();
    boolean all = !changes.effects().contains(Edit.Effect.INSERT);
    return read.removed().map(side -> rows(read, all ? Literal.TRUE : side.when(), side.values()));
  }

  private Changes read() {
    return changes.over(new Receive(kept, planning.ids.copies(kept.columns())));
  }

  private static Rows rows(Changes read, Expr when, List<Column> values) {
    return Rows.of(
        when.equals(Literal.TRUE) ? read.rows() : new Filter(read.rows(), when),
        read.table(),
        values);
  }

  @Override
  public List<Column> gained(int column) {
    return changes.added().map(side -> side.values().get(table().place(column))).stream().toList();
  }

  @Override
  public List<Column> lost(int column) {
    return changes.removed().map(side -> side.values().get(table().place(column))).stream()
        .toList();
  }

  @Override
  public Optional<TableConstraint.Key> matchedBy() {
    return changes.loading().flatMap(Loading::matchedBy);
  }

  @Override
  public OptionalDouble expectedRows() {
    return changes.loading().map(Loading::expectedRows).orElse(OptionalDouble.empty());
  }

  @Override
  public boolean mayGain(List<Integer> columns) {
    return changes.effects().contains(Edit.Effect.INSERT)
        || columns.stream().map(table()::column).anyMatch(changes::mayAdd);
  }

  @Override
  public boolean mayLose(List<Integer> columns) {
    // A merge puts back each key by which it finds a row.
    return scope() == Scope.REPLACEMENT
        || (!matchedBy().map(key -> key.columns().containsAll(columns)).orElse(false)
            && columns.stream().map(table()::column).anyMatch(changes::mayRemove));
  }
}
