package dev.waybill.planner.narrow;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Table;
import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Comparison;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.InList;
import dev.waybill.plan.expr.IsNull;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Or;
import dev.waybill.plan.file.NumberLine;
import dev.waybill.plan.file.PartitionFunction;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.rewrite.Steps;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Optional;

/**
 * Tells each scan of a partitioned table which partitions the filter above it can pass. The filter
 * stays, so a condition that is not understood here only leaves more to read.
 */
public final class PrunePartitions {
  private final Catalog catalog;

  private PrunePartitions(Catalog catalog) {
    this.catalog = catalog;
  }

  /** The same steps and operators, some of whose scans read fewer partitions. */
  public static Step in(Step last, Catalog catalog) {
    PrunePartitions pruning = new PrunePartitions(catalog);
    boolean any =
        last.allOperators()
            .anyMatch(leaf -> leaf instanceof Scan scan && pruning.function(scan).isPresent());
    return any ? Steps.mapPlaced(last, pruning::operator) : last;
  }

  private Optional<PartitionFunction> function(Scan scan) {
    return catalog
        .table(new Name(scan.table().schema(), scan.table().name()))
        .filter(table -> table.id().equals(scan.table().id()))
        .flatMap(Table::partitionFunction)
        .filter(PartitionFunction::isBounded);
  }

  private Operator operator(Operator operator) {

    return operator instanceof Filter filter && filter.input() instanceof Scan scan
        ? new Filter(pruned(scan, filter.condition()), filter.condition())
        : operator.mapInputs(this::operator);
  }

  private Scan pruned(Scan scan, Expr condition) {
    for (PartitionFunction function : function(scan).stream().toList()) {
      for (Scan.Field field : scan.fields()) {
        if (field.id() == function.field()) {
          BitSet passing = new Passing(function, field.column()).of(condition);
          if (passing.cardinality() < function.count()) {
            return scan.within(function.choose(passing));
          }
        }
      }
    }
    return scan;
  }

  /** Finds the partitions in which a condition may be true. */
  private record Passing(PartitionFunction function, Column column) {
    BitSet of(Expr condition) {
      if (condition instanceof And and) {
        BitSet common = all();
        and.terms().forEach(term -> common.and(of(term)));
        return common;
      }
      if (condition instanceof Or || condition instanceof InList) {
        BitSet any = new BitSet();
        if (condition instanceof InList list) {
          list.values().forEach(value -> any.or(compared(Comparison.Op.EQ, list.operand(), value)));
        } else {
          condition.children().forEach(term -> any.or(of(term)));
        }
        return any;
      }
      if (condition instanceof Comparison comparison) {
        BitSet both = compared(comparison.op(), comparison.left(), comparison.right());
        both.and(compared(comparison.op().flipped(), comparison.right(), comparison.left()));
        return both;
      }
      return condition instanceof IsNull test && test.operand().equals(column)
          ? between(1, 1)
          : all();
    }

    private BitSet compared(Comparison.Op op, Expr subject, Expr value) {
      if (!bare(subject).equals(column)
          || !(bare(value) instanceof Literal literal)
          || NumberLine.of(literal).isEmpty()) {
        return all();
      }
      BigDecimal at = NumberLine.of(literal).orElseThrow();
      return switch (op) {
        case EQ, NOT_DISTINCT -> between(function.of(at), function.of(at));
        case LT -> between(1, function.justBelow(at));
        case LE -> between(1, function.of(at));
        case GT -> between(function.justAbove(at), function.count());
        case GE -> between(function.of(at), function.count());
        case NE, DISTINCT -> all();
      };
    }

    /** Without the casts that leave a value at its position. A datetime's 1/300 s would move. */
    private static Expr bare(Expr value) {
      if (value instanceof Cast cast && cast.lossless()) {
        SqlType from = cast.operand().type();
        boolean day = from.kind() == SqlType.Kind.DATE && cast.type().isTemporal();
        if (day
            || from.isString()
            || (from.isExact() && cast.type().isExact())
            || (from.isTemporal() && from.kind() == cast.type().kind())) {
          return bare(cast.operand());
        }
      }
      return value;
    }

    private BitSet all() {
      return between(1, function.count());
    }

    private static BitSet between(int first, int last) {
      BitSet numbers = new BitSet();
      numbers.set(first, last + 1);
      return numbers;
    }
  }
}
