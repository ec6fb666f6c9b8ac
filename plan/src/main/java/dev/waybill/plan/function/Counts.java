package dev.waybill.plan.function;

import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The primitives that count. Over no rows they give 0. */
enum Counts implements AggregatePrimitive {
  COUNT_BIG {
    @Override
    public SqlType type(List<Expr> arguments) {
      Arguments.require(arguments.size() <= 1, this);
      return SqlType.BIGINT;
    }

    @Override
    public String sql(AggregateCall call, Rows rows, ExprWriter out) {
      if (call.arguments().isEmpty()) {
        return rows.apply("count", "*");
      }
      Expr value = call.arguments().get(0);
      return rows.apply("count", call.distinct() ? out.groupKey(value) : out.sql(value));
    }
  },

  SUM_OF_COUNTS {
    @Override
    public SqlType type(List<Expr> arguments) {
      Arguments.require(Arguments.only(this, arguments).equals(SqlType.BIGINT), this);
      return SqlType.BIGINT;
    }

    @Override
    public String sql(AggregateCall call, Rows rows, ExprWriter out) {
      return EngineSql.cast(text(call, rows, out), "BIGINT");
    }

    @Override
    public String text(AggregateCall call, Rows rows, ExprWriter out) {
      return "COALESCE(" + rows.apply("SUM", out.list(call.arguments())) + ", 0)";
    }
  };

  /** How many rows a group can have. */
  static final Range ROWS = new Range(BigDecimal.ZERO, BigDecimal.valueOf(Long.MAX_VALUE));

  @Override
  public Optional<AggregatePrimitive> merger() {
    return Optional.of(SUM_OF_COUNTS);
  }

  @Override
  public Optional<Range> range(AggregateCall call, ExprWriter out) {
    return Optional.of(ROWS);
  }

  @Override
  public Literal overNoRows(SqlType type) {
    return Literal.ofBigint(0);
  }

  @Override
  public boolean repeatable(SqlType type) {
    return true;
  }
}
