package dev.waybill.plan.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Arithmetic.Op;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Exact arithmetic against BigDecimal, whether or not bounds let it take a shorter way. */
class ArithmeticPropertyTest {
  private static final List<Op> OPS =
      List.of(Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MODULO);

  private final Random random = new Random(1);

  @Test
  void decimals() {
    check(
        500,
        () -> {
          int precision =
              random.nextInt(3) == 0
                  ? List.of(18, 19, 38).get(random.nextInt(3))
                  : 1 + random.nextInt(38);
          return SqlType.decimal(
              precision,
              random.nextInt(1 + (random.nextBoolean() ? precision : Math.min(6, precision))));
        });
  }

  @Test
  void aConstantDivisorMayBecomeAFactor() {
    for (String divisor : "2 -4 0.5 100 100.00 0.0001 3 0.3 1024 1000000000000 0".split(" ", -1)) {
      for (int round = 0; round < 12; round++) {
        int precision = 1 + random.nextInt(20);
        SqlType type = SqlType.decimal(precision, random.nextInt(1 + Math.min(8, precision)));
        BigDecimal value = value(type);
        Notation notation = new Notation();
        Column column = notation.column(Literal.of(type, value));
        Expr quotient = Arithmetic.of(Op.DIVIDE, column, Literal.number(divisor));
        assertThat(outcome(quotient, notation.row, Map.of(column, Range.of(value))))
            .as("%s / %s", notation.row, divisor)
            .isEqualTo(
                divisor.equals("0")
                    ? "divide_by_zero"
                    : compute(Op.DIVIDE, value, new BigDecimal(divisor), quotient.type().scale())
                        .toPlainString());
      }
    }
  }

  @Test
  void integers() {
    for (SqlType type : List.of(SqlType.TINYINT, SqlType.SMALLINT, SqlType.INT, SqlType.BIGINT)) {
      check(30, () -> type);
    }
  }

  @Test
  void money() {
    check(60, () -> SqlType.MONEY);
    check(30, () -> SqlType.SMALLMONEY);
  }

  private void check(int rounds, Supplier<SqlType> types) {
    for (int round = 0; round < rounds; round++) {
      Notation notation = new Notation();
      Map<Column, Range> ranges = new HashMap<>();
      Expr expr = null;
      BigDecimal value = null;
      String expected = null;
      // Money may pass its range on the way to a sum, so it takes one step.
      for (int terms = types.get().isMoney() ? 2 : 2 + random.nextInt(2);
          terms > 0 && expected == null;
          terms--) {
        SqlType type = types.get();
        BigDecimal next = value(type);
        Column column = notation.column(Literal.of(type, next));
        ranges.put(column, Range.of(next));
        if (expr == null) {
          expr = column;
          value = next;
          continue;
        }
        Op op = OPS.get(random.nextInt(OPS.size()));
        expr = Arithmetic.of(op, expr, column);
        if (next.signum() == 0 && (op == Op.DIVIDE || op == Op.MODULO)) {
          expected = "divide_by_zero";
        } else {
          value = compute(op, value, next, expr.type().scale());
          expected = expr.type().range().contains(Range.of(value)) ? null : "arithmetic_overflow";
        }
      }
      for (Map<Column, Range> known : List.of(Map.<Column, Range>of(), ranges)) {
        assertThat(outcome(expr, notation.row, known))
            .as("%s over %s, knowing %s", expr, notation.row, known.values())
            .isEqualTo(expected == null ? value.toPlainString() : expected);
      }
    }
  }

  private static String outcome(Expr expr, Map<Column, Expr> row, Map<Column, Range> ranges) {
    try {
      return TestEngine.text(expr, row, column -> Optional.ofNullable(ranges.get(column)));
    } catch (StatementException e) {
      return e.code() == ErrorCode.INTERNAL ? e.getMessage() : e.code().label();
    }
  }

  private static BigDecimal compute(Op op, BigDecimal left, BigDecimal right, int scale) {
    BigDecimal exact =
        switch (op) {
          case ADD -> left.add(right);
          case SUBTRACT -> left.subtract(right);
          case MULTIPLY -> left.multiply(right);
          case DIVIDE -> left.divide(right, scale, RoundingMode.DOWN);
          default -> left.remainder(right);
        };
    return exact.setScale(scale, RoundingMode.HALF_UP);
  }

  private BigDecimal value(SqlType type) {
    Range range = type.range();
    if (random.nextInt(8) == 0) {
      return random.nextBoolean() ? range.max() : range.min();
    }
    int bits = random.nextInt(range.max().unscaledValue().bitLength() + 1);
    BigDecimal value = new BigDecimal(new BigInteger(bits, random), type.scale()).min(range.max());
    return random.nextBoolean() ? value : value.negate().max(range.min());
  }

  @Test
  void boundsKeepAProductInSixtyFourBits() {
    Notation notation = new Notation();
    Expr charge =
        notation.read(
            "(* (column (decimal:15:2 90000)) (- 1 (column (decimal:15:2 0.1))) (+ 1 (column (decimal:15:2 0.08))))");
    assertThat(TestEngine.text(charge, notation.row)).isEqualTo("87480.000000");
    ExprWriter bounded =
        new ExprWriter(
            Dialect.DUCKDB,
            Column::name,
            column -> ((Literal) notation.row.get(column)).exactPosition().map(Range::of),
            new HashSet<>());
    assertThat(TestEngine.query("SELECT typeof(" + bounded.compact(charge) + ") FROM input"))
        .containsExactly(List.of("DECIMAL(18,6)"));
  }
}
