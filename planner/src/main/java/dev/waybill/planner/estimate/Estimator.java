package dev.waybill.planner.estimate;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Contents;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Table;
import dev.waybill.plan.expr.Case;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.function.WindowCall;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Estimate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Leaf;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Placement;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Top;
import dev.waybill.plan.op.UnionAll;
import dev.waybill.plan.op.Unnest;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.op.Window;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Derives an operator's profile from those of its inputs. */
public final class Estimator {
  private final Catalog catalog;

  private final Optional<Catalog> past;

  /** A write's query may scan tables as they were in a past catalog. */
  public Estimator(Catalog catalog, Optional<Catalog> past) {
    this.past = past;
    this.catalog = catalog;
  }

  public Table table(Scan scan) {
    Name name = new Name(scan.table().schema(), scan.table().name());
    return past.flatMap(old -> old.table(name))
        .filter(
            old ->
                old.id().equals(scan.table().id())
                    && old.contents()
                        .map(Contents::version)
                        .orElse("")
                        .equals(scan.table().version()))
        .or(() -> catalog.table(name))
        .orElseThrow();
  }

  /** The profile of a tree of operators, as it stands. */
  public Profile profile(Operator operator) {
    return profile(operator, operator.inputs().stream().map(this::profile).toList());
  }

  public Profile profile(Operator operator, List<Profile> inputs) {
    if (operator instanceof Scan scan) {
      return TableProfiles.of(scan, table(scan));
    } else if (operator instanceof Values values) {
      return new Profile(values.rows().size(), new HashMap<>(), inputs, List.of());
    } else if (operator instanceof Leaf leaf) {
      Estimate expected = leaf.expectedRows();
      return new Profile(expected.rows(), new HashMap<>(), inputs, expected.guesses());
    } else if (operator instanceof Filter filter) {
      return filter(filter, inputs.get(0));
    } else if (operator instanceof Project project) {
      return project(project, inputs.get(0));
    } else if (operator instanceof Join join) {
      return JoinProfile.of(join, inputs.get(0), inputs.get(1));
    } else if (operator instanceof Aggregate aggregate) {
      return aggregate(aggregate, inputs.get(0), 1, Placement.CONTROL);
    } else if (operator instanceof Window window) {
      return window(window, inputs.get(0));
    } else if (operator instanceof Top top) {
      return top(top, inputs.get(0), 1);
    } else if (operator instanceof Unnest unnest) {
      Profile input = inputs.get(0);
      String guess = unnest.function() + " is guessed to give 10 rows a call";
      return new Profile(10 * input.rows(), input.columns(), inputs, List.of(guess));
    } else if (operator instanceof UnionAll union) {
      return union(union, inputs);
    }
    return inputs.get(0).passedOn();
  }

  private static Profile filter(Filter filter, Profile input) {
    Map<Column, ColumnProfile> columns = input.columns();
    Set<String> guesses = new LinkedHashSet<>();
    double share = new Selectivity(columns, input.rows(), guesses).apply(filter.condition());
    return new Profile(atLeastOne(input.rows() * share, input), columns, List.of(input), guesses);
  }

  private static Profile project(Project project, Profile input) {
    Map<Column, ColumnProfile> columns = new HashMap<>();
    Map<Set<Column>, Map<Column, Integer>> choices = new HashMap<>();
    for (Output<Expr> output : project.outputs()) {
      Optional<Column> same = Selectivity.column(output.value());
      if (same.isPresent()) {
        columns.put(output.column(), input.column(same.get()));
      } else if (output.value().columns().isEmpty() && output.value().deterministic()) {
        columns.put(output.column(), ColumnProfile.counted(1, 1));
      } else if (output.value() instanceof Case choice
          && choice.results().stream().allMatch(Literal.class::isInstance)) {
        choices
            .computeIfAbsent(choice.columns(), unused -> new HashMap<>())
            .put(output.column(), Set.copyOf(choice.results()).size());
      } else if (output.value().deterministic()) {
        // A function has no more values than its arguments.
        double arguments = 1;
        for (Column column : output.value().columns()) {
          arguments *= input.distinct(column);
        }
        columns.put(output.column(), ColumnProfile.guessed(input.rows()).within(arguments));
      }
    }
    // CASEs on the same columns cut them into pieces together, so their cuts add up.
    for (Map<Column, Integer> alike : choices.values()) {
      Object together = new Object();
      int pieces = 1 + alike.values().stream().mapToInt(values -> values - 1).sum();
      alike.forEach(
          (column, values) ->
              columns.put(column, ColumnProfile.counted(values, pieces).in(together)));
    }
    return new Profile(input.rows(), columns, List.of(input), List.of());
  }

  /** The groups of an aggregate that runs on its own in each of so many places. */
  public static Profile aggregate(
      Aggregate aggregate, Profile input, int places, Placement placement) {
    Set<String> guesses = new LinkedHashSet<>();
    double rows = places;
    if (!aggregate.keys().isEmpty()) {
      double combinations = combinations(aggregate.keys(), input, guesses);
      // Each place sees the groups that its share of the rows happens to fall in.
      double seen = -Math.expm1(-input.rows() / places / combinations);
      rows =
          Math.min(
              input.rows(), Math.max(combinations, places == 1 ? 0 : places * combinations * seen));
      // A group is in no more places than it has values of the column that placed its rows.
      for (Column placing : placing(placement, input)) {
        List<Column> finer =
            Stream.concat(aggregate.keys().stream(), Stream.of(placing)).distinct().toList();
        rows = Math.min(rows, Math.max(combinations, combinations(finer, input, new HashSet<>())));
      }
    }
    Map<Column, ColumnProfile> columns = new HashMap<>();
    aggregate.keys().forEach(key -> columns.put(key, input.column(key)));
    for (Output<AggregateCall> call : aggregate.calls()) {
      if (call.value().picksAValue()) {
        Selectivity.column(call.value().arguments().get(0))
            .filter(input::knows)
            .ifPresent(source -> columns.put(call.column(), input.column(source).picked(1)));
      }
    }
    return new Profile(rows, columns, List.of(input), guesses);
  }

  /** The columns with statistics of which each, by itself, says where a row is. */
  private static List<Column> placing(Placement placement, Profile rows) {
    return placement.hashes().stream()
        .filter(hash -> hash.keys().size() == 1)
        .flatMap(hash -> hash.keys().get(0).stream())
        .filter(rows::knows)
        .toList();
  }

  /** A rank is taken to run from 1 to the size of a partition. */
  private static Profile window(Window window, Profile input) {
    Map<Column, ColumnProfile> columns = input.columns();
    Set<String> guesses = new HashSet<>();
    double size = input.rows() / combinations(window.partition(), input, guesses);
    for (Output<WindowCall> call : window.calls()) {
      if (guesses.isEmpty()
          && (call.value().equals(WindowCall.rowNumber())
              || call.value().equals(WindowCall.rank()))) {
        columns.put(
            call.column(), ColumnProfile.counting(Math.max(1, Math.rint(size)), input.rows()));
      }
    }
    return new Profile(input.rows(), columns, List.of(input), List.of());
  }

  private static double combinations(List<Column> keys, Profile input, Set<String> guesses) {
    // Columns of one table have no more combinations than it has rows here.
    Map<Object, Double> byTable = new LinkedHashMap<>();
    double weight = 1;
    for (Column key : input.byValues(keys)) {
      double values = input.distinct(key);
      if (!input.knows(key)) {
        // Guesses multiplied would soon make every row a group, so each counts half the one before.
        values = Math.pow(values, weight);
        weight /= 2;
        guesses.add(key.name() + " has no statistics");
      }
      ColumnProfile column = input.column(key);
      double before = byTable.getOrDefault(column.source().table(), 1.0);
      byTable.put(
          column.source().table(),
          Math.min(before * values, Math.max(before, column.sourceRows())));
    }
    double combinations = 1;
    for (double values : byTable.values()) {
      combinations = Math.min(combinations * values, Math.max(1, input.rows()));
    }
    return combinations;
  }

  /** The rows of a TOP that runs on its own in each of so many places. */
  public static Profile top(Top top, Profile input, int places) {
    double rows = Math.min(input.rows(), (double) top.count() * places);
    return new Profile(rows, input.columns(), List.of(input), List.of());
  }

  private static Profile union(UnionAll union, List<Profile> inputs) {
    double rows = inputs.stream().mapToDouble(Profile::rows).sum();
    int largest = 0;
    for (int i = 0; i < inputs.size(); i++) {
      largest = inputs.get(i).rows() > inputs.get(largest).rows() ? i : largest;
    }
    Profile sample = inputs.get(largest).renamed(union.sources().get(largest), union.columns());
    return new Profile(rows, sample.columns(), inputs, List.of());
  }

  /** An estimate of no rows would make everything above it look free. */
  static double atLeastOne(double rows, Profile input) {
    return Math.max(rows, Math.min(1, input.rows()));
  }
}
