package dev.waybill.plan.function;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.FramedAggregateNode;
import java.util.List;
import java.util.Set;

/** An aggregate of each row's frame. */
record FramedAggregate(AggregatePrimitive aggregate) implements WindowPrimitive, Node {
  @Override
  public String name() {
    return aggregate.name();
  }

  @Override
  public SqlType type(List<Expr> arguments) {
    return aggregate.type(arguments);
  }

  @Override
  public boolean allowsFrame() {
    return true;
  }

  @Override
  public String sql(WindowCall call, String over, ExprWriter out) {
    return ofFrame(call).sql(out, over);
  }

  @Override
  public String text(WindowCall call, String over, ExprWriter out) {
    return sql(call, over, out);
  }

  @Override
  public boolean nullable(WindowCall call, Set<Column> notNull) {
    return call.frameCanBeEmpty()
        ? ofFrame(call).overNoRows().isNull()
        : ofFrame(call).nullable(notNull);
  }

  @Override
  public boolean repeatable(WindowCall call) {
    return ofFrame(call).repeatable() && call.frame().filter(Frame::splitsTies).isEmpty();
  }

  AggregateCall ofFrame(WindowCall call) {
    return new AggregateCall(aggregate, call.arguments(), false);
  }

  @Override
  public Message toProto(Encoder out) {
    return FramedAggregateNode.newBuilder().setAggregate(out.aggregateFunction(aggregate)).build();
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          FramedAggregateNode.getDefaultInstance(),
          (node, in) -> new FramedAggregate(in.aggregateFunction(node.getAggregate())));
    }
  }
}
