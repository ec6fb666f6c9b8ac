package dev.waybill.plan.expr;

import static dev.waybill.plan.type.EngineSql.cast;

import com.google.auto.service.AutoService;
import dev.waybill.plan.convert.Numbers;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.Arithmetic.Op;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * The engine's SQL for operators on decimals and money. The engine computes exactly, in 18 digits
 * or in 38, but T-SQL rounds from a longer exact result. So an operation runs in the fewest digits
 * that bounds prove enough, and a row that needs more than 38 is computed in Java.
 */
@AutoService(EngineFunction.Library.class)
public final class DecimalArithmetic implements EngineFunction.Library {
  private static final int NARROW = 18;
  private static final int WIDE = SqlType.MAX_PRECISION;

  /**
   * A decimal of so many digits comes back exactly from a float, whatever that rounds on the way.
   */
  private static final int THROUGH_FLOAT = 14;

  private static final EngineFunction UNBOUNDED =
      new EngineFunction.Scalar(
          "waybill_decimal",
          List.of("VARCHAR", "VARCHAR", "VARCHAR", "INTEGER"),
          "VARCHAR",
          arguments ->
              compute(
                      new BigDecimal((String) arguments[0]),
                      Op.valueOf((String) arguments[1]),
                      new BigDecimal((String) arguments[2]),
                      (Integer) arguments[3])
                  .toPlainString());

  @Override
  public List<EngineFunction> functions() {
    return List.of(UNBOUNDED);
  }

  private static BigDecimal compute(BigDecimal left, Op op, BigDecimal right, int scale) {
    if (right.signum() == 0 && (op == Op.DIVIDE || op == Op.MODULO)) {
      throw Failure.inEngine(ErrorCode.DIVIDE_BY_ZERO, "division by zero");
    }
    BigDecimal exact =
        switch (op) {
          case ADD -> left.add(right);
          case SUBTRACT -> left.subtract(right);
          case MULTIPLY -> left.multiply(right);
          case DIVIDE -> left.divide(right, scale, RoundingMode.DOWN);
          default -> left.remainder(right);
        };
    BigDecimal result = exact.setScale(scale, RoundingMode.HALF_UP);
    if (result.precision() > WIDE) {
      throw Failure.inEngine(
          ErrorCode.ARITHMETIC_OVERFLOW, "arithmetic overflow: the result has more than 38 digits");
    }
    return result;
  }

  /** Bounds on the result before it is rounded or checked. They hold for integers too. */
  static Range range(Arithmetic node, ExprWriter out) {
    if (node.op().adds()) {
      // A sum of money is checked only at its end, so its parts may pass their type's range.
      Range left = out.range(node.left()).orElse(node.left().type().range());
      Range right = out.bounds(node.right());
      return left.plus(node.op() == Op.ADD ? right : right.negated());
    }
    Range left = out.bounds(node.left());
    Range right = out.bounds(node.right());
    if (node.op() == Op.MULTIPLY) {
      return left.times(right);
    }
    Range either = left.union(left.negated());
    if (node.op() == Op.MODULO) {
      return either;
    }
    BigDecimal least =
        right
            .min()
            .max(right.max().negate())
            .max(BigDecimal.ONE.movePointLeft(node.right().type().scale()));
    return either.times(Range.of(BigDecimal.ONE.divide(least, WIDE, RoundingMode.UP)));
  }

  static String sql(Arithmetic node, ExprWriter out) {
    return checked(compact(node, out), node, out);
  }

  /** A result in its type, or an error. */
  static String checked(String result, Arithmetic node, ExprWriter out) {
    SqlType type = node.type();
    String value = cast(result, type.engineType());
    return !type.isMoney() || type.range().contains(out.range(node).orElseThrow())
        ? value
        : EngineSql.let(
            value,
            x ->
                EngineSql.choose(
                    "NOT (" + Numbers.within(x, type) + ")", Failure.overflow(type), x));
  }

  /** The result at its type's scale, in any number of digits, with no parentheses around it. */
  static String compact(Arithmetic node, ExprWriter out) {
    String left =
        node.op().adds() && node.left() instanceof Arithmetic inner
            ? out.nested(() -> compact(inner, out))
            : out.compact(node.left());
    String right = out.compact(node.right());
    Room room = room(node);
    boolean proven =
        room.left >= out.bounds(node.left()).integerDigits()
            && room.right >= out.bounds(node.right()).integerDigits()
            && (room.result == WIDE || room.result >= range(node, out).integerDigits());
    if (proven) {
      return inEngine(node, left, right, out);
    }
    return EngineSql.let(
        "(" + left + ")",
        a ->
            EngineSql.let(
                right,
                b -> {
                  String unbounded =
                      cast(
                          UNBOUNDED.call(
                              cast(a, "VARCHAR"),
                              "'" + node.op().name() + "'",
                              cast(b, "VARCHAR"),
                              "" + node.type().scale()),
                          wide(node.type().scale()));
                  if (exactScale(node) > WIDE || room.left < 0 || room.right < 0) {
                    return unbounded;
                  }
                  String x = cast(a, "DOUBLE");
                  String y = cast(b, "DOUBLE");
                  String fits =
                      below(x, room.left)
                          + " AND "
                          + below(y, room.right)
                          + (node.op() == Op.MULTIPLY
                              ? " AND " + below(x + " * " + y, room.result)
                              : "");
                  return EngineSql.choose(
                      fits, cast(inEngine(node, a, b, out), wide(node.type().scale())), unbounded);
                }));
  }

  /** With a margin for the float's error, and for a sum's carry. */
  private static String below(String number, int digits) {
    return "abs(" + number + ") < 0.4e" + digits;
  }

  /** How many digits before the point the engine's 38 leave. All 38 mean that there is no limit. */
  private record Room(int left, int right, int result) {}

  private static Room room(Arithmetic node) {
    int leftScale = node.left().type().scale();
    int rightScale = node.right().type().scale();
    int exact = WIDE - exactScale(node);
    // Where no place is dropped, the engine overflows just when T-SQL does.
    boolean unrounded = exactScale(node) == node.type().scale();
    return switch (node.op()) {
      case MULTIPLY -> new Room(WIDE, WIDE, unrounded ? WIDE : exact);
      case DIVIDE ->
          new Room(
              WIDE - leftScale - Math.max(leftScale, shift(node)), WIDE - 2 * rightScale, WIDE);
      case MODULO -> new Room(exact, exact, WIDE);
      default -> unrounded ? new Room(WIDE, WIDE, WIDE) : new Room(exact, exact, exact);
    };
  }

  static int exactScale(Arithmetic node) {
    int left = node.left().type().scale();
    int right = node.right().type().scale();
    return switch (node.op()) {
      case MULTIPLY -> left + right;
      case DIVIDE -> node.type().scale();
      default -> Math.max(left, right);
    };
  }

  /** The zeros to append to a dividend, so that a division of integers gives every place. */
  private static int shift(Arithmetic node) {
    return node.type().scale() - node.left().type().scale() + node.right().type().scale();
  }

  private static String inEngine(Arithmetic node, String left, String right, ExprWriter out) {
    SqlType leftType = node.left().type();
    int scale = exactScale(node);
    String exact =
        switch (node.op()) {
          case MULTIPLY -> {
            boolean narrow = range(node, out).integerDigits() + scale <= NARROW;
            // The engine multiplies two narrow decimals in 18 digits, and fails past them.
            String wider =
                "DECIMAL("
                    + Math.max(NARROW + 1, leftType.precision())
                    + ","
                    + leftType.scale()
                    + ")";
            yield (narrow ? left : cast(left, wider)) + " * " + right;
          }
          case DIVIDE -> quotient(node, left, right, out);
          case MODULO -> cast(left, wide(scale)) + " % " + cast(right, wide(scale));
          default -> left + " " + node.op().symbol() + " " + right;
        };
    return scale == node.type().scale() ? exact : rounded(exact, node, out);
  }

  /** Dropping places divides too, so a value that fits 64 bits does it there. */
  private static String rounded(String exact, Arithmetic node, ExprWriter out) {
    int scale = exactScale(node);
    String type = wide(node.type().scale());
    if (scale >= NARROW || range(node, out).integerDigits() + scale <= NARROW) {
      return cast(exact, type);
    }
    String narrow = SqlType.decimal(NARROW, scale).engineType();
    return EngineSql.let(
        "(" + exact + ")",
        x ->
            EngineSql.choose(
                below(cast(x, "DOUBLE"), NARROW - scale),
                cast(cast(x, narrow), type),
                cast(x, type)));
  }

  /** A quotient at its type's scale. It avoids 128 bits where it can, which divide slowly. */
  private static String quotient(Arithmetic node, String left, String right, ExprWriter out) {
    int scale = node.type().scale();
    int digits = out.bounds(node.left()).integerDigits();
    Optional<BigDecimal> factor = reciprocal(node, out);
    if (factor.isPresent() && Math.max(digits, range(node, out).integerDigits()) + scale < NARROW) {
      return cast(left, SqlType.decimal(NARROW, node.left().type().scale()).engineType())
          + " * "
          + cast(
              "'" + factor.get().toPlainString() + "'",
              SqlType.decimal(NARROW, factor.get().scale()).engineType());
    }
    boolean narrow = digits + node.left().type().scale() + shift(node) < NARROW;
    BinaryOperator<String> exact =
        (a, b) ->
            unscaled(a, node.left(), out)
                + " * "
                + cast(power(shift(node)), narrow ? "BIGINT" : "HUGEINT")
                + " // "
                + unscaled(b, node.right(), out);
    String whole =
        narrow || shift(node) > THROUGH_FLOAT
            ? exact.apply(left, right)
            : EngineSql.let(
                left, a -> EngineSql.let(right, b -> smallOr(exact.apply(a, b), node, a, b)));
    int precision = narrow && scale < NARROW ? NARROW : WIDE;
    return cast(whole, SqlType.decimal(precision, 0).engineType())
        + " * "
        + cast("'" + power(-scale) + "'", SqlType.decimal(precision, scale).engineType());
  }

  /** The digits of a quotient: in 64 bits for a row of small values, which is ten times as fast. */
  private static String smallOr(String otherwise, Arithmetic node, String left, String right) {
    String x = cast(left, "DOUBLE") + " * 1e" + node.left().type().scale();
    String y = cast(right, "DOUBLE") + " * 1e" + node.right().type().scale();
    return EngineSql.choose(
        below(x, Math.min(THROUGH_FLOAT, NARROW - shift(node))) + " AND " + below(y, THROUGH_FLOAT),
        cast(x, "BIGINT") + " * " + power(shift(node)) + " // " + cast(y, "BIGINT"),
        otherwise);
  }

  /** What to multiply by instead, if the divisor is one number and no place would be lost. */
  private static Optional<BigDecimal> reciprocal(Arithmetic node, ExprWriter out) {
    int places = node.type().scale() - node.left().type().scale();
    return Optional.of(node.right())
        .filter(divisor -> divisor instanceof Literal && places >= 0)
        .flatMap(out::range)
        .map(Range::min)
        .filter(divisor -> divisor.signum() != 0)
        .flatMap(
            divisor ->
                Optional.of(BigDecimal.ONE.divide(divisor, places, RoundingMode.DOWN))
                    .filter(
                        factor ->
                            factor.precision() < NARROW
                                && factor.multiply(divisor).compareTo(BigDecimal.ONE) == 0));
  }

  /** A decimal's digits as an integer. Dropping its point divides, which is slow past 64 bits. */
  private static String unscaled(String sql, Expr operand, ExprWriter out) {
    int scale = operand.type().scale();
    boolean narrow = out.bounds(operand).integerDigits() + 2 * scale < NARROW;
    String integer = narrow ? "BIGINT" : "HUGEINT";
    if (scale == 0) {
      return cast(sql, integer);
    }
    int digits = narrow ? NARROW : WIDE;
    return cast(
        cast(sql, SqlType.decimal(digits, scale).engineType())
            + " * "
            + cast(power(scale), SqlType.decimal(digits, 0).engineType()),
        integer);
  }

  private static String power(int exponent) {
    return BigDecimal.ONE.scaleByPowerOfTen(exponent).toPlainString();
  }

  private static String wide(int scale) {
    return SqlType.decimal(WIDE, scale).engineType();
  }
}
