package dev.waybill.planner.statement;

import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.plan.expr.Case;
import dev.waybill.plan.expr.Coalesce;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Or;
import dev.waybill.plan.op.Edit;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.planner.bind.BoundEdit;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Dml;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** UPDATE, DELETE and MERGE: from the rows that a statement finds to the changes that it makes. */
final class Edits {
  private final Planning planning;
  private final BoundEdit edit;
  private final Table table;

  private final Set<Edit.Effect> effects = EnumSet.noneOf(Edit.Effect.class);
  private final Set<TableColumn> assigned = new HashSet<>();

  private Edits(Planning planning, BoundEdit edit) {
    this.planning = planning;
    this.edit = edit;
    this.table = edit.table();

    for (BoundEdit.Branch branch : edit.branches()) {
      effects.add(branch.effect());
      if (branch.effect() == Edit.Effect.UPDATE) {
        assigned.addAll(branch.values().keySet());
      }
    }
  }

  static Action.Write plan(Planning planning, Dml statement) {
    planning.obey(statement.hints());
    return planning.write(
        statement.text(), new Edits(planning, planning.binder.edit(statement)).changes());
  }

  private Changes changes() {
    Repeats repeats = new Repeats(planning.ids, edit.position());
    Operator rows = edit.rows();
    if (edit.repeats() == BoundEdit.Repeats.ANY_ONE) {
      rows = repeats.keepOne(rows, keys(edit.old()));
    }
    Optional<Changes.Removed> removed =
        Optional.of(new Changes.Removed(edit.old(), edit.position()));
    List<Output<Expr>> outputs = new ArrayList<>();
    List<Column> values = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      Column old = edit.old().get(values.size());
      if (assigned.contains(column) || effects.contains(Edit.Effect.INSERT)) {
        Column fresh = planning.ids.create(column.name(), column.type());
        outputs.add(new Output<>(fresh, value(column, old)));
        values.add(fresh);
      } else {
        values.add(old);
      }
    }
    Optional<Output<Expr>> marker = marker();
    marker.ifPresent(outputs::add);
    rows = Project.extend(rows, outputs);
    if (edit.repeats() == BoundEdit.Repeats.REFUSED) {
      rows = repeats.refuse(rows, together(values), table.name());
    }
    return new Changes(
        table,
        rows,
        outputs.isEmpty()
            ? Optional.empty()
            : Optional.of(new Changes.Added(values, marker.map(Output::column))),
        effects.equals(Set.of(Edit.Effect.INSERT)) ? Optional.empty() : removed,
        table.columns().stream().filter(assigned::contains).toList(),
        effects,
        Optional.empty());
  }

  /** Those of a row's columns on which the table is hashed. */
  private List<Column> keys(List<Column> row) {
    return table.layout().hashColumns().stream().map(id -> row.get(table.place(id))).toList();
  }

  /** Columns on which all matches of one stored row agree, and by which they may well be placed. */
  private List<Column> together(List<Column> values) {
    List<Integer> hashed = table.layout().hashColumns();
    if (!hashed.isEmpty() && hashed.stream().map(table::column).noneMatch(assigned::contains)) {
      return keys(values);
    }
    return effects.contains(Edit.Effect.INSERT)
        ? List.copyOf(new LinkedHashSet<>(edit.partners().values()))
        : keys(edit.old());
  }

  private Optional<Output<Expr>> marker() {
    if (!effects.contains(Edit.Effect.DELETE) || effects.size() == 1) {
      return Optional.empty();
    }
    Expr adds =
        Or.of(
            edit.branches().stream()
                .filter(branch -> branch.effect() != Edit.Effect.DELETE)
                .map(BoundEdit.Branch::when)
                .toList());
    Expr value = Case.of(List.of(new Case.When(adds, Literal.ofInt(1))), Literal.NULL);
    return Optional.of(new Output<>(planning.ids.create("$keep", value.type()), value));
  }

  private Expr value(TableColumn column, Column old) {
    List<Case.When> cases = new ArrayList<>();
    for (BoundEdit.Branch branch : edit.branches()) {
      BoundEdit.Value value = branch.values().get(column);
      if (value == null && branch.effect() != Edit.Effect.INSERT) {
        continue;
      }
      if (value != null && column.identity().isPresent() && branch.effect() == Edit.Effect.UPDATE) {
        throw Errors.invalid(
            value.span(), "'" + column.name() + "' is an IDENTITY column, so it cannot be updated");
      }
      Optional<Expr> given = Optional.ofNullable(value).flatMap(BoundEdit.Value::given);
      if (value != null && given.isEmpty()) {
        Defaults.requireDefaultable(column, value.span());
      }
      Expr converted =
          Errors.at(
              value == null ? branch.span() : value.span(),
              () ->
                  Assignments.assign(
                      planning,
                      table,
                      given.orElseGet(() -> new Defaults(planning, table).of(column)),
                      column));
      // An upsert's key is the source's in every row. Saying so keeps the join's placement.
      if (!assigned.contains(column)
          && given.isPresent()
          && given.get().equals(edit.partners().get(old))) {
        return column.type().exactEquality() ? converted : Coalesce.of(List.of(old, converted));
      }
      cases.add(new Case.When(branch.when(), converted));
    }
    if (cases.size() < edit.branches().size()) {
      return new Case(cases, old);
    }
    Expr last = cases.remove(cases.size() - 1).result();
    return cases.isEmpty() ? last : new Case(cases, last);
  }
}
