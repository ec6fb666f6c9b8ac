package dev.waybill.plan.function;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.AggregateCallNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One primitive aggregate of a group's rows. */
public record AggregateCall(AggregatePrimitive function, List<Expr> arguments, boolean distinct)
    implements Node {
  public AggregateCall {
    arguments = List.copyOf(arguments);
    function.type(arguments);
    Arguments.require(!distinct || !arguments.isEmpty(), function);
  }

  /** {@code COUNT_BIG(*)}. */
  public static AggregateCall countRows() {
    return new AggregateCall(Counts.COUNT_BIG, List.of(), false);
  }

  /** {@code COUNT_BIG(value)}. */
  public static AggregateCall count(Expr value) {
    return new AggregateCall(Counts.COUNT_BIG, List.of(value), false);
  }

  /** One of the values, of any type: NULL only if all are, and the same one on every run. */
  public static AggregateCall anyValue(Expr value) {
    return new AggregateCall(Extremes.ANY_VALUE, List.of(value), false);
  }

  /** The total of a bigint. */
  public static AggregateCall sum(Expr value) {
    return new AggregateCall(Sums.SUM, List.of(value), false);
  }

  public static AggregateCall min(Expr value) {
    return new AggregateCall(Extremes.MIN, List.of(value), false);
  }

  public static AggregateCall max(Expr value) {
    return new AggregateCall(Extremes.MAX, List.of(value), false);
  }

  public SqlType type() {
    return function.type(arguments);
  }

  /** A copy over other arguments of the same types. */
  /** Whether its result is one of its argument's values. */
  public boolean picksAValue() {
    return function instanceof Extremes;
  }

  public AggregateCall withArguments(List<Expr> others) {
    return new AggregateCall(function, others, distinct);
  }

  public AggregateCall withoutDistinct() {
    return new AggregateCall(function, arguments, false);
  }

  /**
   * The call that gives this one's result from its results over parts of the rows. There is none
   * for DISTINCT, since two parts can hold the same value.
   */
  public Optional<AggregateCall> merge(Column partial) {
    return distinct
        ? Optional.empty()
        : function.merger().map(merger -> new AggregateCall(merger, List.of(partial), false));
  }

  public Literal overNoRows() {
    return function.overNoRows(type());
  }

  /** Whether this can be NULL over one row or more, in which the given columns are not. */
  public boolean nullable(Set<Column> notNull) {
    return overNoRows().isNull()
        && arguments.stream().anyMatch(argument -> argument.nullable(notNull));
  }

  /** Whether the same rows give the same result, in whatever order they come. */
  public boolean repeatable() {
    return function.repeatable(type()) && arguments.stream().allMatch(Expr::deterministic);
  }

  /** Exact bounds on the result, where they are known. */
  public Optional<Range> range(ExprWriter out) {
    return type().isExact()
        ? function.range(this, out).filter(type().range()::contains)
        : Optional.empty();
  }

  public String sql(ExprWriter out) {
    return sql(out, "");
  }

  String sql(ExprWriter out, String over) {
    AggregatePrimitive.Rows rows =
        (name, list) -> name + "(" + (distinct ? "DISTINCT " : "") + list + ")" + over;
    return out.dialect() == Dialect.TSQL
        ? function.text(this, rows, out)
        : function.sql(this, rows, out);
  }

  @Override
  public Message toProto(Encoder out) {
    return AggregateCallNode.newBuilder()
        .setFunction(out.aggregateFunction(function))
        .addAllArguments(out.children(arguments))
        .setDistinct(distinct)
        .build();
  }

  private static AggregateCall fromProto(AggregateCallNode node, Decoder in) {
    return new AggregateCall(
        in.aggregateFunction(node.getFunction()),
        in.children(node.getArgumentsList(), Expr.class),
        node.getDistinct());
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(AggregateCallNode.getDefaultInstance(), AggregateCall::fromProto);
    }
  }
}
