package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Top;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.op.Window;

/** What is certain about how many rows an operator gives, whatever the data. */
final class RowCounts {
  private RowCounts() {}

  static boolean exactlyOne(Operator operator) {
    if (operator instanceof Project || operator instanceof Window) {
      return exactlyOne(operator.inputs().get(0));
    }
    if (operator instanceof Join join) {
      return join.kind() == Join.Kind.INNER
          && join.condition().equals(Literal.TRUE)
          && exactlyOne(join.left())
          && exactlyOne(join.right());
    }
    return (operator instanceof Aggregate aggregate && aggregate.keys().isEmpty())
        || (operator instanceof Values values && values.rows().size() == 1);
  }

  /** Whether it is an aggregate of no keys, or only computes from one. */
  static boolean isTotal(Operator operator) {
    return operator instanceof Project project
        ? isTotal(project.input())
        : operator instanceof Aggregate aggregate && aggregate.keys().isEmpty();
  }

  static boolean atMostOne(Operator operator) {
    if (operator instanceof Project || operator instanceof Filter || operator instanceof Window) {
      return atMostOne(operator.inputs().get(0));
    }
    return (operator instanceof Top top && top.count() <= 1) || exactlyOne(operator);
  }
}
