package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.UnknownNode;

/** A variable in a script that is only planned. A plan that holds one cannot run. */
public record Unknown(String name, @Override SqlType type) implements Atom {

  @Override
  public String sql(ExprWriter out) {
    if (!out.forPeople()) {
      throw new StatementException(
              ErrorCode.UNSUPPORTED, "the plan cannot run without the value of " + name)
          .withHint("write a value in its place");
    }
    return name;
  }

  @Override
  public Message toProto(Encoder out) {
    return UnknownNode.newBuilder().setName(name).setType(out.child(type)).build();
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          UnknownNode.getDefaultInstance(),
          (node, in) -> new Unknown(node.getName(), in.child(node.getType(), SqlType.class)));
    }
  }
}
