package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Carries conditions across an equality: with {@code a.k = b.k}, {@code a.k < 5} gives {@code b.k <
 * 5}. Only plain comparisons of one type are carried, since they cannot tell equal values apart.
 */
public final class Transitive {
  private Transitive() {}

  /** The rows, less those whose column could not equal the other rows' column. */
  public static Operator narrow(Operator rows, Column column, Operator others, Column other) {
    if (!column.type().equals(other.type())) {
      return rows;
    }
    List<Expr> terms = known(others, other, column);
    terms.removeAll(known(rows, column, column));
    return terms.isEmpty() ? rows : PushFilters.apply(Filter.of(rows, terms));
  }

  /** What all the rows satisfy in one column, said of another. */
  public static List<Expr> known(Operator rows, Column column, Column as) {
    List<Expr> terms = new ArrayList<>();
    if (rows instanceof Filter filter) {
      And.split(filter.condition()).stream()
          .filter(term -> Conjuncts.comparesOnly(term) && term.columns().equals(Set.of(column)))
          .forEach(term -> terms.add(term.substitute(unused -> as)));
      terms.addAll(known(filter.input(), column, as));
    } else if (rows instanceof Project project
        && project.definitions().get(column) instanceof Column below) {
      terms.addAll(known(project.input(), below, as));
    } else if (rows instanceof Aggregate aggregate && aggregate.keys().contains(column)) {
      terms.addAll(known(aggregate.input(), column, as));
    } else if (rows instanceof Join join && join.kind() != Join.Kind.FULL) {
      if (join.left().columns().contains(column)) {
        terms.addAll(known(join.left(), column, as));
      } else if (join.kind() == Join.Kind.INNER) {
        terms.addAll(known(join.right(), column, as));
      }
    }
    return terms;
  }
}
