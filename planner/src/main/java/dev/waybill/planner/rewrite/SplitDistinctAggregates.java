package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns {@code COUNT(DISTINCT x)} into a grouping on x and a plain count over the groups, so that
 * both can be done locally first. It applies where all DISTINCT calls have one argument and the
 * others can be merged; otherwise the aggregate has to see its groups' rows together.
 */
final class SplitDistinctAggregates {
  private final Columns ids;

  SplitDistinctAggregates(Columns ids) {
    this.ids = ids;
  }

  Operator apply(Operator operator) {
    Operator rewritten = operator.mapInputs(this::apply);
    return rewritten instanceof Aggregate aggregate ? split(aggregate) : rewritten;
  }

  /** What the DISTINCT ones among some calls are taken of. */
  static List<Expr> arguments(List<Output<AggregateCall>> calls) {
    return calls.stream()
        .map(Output::value)
        .filter(AggregateCall::distinct)
        .flatMap(call -> call.arguments().stream())
        .distinct()
        .toList();
  }

  private Operator split(Aggregate aggregate) {
    List<Expr> arguments = arguments(aggregate.calls());
    if (arguments.size() != 1 || !arguments.get(0).deterministic()) {
      return aggregate;
    }
    Expr argument = arguments.get(0);
    Column value =
        argument instanceof Column column ? column : ids.create("value", argument.type());
    List<Output<AggregateCall>> first = new ArrayList<>();
    List<Output<AggregateCall>> second = new ArrayList<>();
    for (Output<AggregateCall> call : aggregate.calls()) {
      if (call.value().distinct()) {
        second.add(
            new Output<>(
                call.column(), call.value().withoutDistinct().withArguments(List.of(value))));
        continue;
      }
      Column partial = ids.copy(call.column());
      Optional<AggregateCall> merge = call.value().merge(partial);
      if (merge.isEmpty()) {
        return aggregate;
      }
      first.add(new Output<>(partial, call.value()));
      second.add(new Output<>(call.column(), merge.get()));
    }
    Operator input =
        Project.extend(
            aggregate.input(),
            value.equals(argument) ? List.of() : List.of(new Output<>(value, argument)));
    List<Column> keys =
        Stream.concat(aggregate.keys().stream(), Stream.of(value)).distinct().toList();
    return new Aggregate(new Aggregate(input, keys, first), aggregate.keys(), second);
  }
}
