package dev.waybill.plan.op;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.ReceiveNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The rows that an earlier step left. Several may read one step, each under columns of its own.
 *
 * @param columns stand for the step's columns, by position
 */
public record Receive(Step source, List<Column> columns) implements Leaf {
  public Receive {
    columns = List.copyOf(columns);
    if (columns.size() != source.columns().size()) {
      throw new IllegalArgumentException("a step is received with the wrong number of columns");
    }
  }

  /** Reads a step under the step's own columns. */
  public Receive(Step source) {
    this(source, source.columns());
  }

  /** The step's own column that one of these stands for. */
  public Column sentAs(Column column) {
    return source.columns().get(columns.indexOf(column));
  }

  /** The same operators, reading the steps that have replaced their sources. */
  public static Operator redirect(Operator operator, Map<Step, Step> replacements) {
    return operator instanceof Receive receive
        ? new Receive(requireNonNull(replacements.get(receive.source)), receive.columns)
        : operator.mapInputs(input -> redirect(input, replacements));
  }

  @Override
  public Set<Column> notNull() {
    return IntStream.range(0, columns.size())
        .filter(i -> source.notNull().contains(source.columns().get(i)))
        .mapToObj(columns::get)
        .collect(Collectors.toSet());
  }

  @Override
  public Optional<Placement> place(List<Placement> inputs) {
    Placement left = source.destination();
    return Optional.of(
        columns.equals(source.columns()) ? left : left.rename(source.columns(), columns));
  }

  @Override
  public Select sql(SqlWriter out) {
    return out.receive(this);
  }

  @Override
  public String describe(ExprWriter out) {
    return "Receive";
  }

  @Override
  public Message toProto(Encoder out) {
    return ReceiveNode.newBuilder()
        .setSource(out.shared(source))
        .addAllColumns(out.children(columns))
        .build();
  }

  private static Receive fromProto(ReceiveNode node, Decoder in) {
    return new Receive(
        in.shared(node.getSource(), Step.class), in.children(node.getColumnsList(), Column.class));
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(ReceiveNode.getDefaultInstance(), Receive::fromProto);
    }
  }
}
