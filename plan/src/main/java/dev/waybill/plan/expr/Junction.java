package dev.waybill.plan.expr;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.type.SqlType;
import java.util.List;
import java.util.Set;

/** What AND and OR have in common. */
public sealed interface Junction extends Expr permits And, Or {
  List<Expr> terms();

  @Override
  default SqlType type() {
    return SqlType.BOOLEAN;
  }

  @Override
  default List<Expr> children() {
    return terms();
  }

  @Override
  default boolean nullable(Set<Column> notNull) {
    return terms().stream().anyMatch(term -> term.nullable(notNull));
  }

  @Override
  default String sql(ExprWriter out) {
    return terms().stream()
        .map(term -> out.operand(term, Precedence.NOT))
        .collect(joining(this instanceof And ? " AND " : " OR "));
  }
}
