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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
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
  /** Rows that are computed once, and the aggregate that gives a set's groups from them. */
  private record Level(BitSet set, Aggregate source, Step shared) {}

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
    BitSet all = new BitSet();
    all.set(0, keys.size());
    Deque<Level> levels = new ArrayDeque<>(List.of(level(all, merging.orElse(finest))));
    List<Operator> branches = new ArrayList<>();
    for (int i = 0; i < sets.size(); i++) {
      BitSet set = sets.get(i);
      while (!within(set, levels.getFirst().set)) {
        levels.removeFirst();
      }
      Level from = levels.getFirst();
      binding.budget.spend(columns.size() + from.shared.columns().size(), span);
      if (merging.isPresent() && !set.equals(from.set) && servesNext(sets, i)) {
        from = level(set, merging(regroup(from, set)).orElseThrow());
        levels.addFirst(from);
      }
      boolean grouped = merging.isPresent() && set.equals(from.set);
      branches.add(branch(regroup(from, set), set, grouped, keys, absences.keySet()));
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

  private Level level(BitSet set, Aggregate source) {
    return new Level(
        set,
        source,
        binding.subqueries.share(Project.keep(source.input(), List.copyOf(source.reads()))));
  }

  private static boolean within(BitSet some, BitSet all) {
    return some.stream().allMatch(all::get);
  }

  /** Keeping a set's groups pays if the next two can be merged from them, as in a ROLLUP. */
  private static boolean servesNext(List<BitSet> sets, int index) {
    return index + 2 < sets.size()
        && sets.subList(index + 1, index + 3).stream()
            .allMatch(next -> within(next, sets.get(index)));
  }

  /** A level's aggregate, on only a set's keys and under columns of its own. */
  private Aggregate regroup(Level level, BitSet set) {
    Aggregate source = level.source;
    Receive rows = new Receive(level.shared, binding.ids.copies(level.shared.columns()));
    Function<Column, Column> received =
        Projection.renaming(List.copyOf(source.reads()), rows.columns());
    List<Output<AggregateCall>> calls = new ArrayList<>();
    for (Output<AggregateCall> call : source.calls()) {
      List<Expr> arguments =
          call.value().arguments().stream().map(argument -> argument.substitute(received)).toList();
      calls.add(
          new Output<>(binding.ids.copy(call.column()), call.value().withArguments(arguments)));
    }
    return new Aggregate(
        rows, set.stream().mapToObj(k -> key(source, level.set, k)).map(received).toList(), calls);
  }

  /** A key by its place among all, from an aggregate that has only a set of them. */
  private static Column key(Aggregate aggregate, BitSet set, int place) {
    return aggregate.keys().get(set.get(0, place).cardinality());
  }

  /**
   * @param grouped whether the aggregate's input has this set's groups already
   */
  private Operator branch(
      Aggregate aggregate,
      BitSet set,
      boolean grouped,
      List<Column> keys,
      Set<Groups.Absence> absences) {
    Projection padded = new Projection(grouped ? aggregate.input() : aggregate, binding.ids);
    for (int k = 0; k < keys.size(); k++) {
      Column key = keys.get(k);
      padded.separate(set.get(k) ? key(aggregate, set, k) : Literal.nullOf(key.type()), key.name());
    }
    aggregate
        .calls()
        .forEach(
            call -> padded.separate(grouped ? call.value().arguments().get(0) : call.column(), ""));
    absences.forEach(absence -> padded.separate(absence.in(set), "grouping"));
    return padded.alone();
  }
}
