package dev.waybill.explain;

import static dev.waybill.document.Metric.Kind.ESTIMATED;

import dev.waybill.document.Engines;
import dev.waybill.document.Metric;
import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import dev.waybill.document.StepTerms;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds the steps of a document that has any, and their estimates. */
public final class Steps {
  private Steps() {}

  public static boolean isStep(PlanNode node) {
    return node.details().containsKey(StepTerms.STEP);
  }

  public static boolean isMove(PlanNode step) {
    return step.label().endsWith("_MOVE") || step.label().endsWith("Move");
  }

  /** Whether the plan is made of steps. Another engine may use the word for something else. */
  public static boolean in(PlanDocument document) {
    PlanNode root = document.root();
    return (isStep(root) && root.details().containsKey(StepTerms.DISTRIBUTIONS))
        || (document.engine().equals(Engines.SYNAPSE) && root.label().equals("dsql_query"));
  }

  /** The steps in the order that they run. */
  public static List<PlanNode> of(PlanDocument document) {
    return document
        .root()
        .preOrder()
        .filter(Steps::isStep)
        .sorted(Comparator.comparingInt(step -> number(step, StepTerms.STEP)))
        .toList();
  }

  /** A node's children, short of the step that it reads. */
  static List<PlanNode> operators(PlanNode node) {
    return node.children().stream().filter(child -> !isStep(child)).toList();
  }

  public static String detail(PlanNode node, String name) {
    return node.detail(name).orElse("");
  }

  /** A node's label, and its summary if it has one. */
  public static String title(PlanNode node) {
    return (node.label() + " " + detail(node, StepTerms.SUMMARY)).strip();
  }

  static int number(PlanNode node, String name) {
    return Integer.parseInt(detail(node, name));
  }

  static Optional<Double> estimate(PlanNode node, String name) {
    return node.metric(name, ESTIMATED).map(Metric::value);
  }

  /** The sum over the moves, unless one of them has no such estimate. */
  public static Optional<Double> total(List<PlanNode> steps, String name) {
    Optional<Double> total = Optional.of(0.0);
    for (PlanNode step : steps) {
      if (isMove(step)) {
        total = total.flatMap(sum -> estimate(step, name).map(value -> sum + value));
      }
    }
    return total.filter(Double::isFinite);
  }
}
