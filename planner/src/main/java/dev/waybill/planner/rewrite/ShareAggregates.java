package dev.waybill.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Keep;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Window;
import dev.waybill.plan.wire.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Computes equal aggregates and windows once, whether they came from one CTE, one view or the same
 * text twice. It follows {@link CommonFilters}, which may leave a reader a cheaper copy of its own.
 * Joins alone are not shared, since that would fix their order.
 *
 * <p>It is not safe where two runs may differ: T-SQL draws NEWID afresh for each use of a CTE.
 */
final class ShareAggregates {
  private final Map<Step, Step> rebuilt = new HashMap<>();
  private final Map<Shape, Step> shared = new HashMap<>();

  private ShareAggregates() {}

  static Step apply(Step last) {
    List<Step> steps = last.withSources();
    List<Operator> all = last.allOperators().toList();
    List<String> tables =
        all.stream()
            .filter(Scan.class::isInstance)
            .map(s -> ((Scan) s).table().toString())
            .toList();
    if (all.stream().filter(ShareAggregates::isWorthSharing).count() < 2
        || tables.stream().distinct().count() == tables.size()) {
      return last;
    }
    ShareAggregates rule = new ShareAggregates();
    steps.forEach(step -> rule.rebuilt.put(step, new Step(rule.share(step.root()), step.sink())));
    return Steps.inlineUnshared(requireNonNull(rule.rebuilt.get(last)));
  }

  private static boolean isWorthSharing(Operator operator) {
    return operator instanceof Aggregate || operator instanceof Window;
  }

  static boolean canShare(Operator operator) {
    return isWorthSharing(operator)
        && operator.preOrder().stream()
            .flatMap(o -> o.expressions().stream())
            .allMatch(Expr::deterministic);
  }

  private Operator share(Operator written) {
    if (written instanceof Receive) {
      return Receive.redirect(written, rebuilt);
    }
    Operator operator = written.mapInputs(this::share);
    if (!canShare(operator)) {
      return operator;
    }
    Step step =
        shared.computeIfAbsent(
            Shape.of(List.of(operator)), unused -> new Step(operator, new Keep()));
    return new Receive(step, operator.columns());
  }
}
