package dev.waybill.planner.statement;

import dev.waybill.catalog.Layout;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.catalog.TableConstraint;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.ColumnDefinition;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.TableChange;
import dev.waybill.sql.tree.TableOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** TRUNCATE TABLE, RENAME OBJECT and ALTER TABLE, with the plans that the stored rows need. */
final class TableChanges {
  private final Planning planning;
  private final TableChange statement;

  TableChanges(Planning planning, TableChange statement) {
    this.planning = planning;
    this.statement = statement;
  }

  Action action() {
    if (statement instanceof TableChange.Rename rename) {
      return new Action.Define(new Relations(planning).rename(rename));
    }
    if (statement instanceof TableChange.Transfer transfer) {
      return new Action.Define(new Relations(planning).transfer(transfer));
    }
    Table table = planning.names.table(statement.table());
    if (statement instanceof TableChange.Repartition range) {
      return Repartitions.of(planning, table, range);
    }
    ColumnChanges columns = new ColumnChanges(planning, table);
    if (statement instanceof TableChange.Add add) {
      return add(table, add);
    }
    if (statement instanceof TableChange.AlterColumn alter) {
      return alter(table, columns.alter(alter.column()), column(table, alter.column().name()));
    }
    if (statement instanceof TableChange.AddDefault add) {
      return define(
          new ColumnDefinitions(planning)
              .addDefault(table, column(table, add.column()), add.value()));
    }
    if (statement instanceof TableChange.RenameColumn rename) {
      return define(columns.rename(column(table, rename.column()), rename.to()));
    }
    if (statement instanceof TableChange.DropColumns drop) {
      return define(columns.drop(drop));
    }
    if (statement instanceof TableChange.DropConstraints drop) {
      return define(new ConstraintDefinitions(planning).drop(table, drop));
    }
    if (statement instanceof TableChange.CreateIndex create) {
      Table changed = Indexes.create(planning, table, create);
      Optional<Layout.SortIndex> order = changed.layout().sortIndex();
      return order.isEmpty() || order.equals(table.layout().sortIndex())
          ? define(changed)
          : rearrange(table, changed);
    }
    if (statement instanceof TableChange.Redistribute set) {
      Layout asked =
          new Layouts(planning, table.name(), table.columns())
              .of(new TableOptions(set.distribution(), null, null));
      Layout layout = table.layout().distributed(asked.distribution(), asked.hashColumns());
      return layout.equals(table.layout())
          ? define(table)
          : rearrange(table, table.withLayout(layout));
    }
    if (statement instanceof TableChange.DropIndex drop) {
      return define(Indexes.drop(table, drop));
    }
    Relations.requireUnreferenced(
        statement.table(),
        table,
        "truncated",
        planning.catalog.referencesTo(table).stream()
            .filter(
                reference ->
                    reference.key().enforced() && !reference.child().id().equals(table.id()))
            .toList());
    List<TableConstraint> minimum =
        table.constraints().stream()
            .filter(each -> each instanceof TableConstraint.Cardinality bounds && bounds.min() > 0)
            .toList();
    return new Action.Truncate(table, check(table, List.of(), minimum));
  }

  static TableColumn column(Table table, Identifier name) {
    return Definitions.columns(table.name(), table.columns(), List.of(name)).get(0);
  }

  private Action define(Table changed) {
    return new Action.Define(planning.catalog.with(changed));
  }

  private Action rearrange(Table table, Table changed) {
    return hasRows(table)
        ? new Action.Alter(
            changed, Optional.of(rewrite(table, changed, Map.of())), Optional.empty())
        : define(changed);
  }

  private static boolean hasRows(Table table) {
    return table.storedRows() > 0;
  }

  private Action add(Table table, TableChange.Add add) {
    Table wider = new ColumnDefinitions(planning).add(table, add.columns(), add.constraints());
    Table changed = new ConstraintDefinitions(planning).add(wider, add.constraints());
    if (!hasRows(table)) {
      return define(changed);
    }
    // A file that lacks a column gives NULL for it, so only other values need writing.
    Map<Integer, Expr> filled = new HashMap<>();
    for (ColumnDefinition definition : add.columns()) {
      TableColumn column = column(changed, definition.name());
      ColumnDefinition.Default value = definition.defaultValue();
      if (!column.nullable() && value == null && definition.identity() == null) {
        throw Errors.error(
                ErrorCode.NULL_VIOLATION,
                definition.span(),
                table.name() + " has rows, which would have no value for '" + column.name() + "'")
            .withHint("give it a DEFAULT, or let it be NULL");
      }
      if (!column.nullable() || (value != null && value.withValues())) {
        filled.put(column.id(), new Defaults(planning, changed).of(column));
      }
    }
    List<TableConstraint> added =
        changed.constraints().subList(table.constraints().size(), changed.constraints().size());
    return new Action.Alter(
        changed,
        filled.isEmpty() ? Optional.empty() : Optional.of(rewrite(table, changed, filled)),
        check(changed, List.of(), added));
  }

  private Action alter(Table table, Table changed, TableColumn old) {
    if (!hasRows(table)) {
      return define(changed);
    }
    TableColumn column = changed.column(old.id());
    List<TableConstraint> affected =
        changed.constraints().stream()
            .filter(
                constraint ->
                    !old.type().equals(column.type()) && constraint.columns().contains(old.id()))
            .toList();
    if (!storedAlike(old.type(), column.type())) {
      return new Action.Alter(
          changed,
          Optional.of(rewrite(table, changed, Map.of())),
          check(changed, List.of(), affected));
    }
    // The check must not take on trust the NOT NULL that it is there to test.
    TableColumn doubted = column.withType(column.type(), old.nullable());
    List<TableColumn> notNull = old.nullable() && !column.nullable() ? List.of(doubted) : List.of();
    return new Action.Alter(
        changed, Optional.empty(), check(changed.with(doubted), notNull, affected));
  }

  /** Whether every value of one type is, just as a file holds it, the same value of the other. */
  private static boolean storedAlike(SqlType from, SqlType to) {
    if (from.equals(to) || !from.fileType().equals(to.fileType())) {
      return from.equals(to);
    }
    if (from.isInteger() && to.isInteger()) {
      return to.range().contains(from.range());
    }
    boolean unpadded =
        from.isString()
            ? from.isFixedLength() == to.isFixedLength()
            : from.isBinary() && !to.isFixedLength();
    return unpadded
        && (to.size() == SqlType.MAX || (from.size() != SqlType.MAX && to.size() >= from.size()));
  }

  /** Every row, converted, and on the distribution that the new definition gives it. */
  private Plan rewrite(Table table, Table changed, Map<Integer, Expr> filled) {

    Scan stored = planning.scan(table);
    Map<Integer, Expr> values = new HashMap<>(filled);
    stored.fields().forEach(field -> values.put(field.id(), field.column()));
    List<Output<Expr>> outputs = new ArrayList<>();
    for (TableColumn column : changed.columns()) {
      Expr value =
          Assignments.assign(
              planning, changed, values.getOrDefault(column.id(), Literal.NULL), column);
      outputs.add(new Output<>(planning.ids.create(column.name(), column.type()), value));
    }
    return planning.unchecked(statement.text(), changed, new Project(stored, outputs));
  }

  private Optional<Plan> check(
      Table changed, List<TableColumn> notNull, List<TableConstraint> constraints) {
    return new Validation(planning).ofStored(statement.text(), changed, notNull, constraints);
  }
}
