package dev.waybill.planner.bind;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.UnionAll;
import dev.waybill.sql.tree.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Lowers ROLLUP, CUBE and GROUPING SETS to a union of ordinary aggregates over rows that are
 * computed once.
 */
final class Subtotals {
  private final Binding binding;
  private final Span span;

  Subtotals(Binding binding, Span span) {
    this.binding = binding;
    this.span = span;
  }

  /**
   * The rows of every set.
   *
   * @param finest the aggregate on all the keys, whose calls' columns the result takes over
   * @param keys the result's column for each key
   */
  Operator of(
      Aggregate finest,
      List<BitSet> sets,
      List<Column> keys,
      Map<Groups.Absence, Column> absences) {

    List<Column> columns =
        Stream.of(keys, Output.columns(finest.calls()), absences.values())
            .flatMap(Collection::stream)
            .toList();
    Optional<Aggregate> merging = merging(finest);
    Aggregate source = merging.orElse(finest);
    Step shared =
        binding.subqueries.share(Project.keep(source.input(), List.copyOf(source.reads())));
    List<Operator> branches = new ArrayList<>();
    for (BitSet set : sets) {
      binding.budget.spend(columns.size() + shared.columns().size(), span);
      boolean grouped = merging.isPresent() && set.cardinality() == keys.size();
      branches.add(branch(source, shared, set, grouped, absences.keySet()));
    }
    return new UnionAll(branches, branches.stream().map(Operator::columns).toList(), columns);
  }

  /**
   * The same aggregate as a merge of its own groups, which leaves each set far fewer rows to read.
   */
  private Optional<Aggregate> merging(Aggregate finest) {
    List<Output<AggregateCall>> parts = new ArrayList<>();
    List<Output<AggregateCall>> merges = new ArrayList<>();
    for (Output<AggregateCall> call : finest.calls()) {
      Column part = binding.ids.copy(call.column());
      Optional<AggregateCall> merge = call.value().merge(part);
      if (merge.isEmpty()) {
        return Optional.empty();
      }
      parts.add(new Output<>(part, call.value()));
      merges.add(new Output<>(call.column(), merge.get()));
    }
    return Optional.of(
        new Aggregate(new Aggregate(finest.input(), finest.keys(), parts), finest.keys(), merges));
  }

  /**
   * @param grouped whether the shared rows are this set's already
   */
  private Operator branch(
      Aggregate source, Step shared, BitSet set, boolean grouped, Set<Groups.Absence> absences) {
    Receive rows = new Receive(shared, binding.ids.copies(shared.columns()));
    Function<Column, Column> received =
        Projection.renaming(List.copyOf(source.reads()), rows.columns());
    List<Column> keys = source.keys().stream().map(received).toList();
    List<Output<AggregateCall>> calls = new ArrayList<>();
    for (Output<AggregateCall> call : source.calls()) {
      List<Expr> arguments =
          call.value().arguments().stream().map(argument -> argument.substitute(received)).toList();
      calls.add(
          new Output<>(binding.ids.copy(call.column()), call.value().withArguments(arguments)));
    }
    Projection padded =
        new Projection(
            grouped ? rows : new Aggregate(rows, set.stream().mapToObj(keys::get).toList(), calls),
            binding.ids);
    for (int k = 0; k < keys.size(); k++) {
      Column key = keys.get(k);
      padded.separate(set.get(k) ? key : Literal.nullOf(key.type()), key.name());
    }
    calls.forEach(
        call -> padded.separate(grouped ? call.value().arguments().get(0) : call.column(), ""));
    absences.forEach(absence -> padded.separate(absence.in(set), "grouping"));
    return padded.alone();
  }
}
