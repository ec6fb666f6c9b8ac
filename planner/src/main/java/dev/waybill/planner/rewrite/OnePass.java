package dev.waybill.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Case;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.expr.Comparison;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Or;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Computes totals of one {@link Total#kind} in one row. The rows that any of them wants are grouped
 * by the conditions that they meet, and each total then merges its own few groups. That costs a row
 * one test for each condition, where a CASE in every call would cost one for each call.
 */
final class OnePass {
  private static final Literal MET = Literal.of(SqlType.BIT, true);
  private static final Literal UNMET = Literal.of(SqlType.BIT, false);

  private final List<Total> totals;
  private final Total first;
  private final Columns ids;
  private final List<Expr> common;

  /** For each condition, the column that says whether a row meets it. */
  private final Map<Expr, Column> flags = new LinkedHashMap<>();

  private OnePass(List<Total> totals, Columns ids) {
    this.totals = totals;
    this.first = totals.get(0);
    this.ids = ids;
    this.common =
        first.own().stream()
            .filter(term -> totals.stream().allMatch(total -> total.own().contains(term)))
            .toList();
  }

  static Operator of(List<Total> totals, Columns ids) {
    Operator row = new OnePass(totals, ids).aggregate();
    for (int level = 0; ; level++) {
      int at = level;
      List<Project> projects =
          totals.stream().flatMap(total -> total.above().stream().skip(at).limit(1)).toList();
      if (projects.isEmpty()) {
        return row;
      }
      Set<Column> there = Set.copyOf(row.columns());
      row =
          Project.extend(
              row,
              projects.stream()
                  .flatMap(project -> project.outputs().stream())
                  .filter(output -> !there.contains(output.column()))
                  .toList());
    }
  }

  private Expr condition(Total total) {
    return And.of(total.own().stream().filter(term -> !common.contains(term)).toList());
  }

  private Aggregate aggregate() {
    List<Expr> conditions = totals.stream().map(this::condition).distinct().toList();
    List<Expr> where = new ArrayList<>(common);
    if (!conditions.contains(Literal.TRUE)) {
      where.add(Or.of(conditions));
    }
    // These come last, since the others may be what keeps them from failing.
    where.addAll(first.fixed());
    if (conditions.size() == 1) {
      return new Aggregate(
          Filter.of(first.rows(), where),
          List.of(),
          totals.stream().flatMap(total -> total.calls().stream()).toList());
    }
    List<Output<Expr>> keys = new ArrayList<>();
    for (Expr condition : conditions) {
      Column flag = ids.create("$when" + (flags.size() + 1), SqlType.BIT);
      flags.put(condition, flag);
      keys.add(new Output<>(flag, new Case(List.of(new Case.When(condition, MET)), UNMET)));
    }
    List<Output<Expr>> values =
        first.distinct().stream()
            .map(value -> new Output<>(ids.create("value", value.type()), value))
            .toList();
    keys.addAll(values);
    return grouped(
        Project.extend(Filter.of(first.rows(), where), keys),
        Output.columns(keys),
        Output.columns(values));
  }

  /**
   * @param values holds the argument of DISTINCT, if there is one. Its groups then stay apart for
   *     one more level, so that each total counts a value once
   */
  private Aggregate grouped(Operator rows, List<Column> keys, List<Column> values) {
    Map<AggregateCall, Column> parts = new LinkedHashMap<>();
    List<Output<AggregateCall>> chosen = new ArrayList<>();
    List<Output<AggregateCall>> last = new ArrayList<>();
    for (Total total : totals) {
      for (Output<AggregateCall> output : total.calls()) {
        AggregateCall call = output.value();
        Column column = output.column();
        AggregateCall own;
        if (call.distinct()) {
          own = AggregateCall.anyValue(where(total, values.get(0)));
        } else {
          Column part = parts.computeIfAbsent(call, unused -> ids.copy(column));
          own = call.merge(part).orElseThrow().withArguments(List.of(where(total, part)));
        }
        Column result =
            values.isEmpty()
                ? column
                : ids.create(call.distinct() ? "value" : column.name(), own.type());
        chosen.add(new Output<>(result, own));
        last.add(
            new Output<>(
                column,
                call.distinct()
                    ? call.withoutDistinct().withArguments(List.of(result))
                    : call.merge(result).orElseThrow()));
      }
    }
    List<Output<AggregateCall>> calls =
        parts.entrySet().stream()
            .map(part -> new Output<>(part.getValue(), part.getKey()))
            .toList();
    Aggregate merged = new Aggregate(new Aggregate(rows, keys, calls), values, chosen);
    return values.isEmpty() ? merged : new Aggregate(merged, List.of(), last);
  }

  /** A value in the groups that a total wants, and NULL in the others. */
  private Expr where(Total total, Column value) {
    Expr met = new Comparison(Comparison.Op.EQ, requireNonNull(flags.get(condition(total))), MET);
    return new Case(List.of(new Case.When(met, value)), Literal.nullOf(value.type()));
  }
}
