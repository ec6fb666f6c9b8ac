package dev.waybill.plan.function;

import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.SqlType;
import java.util.List;
import java.util.Optional;

/**
 * The primitives behind variances. A part of the rows is summed up as its count, its mean and its
 * squared distances from that mean, and parts combine by Chan's formula. Sums of squares would be
 * simpler, but lose every digit when the values are large and close together.
 */
enum Moments implements AggregatePrimitive {
  MOMENTS {
    @Override
    SqlType argumentType() {
      return SqlType.FLOAT;
    }

    @Override
    public String sql(AggregateCall call, Rows rows, ExprWriter out) {
      String value = out.list(call.arguments());
      String count = rows.apply("count", value);
      return "CASE WHEN %s > 0 THEN [%s, %s, %s * %s] END"
          .formatted(count, count, rows.apply("favg", value), rows.apply("var_pop", value), count);
    }
  },

  MERGE_MOMENTS {
    @Override
    SqlType argumentType() {
      return STATE;
    }

    @Override
    public String sql(AggregateCall call, Rows rows, ExprWriter out) {
      String parts = rows.apply("list", unpack(out.list(call.arguments())));
      return """
          list_reduce(nullif(list_filter(%s, lambda _a: _a IS NOT NULL), []), lambda _a, _b: \
          [_a[1] + _b[1], _a[2] + (_b[2] - _a[2]) * (_b[1] / (_a[1] + _b[1])), \
          _a[3] + _b[3] + pow(_b[2] - _a[2], 2) * (_a[1] * _b[1] / (_a[1] + _b[1]))])"""
          .formatted(parts);
    }
  };

  /**
   * The three numbers travel as one column of text, from which each is read back exactly. They stay
   * a list until a move casts them, as it does every column.
   */
  private static final SqlType STATE = SqlType.varchar(80, Collation.BINARY);

  /** Reads a variance from the moments of all the rows. */
  enum Variance implements ScalarPrimitive {
    SAMPLE_VARIANCE(1),
    POPULATION_VARIANCE(0);

    private final int lostDegrees;

    Variance(int lostDegrees) {
      this.lostDegrees = lostDegrees;
    }

    @Override
    public SqlType type(List<Expr> arguments) {
      Arguments.require(Arguments.only(this, arguments).equals(STATE), this);
      return SqlType.FLOAT;
    }

    @Override
    public String sql(Call call, ExprWriter out) {
      return Checked.number(
          SqlType.FLOAT,
          EngineSql.let(
              unpack(out.sql(call.argument(0))),
              m -> "(" + m + "[3] / nullif(" + m + "[1] - " + lostDegrees + ", 0))"));
    }

    @Override
    public boolean deterministic() {
      return true;
    }
  }

  private static String unpack(String state) {
    return EngineSql.cast(state, "DOUBLE[]");
  }

  abstract SqlType argumentType();

  @Override
  public SqlType type(List<Expr> arguments) {
    Arguments.require(Arguments.only(this, arguments).equals(argumentType()), this);
    return STATE;
  }

  @Override
  public Optional<AggregatePrimitive> merger() {
    return Optional.of(MERGE_MOMENTS);
  }

  @Override
  public boolean repeatable(SqlType type) {
    return false;
  }
}
