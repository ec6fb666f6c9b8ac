package dev.waybill.planner.bind;

import dev.waybill.plan.Plan;
import dev.waybill.plan.expr.Assignment;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.DateOrder;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Span;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Applies SET DATEFORMAT. Each conversion of text to a date that names no style is given the
 * session's order, so that a plan means the same in any session.
 */
public record DateFormat(DateOrder order) {
  /** What a datetime reads as year, day and month under dmy. */
  private static final Pattern YEAR_FIRST = Pattern.compile(" *\\d{4}[-/.]\\d.*");

  public static DateFormat of(Caller caller) {
    return new DateFormat(caller.variables().dates().order());
  }

  public boolean isDefault() {
    return order == DateOrder.MDY;
  }

  /** The same value, with its conversions in this order. */
  public Expr apply(Expr value) {
    return isDefault() ? value : ordered(value);
  }

  /**
   * The same, for a value that is yet to meet a type. A literal would be converted as soon as it
   * did, so one whose reading depends on the order is held back.
   */
  public Expr applyAndHold(Expr value) {
    return order.dayBeforeMonth()
            && value instanceof Literal literal
            && literal.value() instanceof String text
            && YEAR_FIRST.matcher(text).matches()
        ? new Cast(literal, literal.type())
        : apply(value);
  }

  private Expr ordered(Expr value) {
    List<Expr> children = value.children().stream().map(this::ordered).toList();
    if (!isUnordered(value)) {
      return children.equals(value.children()) ? value : value.withChildren(children);
    }
    Expr text =
        children.get(0) instanceof Cast held && held.type().equals(held.operand().type())
            ? held.operand()
            : children.get(0);
    if (value instanceof Cast cast) {
      return cast.reading(text, order);
    }
    Assignment write = (Assignment) value;
    return new Assignment(
        text, write.type(), write.nullability(), write.target(), write.place(), Optional.of(order));
  }

  /** A file's cells have the order that their load gives. */
  private static boolean isUnordered(Expr value) {
    boolean open =
        value instanceof Cast cast
            ? cast.style() == Cast.NO_STYLE && cast.dateOrder().isEmpty()
            : value instanceof Assignment write
                && write.place().isEmpty()
                && write.dateOrder().isEmpty();
    return open
        && value.children().get(0).type().isString()
        && value.type().isTemporal()
        && value.type().kind() != SqlType.Kind.TIME;
  }

  /** Refuses a plan with a conversion that the order has not reached. */
  public void require(Plan plan, Span statement) {
    if (!isDefault()
        && plan.operators()
            .flatMap(operator -> operator.expressions().stream())
            .anyMatch(DateFormat::holdsUnordered)) {
      throw Errors.unsupported(statement, "this implicit conversion under DATEFORMAT " + order)
          .withHint("CAST the text to its date type");
    }
  }

  private static boolean holdsUnordered(Expr value) {
    return isUnordered(value) || value.children().stream().anyMatch(DateFormat::holdsUnordered);
  }
}
