package dev.waybill.plan.op;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.SortKeyNode;
import java.util.List;

/** One term of an ordering. As in T-SQL, NULL is less than every value. */
public record SortKey(Column column, boolean descending) implements Node {
  public static List<Column> columns(List<SortKey> order) {
    return order.stream().map(SortKey::column).toList();
  }

  /** The list that follows ORDER BY. */
  public static String sql(List<SortKey> order, ExprWriter out) {
    return order.stream().map(key -> key.sql(out)).collect(joining(", "));
  }

  private String sql(ExprWriter out) {
    return switch (out.dialect()) {
      case TSQL -> out.sql(column) + (descending ? " DESC" : "");
      case DUCKDB -> out.sortKey(column) + (descending ? " DESC NULLS LAST" : " ASC NULLS FIRST");
    };
  }

  @Override
  public Message toProto(Encoder out) {
    return SortKeyNode.newBuilder().setColumn(out.child(column)).setDescending(descending).build();
  }

  private static SortKey fromProto(SortKeyNode node, Decoder in) {
    return new SortKey(in.child(node.getColumn(), Column.class), node.getDescending());
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(SortKeyNode.getDefaultInstance(), SortKey::fromProto);
    }
  }
}
