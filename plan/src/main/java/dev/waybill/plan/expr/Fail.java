package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.FailNode;
import java.util.Set;

/** Raises an error in any row where it is evaluated. */
public record Fail(ErrorCode code, String message, SqlType type) implements Atom {

  @Override
  public boolean nullable(Set<Column> notNull) {
    return false;
  }

  @Override
  public String sql(ExprWriter out) {
    return out.forPeople()
        ? "RAISERROR(" + Literal.quote(message) + ", 16, 1)"
        : EngineSql.cast(Failure.saying(code, message), type.engineType());
  }

  @Override
  public Message toProto(Encoder out) {
    return FailNode.newBuilder()
        .setCode(code.name())
        .setMessage(message)
        .setType(out.child(type))
        .build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          FailNode.getDefaultInstance(),
          (node, in) ->
              new Fail(
                  ErrorCode.valueOf(node.getCode()),
                  node.getMessage(),
                  in.child(node.getType(), SqlType.class)));
    }
  }
}
