package dev.waybill.planner.bind;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Case;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Comparison;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Fail;
import dev.waybill.plan.expr.IsNull;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A CONVERT that names a style. One that is computed chooses among all that there are. */
record Styled(Expr operand, SqlType type, Cast.Mode mode) {
  private static final int LAST = 131;

  Expr by(Expr written, Span span) {
    if (!Literal.isUntyped(written) && !written.type().isInteger()) {
      throw Errors.invalidArgument(span, "a style is an integer, not " + written.type());
    }
    Expr style = Cast.implicit(written, SqlType.INT);
    if (style instanceof Literal literal && literal.isNull()) {
      return Literal.nullOf(type);
    }
    if (style instanceof Literal literal
        && literal.value() instanceof Integer number
        && number >= 0) {
      return Cast.of(operand, type, mode, number);
    }
    Expr plain = Cast.of(operand, type, mode, Cast.NO_STYLE);
    List<Case.When> whens = new ArrayList<>();
    whens.add(new Case.When(IsNull.of(style), Literal.nullOf(plain.type())));
    if (in(LAST + 1).isPresent()) {
      // Styles mean nothing to this conversion.
      return new Case(whens, plain);
    }
    if (!operand.deterministic() || !style.deterministic()) {
      throw Errors.unsupported(span, "a computed style with a value that changes at each use");
    }
    for (int number = 0; number <= LAST; number++) {
      Expr chosen = Comparison.of(Comparison.Op.EQ, style, Literal.ofInt(number));
      in(number).ifPresent(value -> whens.add(new Case.When(chosen, value)));
    }
    String message = "converting " + operand.type() + " to " + type + " has no such style";
    return new Case(
        whens,
        mode == Cast.Mode.TRY
            ? Literal.nullOf(plain.type())
            : new Fail(ErrorCode.INVALID_ARGUMENT, message, plain.type()));
  }

  private Optional<Expr> in(int style) {
    try {
      return Optional.of(Cast.of(operand, type, mode, style));
    } catch (StatementException noSuchStyle) {
      return Optional.empty();
    }
  }
}
