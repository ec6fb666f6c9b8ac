package dev.waybill.planner.place;

import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Scan;
import dev.waybill.planner.estimate.Estimator;
import dev.waybill.planner.rewrite.Harmless;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Aggregates below a join as well as above it. The table that is summed, with the replicated tables
 * around it, is first grouped by whatever the other tables and the groups need of it.
 *
 * <p>Rows that agree on all of that are joined alike, so their total can stand for them. It would
 * not be safe across an outer join, which must see that a row is missing; for DISTINCT; on a key
 * with several spellings; or for an argument that can fail on a row which the join would drop.
 */
final class EagerAggregation {
  private final Aggregate aggregate;
  private final Map<Column, Expr> computed;
  private final JoinTree tree;

  private EagerAggregation(Aggregate aggregate, Map<Column, Expr> computed, JoinTree tree) {
    this.aggregate = aggregate;
    this.computed = computed;
    this.tree = tree;
  }

  /** The same groups, computed the other way; empty where that is unsafe or could save no move. */
  static Optional<Aggregate> of(Aggregate aggregate, Estimator estimator, Columns ids) {
    Project project = aggregate.input() instanceof Project p ? p : null;
    Operator joins = project == null ? aggregate.input() : project.input();
    if (aggregate.keys().isEmpty()
        || !JoinTree.isRoot(joins)
        || !aggregate.preOrder().stream().allMatch(Operator::repeatable)) {
      return Optional.empty();
    }
    JoinTree tree = new JoinTree(joins);
    return tree.attachments().isEmpty()
            && tree.inputs().stream().allMatch(in -> scan(in).isPresent())
        ? new EagerAggregation(aggregate, project == null ? Map.of() : project.definitions(), tree)
            .rewrite(estimator, ids)
        : Optional.empty();
  }

  private static Optional<Scan> scan(Operator input) {
    return input instanceof Filter filter
        ? scan(filter.input())
        : input instanceof Scan scan ? Optional.of(scan) : Optional.empty();
  }

  private Expr resolve(Expr value) {
    return tree.resolve(value.substitute(column -> computed.getOrDefault(column, column)));
  }

  private Optional<Aggregate> rewrite(Estimator estimator, Columns ids) {
    List<Operator> lower = lowerInputs(estimator);
    List<Operator> upper = new ArrayList<>(tree.inputs());
    upper.removeAll(lower);
    Set<Column> below = columns(lower);
    List<Output<AggregateCall>> parts = new ArrayList<>();
    List<Output<AggregateCall>> totals = new ArrayList<>();
    for (Output<AggregateCall> call : aggregate.calls()) {
      List<Expr> arguments = call.value().arguments().stream().map(this::resolve).toList();
      Column part = ids.copy(call.column());
      Optional<AggregateCall> merge = call.value().merge(part);
      if (merge.isEmpty()
          || !arguments.stream()
              .allMatch(a -> Harmless.argument(a) && below.containsAll(a.columns()))) {
        return Optional.empty();
      }
      parts.add(new Output<>(part, call.value().withArguments(arguments)));
      totals.add(new Output<>(call.column(), merge.get()));
    }
    List<Expr> early = new ArrayList<>();
    List<Expr> late = new ArrayList<>();
    tree.conditions().forEach(term -> (below.containsAll(term.columns()) ? early : late).add(term));
    List<Output<Expr>> outputs =
        new ArrayList<>(
            aggregate.keys().stream().map(key -> new Output<>(key, resolve(key))).toList());
    Set<Column> keys = new LinkedHashSet<>(And.of(late).columns());
    outputs.forEach(output -> keys.addAll(output.value().columns()));
    keys.retainAll(below);
    if (upper.isEmpty()
        || keys.isEmpty()
        || !keys.stream().allMatch(key -> key.type().exactEquality())) {
      return Optional.empty();
    }
    upper.add(0, new Aggregate(joined(lower, early), List.copyOf(keys), parts));
    parts.forEach(part -> outputs.add(Output.of(part.column())));
    return Optional.of(
        new Aggregate(new Project(joined(upper, late), outputs), aggregate.keys(), totals));
  }

  /** The largest table, and the replicated ones that it reaches without a move. */
  private List<Operator> lowerInputs(Estimator estimator) {
    List<Operator> lower = new ArrayList<>();
    lower.add(
        Collections.max(
            tree.inputs(), Comparator.comparingDouble(input -> estimator.profile(input).rows())));
    for (int next = 0; next < lower.size(); next++) {
      Operator reached = lower.get(next);
      for (Operator input : tree.inputs()) {
        if (!lower.contains(input)
            && scan(input).orElseThrow().placement().everywhere()
            && tree.conditions().stream()
                .anyMatch(term -> reads(term, reached) && reads(term, input))) {
          lower.add(input);
        }
      }
    }
    return lower;
  }

  private static boolean reads(Expr term, Operator input) {
    return !Collections.disjoint(term.columns(), input.columns());
  }

  private static Set<Column> columns(List<Operator> inputs) {
    Set<Column> columns = new HashSet<>();
    inputs.forEach(input -> columns.addAll(input.columns()));
    return columns;
  }

  private static Operator joined(List<Operator> inputs, List<Expr> conditions) {
    return Filter.of(
        inputs.stream()
            .reduce((a, b) -> new Join(Join.Kind.INNER, a, b, Literal.TRUE))
            .orElseThrow(),
        conditions);
  }
}
