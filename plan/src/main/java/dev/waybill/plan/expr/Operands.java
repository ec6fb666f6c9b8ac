package dev.waybill.plan.expr;

import dev.waybill.plan.type.SqlType;
import java.util.List;

/** The checks by which a constructor refuses operands that were not coerced for it. */
final class Operands {
  private Operands() {}

  static void require(boolean holds, String what) {
    if (!holds) {
      throw new IllegalArgumentException(what);
    }
  }

  static List<Expr> predicates(List<? extends Expr> terms) {
    for (Expr term : terms) {
      require(term.type().equals(SqlType.BOOLEAN), "a condition must be a predicate");
    }
    return List.copyOf(terms);
  }

  static List<Expr> terms(List<Expr> terms) {
    require(!terms.isEmpty(), "AND and OR need a term");
    return predicates(terms);
  }

  static void requireAlike(List<Expr> values) {
    require(!values.isEmpty(), "there must be a value");
    for (Expr value : values) {
      require(value.type().equals(values.get(0).type()), "the values must be of one type");
    }
  }

  static void requireComparable(Expr left, Expr right) {
    require(
        Coercion.comparable(left.type(), right.type()), "compared values must be of one family");
  }
}
