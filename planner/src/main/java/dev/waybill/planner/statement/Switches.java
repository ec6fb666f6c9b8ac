package dev.waybill.planner.statement;

import dev.waybill.catalog.Layout;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Not;
import dev.waybill.plan.file.PartitionFunction;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Scan;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.TableChange;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE … SWITCH: whether two tables match, and the plans for files that must be parted. */
final class Switches {
  private final Planning planning;
  private final TableChange.Switch statement;
  private final Table source;
  private final Table target;

  Switches(Planning planning, TableChange.Switch statement) {
    this.planning = planning;
    this.statement = statement;
    this.source = planning.names.table(statement.table());
    this.target = planning.names.table(statement.target());
  }

  Action action() {
    if (source.id().equals(target.id())) {
      throw Definitions.invalid(statement.target(), "a table cannot be switched to itself");
    }
    boolean truncates = truncates();
    requireAlike();
    OptionalInt from = partition(source, statement.table(), statement.partition());
    OptionalInt to = partition(target, statement.target(), statement.targetPartition());
    if (to.isPresent()) {
      requireWithin(from, to.getAsInt());
    }
    requireUnreferenced(source, statement.table(), "switched out");
    if (truncates) {
      requireUnreferenced(target, statement.target(), "truncated");
    }
    return new Action.Switch(
        side(source, from),
        side(target, to),
        truncates,
        copy(source, target, scan -> holds(source, from, scan)),
        sharesFiles(),
        new Validation(planning)
            .ofStored(statement.text(), target, List.of(), target.constraints()));
  }

  private boolean truncates() {
    return new WithClause("SWITCH", statement.options(), List.of("TRUNCATE_TARGET"))
        .choice("TRUNCATE_TARGET", "ON", "OFF")
        .equals(Optional.of("ON"));
  }

  private void requireAlike() {
    for (Table table : List.of(source, target)) {
      if (table.kind() != Table.Kind.PLAIN) {
        throw Errors.unsupported(statement.span(), "switching a node or edge table");
      }
    }
    if (source.columns().size() != target.columns().size()) {
      throw mismatch(
          "they have %d and %d columns"
              .formatted(source.columns().size(), target.columns().size()));
    }
    for (int i = 0; i < source.columns().size(); i++) {
      TableColumn ours = source.columns().get(i);
      TableColumn theirs = target.columns().get(i);
      if (!Name.same(ours.name(), theirs.name())
          || !ours.type().equals(theirs.type())
          || ours.nullable() != theirs.nullable()) {
        throw mismatch(
            "column %d is %s in one and %s in the other"
                .formatted(i + 1, declaration(ours), declaration(theirs)));
      }
    }
    requireSame(
        "distributions",
        table ->
            List.of(
                table.layout().distribution(),
                table.layout().hashColumns().stream().map(id -> table.place(id)).toList()));
    requireSame(
        "indexes",
        table ->
            List.of(
                table.layout().index().kind(),
                table.layout().index().keys().stream()
                    .map(key -> List.of(table.place(key.column()), key.descending()))
                    .toList()));
  }

  private void requireSame(String what, Function<Table, List<?>> facts) {
    if (!facts.apply(source).equals(facts.apply(target))) {
      throw mismatch("their " + what + " differ");
    }
  }

  private static String declaration(TableColumn column) {
    return column.name()
        + " "
        + column.type().declaration()
        + (column.nullable() ? " NULL" : " NOT NULL");
  }

  private StatementException mismatch(String reason) {
    return Definitions.invalid(
        statement.target(),
        source.name() + " cannot be switched to " + target.name() + ": " + reason);
  }

  /** Empty for all of the table. */
  private OptionalInt partition(Table table, ObjectName name, @Nullable Expression written) {
    int count = table.partitionFunction().map(PartitionFunction::count).orElse(1);
    if (written == null) {
      if (count > 1) {
        throw Definitions.invalid(name, table.name() + " is partitioned")
            .withHint("say which PARTITION, from 1 to " + count);
      }
      return OptionalInt.empty();
    }
    return partition(planning, table, written);
  }

  /** Empty for the one partition of a table that has no others. */
  static OptionalInt partition(Planning planning, Table table, Expression written) {
    int count = table.partitionFunction().map(PartitionFunction::count).orElse(1);
    if (!(planning.binder.constant(written) instanceof Literal literal
        && literal.type().isInteger()
        && literal.value() instanceof Number number
        && number.longValue() >= 1
        && number.longValue() <= count)) {
      throw Definitions.invalid(
          written,
          "expected the number of a partition of " + table.name() + ", from 1 to " + count);
    }
    return count == 1 ? OptionalInt.empty() : OptionalInt.of(number.intValue());
  }

  /** As in T-SQL, the definitions must prove it. That the rows happen to fit is not enough. */
  private void requireWithin(OptionalInt from, int to) {
    if (from.isEmpty()) {
      throw mismatch("nothing keeps its rows within partition " + to)
          .withHint("give it a PARTITION clause with that partition's boundaries");
    }
    PartitionFunction ours = source.partitionFunction().orElseThrow();
    PartitionFunction theirs = target.partitionFunction().orElseThrow();
    if (source.place(ours.field()) != target.place(theirs.field())) {
      throw mismatch("their partition columns differ");
    }
    Boundaries order = new Boundaries(planning, target.column(theirs.field()));
    int low = order.compareBounds(ours.after(from.getAsInt() - 1), theirs.after(to - 1), -1);
    int high = order.compareBounds(ours.after(from.getAsInt()), theirs.after(to), 1);
    // RANGE RIGHT includes the low boundary, and RANGE LEFT the high one.
    boolean spillsLow =
        low < 0 || (low == 0 && to > 1 && ours.rangeRight() && !theirs.rangeRight());
    boolean spillsHigh =
        high > 0 || (high == 0 && to < theirs.count() && !ours.rangeRight() && theirs.rangeRight());
    if (spillsLow || spillsHigh) {
      throw mismatch(
          "the range of partition %d is not within that of partition %d"
              .formatted(from.getAsInt(), to));
    }
  }

  private void requireUnreferenced(Table table, ObjectName name, String fate) {
    Relations.requireUnreferenced(
        name,
        table,
        fate,
        planning.catalog.referencesTo(table).stream()
            .filter(reference -> reference.key().enforced())
            .toList());
  }

  /** Files know columns by id, and an index promises their rows' order. */
  private boolean sharesFiles() {
    List<Layout.Index.Key> order = sortKeys(target);
    return ids(source).equals(ids(target))
        && source.nextColumnId() <= target.nextColumnId()
        && (order.isEmpty() || order.equals(sortKeys(source)));
  }

  private static List<Integer> ids(Table table) {
    return table.columns().stream().map(TableColumn::id).toList();
  }

  private static List<Layout.Index.Key> sortKeys(Table table) {
    return table.layout().sortIndex().map(Layout.SortIndex::keys).orElse(List.of());
  }

  private Action.Switch.Side side(Table table, OptionalInt partition) {
    return new Action.Switch.Side(
        table, partition, copy(table, table, scan -> Not.of(holds(table, partition, scan))));
  }

  private static Expr holds(Table table, OptionalInt partition, Scan scan) {
    if (partition.isEmpty()) {
      return Literal.TRUE;
    }
    PartitionFunction function = table.partitionFunction().orElseThrow();
    return function.holds(partition.getAsInt(), scan.columns().get(table.place(function.field())));
  }

  /** Both tables are distributed alike, so no row moves. */
  private Plan copy(Table from, Table to, Function<Scan, Expr> condition) {

    Scan scan = planning.scan(from);
    Operator rows = Filter.of(scan, List.of(condition.apply(scan)));
    return planning.unchecked(statement.text(), to, rows);
  }
}
