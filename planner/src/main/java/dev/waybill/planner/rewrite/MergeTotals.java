package dev.waybill.planner.rewrite;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.wire.Shape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads tables once for several of their totals that are joined side by side, as the subqueries of
 * a SELECT list are. The first takes over the work of the others, whose joins go.
 */
final class MergeTotals {
  /** One pass skips fewer files than each would, and must test its rows. Two do not repay that. */
  private static final int LEAST_CONDITIONS = 3;

  /** Each one more can double the groups. */
  private static final int MOST_CONDITIONS = 16;

  private final Columns ids;

  MergeTotals(Columns ids) {
    this.ids = ids;
  }

  Operator apply(Operator root) {
    // Each of these passes on the columns of the one before it.
    List<Operator> spine = new ArrayList<>(List.of(root));
    while (passesOn(spine.get(0)) && !RowCounts.isTotal(spine.get(0))) {
      spine.add(0, spine.get(0).inputs().get(0));
    }
    Map<Integer, Operator> merged = new HashMap<>();
    Set<Integer> dropped = new HashSet<>();
    for (List<Place> pass : passes(spine)) {
      Operator read = pass.get(0).total.rows();
      merged.put(
          pass.get(0).index,
          OnePass.of(pass.stream().map(place -> place.total.over(read)).toList(), ids));
      pass.stream().skip(1).forEach(place -> dropped.add(place.index));
    }

    Set<Column> early = new LinkedHashSet<>();
    dropped.stream().sorted().forEach(i -> early.addAll(spine.get(i).inputs().get(1).columns()));
    Operator rows = merged.containsKey(0) ? merged.get(0) : spine.get(0).mapInputs(this::apply);
    for (int i = 1; i < spine.size(); i++) {
      if (!(spine.get(i) instanceof Join join)) {
        rows = keeping(early, spine.get(i).withInputs(List.of(rows)));
      } else if (dropped.contains(i)) {
        join.right().columns().forEach(early::remove);
        rows = Filter.of(rows, List.of(join.condition()));
      } else {
        Operator right = merged.containsKey(i) ? merged.get(i) : apply(join.right());
        rows = join.withInputs(List.of(rows, right));
      }
    }
    return merged.isEmpty() ? rows : Project.keep(rows, root.columns());
  }

  private static boolean passesOn(Operator operator) {
    return operator instanceof Filter
        || operator instanceof Project
        || (operator instanceof Join join && join.kind() != Join.Kind.FULL);
  }

  /** Lets the columns of totals that now come early through a projection. */
  private static Operator keeping(Set<Column> early, Operator operator) {
    if (early.isEmpty() || !(operator instanceof Project project)) {
      return operator;
    }
    var outputs = new ArrayList<>(project.outputs());
    project.input().columns().stream()
        .filter(early::contains)
        .map(Output::of)
        .forEach(outputs::add);
    return new Project(project.input(), outputs);
  }

  /** A total that starts the spine, or that the join at this index adds. */
  private record Place(int index, Total total) {}

  private static List<List<Place>> passes(List<Operator> spine) {
    Map<Integer, Operator> totals = new TreeMap<>(Map.of(0, spine.get(0)));
    for (int i = 1; i < spine.size(); i++) {
      if (spine.get(i) instanceof Join join
          && join.kind() == Join.Kind.INNER
          && join.hint() == Join.Hint.NONE) {
        totals.put(i, join.right());
      }
    }
    totals.values().removeIf(operator -> !RowCounts.isTotal(operator));
    if (totals.size() < 2) {
      return List.of();
    }
    List<Place> places = new ArrayList<>();
    totals.forEach((i, op) -> Total.of(op).ifPresent(total -> places.add(new Place(i, total))));

    List<List<Place>> passes = new ArrayList<>();
    for (List<Place> ofRows : split(places, place -> Shape.of(List.of(place.total.rows())))) {
      Operator rows = ofRows.get(0).total.rows();
      for (List<Place> alike : split(ofRows, place -> place.total.over(rows).kind())) {
        passes.addAll(passesOf(alike, place -> place.total.over(rows).own()));
      }
    }
    passes.removeIf(pass -> pass.size() < 2);
    return passes;
  }

  private static Collection<List<Place>> passesOf(
      List<Place> alike, Function<Place, Object> condition) {
    List<Object> conditions = alike.stream().map(condition).distinct().toList();
    int each = conditions.size() < LEAST_CONDITIONS ? 1 : MOST_CONDITIONS;
    return split(alike, place -> conditions.indexOf(condition.apply(place)) / each);
  }

  private static Collection<List<Place>> split(List<Place> places, Function<Place, Object> by) {
    return places.stream().collect(groupingBy(by, LinkedHashMap::new, toList())).values();
  }
}
