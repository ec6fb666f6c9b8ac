package dev.waybill.planner.rewrite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.op.Lookup;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Refuse;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.wire.Shape;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Moves the same rows to the same place only once. A step that may differ between runs is left. So
 * is one that has a check's probe, whose scan gives only the rows that this check asks for.
 */
public final class ReuseMoves {
  private ReuseMoves() {}

  public static Step apply(Step last) {
    List<Step> steps = last.withSources();
    Map<List<Object>, Long> alike =
        steps.stream().collect(groupingBy(ReuseMoves::outline, counting()));
    Set<Column> probed =
        steps.stream()
            .flatMap(
                step ->
                    step.sink() instanceof Refuse refuse
                        ? refuse.lookup().stream()
                        : Stream.empty())
            .map(Lookup::stored)
            .collect(toSet());
    Set<Column> outlasting = ofStepsReadTwice(steps);
    Map<Step, Step> rebuilt = new HashMap<>();
    Map<Shape, Step> moves = new HashMap<>();
    for (Step step : steps) {
      Operator root = Receive.redirect(step.root(), rebuilt);
      Step own = new Step(root, step.sink(), step.estimates());
      Step first =
          step.sink() instanceof Move move
                  && alike.getOrDefault(outline(step), 0L) > 1
                  && step.repeatable()
                  && !scansAny(step, probed)
              ? moves.computeIfAbsent(
                  Shape.of(List.of(root, new Move(move.kind(), move.keys(), ""))), unused -> own)
              : own;
      rebuilt.put(step, Collections.disjoint(step.columns(), outlasting) ? first : own);
    }
    return requireNonNull(rebuilt.get(last));
  }

  /**
   * A dropped step's reader defines that step's columns. It cannot define those that the step only
   * passed on from one that another reader keeps in the plan. Shared aggregates, subqueries and a
   * write's rows all have one reader under the step's own columns.
   */
  private static Set<Column> ofStepsReadTwice(List<Step> steps) {
    Set<Step> read = new HashSet<>();
    Set<Column> columns = new HashSet<>();
    for (Step step : steps) {
      for (Step source : step.sources()) {
        if (!read.add(source)) {
          columns.addAll(source.columns());
        }
      }
    }
    return columns;
  }

  private static boolean scansAny(Step step, Set<Column> columns) {
    return !columns.isEmpty()
        && step.allOperators()
            .anyMatch(
                operator ->
                    operator instanceof Scan && !Collections.disjoint(operator.columns(), columns));
  }

  /** Tells most steps apart at little cost. */
  private static List<Object> outline(Step step) {
    return List.of(step.width(), step.root().preOrder().size());
  }
}
