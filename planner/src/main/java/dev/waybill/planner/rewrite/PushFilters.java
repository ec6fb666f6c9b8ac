package dev.waybill.planner.rewrite;

import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.NullRejection;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.UnionAll;
import dev.waybill.plan.op.Unnest;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.op.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Applies each condition as early as it keeps the same rows. As on Synapse, it may then meet, and
 * fail on, a row that a join would have dropped. A non-deterministic one stays where it was
 * written, since moving it changes how often it is drawn.
 */
final class PushFilters {
  /**
   * Chooses what to test below an aggregate: the conditions on its keys, or some that they imply.
   */
  interface Below {
    List<Expr> of(Aggregate aggregate, List<Expr> conditions);
  }

  private final Below below;

  private PushFilters(Below below) {
    this.below = below;
  }

  static Operator apply(Operator root) {
    return apply(root, (aggregate, conditions) -> conditions);
  }

  static Operator apply(Operator root, Below below) {
    return new PushFilters(below).push(root, List.of());
  }

  private Operator push(Operator operator, List<Expr> conditions) {
    return push(operator, conditions, Set.of());
  }

  /**
   * @param conditions all deterministic
   * @param matched columns on which a join further up drops the rows that are NULL
   */
  private Operator push(Operator operator, List<Expr> conditions, Set<Column> matched) {
    if (operator instanceof Filter filter) {
      List<Expr> moving = new ArrayList<>();
      List<Expr> staying = new ArrayList<>();
      Conjuncts.of(filter.condition())
          .forEach(term -> (term.deterministic() ? moving : staying).add(term));
      moving.addAll(conditions);
      return Filter.of(push(filter.input(), moving.stream().distinct().toList(), matched), staying);
    } else if (operator instanceof Project project) {
      Map<Column, Expr> definitions = project.definitions();
      boolean blocked = project.input() instanceof Aggregate || project.input() instanceof Window;
      return pushSome(
          project,
          conditions,
          term ->
              blocked && computedUses(term, definitions) > 1
                  ? Optional.empty()
                  : Substitution.through(definitions, term),
          matched.stream()
              .map(definitions::get)
              .filter(Column.class::isInstance)
              .map(Column.class::cast)
              .collect(Collectors.toSet()));
    } else if (operator instanceof Aggregate aggregate && !aggregate.keys().isEmpty()) {
      List<Expr> moving =
          below.of(
              aggregate,
              conditions.stream()
                  .flatMap(term -> dropsWholeGroups(term, aggregate.keys()).stream())
                  .toList());
      return Filter.of(
          aggregate.mapInputs(input -> push(input, moving)),
          conditions.stream().filter(term -> !moving.contains(term)).toList());
    } else if (operator instanceof Window window) {
      return pushSome(
          window, conditions, term -> dropsWholeGroups(term, window.partition()), Set.of());
    } else if (operator instanceof Unnest unnest) {
      return pushSome(
          unnest,
          conditions,
          term -> Optional.of(term).filter(t -> Collections.disjoint(t.columns(), unnest.fields())),
          Set.of());
    } else if (operator instanceof UnionAll union) {
      return pushIntoBranches(union, conditions);
    } else if (operator instanceof Join join) {
      return pushIntoJoin(join, conditions, matched);
    }
    return Filter.of(operator.mapInputs(input -> push(input, List.of())), conditions);
  }

  /** Below a projection, each would be computed by itself. */
  private static int computedUses(Expr term, Map<Column, Expr> definitions) {
    return term instanceof Column column
        ? (definitions.getOrDefault(column, column).children().isEmpty() ? 0 : 1)
        : term.children().stream().mapToInt(child -> computedUses(child, definitions)).sum();
  }

  private Operator pushSome(
      Operator operator,
      List<Expr> conditions,
      Function<Expr, Optional<Expr>> restated,
      Set<Column> matched) {
    List<Expr> moving = new ArrayList<>();
    List<Expr> staying = new ArrayList<>();
    for (Expr term : conditions) {
      restated.apply(term).ifPresentOrElse(moving::add, () -> staying.add(term));
    }
    return Filter.of(operator.mapInputs(input -> push(input, moving, matched)), staying);
  }

  /** Under the default collation 'a' and 'A' are one group, which a condition must not split. */
  private static Optional<Expr> dropsWholeGroups(Expr term, List<Column> keys) {
    Set<Column> read = term.columns();
    boolean exact = read.stream().allMatch(column -> column.type().exactEquality());
    return Optional.of(term)
        .filter(t -> keys.containsAll(read) && (exact || Conjuncts.comparesOnly(term)));
  }

  private Operator pushIntoBranches(UnionAll union, List<Expr> conditions) {
    List<Operator> inputs = new ArrayList<>();
    List<List<Column>> sources = new ArrayList<>();
    for (int i = 0; i < union.inputs().size(); i++) {
      List<Column> source = union.sources().get(i);
      List<Expr> own =
          conditions.stream()
              .map(term -> term.substitute(column -> source.get(union.columns().indexOf(column))))
              .toList();
      Operator branch = union.inputs().get(i);
      if (own.stream().noneMatch(term -> Contradictions.excludes(term, branch))) {
        inputs.add(push(branch, own));
        sources.add(source);
      }
    }
    if (inputs.size() > 1) {
      return new UnionAll(inputs, sources, union.columns());
    }
    return inputs.isEmpty()
        ? Values.empty(union.columns())
        : new Project(
            inputs.get(0),
            IntStream.range(0, union.columns().size())
                .mapToObj(i -> new Output<Expr>(union.columns().get(i), sources.get(0).get(i)))
                .toList());
  }

  private Operator pushIntoJoin(Join written, List<Expr> conditions, Set<Column> matched) {
    Join join = withoutUselessPadding(written, conditions, matched);
    Join.Kind kind = join.kind();
    Side left = new Side(join.left());
    Side right = new Side(join.right());
    List<Expr> on = new ArrayList<>();
    List<Expr> above = new ArrayList<>();

    // A row that fails ON is still output if its side is preserved, so ON cannot filter that side.
    boolean onFiltersLeft = kind == Join.Kind.INNER || kind == Join.Kind.SEMI;
    List<Side> onTargets =
        onFiltersLeft ? List.of(left, right) : kind == Join.Kind.FULL ? List.of() : List.of(right);
    Conjuncts.of(join.condition()).forEach(term -> distribute(term, onTargets, on));

    // Filtering a side that is padded would turn its rows into padding instead of dropping them.
    List<Side> targets =
        kind == Join.Kind.INNER
            ? List.of(left, right)
            : kind == Join.Kind.FULL ? List.of() : List.of(left);
    conditions.forEach(term -> distribute(term, targets, kind == Join.Kind.INNER ? on : above));
    Set<Column> keys = NullRejection.columns(And.of(on));
    onTargets.forEach(side -> side.matched.addAll(keys));
    targets.forEach(side -> side.matched.addAll(matched));

    return Filter.of(
        new Join(kind, left.filtered(), right.filtered(), And.of(on)).with(written.hint()), above);
  }

  private static void distribute(Expr term, List<Side> sides, List<Expr> otherwise) {
    Set<Column> read = term.columns();
    for (Side side : sides) {
      if (term.deterministic() && side.columns.containsAll(read)) {
        side.conditions.add(term);
        return;
      }
    }
    otherwise.add(term);
    sides.forEach(side -> side.conditions.addAll(And.split(Conjuncts.implied(term, side.columns))));
  }

  /** Padding that the conditions and joins above would drop need not be made. */
  private static Join withoutUselessPadding(Join join, List<Expr> conditions, Set<Column> matched) {
    if (join.kind() != Join.Kind.LEFT && join.kind() != Join.Kind.FULL) {
      return join;
    }
    Set<Column> notNull = new HashSet<>(matched);
    notNull.addAll(NullRejection.columns(And.of(conditions)));
    boolean padLeft =
        join.kind() == Join.Kind.FULL && Collections.disjoint(notNull, join.left().columns());
    boolean padRight = Collections.disjoint(notNull, join.right().columns());
    if (padLeft) {
      return padRight
          ? join
          : new Join(Join.Kind.LEFT, join.right(), join.left(), join.condition());
    }
    return new Join(
        padRight ? Join.Kind.LEFT : Join.Kind.INNER, join.left(), join.right(), join.condition());
  }

  private final class Side {
    final Operator rows;
    final Set<Column> columns;
    final Set<Expr> conditions = new LinkedHashSet<>();

    final Set<Column> matched = new HashSet<>();

    Side(Operator rows) {
      this.rows = rows;
      this.columns = new HashSet<>(rows.columns());
    }

    Operator filtered() {
      return push(rows, List.copyOf(conditions), matched);
    }
  }
}
