package dev.waybill.plan.op;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.Spelling;
import java.util.Optional;

/** How a runner supplies the rows that a step reads. */
public interface Sources {
  /**
   * DuckDB's SQL for something that can stand in FROM and has the leaf's columns, in order and in
   * their engine form. For a leaf with no columns it has at least one, of any kind.
   */
  String read(Leaf leaf, SqlWriter out);

  /** Bounds that every value of one of the leaf's columns is certain to be within. */
  Optional<Range> range(Leaf leaf, Column column);

  /** What is certain of the strings in a column of a leaf that has been {@link #read}. */
  default Spelling spelling(Column column) {
    return Spelling.UNKNOWN;
  }

  /** Whether each step sees all rows at once, so that a partial stage is already the whole. */
  boolean allRows();
}
