package dev.waybill.plan.op;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Assignment;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Coalesce;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.ProjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Computes, renames and drops columns. */
public record Project(Operator input, List<Output<Expr>> outputs) implements Operator {
  public Project {
    outputs = List.copyOf(outputs);
  }

  /** Exactly these columns of the input, in this order. */
  public static Operator keep(Operator input, List<Column> columns) {
    return input.columns().equals(columns)
        ? input
        : new Project(input, columns.stream().map(Output::of).toList());
  }

  /** The input's columns and these besides. */
  public static Operator extend(Operator input, List<Output<Expr>> more) {
    return more.isEmpty()
        ? input
        : new Project(
            input, Stream.concat(input.columns().stream().map(Output::of), more.stream()).toList());
  }

  /** What each column is, in terms of the input's columns. */
  public Map<Column, Expr> definitions() {
    Map<Column, Expr> definitions = new LinkedHashMap<>();
    outputs.forEach(output -> definitions.put(output.column(), output.value()));
    return definitions;
  }

  /** Whether this only renames and drops. */
  public boolean computesNothing() {
    return outputs.stream().allMatch(output -> output.value() instanceof Column);
  }

  @Override
  public List<Column> columns() {
    return Output.columns(outputs);
  }

  @Override
  public List<Operator> inputs() {
    return List.of(input);
  }

  @Override
  public Operator withInputs(List<Operator> inputs) {
    return new Project(inputs.get(0), outputs);
  }

  @Override
  public List<Expr> expressions() {
    return outputs.stream().map(Output::value).toList();
  }

  @Override
  public Set<Column> notNull() {
    Set<Column> below = input.notNull();
    return outputs.stream()
        .filter(output -> !output.value().nullable(below))
        .map(Output::column)
        .collect(Collectors.toSet());
  }

  @Override
  public Optional<Placement> place(List<Placement> inputs) {
    Placement below = inputs.get(0);
    Placement carried = below.map(this::carriers);
    if (below.hashes().size() < 2) {
      return Optional.of(carried);
    }
    List<Placement.Hash> hashes = new ArrayList<>(carried.hashes());
    for (Output<Expr> output : outputs) {
      if (output.value() instanceof Coalesce choice && placedByEach(choice.children(), below)) {
        hashes.addAll(Placement.hashed(List.of(output.column())).hashes());
      }
    }
    return Optional.of(Placement.distributed(hashes));
  }

  /** Whether a row is where the first of these values that is not NULL hashes to, or else NULL. */
  private static boolean placedByEach(List<Expr> values, Placement rows) {
    Expr last = values.get(values.size() - 1);
    return values.stream()
        .allMatch(
            value ->
                rows.hashes().stream()
                    .filter(
                        hash ->
                            hash.keys().size() == 1
                                && (hash.nullsTogether() || !value.equals(last)))
                    .flatMap(hash -> hash.keys().get(0).stream())
                    .anyMatch(key -> hashesAs(value, key)));
  }

  private List<Column> carriers(Column column) {
    return outputs.stream()
        .filter(output -> hashesAs(output.value(), column))
        .map(Output::column)
        .toList();
  }

  private static boolean hashesAs(Expr value, Column column) {
    boolean keepsValue =
        (value instanceof Cast cast && cast.lossless())
            || (value instanceof Assignment assignment && assignment.keepsValue());
    return value.equals(column)
        || (keepsValue
            && value.type().hashFamily().equals(column.type().hashFamily())
            && hashesAs(value.children().get(0), column));
  }

  @Override
  public Select sql(SqlWriter out) {
    Select select = computesNothing() ? input.sql(out) : input.sql(out).plain();
    if (computesNothing() && Set.copyOf(expressions()).size() < outputs.size()) {
      // Naming a computed column twice must not compute it twice.
      select = select.plain();
    }
    ExprWriter exprs = select.exprs();
    Map<Column, String> scope = new LinkedHashMap<>();
    for (Output<Expr> output : outputs) {
      scope.put(output.column(), exprs.sql(output.value()));
      out.bound(output.column(), exprs.range(output.value()));
      out.spell(output.column(), exprs.spelling(output.value()));
    }
    return computesNothing() ? select.rename(scope) : select.compute(scope);
  }

  @Override
  public String describe(ExprWriter out) {
    String computed =
        outputs.stream()
            .filter(output -> !(output.value() instanceof Column))
            .map(output -> out.sql(output.column()) + " = " + out.sql(output.value()))
            .collect(joining(", "));
    return computed.isEmpty()
        ? ("Project " + Select.list(columns(), out)).strip()
        : "Compute " + computed;
  }

  @Override
  public Message toProto(Encoder out) {
    return ProjectNode.newBuilder()
        .setInput(out.child(input))
        .addAllOutputs(Output.toProto(outputs, out))
        .build();
  }

  private static Project fromProto(ProjectNode node, Decoder in) {
    return new Project(
        in.child(node.getInput(), Operator.class),
        Output.fromProto(node.getOutputsList(), in, Expr.class));
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(ProjectNode.getDefaultInstance(), Project::fromProto);
    }
  }
}
