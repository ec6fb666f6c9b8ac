package dev.waybill.plan.function;

import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import java.util.List;
import java.util.Optional;

/** What an {@link AggregateCall} computes. It skips the rows where its argument is NULL. */
public interface AggregatePrimitive extends Named {
  /** The rows that a call ranges over: a group's, its distinct ones, or a window's frame. */
  interface Rows {
    /** SQL that applies an aggregate function of the dialect to these rows. */
    String apply(String function, String arguments);
  }

  /** The result's type. Arguments that were not bound for this are an IllegalArgumentException. */
  SqlType type(List<Expr> arguments);

  /** DuckDB's SQL for a call, as an operand of the type's engine form. */
  String sql(AggregateCall call, Rows rows, ExprWriter out);

  /** A call as people read it. */
  default String text(AggregateCall call, Rows rows, ExprWriter out) {
    return rows.apply(name(), call.arguments().isEmpty() ? "*" : out.list(call.arguments()));
  }

  /**
   * The primitive that combines this one's results over parts of the rows, if there is one. It
   * keeps its argument's type, gives a single part back as it is, gives {@link #overNoRows} for no
   * parts, and combines its own results.
   */
  Optional<AggregatePrimitive> merger();

  /** The result where there is no row, or none without a NULL. */
  default Literal overNoRows(SqlType type) {
    return Literal.nullOf(type);
  }

  /** Exact bounds on a call that gives an exact number, before it is checked against its type. */
  default Optional<Range> range(AggregateCall call, ExprWriter out) {
    return Optional.empty();
  }

  /** Whether a result of this type is the same in whatever order the rows come. */
  boolean repeatable(SqlType type);
}
