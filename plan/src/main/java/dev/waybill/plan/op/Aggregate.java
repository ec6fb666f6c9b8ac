package dev.waybill.plan.op;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.AggregateNode;
import dev.waybill.proto.PhaseKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One row for each group; with no keys, exactly one row. Keys are equal by their type's rules, and
 * a group of several spellings gives the least in binary order.
 */
public record Aggregate(
    Operator input, List<Column> keys, List<Output<AggregateCall>> calls, Phase phase)
    implements Operator {

  public Aggregate {
    keys = List.copyOf(keys);
    calls = List.copyOf(calls);
  }

  public Aggregate(Operator input, List<Column> keys, List<Output<AggregateCall>> calls) {
    this(input, keys, calls, Phase.WHOLE);
  }

  public static Aggregate distinct(Operator input) {
    return new Aggregate(input, input.columns(), List.of());
  }

  @Override
  public List<Column> columns() {
    return Stream.concat(keys.stream(), Output.columns(calls).stream()).toList();
  }

  @Override
  public List<Operator> inputs() {
    return List.of(input);
  }

  @Override
  public Operator withInputs(List<Operator> inputs) {
    return new Aggregate(inputs.get(0), keys, calls, phase);
  }

  @Override
  public List<Expr> expressions() {
    List<Expr> all = new ArrayList<>(keys);
    calls.forEach(call -> all.addAll(call.value().arguments()));
    return all;
  }

  @Override
  public Set<Column> notNull() {
    Set<Column> below = input.notNull();
    Set<Column> columns = new HashSet<>(keys);
    columns.retainAll(below);
    for (Output<AggregateCall> call : calls) {
      boolean nullOverNoRows = keys.isEmpty() && call.value().overNoRows().nullable(Set.of());
      if (!nullOverNoRows && !call.value().nullable(below)) {
        columns.add(call.column());
      }
    }
    return columns;
  }

  @Override
  public boolean repeatable() {
    return Operator.super.repeatable() && calls.stream().allMatch(c -> c.value().repeatable());
  }

  @Override
  public Optional<Placement> place(List<Placement> inputs) {
    Placement below = inputs.get(0);
    return phase == Phase.PARTIAL || below.groups(keys)
        ? Optional.of(below.keep(keys))
        : Optional.empty();
  }

  @Override
  public Select sql(SqlWriter out) {
    if (phase == Phase.FINAL && out.seesAllRows()) {
      return alreadyMerged().sql(out);
    }
    Select select = input.sql(out).plain();
    ExprWriter exprs = select.exprs();
    Map<Column, String> scope = new LinkedHashMap<>();
    List<String> groups = new ArrayList<>();
    for (Column key : keys) {
      String group = exprs.groupKey(key);
      groups.add(group);
      scope.put(key, group.equals(exprs.sql(key)) ? group : "min(" + exprs.sql(key) + ")");
    }
    for (Output<AggregateCall> call : calls) {
      scope.put(call.column(), call.value().sql(exprs));
      out.bound(call.column(), call.value().range(exprs));
    }
    return select.group(groups, scope);
  }

  /** Where the partial stage saw every row, each group has one partial row, which is its result. */
  private Project alreadyMerged() {
    List<Output<Expr>> outputs = new ArrayList<>(keys.stream().map(Output::of).toList());
    calls.forEach(c -> outputs.add(new Output<>(c.column(), c.value().arguments().get(0))));
    return new Project(input, outputs);
  }

  @Override
  public String describe(ExprWriter out) {
    return "Aggregate"
        + phase.describe()
        + (keys.isEmpty() ? "" : " by " + Select.list(keys, out))
        + (calls.isEmpty() ? "" : ": ")
        + calls.stream().map(call -> describe(call, out)).collect(joining(", "));
  }

  /** What a final stage merges was spelled out by its partial twin. */
  private String describe(Output<AggregateCall> call, ExprWriter out) {
    return out.sql(call.column()) + (phase == Phase.FINAL ? "" : " = " + call.value().sql(out));
  }

  @Override
  public Message toProto(Encoder out) {
    return AggregateNode.newBuilder()
        .setInput(out.child(input))
        .addAllKeys(out.children(keys))
        .addAllCalls(Output.toProto(calls, out))
        .setPhase(PhaseKind.valueOf(phase.name()))
        .build();
  }

  private static Aggregate fromProto(AggregateNode node, Decoder in) {
    return new Aggregate(
        in.child(node.getInput(), Operator.class),
        in.children(node.getKeysList(), Column.class),
        Output.fromProto(node.getCallsList(), in, AggregateCall.class),
        Phase.valueOf(node.getPhase().name()));
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(AggregateNode.getDefaultInstance(), Aggregate::fromProto);
    }
  }
}
