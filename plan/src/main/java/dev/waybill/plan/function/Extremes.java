package dev.waybill.plan.function;

import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import java.util.List;
import java.util.Optional;

/** The primitives that pick one value. Of equal values they pick the least in binary order. */
enum Extremes implements AggregatePrimitive {
  MIN,
  MAX,
  ANY_VALUE;

  @Override
  public SqlType type(List<Expr> arguments) {
    return Arguments.only(this, arguments);
  }

  @Override
  public String sql(AggregateCall call, Rows rows, ExprWriter out) {
    String value = out.operand(call.arguments().get(0));
    if (this == ANY_VALUE || out.sortKey(call.arguments().get(0)).equals(value)) {
      return rows.apply(this == MAX ? "max" : "min", value);
    }
    if (call.arguments().get(0).deterministic()) {
      return rows.apply("arg_min", value + ", " + rank(call.type(), value));
    }
    return "(" + rows.apply("min", EngineSql.let(value, x -> ranked(call.type(), x))) + ").v";
  }

  @Override
  public Optional<Range> range(AggregateCall call, ExprWriter out) {
    return out.range(call.arguments().get(0));
  }

  static boolean sortsAsItIs(SqlType type) {
    return type.sortKey("x").equals("x");
  }

  /** SQL for a struct that is least for the value to pick, which is its field {@code v}. */
  String ranked(SqlType type, String value) {
    return "{'k': " + rank(type, value) + ", 'v': " + value + "}";
  }

  private String rank(SqlType type, String value) {
    return "create_sort_key(%s, '%s NULLS LAST', %s, 'ASC NULLS LAST')"
        .formatted(type.sortKey(value), this == MAX ? "DESC" : "ASC", value);
  }

  @Override
  public Optional<AggregatePrimitive> merger() {
    return Optional.of(this);
  }

  @Override
  public boolean repeatable(SqlType type) {
    return true;
  }
}
