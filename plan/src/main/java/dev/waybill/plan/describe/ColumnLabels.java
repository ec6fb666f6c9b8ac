package dev.waybill.plan.describe;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Phase;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What operator lines call columns. A value keeps one label through every rename, move and merge,
 * and no two values share one: stored columns are told apart by their table's alias where that
 * differs, and the rest by a number. Two readers of one step have different rows once they are
 * joined, so their values then count as two.
 */
final class ColumnLabels {
  /** For a column that only repeats another, that other. */
  private final Map<Column, Column> repeated = new HashMap<>();

  /** The reader of each column under which a step is read, other than the step's own. */
  private final Map<Column, Receive> readers = new HashMap<>();

  /** Of those, the ones that count as values of their own, each with the value that it copies. */
  private final Map<Column, Column> copies = new HashMap<>();

  /** The columns that first have a value, with their table's alias if they are stored. */
  private final Map<Column, String> aliases = new LinkedHashMap<>();

  private final Map<Column, String> labels = new HashMap<>();

  /** Labels the columns of steps that are in the order of running. */
  ColumnLabels(List<Step> steps) {
    steps.forEach(step -> trace(step.root()));
    Map<String, Set<String>> tables = new HashMap<>();
    aliases.forEach(
        (column, alias) -> {
          if (!alias.isEmpty() && !copies.containsKey(column)) {
            tables.computeIfAbsent(fold(column.name()), name -> new HashSet<>()).add(fold(alias));
          }
        });
    Map<String, Integer> suffixes = new HashMap<>();
    Set<String> taken = new HashSet<>();
    aliases.forEach(
        (column, alias) -> {
          String written = copies.getOrDefault(column, column).name();
          String name = written.isEmpty() ? "col" : written;
          boolean shared = tables.getOrDefault(fold(name), Set.of()).size() > 1;
          String stem = shared && !alias.isEmpty() ? alias + "." + name : name;
          String label = stem;
          while (!taken.add(fold(label))) {
            label = stem + "#" + (suffixes.merge(fold(stem), 1, Integer::sum) + 1);
          }
          labels.put(column, label);
        });
  }

  ExprWriter writer() {
    return new ExprWriter(
        Dialect.TSQL,
        column -> labels.getOrDefault(origin(column), column.name()),
        column -> Optional.empty(),
        new HashSet<>());
  }

  /** The columns that a reader has under other labels than its step has. */
  List<Column> renamedBy(Receive receive) {
    return receive.columns().stream()
        .filter(column -> copies.containsKey(column) && !column.equals(receive.sentAs(column)))
        .toList();
  }

  private void trace(Operator operator) {
    operator.inputs().forEach(this::trace);
    if (operator instanceof Receive receive) {
      for (int i = 0; i < receive.columns().size(); i++) {
        Column column = receive.columns().get(i);
        if (repeat(column, receive.source().columns().get(i))) {
          readers.put(column, receive);
        }
      }
    } else if (operator instanceof Project project) {
      for (Output<Expr> output : project.outputs()) {
        if (output.value() instanceof Column value) {
          repeat(output.column(), value);
        }
      }
    } else if (operator instanceof Aggregate aggregate && aggregate.phase() == Phase.FINAL) {
      for (Output<AggregateCall> call : aggregate.calls()) {
        if (call.value().arguments().size() == 1
            && call.value().arguments().get(0) instanceof Column partial) {
          repeat(call.column(), partial);
        }
      }
    } else if (operator instanceof Join join) {
      tellApart(join);
    }
    for (Column column : operator.columns()) {
      if (!repeated.containsKey(column)) {
        aliases.putIfAbsent(column, operator instanceof Scan scan ? scan.alias() : "");
      }
    }
  }

  /** False if the column is only passed on. */
  private boolean repeat(Column column, Column value) {
    return !lineage(value).contains(column) && repeated.putIfAbsent(column, value) == null;
  }

  private void tellApart(Join join) {
    Map<Column, Column> lefts = new HashMap<>();
    join.left().columns().forEach(column -> lefts.putIfAbsent(origin(column), column));
    for (Column right : join.right().columns()) {
      Column left = lefts.get(origin(right));
      if (left != null) {
        ownReader(right, left).or(() -> ownReader(left, right)).ifPresent(this::rename);
      }
    }
  }

  private void rename(Receive reader) {
    for (Column copy : reader.columns()) {
      Column origin = origin(copy);
      repeated.remove(copy);
      copies.put(copy, copies.getOrDefault(origin, origin));
      aliases.put(copy, aliases.getOrDefault(origin, ""));
    }
  }

  /** The earliest reader by which one of two came to its value, and the other did not. */
  private Optional<Receive> ownReader(Column column, Column other) {
    List<Column> own = lineage(column);
    own.removeAll(lineage(other));
    return own.stream()
        .flatMap(each -> Stream.ofNullable(readers.get(each)))
        .reduce((later, earlier) -> earlier);
  }

  /** A column, then the one that it repeats, and so on. */
  private List<Column> lineage(Column column) {
    List<Column> lineage = new ArrayList<>();
    for (Column next = column; next != null; next = repeated.get(next)) {
      lineage.add(next);
    }
    return lineage;
  }

  private Column origin(Column column) {
    List<Column> lineage = lineage(column);
    return lineage.get(lineage.size() - 1);
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
