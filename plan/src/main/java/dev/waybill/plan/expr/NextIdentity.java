package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.NextIdentityNode;
import java.util.Set;

/**
 * A value that the IDENTITY column of the table being written has never been given. Whoever runs
 * the plan draws it from that table's counter, wherever the row is.
 */
public record NextIdentity(@Override SqlType type) implements Atom {
  /** The engine function that gives the values. Its argument says which statement asks. */
  public static final String FUNCTION = "waybill_identity";

  /** The engine variable that holds that argument. */
  public static final String VARIABLE = "statement_id";

  public NextIdentity {
    Operands.require(type.isInteger(), "an identity is an integer");
  }

  @Override
  public boolean nullable(Set<Column> notNull) {
    return false;
  }

  @Override
  public boolean deterministic() {
    return false;
  }

  @Override
  public String sql(ExprWriter out) {
    return out.forPeople()
        ? "NEXT_IDENTITY()"
        : EngineSql.cast(FUNCTION + "(getvariable('" + VARIABLE + "'))", type.engineType());
  }

  @Override
  public Message toProto(Encoder out) {
    return NextIdentityNode.newBuilder().setType(out.child(type)).build();
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          NextIdentityNode.getDefaultInstance(),
          (node, in) -> new NextIdentity(in.child(node.getType(), SqlType.class)));
    }
  }
}
