package dev.waybill.plan.op;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.function.WindowCall;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.WindowNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Adds to each row values computed over its partition. */
public record Window(
    Operator input, List<Column> partition, List<SortKey> order, List<Output<WindowCall>> calls)
    implements Operator {

  public Window {
    partition = List.copyOf(partition);
    order = List.copyOf(order);
    calls = List.copyOf(calls);
  }

  @Override
  public List<Column> columns() {
    return Stream.concat(input.columns().stream(), Output.columns(calls).stream()).toList();
  }

  @Override
  public List<Operator> inputs() {
    return List.of(input);
  }

  @Override
  public Operator withInputs(List<Operator> inputs) {
    return new Window(inputs.get(0), partition, order, calls);
  }

  @Override
  public List<Expr> expressions() {
    List<Expr> all = new ArrayList<>(partition);
    all.addAll(SortKey.columns(order));
    calls.forEach(call -> all.addAll(call.value().arguments()));
    return all;
  }

  @Override
  public Set<Column> notNull() {
    Set<Column> below = input.notNull();
    Set<Column> columns = new HashSet<>(below);
    calls.stream().filter(c -> !c.value().nullable(below)).forEach(c -> columns.add(c.column()));
    return columns;
  }

  @Override
  public boolean repeatable() {
    return Operator.super.repeatable() && calls.stream().allMatch(c -> c.value().repeatable());
  }

  @Override
  public Optional<Placement> place(List<Placement> inputs) {
    return Optional.of(inputs.get(0)).filter(below -> below.groups(partition));
  }

  @Override
  public Select sql(SqlWriter out) {
    Select select = input.sql(out).plain();
    ExprWriter exprs = select.exprs();
    Map<Column, String> scope = new LinkedHashMap<>();
    input.columns().forEach(column -> scope.put(column, exprs.sql(column)));
    for (Output<WindowCall> call : calls) {
      scope.put(call.column(), call.value().sql(exprs, over(exprs)));
      out.bound(call.column(), call.value().range(exprs));
    }
    return select.compute(scope);
  }

  private String over(ExprWriter out) {
    StringJoiner over = new StringJoiner(" ");
    if (!partition.isEmpty()) {
      over.add("PARTITION BY").add(partition.stream().map(out::groupKey).collect(joining(", ")));
    }
    if (!order.isEmpty()) {
      over.add("ORDER BY").add(SortKey.sql(order, out));
    }
    return over.toString();
  }

  @Override
  public String describe(ExprWriter out) {
    return "Window "
        + calls.stream()
            .map(call -> out.sql(call.column()) + " = " + call.value().sql(out, over(out)))
            .collect(joining(", "));
  }

  @Override
  public Message toProto(Encoder out) {
    return WindowNode.newBuilder()
        .setInput(out.child(input))
        .addAllPartition(out.children(partition))
        .addAllOrder(out.children(order))
        .addAllCalls(Output.toProto(calls, out))
        .build();
  }

  private static Window fromProto(WindowNode node, Decoder in) {
    return new Window(
        in.child(node.getInput(), Operator.class),
        in.children(node.getPartitionList(), Column.class),
        in.children(node.getOrderList(), SortKey.class),
        Output.fromProto(node.getCallsList(), in, WindowCall.class));
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(WindowNode.getDefaultInstance(), Window::fromProto);
    }
  }
}
