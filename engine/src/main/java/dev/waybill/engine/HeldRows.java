package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableConstraint;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.op.Lineage;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.op.Write;
import dev.waybill.planner.statement.Action;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The rows that a transaction's INSERTs of constants have yet to write, so that many share a file.
 * Only rows that nothing could refuse are held, so an error still comes from its own statement.
 */
final class HeldRows {
  /** About what the rows may take in memory before they are written. */
  private static final long MOST_BYTES = 16L << 20;

  private static final int BYTES_A_CELL = 100;

  private final Map<String, List<List<Expr>>> byTable = new LinkedHashMap<>();
  private long bytes;

  /** Takes a write's rows in place of running it, if it can, and gives their number. */
  OptionalInt hold(Action.Write write) {
    Operator root = write.plan().last().root();
    Write sink = (Write) write.plan().last().sink();
    if (bytes > MOST_BYTES
        || sink.edit().isPresent()
        || sink.overwrites()
        || write.table().constraints().stream().anyMatch(TableConstraint::enforced)
        || !(Lineage.source(root) instanceof Values values)
        || values.rows().isEmpty()) {
      return OptionalInt.empty();
    }
    List<List<Expr>> rows = new ArrayList<>();
    long size = 0;
    for (List<Expr> given : values.rows()) {
      List<Expr> row = new ArrayList<>();
      for (Scan.Field field : sink.target().fields()) {
        Optional<Literal> cell =
            constant(root, field.column(), given).filter(value -> suits(value, field));
        if (cell.isEmpty()) {
          return OptionalInt.empty();
        }
        row.add(cell.get());
        size += BYTES_A_CELL + 2L * cell.get().toString().length();
      }
      rows.add(row);
    }
    byTable.computeIfAbsent(write.table().id(), id -> new ArrayList<>()).addAll(rows);
    bytes += size;
    return OptionalInt.of(rows.size());
  }

  private static boolean suits(Literal value, Scan.Field field) {
    return value.type().equals(field.column().type()) && !(value.isNull() && field.required());
  }

  /** What a column is for one row of the values below it, if no computing is needed. */
  private static Optional<Literal> constant(Operator rows, Expr value, List<Expr> given) {
    if (!(value instanceof Column column)) {
      return value instanceof Literal literal ? Optional.of(literal) : Optional.empty();
    } else if (rows instanceof Values values) {
      return constant(values, given.get(values.columns().indexOf(column)), given);
    } else if (rows instanceof Receive receive) {
      Column sent = receive.sentAs(column);
      return constant(receive.source().root(), sent, given);
    }
    Expr below =
        rows instanceof Project project
            ? requireNonNull(project.definitions().get(column))
            : column;
    return constant(rows.inputs().get(0), below, given);
  }

  /** Writes them all. Those that a failure leaves are still held. */
  void writeTo(Transaction transaction, Planners planners) {
    for (String id : List.copyOf(byTable.keySet())) {
      Table table = transaction.catalog().tableWithId(id).orElseThrow();
      List<List<Expr>> rows = requireNonNull(byTable.get(id));
      var unused =
          transaction.write(
              table, planners.forUpkeep(transaction.catalog()).insertion(table, rows));
      byTable.remove(id);
    }
    bytes = 0;
  }
}
