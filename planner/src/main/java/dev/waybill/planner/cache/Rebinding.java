package dev.waybill.planner.cache;

import static java.util.Objects.requireNonNull;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Contents;
import dev.waybill.catalog.Table;
import dev.waybill.plan.Plan;
import dev.waybill.plan.expr.Assignment;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.DynamicFilter;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Slot;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Sink;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.TableRef;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.op.Write;
import dev.waybill.planner.narrow.PrunePartitions;
import dev.waybill.planner.statement.Action;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies a kept plan for one run: with values in its slots, its tables' versions of today, and
 * dynamic filters of its own. A slot in any other operator stays, and so that plan is never taken
 * for one that suits every value.
 */
final class Rebinding {
  private final Catalog catalog;
  private final Map<String, Literal> values;
  private final Map<Step, Step> steps = new HashMap<>();
  private final Map<Integer, DynamicFilter> filters = new HashMap<>();

  private Rebinding(Catalog catalog, Map<String, Literal> values) {
    this.catalog = catalog;
    this.values = values;
  }

  static Action.Planned of(Plan kept, Catalog catalog, Map<String, Literal> values) {
    Rebinding rebinding = new Rebinding(catalog, values);
    Step last = PrunePartitions.in(rebinding.last(kept), catalog);
    Plan plan = new Plan(kept.statement(), kept.topology(), last, kept.label());
    return last.sink() instanceof Write write
        ? new Action.Write(rebinding.table(write.target()), plan)
        : new Action.Query(plan);
  }

  /** Whether two plans would do just the same with these values, whatever they estimate. */
  static boolean agree(Plan one, Plan other, Catalog catalog, Map<String, Literal> values) {
    return of(one, catalog, values).plan().doesTheSameAs(of(other, catalog, values).plan());
  }

  private Step last(Plan plan) {
    for (Step step : plan.steps()) {
      steps.put(step, new Step(operator(step.root()), sink(step.sink()), step.estimates()));
    }
    return requireNonNull(steps.get(plan.last()));
  }

  private Sink sink(Sink sink) {
    return sink instanceof Write write
        ? new Write(scan(write.target()), write.edit(), write.order(), write.load())
        : sink;
  }

  private Operator operator(Operator operator) {
    if (operator instanceof Receive) {
      return Receive.redirect(operator, steps);
    } else if (operator instanceof Scan scan) {
      return scan(scan);
    } else if (operator instanceof Values rows) {
      return new Values(rows.columns(), rows.rows().stream().map(this::all).toList());
    } else if (operator instanceof Filter filter) {
      return new Filter(operator(filter.input()), expr(filter.condition()));
    } else if (operator instanceof Project project) {
      return new Project(
          operator(project.input()),
          project.outputs().stream()
              .map(output -> new Output<>(output.column(), expr(output.value())))
              .toList());
    } else if (operator instanceof Join join) {
      return new Join(
          join.kind(),
          operator(join.left()),
          operator(join.right()),
          join.keys().stream()
              .map(key -> key.filter().map(this::filter).map(key::filling).orElse(key))
              .toList(),
          expr(join.residual()),
          join.build(),
          join.hint());
    }
    return operator.mapInputs(this::operator);
  }

  private Table table(Scan scan) {
    return catalog.tableWithId(scan.table().id()).orElseThrow();
  }

  private Scan scan(Scan scan) {
    TableRef old = scan.table();
    String version = table(scan).contents().map(Contents::version).orElse("");
    return new Scan(
        new TableRef(old.id(), version, old.database(), old.schema(), old.name()),
        scan.alias(),
        scan.fields(),
        scan.placement(),
        scan.filters().stream().map(this::filter).toList(),
        scan.partitions());
  }

  private DynamicFilter filter(DynamicFilter old) {
    return filters.computeIfAbsent(old.number(), unused -> old.unfilled()).on(expr(old.key()));
  }

  private List<Expr> all(List<Expr> exprs) {
    return exprs.stream().map(this::expr).toList();
  }

  @SuppressWarnings("ReferenceEquality") // What has no slot or filter is not made again.
  private Expr expr(Expr expr) {
    if (expr instanceof Slot slot) {
      return slot.filledWith(requireNonNull(values.get(slot.name())));
    } else if (expr instanceof DynamicFilter filter) {
      return filter(filter);
    }
    List<Expr> before = expr.children();
    List<Expr> after = all(before);
    for (int i = 0; i < before.size(); i++) {
      if (before.get(i) != after.get(i)) {
        return folded(expr.withChildren(after));
      }
    }
    return expr;
  }

  /** Converts a value now where the binder would have, so that it can choose files. */
  private static Expr folded(Expr expr) {
    Expr folded = expr;
    if (expr instanceof Cast cast) {
      folded = Cast.of(cast.operand(), cast.type(), cast.mode(), cast.style());
    } else if (expr instanceof Assignment write) {
      folded = Assignment.of(write.operand(), write.type(), write.target());
    }
    return folded instanceof Literal && folded.type().equals(expr.type()) ? folded : expr;
  }
}
