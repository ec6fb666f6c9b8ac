package dev.waybill.planner.estimate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Case;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Comparison;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Fail;
import dev.waybill.plan.expr.InList;
import dev.waybill.plan.expr.IsNull;
import dev.waybill.plan.expr.Like;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Not;
import dev.waybill.plan.expr.Or;
import dev.waybill.plan.sketch.FrequentValues;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/**
 * The share of rows that pass a condition, taking columns to be independent unless they rise
 * together.
 */
final class Selectivity {
  private static final double GUESSED_RANGE = 0.3;
  private static final double GUESSED_MATCH = 0.1;

  private final Map<Column, ColumnProfile> columns;
  private final double rows;
  private final Set<String> guesses;

  /** Narrows {@code columns} as conditions are applied, and adds to {@code guesses}. */
  Selectivity(Map<Column, ColumnProfile> columns, double rows, Set<String> guesses) {
    this.columns = columns;
    this.rows = rows;
    this.guesses = guesses;
  }

  /** Each term sees the columns as the terms before it left them, so two bounds make one range. */
  double apply(Expr condition) {
    double share = 1;
    for (Expr term : And.split(condition)) {
      share *= Math.max(0, Math.min(1, term(term)));
    }
    return share;
  }

  private double term(Expr term) {
    if (term instanceof Literal) {
      return 0;
    } else if (term instanceof Or or && isList(or)) {
      return equalsOneOf(
          or.terms().get(0).children().get(0),
          or.terms().stream().map(branch -> branch.children().get(1)).toList());
    } else if (term instanceof Or or) {
      double fails = 1;
      for (Expr branch : or.terms()) {
        fails *= 1 - aside(branch);
      }
      narrowToBranches(or);
      return 1 - fails;
    } else if (term instanceof Not not) {
      return 1 - aside(not.operand());
    } else if (term instanceof IsNull test) {
      double nulls = profile(test.operand()).nullFraction();
      return nulls > 0 ? nulls : Math.min(GUESSED_MATCH, 1 / Math.sqrt(Math.max(1, rows)));
    } else if (term instanceof InList in) {
      return equalsOneOf(in.operand(), in.values());
    } else if (term instanceof Comparison comparison) {
      return comparison.left().columns().isEmpty()
          ? compare(comparison.op().flipped(), comparison.right(), comparison.left())
          : compare(comparison.op(), comparison.left(), comparison.right());
    }
    return guess(term instanceof Like ? GUESSED_MATCH : GUESSED_RANGE, term, "cannot be estimated");
  }

  /** Whether it is an IN list written out. */
  private static boolean isList(Or or) {
    return or.terms().stream()
        .allMatch(
            branch ->
                branch instanceof Comparison c
                    && c.op() == Comparison.Op.EQ
                    && c.right().columns().isEmpty()
                    && !c.left().columns().isEmpty()
                    && c.left().equals(or.terms().get(0).children().get(0)));
  }

  /** The share for a condition that need not hold afterwards. */
  private double aside(Expr condition) {
    Map<Column, ColumnProfile> read = new HashMap<>();
    condition.columns().stream()
        .filter(columns::containsKey)
        .forEach(column -> read.put(column, profile(column)));
    return new Selectivity(read, rows, guesses).apply(condition);
  }

  /** A column that every branch confines to a range is confined to the range of them all. */
  private void narrowToBranches(Or or) {
    for (Column column : or.terms().get(0).columns()) {
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (Expr branch : or.terms()) {
        Map<Column, ColumnProfile> own = new HashMap<>(Map.of(column, profile(column)));
        for (Expr term : And.split(branch)) {
          if (term instanceof Comparison && term.columns().equals(Set.of(column))) {
            var unused = new Selectivity(own, rows, new HashSet<>()).apply(term);
          }
        }
        low = Math.min(low, requireNonNull(own.get(column)).min());
        high = Math.max(high, requireNonNull(own.get(column)).max());
      }
      if (low <= high && (low > profile(column).min() || high < profile(column).max())) {
        confine(column, profile(column).between(low, high));
      }
    }
  }

  private double compare(Comparison.Op op, Expr value, Expr other) {
    if (isGuard(value)) {
      return compare(op, ((Case) value).otherwise(), other);
    }
    if (value.columns().isEmpty()) {
      return 1;
    }
    return switch (op) {
      case NE, DISTINCT -> 1 - aside(new Comparison(op.negated(), value, other));
      case EQ, NOT_DISTINCT ->
          other.columns().isEmpty()
              ? equalsOneOf(value, List.of(other))
              : 1 / Math.max(distinct(value), distinct(other));
      case LT, LE, GT, GE -> range(op, value, other);
    };
  }

  private double equalsOneOf(Expr value, List<? extends Expr> constants) {
    ColumnProfile profile = profile(value);
    double distinct = distinct(value);
    double share = 0;
    DoubleSummaryStatistics positions = new DoubleSummaryStatistics();
    for (Expr constant : constants) {
      constant.position().ifPresent(positions);
      OptionalDouble key = key(constant);
      share +=
          key.isPresent() ? profile.frequent().share(key.getAsDouble(), distinct) : 1 / distinct;
    }
    Optional<Column> column = column(value);
    if (column.isPresent()) {
      ColumnProfile rest =
          positions.getCount() == constants.size() && profile.hasRange()
              ? profile.between(positions.getMin(), positions.getMax())
              : profile;
      confine(column.get(), rest.picked(Math.min(1, constants.size() / rest.distinct())));
    }
    return Math.min(1, share) * (1 - profile.nullFraction());
  }

  private static OptionalDouble key(Expr constant) {
    if (constant instanceof Cast cast && cast.type().isString()) {
      return cast.operand().type().isString() ? key(cast.operand()) : OptionalDouble.empty();
    }
    return constant instanceof Literal literal && literal.value() instanceof String text
        ? OptionalDouble.of(FrequentValues.key(literal.type(), text))
        : constant.position().stream().map(FrequentValues::key).findFirst();
  }

  private void confine(Column column, ColumnProfile narrowed) {
    ColumnProfile.confine(columns, column, narrowed);
  }

  private double distinct(Expr value) {
    ColumnProfile profile = profile(value);
    return profile.known() ? profile.distinct() : guess(profile.distinct(), value, lack(value));
  }

  private double range(Comparison.Op op, Expr value, Expr bound) {
    ColumnProfile profile = profile(value);
    Optional<Column> column = column(value);
    OptionalDouble position = bound.position();
    if (position.isEmpty() || column.isEmpty()) {
      return guess(GUESSED_RANGE, value, "cannot be estimated");
    }
    if (!profile.hasRange()) {
      return guess(GUESSED_RANGE, value, lack(value));
    }
    double step = profile.step();
    double at = position.getAsDouble();
    double low = op == Comparison.Op.GT ? at + step : op == Comparison.Op.GE ? at : profile.min();
    double high = op == Comparison.Op.LT ? at - step : op == Comparison.Op.LE ? at : profile.max();
    confine(column.get(), profile.between(low, high));
    return profile.share(low, high) * (1 - profile.nullFraction());
  }

  /** No statistics could describe a value that an aggregate computes. */
  private String lack(Expr value) {
    return columns.keySet().containsAll(value.columns())
        ? "has no statistics"
        : "cannot be estimated";
  }

  private double guess(double number, Expr about, String why) {
    String names = about.columns().stream().map(Column::name).limit(3).collect(joining(", "));
    guesses.add((about instanceof Column ? names : "the condition on " + names) + " " + why);
    return number;
  }

  private ColumnProfile profile(Expr value) {
    return column(value).map(columns::get).orElseGet(() -> ColumnProfile.guessed(rows));
  }

  /** Only a statement that does not fail has rows to estimate. */
  private static boolean isGuard(Expr value) {
    return value instanceof Case guard
        && guard.whens().stream().allMatch(when -> when.result() instanceof Fail);
  }

  /** The column whose values an expression has, at the same positions. */
  static Optional<Column> column(Expr value) {
    if (isGuard(value)) {
      return column(((Case) value).otherwise());
    }
    if (value instanceof Cast cast
        && cast.type().isTemporal() == cast.operand().type().isTemporal()
        && cast.type().isString() == cast.operand().type().isString()) {
      return column(cast.operand());
    }
    return value instanceof Column column ? Optional.of(column) : Optional.empty();
  }
}
