package dev.waybill.plan.op;

import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Finds the scans that may drop the rows whose key a join's build side lacks. The planner puts
 * dynamic filters nowhere else, and the checker accepts them nowhere else.
 */
public final class FilterReach {
  /**
   * A scan, and the join's key in terms of one of its columns.
   *
   * @param key the column, or lossless casts of it
   */
  public record Target(Scan scan, Column column, Expr key) {}

  private final IdentityHashMap<Step, Integer> readers = new IdentityHashMap<>();

  /** Over all the steps of a plan. */
  public FilterReach(List<Step> steps) {
    steps.forEach(step -> step.sources().forEach(source -> readers.merge(source, 1, Integer::sum)));
  }

  /** None if the join gives out the probe side's rows that find no match. */
  public List<Target> targets(Join join, Join.Key key) {
    boolean dropsUnmatched =
        switch (join.kind()) {
          case INNER, SEMI -> true;
          case LEFT, ANTI -> join.build() == Join.Side.LEFT;
          case FULL -> false;
        };
    List<Target> targets = new ArrayList<>();
    if (dropsUnmatched) {
      follow(join.probeInput(), join.probeKey(key), join.probeKey(key), targets);
    }
    return targets;
  }

  /**
   * Goes below an operator if dropping rows there takes away only rows of the same key here, and
   * changes no others. That rules out a TOP, and any operator that is not known. A column is
   * defined once, so the search finds nothing in an input that lacks it.
   */
  private void follow(Operator operator, Column column, Expr key, List<Target> targets) {
    if (operator instanceof Scan scan && scan.columns().contains(column)) {
      targets.add(new Target(scan, column, key));
    } else if (operator instanceof Filter
        || (operator instanceof Aggregate aggregate && aggregate.keys().contains(column))
        || (operator instanceof Window window && window.partition().contains(column))) {
      follow(operator.inputs().get(0), column, key, targets);
    } else if (operator instanceof Join join && join.kind() != Join.Kind.FULL) {
      follow(join.left(), column, key, targets);
      if (join.kind() == Join.Kind.INNER) {
        follow(join.right(), column, key, targets);
      }
    } else if (operator instanceof Project project) {
      for (Output<Expr> output : project.outputs()) {
        if (output.column().equals(column)) {
          followAs(project.input(), output.value(), key, targets);
        }
      }
    } else if (operator instanceof UnionAll union && union.columns().contains(column)) {
      int index = union.columns().indexOf(column);
      for (int i = 0; i < union.inputs().size(); i++) {
        followAs(union.inputs().get(i), union.sources().get(i).get(index), key, targets);
      }
    } else if (operator instanceof Receive receive
        && receive.columns().contains(column)
        && readers.getOrDefault(receive.source(), 0) == 1) {
      // A step's other readers would want the rows that this one does not.
      followAs(receive.source().root(), receive.sentAs(column), key, targets);
    }
  }

  /** Goes on where the key's column has a definition that cannot fail or merge values. */
  private void followAs(Operator input, Expr definition, Expr key, List<Target> targets) {
    Expr operand = definition;
    while (operand instanceof Cast cast && cast.lossless()) {
      operand = cast.operand();
    }
    if (operand instanceof Column column) {
      follow(input, column, key.substitute(unused -> definition), targets);
    }
  }
}
