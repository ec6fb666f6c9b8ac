package dev.waybill.plan.function;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.WindowCallNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One primitive window function. Its operator holds the partition and the order. */
public record WindowCall(WindowPrimitive function, List<Expr> arguments, Optional<Frame> frame)
    implements Node {
  public WindowCall {
    arguments = List.copyOf(arguments);
    function.type(arguments);
    Arguments.require(frame.isEmpty() || function.allowsFrame(), function);
  }

  public static WindowCall rowNumber() {
    return new WindowCall(Windows.Ranking.ROW_NUMBER, List.of(), Optional.empty());
  }

  public static WindowCall rank() {
    return new WindowCall(Windows.Ranking.RANK, List.of(), Optional.empty());
  }

  /** An aggregate with OVER. */
  public static WindowCall of(AggregateCall call, Optional<Frame> frame) {
    if (call.distinct()) {
      throw new StatementException(ErrorCode.INVALID_QUERY, "DISTINCT cannot be used with OVER");
    }
    return new WindowCall(new FramedAggregate(call.function()), call.arguments(), frame);
  }

  public SqlType type() {
    return function.type(arguments);
  }

  /** A copy over other arguments of the same types. */
  public WindowCall withArguments(List<Expr> others) {
    return new WindowCall(function, others, frame);
  }

  public WindowCall withFrame(Optional<Frame> other) {
    return new WindowCall(function, arguments, other);
  }

  /** Whether this can be NULL where the given columns never are. */
  public boolean nullable(Set<Column> notNull) {
    return function.nullable(this, notNull);
  }

  /** Whether the same rows give the same results, however those that tie are ordered. */
  public boolean repeatable() {
    return function.repeatable(this) && arguments.stream().allMatch(Expr::deterministic);
  }

  /** As {@link AggregateCall#range}. */
  public Optional<Range> range(ExprWriter out) {
    return function instanceof FramedAggregate framed
        ? framed.ofFrame(this).range(out)
        : Optional.empty();
  }

  boolean frameCanBeEmpty() {
    return frame.filter(Frame::canBeEmpty).isPresent();
  }

  /** The call with its OVER clause, given that clause's PARTITION BY and ORDER BY, if any. */
  public String sql(ExprWriter out, String partitionAndOrder) {
    String over =
        " OVER (" + (partitionAndOrder + frame.map(f -> " " + f).orElse("")).strip() + ")";
    return out.dialect() == Dialect.TSQL
        ? function.text(this, over, out)
        : function.sql(this, over, out);
  }

  @Override
  public Message toProto(Encoder out) {
    WindowCallNode.Builder node =
        WindowCallNode.newBuilder().addAllArguments(out.children(arguments));
    frame.ifPresent(present -> node.setFrame(out.child(present)));
    return node.setFunction(out.windowFunction(function)).build();
  }

  private static WindowCall fromProto(WindowCallNode node, Decoder in) {
    return new WindowCall(
        in.windowFunction(node.getFunction()),
        in.children(node.getArgumentsList(), Expr.class),
        node.hasFrame() ? Optional.of(in.child(node.getFrame(), Frame.class)) : Optional.empty());
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(WindowCallNode.getDefaultInstance(), WindowCall::fromProto);
    }
  }
}
