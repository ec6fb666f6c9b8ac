package dev.waybill.plan.function;

import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import java.util.List;
import java.util.Optional;

/** The primitive that adds. Its result can be summed again without growing. */
enum Sums implements AggregatePrimitive {
  SUM;

  /**
   * A number in the type that it is summed in. Integers get room to spare, so that no part of the
   * rows can overflow where the whole does not.
   */
  static Expr addend(Expr number) {
    return Cast.implicit(
        number,
        switch (number.type().kind()) {
          case TINYINT, SMALLINT, INT -> SqlType.BIGINT;
          case BIGINT -> SqlType.decimal(19, 0);
          case SMALLMONEY -> SqlType.MONEY;
          case REAL -> SqlType.FLOAT;
          default -> number.type();
        });
  }

  @Override
  public SqlType type(List<Expr> arguments) {
    SqlType type = Arguments.only(this, arguments);
    if (type.kind() == SqlType.Kind.DECIMAL) {
      return SqlType.decimal(SqlType.MAX_PRECISION, type.scale());
    }
    Arguments.require(List.of(SqlType.BIGINT, SqlType.MONEY, SqlType.FLOAT).contains(type), this);
    return type;
  }

  @Override
  public String sql(AggregateCall call, Rows rows, ExprWriter out) {
    String sum = rows.apply("sum", out.compact(unwidened(call.arguments().get(0))));
    if (call.range(out).isPresent()) {
      return EngineSql.cast(sum, call.type().engineType());
    }
    // The engine's sum may pass 38 digits, but its addition may not.
    return call.type().kind() == SqlType.Kind.DECIMAL
        ? "(" + sum + " + 0)"
        : Checked.number(call.type(), sum);
  }

  @Override
  public Optional<Range> range(AggregateCall call, ExprWriter out) {
    return Optional.of(out.bounds(call.arguments().get(0)).times(Counts.ROWS));
  }

  /** The engine sums every exact number in 128 bits, so widening each one first only costs time. */
  private static Expr unwidened(Expr addend) {
    return addend instanceof Cast cast
            && cast.operand().type().isExact()
            && addend(cast.operand()).equals(cast)
        ? cast.operand()
        : addend;
  }

  @Override
  public Optional<AggregatePrimitive> merger() {
    return Optional.of(this);
  }

  @Override
  public boolean repeatable(SqlType type) {
    return type.isExact();
  }
}
