package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Or;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.wire.Shape;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Pushes filters so that equal aggregates stay equal, for {@link ShareAggregates} to compute once.
 * Where their readers want different groups, such as this year's and last year's, each aggregate is
 * given the groups that any of them wants.
 */
final class CommonFilters {
  /** The conditions on an aggregate's keys. */
  private record Reader(Aggregate aggregate, List<Expr> conditions) {
    /** Said of an equal aggregate's keys. */
    Expr conditionOn(Aggregate other) {
      List<Column> keys = aggregate.keys();
      return And.of(conditions).substitute(key -> other.keys().get(keys.indexOf(key)));
    }
  }

  private CommonFilters() {}

  static Operator push(Operator root) {
    List<Reader> readers = new ArrayList<>();
    Operator apart =
        PushFilters.apply(
            root,
            (aggregate, conditions) -> {
              readers.add(new Reader(aggregate, conditions));
              return conditions;
            });
    if (readers.size() < 2 || readers.stream().allMatch(reader -> reader.conditions.isEmpty())) {
      return apart;
    }
    Map<Shape, List<Reader>> alike = new LinkedHashMap<>();
    readers.stream()
        .filter(
            reader ->
                ShareAggregates.canShare(reader.aggregate)
                    && !Harmless.needsGuarding(reader.aggregate))
        .forEach(
            reader ->
                alike
                    .computeIfAbsent(
                        Shape.of(List.of(reader.aggregate)), shape -> new ArrayList<>())
                    .add(reader));
    IdentityHashMap<Aggregate, List<Reader>> groups = new IdentityHashMap<>();
    alike.values().stream()
        .filter(CommonFilters::gains)
        .forEach(group -> group.forEach(reader -> groups.put(reader.aggregate, group)));
    return groups.isEmpty()
        ? apart
        : PushFilters.apply(
            root,
            (aggregate, conditions) ->
                widened(
                    new Reader(aggregate, conditions), groups.getOrDefault(aggregate, List.of())));
  }

  /**
   * Either some reader needs every group anyway, or all test the same keys. Conditions on different
   * keys are likely to be on different tables, and their OR would then narrow neither.
   */
  private static boolean gains(List<Reader> group) {
    Aggregate first = group.get(0).aggregate;
    List<Expr> conditions =
        group.stream().map(reader -> reader.conditionOn(first)).distinct().toList();
    return conditions.size() > 1
        && (wantsAll(group) || conditions.stream().map(Expr::columns).distinct().count() == 1);
  }

  private static boolean wantsAll(List<Reader> group) {
    return group.stream().anyMatch(reader -> reader.conditions.isEmpty());
  }

  /**
   * Widening an aggregate further up can change what reaches this one, which is then left alone.
   */
  private static List<Expr> widened(Reader own, List<Reader> group) {
    List<Expr> conditions =
        group.stream().map(reader -> reader.conditionOn(own.aggregate)).distinct().toList();
    if (!conditions.contains(And.of(own.conditions))) {
      return own.conditions;
    }
    return wantsAll(group) ? List.of() : Conjuncts.of(Or.of(conditions));
  }
}
