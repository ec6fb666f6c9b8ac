package dev.waybill.plan.op;

import dev.waybill.plan.expr.Column;
import java.util.Optional;

/** Follows a column back through renames and moves. */
public final class Lineage {
  private Lineage() {}

  /** The stored field whose values a column of these rows has unchanged, if there is one. */
  public static Optional<Scan.Field> field(Operator rows, Column column) {
    if (rows instanceof Scan scan) {
      return scan.fields().stream().filter(field -> field.column().equals(column)).findFirst();
    }
    if (rows instanceof Project project) {
      return project.definitions().get(column) instanceof Column below
          ? field(project.input(), below)
          : Optional.empty();
    }
    if (rows instanceof Receive receive) {
      return field(receive.source().root(), receive.sentAs(column));
    }
    return rows.inputs().stream()
        .filter(input -> !(rows instanceof UnionAll) && input.columns().contains(column))
        .findFirst()
        .flatMap(input -> field(input, column));
  }

  /** What lies below the operators that keep every row. */
  public static Operator source(Operator rows) {
    if (rows instanceof Receive receive) {
      return source(receive.source().root());
    }
    return rows instanceof Project || rows instanceof Validate
        ? source(rows.inputs().get(0))
        : rows;
  }
}
