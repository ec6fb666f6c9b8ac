package dev.waybill.planner.place;

import static java.util.stream.Collectors.joining;

import dev.waybill.catalog.Table;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Placement;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Sink;
import dev.waybill.plan.op.Top;
import dev.waybill.plan.op.UnionAll;
import dev.waybill.plan.op.Window;
import dev.waybill.plan.op.Write;
import dev.waybill.planner.estimate.Estimator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Says why each move is needed: what the operator above it needs, and where the rows are instead.
 */
final class Reasons {
  private final Estimator estimator;

  Reasons(Estimator estimator) {
    this.estimator = estimator;
  }

  String forSink(Sink sink, Candidate rows) {
    if (!(sink instanceof Write write)) {
      return "the rows are needed in one piece";
    }
    String layout = write.target().table().name() + " is " + layout(write.target());
    String subject = write.edit().isEmpty() ? "the new rows are " : "the changes are ";
    if (write.relocates()) {
      return layout + ", which the statement changes";
    }
    return rows instanceof Candidate.Moved moved
        ? layout + ", but " + subject + where(moved.input())
        : layout;
  }

  /**
   * Why an operator needs an input where it is.
   *
   * @param above the same for the operator's own rows, which answers if it would take the input
   *     anywhere
   */
  String forInput(Candidate.InPlace parent, int index, Supplier<String> above) {
    Candidate input = parent.inputs().get(index);
    Operator operator = parent.operator();
    Candidate before = input instanceof Candidate.Moved moved ? moved.input() : input;
    if (operator instanceof Join join) {
      return forJoin(join, parent, index, before).orElseGet(above);
    } else if (operator instanceof Aggregate aggregate) {
      if (!aggregate.keys().isEmpty()) {
        return "each group has rows on many distributions";
      }
      return input.placement().everywhere()
          ? "every node needs the total, so each adds up the parts for itself"
          : "the total needs the rows of every distribution";
    } else if (operator instanceof Window window) {
      if (window.order().stream().anyMatch(key -> key.column().name().equals(Scan.POSITION_NAME))) {
        return "a row that the join matches several times must change only once, but "
            + describe(before);
      }
      return window.partition().isEmpty()
          ? "the window has no PARTITION BY, so it needs every row in one place"
          : "the window is partitioned by "
              + names(window.partition())
              + ", but "
              + describe(before);
    } else if (operator instanceof Top) {
      return "TOP chooses among the first rows of every distribution";
    } else if (operator instanceof UnionAll) {
      return "each row of a UNION ALL must count once, but "
          + describe(before)
          + " and another input is not";
    }
    return above.get();
  }

  /**
   * Empty where the join would have taken the input as it was, and the move serves something later.
   */
  private Optional<String> forJoin(
      Join join, Candidate.InPlace parent, int side, Candidate before) {
    Candidate input = parent.inputs().get(side);

    Candidate other = parent.inputs().get(1 - side);
    if (JoinHints.asksFor(join, input.placement())) {
      return Optional.of("the join's " + join.hint() + " hint asks for it");
    }
    if (parent.placement().everywhere() && (side == 0 || join.kind() == Join.Kind.INNER)) {
      return Optional.empty();
    }
    String kind = join.kind().name().toLowerCase(Locale.ROOT) + " join";
    if (parent.placement().everywhere()) {
      return Optional.of("the " + kind + " decides each row on every node, as " + describe(other));
    }
    if (before.placement().everywhere() && input.placement().isDistributed()) {
      return Optional.of(
          "the " + kind + " must decide each row only once, but " + describe(before));
    }
    if (before.placement().kind() == Placement.Kind.ONE_NODE) {
      return Optional.of(
          "the rows could differ if each node computed them, so one does it for all");
    }
    if (!parent.placement().isDistributed()) {
      return Optional.of(
          "the " + kind + " needs both inputs in one place, but " + describe(before));
    }
    if (before.placement().kind() == Placement.Kind.CONTROL) {
      return Optional.of("the join runs on the compute nodes, but " + describe(before));
    }
    if (join.keys().isEmpty()) {
      return Optional.of(
          "the join has no equality to hash on, so each row must meet all the others");
    }
    // A shuffle mends the input that moves. A copy spares the other input, which is out of place.
    boolean blameOwn = input.placement().isDistributed() || isOnKeys(other, join);
    boolean leftKeys = (side == 0) == blameOwn;
    String on =
        "the join is on "
            + names(join.keys().stream().map(key -> leftKeys ? key.left() : key.right()).toList());
    return Optional.of(
        blameOwn && isOnKeys(before, join)
            ? on + ", but the other input is " + where(other) + " and this one is " + where(before)
            : on + ", but " + describe(blameOwn ? before : other));
  }

  private static boolean isOnKeys(Candidate input, Join join) {
    List<Column> keys =
        join.keys().stream().flatMap(key -> Stream.of(key.left(), key.right())).toList();
    return input.placement().isDistributed() && input.placement().groups(keys);
  }

  /** Such as "FactSales is hashed on OrderDateKey". */
  private String describe(Candidate rows) {
    Optional<Scan> table = table(rows);
    if (table.isPresent()) {
      return table.get().table().name() + " is " + layout(table.get());
    }
    return anchor(rows)
        .filter(unused -> rows.placement().isDistributed())
        .map(scan -> "the rows joined to " + scan.table().name() + " are " + layout(scan))
        .orElseGet(() -> "the input is " + where(rows));
  }

  /** The table whose rows these are, if they were only filtered and computed on. */
  private static Optional<Scan> table(Candidate rows) {
    if (!(rows instanceof Candidate.InPlace step)) {
      return Optional.empty();
    }
    if (step.operator() instanceof Scan scan) {
      return Optional.of(scan);
    }
    return step.inputs().size() == 1
            && step.placement().kind() == step.inputs().get(0).placement().kind()
        ? table(step.inputs().get(0))
        : Optional.empty();
  }

  /** A distributed table that has not moved, and so decides where these rows are. */
  private static Optional<Scan> anchor(Candidate rows) {
    if (!(rows instanceof Candidate.InPlace step)
        || !step.placement().isDistributed()
        || step.operator() instanceof UnionAll
        || (step.operator() instanceof Join join && join.kind() == Join.Kind.FULL)) {
      return Optional.empty();
    }
    return step.operator() instanceof Scan scan
        ? Optional.of(scan)
        : step.inputs().stream()
            .limit(isOuterJoin(step) ? 1 : 2)
            .flatMap(in -> anchor(in).stream())
            .findFirst();
  }

  private static boolean isOuterJoin(Candidate.InPlace step) {
    return step.operator() instanceof Join join && join.kind() != Join.Kind.INNER;
  }

  /** From the table's definition: a scan forgets a distribution column that it does not read. */
  private String layout(Scan scan) {
    Table table = estimator.table(scan);
    return switch (table.layout().distribution()) {
      case REPLICATE -> "replicated";
      case ROUND_ROBIN -> "round-robin";
      case HASH ->
          table.layout().hashColumns().stream()
              .map(id -> table.column(id).name())
              .collect(joining(", ", "hashed on ", ""));
    };
  }

  private static String where(Candidate rows) {
    Placement placement = rows.placement();
    return switch (placement.kind()) {
      case REPLICATED -> "replicated";
      case CONSTANT -> "written in the statement";
      case ONE_NODE -> "computed on one node";
      case CONTROL -> "on the control node";
      case DISTRIBUTED ->
          placement.hashes().isEmpty()
              ? "spread over the distributions"
              : "hashed on " + names(placement.hashes().get(0).columns());
    };
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(Column::name).distinct().collect(joining(", "));
  }
}
