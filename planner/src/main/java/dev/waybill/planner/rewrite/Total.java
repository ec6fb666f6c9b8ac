package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Pinned;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Scan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * An aggregate of no keys over some stored rows, taken apart for {@link MergeTotals}.
 *
 * @param rows tables and their joins, which compute nothing
 * @param fixed conditions that another total must also have, to be computed with this one
 * @param own conditions in which they may differ
 * @param above what is computed from the calls, lowest first
 */
record Total(
    Operator rows,
    List<Expr> fixed,
    List<Expr> own,
    List<Output<AggregateCall>> calls,
    List<Project> above) {

  static Optional<Total> of(Operator operator) {
    List<Project> above = new ArrayList<>();
    Operator below = operator;
    for (; below instanceof Project project; below = project.input()) {
      above.add(0, project);
    }
    if (!(below instanceof Aggregate aggregate)
        || !aggregate.keys().isEmpty()
        || !ShareAggregates.canShare(aggregate)
        || !aggregate.input().preOrder().stream().allMatch(Total::computesNothing)
        || !aggregate.calls().stream().allMatch(Total::merges)) {
      return Optional.empty();
    }
    Operator rows = aggregate.input();
    List<Expr> fixed = new ArrayList<>();
    for (; rows instanceof Filter filter; rows = filter.input()) {
      fixed.addAll(0, Conjuncts.of(filter.condition()));
    }
    List<Expr> own =
        canReadMore(aggregate) ? fixed.stream().filter(Total::testsConstants).toList() : List.of();
    fixed.removeAll(own);
    return Optional.of(new Total(rows, fixed, own, aggregate.calls(), above))
        .filter(total -> total.distinct().size() < 2);
  }

  private static boolean computesNothing(Operator operator) {
    return operator instanceof Scan
        || operator instanceof Filter
        || operator instanceof Join
        || (operator instanceof Project project && project.computesNothing());
  }

  private static boolean merges(Output<AggregateCall> call) {
    return call.value().withoutDistinct().merge(call.column()).isPresent();
  }

  /** Others' rows must not make it fail, nor keep it from opening only one distribution. */
  private static boolean canReadMore(Aggregate aggregate) {
    return aggregate.expressions().stream().allMatch(Harmless::argument)
        && !Harmless.needsGuarding(aggregate)
        && PushFilters.apply(aggregate).preOrder().stream().allMatch(op -> Pinned.of(op).isEmpty());
  }

  /** Such a term cannot fail, and is no join's key. */
  private static boolean testsConstants(Expr term) {
    return Conjuncts.comparesOnly(term)
        && (term.columns().size() == 1 || term.children().stream().allMatch(Total::testsConstants));
  }

  /** The arguments of its DISTINCT calls. */
  List<Expr> distinct() {
    return SplitDistinctAggregates.arguments(calls);
  }

  /** What totals of the same rows have in common, if one pass can serve them. */
  List<Object> kind() {
    Set<Column> tested =
        own.stream().flatMap(t -> t.columns().stream()).collect(Collectors.toSet());
    return List.of(new HashSet<>(fixed), tested, distinct());
  }

  /** The same total, said of other rows of the same shape. */
  Total over(Operator others) {
    List<Column> from = rows.columns();
    List<Column> to = others.columns();
    Function<Column, Column> renamed = column -> to.get(from.indexOf(column));
    Function<List<Expr>, List<Expr>> all =
        exprs -> exprs.stream().map(expr -> expr.substitute(renamed)).toList();
    return new Total(
        others,
        all.apply(fixed),
        all.apply(own),
        calls.stream()
            .map(
                call ->
                    new Output<>(
                        call.column(),
                        call.value().withArguments(all.apply(call.value().arguments()))))
            .toList(),
        above);
  }
}
