package dev.waybill.engine;

import dev.waybill.document.Metric;
import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import dev.waybill.document.PlanTerms;
import dev.waybill.document.StepTerms;
import dev.waybill.exec.Measurement;
import dev.waybill.plan.Plan;
import dev.waybill.plan.describe.PlanDescriber;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A plan's document, with what a run measured beside each step's estimates. */
final class Analysis {
  private final Plan plan;
  private final List<Step> steps;
  private final List<Measurement> measurements;

  private Analysis(Plan plan, List<Measurement> measurements) {
    this.plan = plan;
    this.steps = plan.steps();
    this.measurements = measurements;
  }

  static PlanDocument of(Plan plan, List<Measurement> measurements) {
    PlanDocument estimated = PlanDescriber.describe(plan);
    PlanNode root = new Analysis(plan, measurements).measured(estimated.root());
    return new PlanDocument(estimated.engine(), estimated.statement(), root, List.of());
  }

  private PlanNode measured(PlanNode node) {
    List<Metric> metrics = new ArrayList<>(node.metrics());
    Map<String, String> details = new LinkedHashMap<>(node.details());
    node.detail(StepTerms.STEP)
        .map(number -> Integer.parseInt(number) - 1)
        .ifPresent(
            index -> {
              add(steps.get(index), measurements.get(index), metrics);
              if (isNarrowed(steps.get(index))) {
                details.put(
                    StepTerms.DYNAMIC_FILTERS, "its rows were narrowed, and its estimate was not");
              }
            });
    return new PlanNode(
        node.label(),
        node.role(),
        details,
        metrics,
        node.children().stream().map(this::measured).toList());
  }

  private static boolean isNarrowed(Step step) {
    return step.allOperators()
        .anyMatch(operator -> operator instanceof Scan scan && !scan.filters().isEmpty());
  }

  private void add(Step step, Measurement run, List<Metric> metrics) {
    // Each node offers the control node as many rows as the result may have.
    long rows =
        step.sink() instanceof Return result
            ? Math.min(run.rows(), result.limit().orElse(Long.MAX_VALUE))
            : run.rows();
    metrics.add(Metric.measured(StepTerms.ROWS, (double) rows, PlanTerms.IN_ROWS));
    metrics.add(Metric.measured(PlanTerms.BYTES, (double) run.bytes(), PlanTerms.IN_BYTES));
    metrics.add(
        Metric.measured(
            PlanTerms.OWN_TIME, (double) run.time().toNanos() / 1e6, PlanTerms.IN_MILLISECONDS));
    if (step.sink() instanceof Move move) {
      metrics.add(
          Metric.measured(
              StepTerms.BYTES_MOVED,
              move.kind().bytesMoved((double) run.bytes(), plan.topology()),
              PlanTerms.IN_BYTES));
    }
    if (!run.spread().isEmpty()) {
      metrics.add(
          Metric.measured(StepTerms.DISTRIBUTIONS_FILLED, run.spread().size(), "distributions"));
      metrics.add(
          Metric.measured(
              StepTerms.FULLEST_DISTRIBUTION,
              (double) Collections.max(run.spread()),
              PlanTerms.IN_ROWS));
    }
  }
}
