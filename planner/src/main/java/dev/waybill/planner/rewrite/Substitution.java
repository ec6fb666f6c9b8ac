package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.op.Project;
import java.util.Map;
import java.util.Optional;

/** Restates an expression over a projection in terms of the projection's input. */
final class Substitution {
  /**
   * Without a bound, a chain of projections that each use a column twice would double each time.
   */
  private static final int MAX_GROWTH = 64;

  private static final int MAX_DEPTH = 48;

  private Substitution() {}

  /**
   * Empty where that would copy something non-deterministic, or make the expression much larger.
   */
  static Optional<Expr> through(Project project, Expr expr) {
    return through(project.definitions(), expr);
  }

  static Optional<Expr> through(Map<Column, Expr> definitions, Expr expr) {
    int growth = 0;
    for (Column column : expr.columns()) {
      Expr definition = definitions.getOrDefault(column, column);
      if (!definition.deterministic()) {
        return Optional.empty();
      }
      growth += size(definition) - 1;
    }
    if (growth > MAX_GROWTH) {
      return Optional.empty();
    }
    Expr restated = expr.substitute(column -> definitions.getOrDefault(column, column));
    boolean small =
        growth == 0 || (size(restated) <= 16 * MAX_GROWTH && depth(restated) <= MAX_DEPTH);
    return small ? Optional.of(restated) : Optional.empty();
  }

  private static int size(Expr expr) {
    return 1 + expr.children().stream().mapToInt(Substitution::size).sum();
  }

  private static int depth(Expr expr) {
    return 1 + expr.children().stream().mapToInt(Substitution::depth).max().orElse(0);
  }
}
