package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Step;

/** The rewrites, in order. Each is worth doing whatever the data, so none looks at an estimate. */
public final class Rewriter {
  private Rewriter() {}

  public static Step rewrite(Step logical, Columns ids) {
    Step step = Steps.inlineUnshared(logical);
    MergeTotals totals = new MergeTotals(ids);
    // A rewrite may reorder columns, and a shared step's readers know them by position.
    step =
        Steps.mapRoots(
            step, root -> Project.keep(CommonFilters.push(totals.apply(root)), root.columns()));
    step = PruneColumns.apply(ShareAggregates.apply(step));
    return Steps.mapRoots(step, new SplitDistinctAggregates(ids)::apply);
  }
}
