package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.Arithmetic;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.type.SqlType;

/** What may be aggregated over more rows than a statement asks for. */
public final class Harmless {
  private Harmless() {}

  /** Whether no value can make it fail, or make its sum overflow. */
  public static boolean argument(Expr value) {
    if (value instanceof Cast cast) {
      return cast.lossless() && argument(cast.operand());
    }
    if (value instanceof Arithmetic arithmetic) {
      boolean total =
          switch (arithmetic.op()) {
            case ADD, SUBTRACT, MULTIPLY -> true;
            case DIVIDE -> arithmetic.right().position().orElse(0) != 0;
            default -> false;
          };
      return total
          && hasRoom(value.type())
          && value.children().stream().allMatch(Harmless::argument);
    }
    return (value instanceof Column || value instanceof Literal)
        && value.type().kind() != SqlType.Kind.MONEY
        && value.type().kind() != SqlType.Kind.FLOAT
        && (value.type().kind() != SqlType.Kind.DECIMAL || hasRoom(value.type()));
  }

  /** A decimal that was not cut down to fit, and that ten billion rows can be added up in. */
  private static boolean hasRoom(SqlType type) {
    return type.kind() == SqlType.Kind.DECIMAL && type.precision() <= SqlType.MAX_PRECISION - 10;
  }

  /**
   * Whether a reader's conditions may be what keeps it from a zero divisor, or from text that does
   * not convert.
   */
  static boolean needsGuarding(Aggregate aggregate) {
    return aggregate.preOrder().stream()
        .flatMap(op -> op.expressions().stream())
        .anyMatch(Harmless::needsGuarding);
  }

  private static boolean needsGuarding(Expr expr) {

    boolean divides =
        expr instanceof Arithmetic arithmetic
            && (arithmetic.op() == Arithmetic.Op.DIVIDE || arithmetic.op() == Arithmetic.Op.MODULO)
            && !arithmetic.right().columns().isEmpty();
    boolean parses =
        expr instanceof Cast cast
            && cast.mode() == Cast.Mode.STRICT
            && !cast.columns().isEmpty()
            && cast.operand().type().isString()
            && !cast.type().isString();
    return divides || parses || expr.children().stream().anyMatch(Harmless::needsGuarding);
  }
}
