package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.ColumnNode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column of an operator's input. Its id is unique in its plan, and its name is for people. */
public record Column(int id, String name, SqlType type) implements Atom {

  @Override
  public String sql(ExprWriter out) {
    return out.column(this);
  }

  @Override
  public boolean nullable(Set<Column> notNull) {
    return !notNull.contains(this);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column that
        && id == that.id
        && name.equals(that.name)
        && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public Message toProto(Encoder out) {
    return ColumnNode.newBuilder().setId(id).setName(name).setType(out.child(type)).build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          ColumnNode.getDefaultInstance(),
          (node, in) ->
              new Column(node.getId(), node.getName(), in.child(node.getType(), SqlType.class)));
    }
  }
}
