package dev.waybill.plan.op;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.op.Placement.Hash;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.UnionAllNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The rows of all its inputs.
 *
 * @param sources for each input, which of its columns feed {@code columns}; they have the same
 *     types
 */
public record UnionAll(List<Operator> inputs, List<List<Column>> sources, List<Column> columns)
    implements Operator {

  public UnionAll {
    inputs = List.copyOf(inputs);
    sources = List.copyOf(sources);
    columns = List.copyOf(columns);
    int width = columns.size();
    if (inputs.isEmpty()
        || sources.size() != inputs.size()
        || sources.stream().anyMatch(source -> source.size() != width)) {
      throw new IllegalArgumentException("the inputs of a union do not match its columns");
    }
  }

  @Override
  public Operator withInputs(List<Operator> inputs) {
    return new UnionAll(inputs, sources, columns);
  }

  @Override
  public List<Column> expressions() {
    return sources.stream().flatMap(List::stream).toList();
  }

  @Override
  public Set<Column> notNull() {
    Set<Column> notNull = new HashSet<>(columns);
    for (int i = 0; i < inputs.size(); i++) {
      Set<Column> below = inputs.get(i).notNull();
      for (int c = 0; c < columns.size(); c++) {
        if (!below.contains(sources.get(i).get(c))) {
          notNull.remove(columns.get(c));
        }
      }
    }
    return notNull;
  }

  /** A replicated input beside a distributed one would count once for each distribution. */
  @Override
  public Optional<Placement> place(List<Placement> placements) {
    if (!placements.stream().allMatch(Placement::isDistributed)) {
      Optional<Placement> place = Optional.of(Placement.CONSTANT);
      for (Placement input : placements) {
        place = place.flatMap(input::meet);
      }
      return place;
    }
    List<Hash> shared = new ArrayList<>(placements.get(0).rename(sources.get(0), columns).hashes());
    for (int i = 0; i < inputs.size(); i++) {
      List<Hash> own = placements.get(i).rename(sources.get(i), columns).hashes();
      shared =
          shared.stream()
              .flatMap(a -> own.stream().flatMap(b -> common(a, b).stream()))
              .distinct()
              .toList();
    }
    return Optional.of(Placement.distributed(shared));
  }

  private static Optional<Hash> common(Hash a, Hash b) {
    if (a.keys().size() != b.keys().size()) {
      return Optional.empty();
    }
    List<Set<Column>> keys = new ArrayList<>();
    for (int i = 0; i < a.keys().size(); i++) {
      Set<Column> both = new LinkedHashSet<>(a.keys().get(i));
      both.retainAll(b.keys().get(i));
      if (both.isEmpty()) {
        return Optional.empty();
      }
      keys.add(both);
    }
    return Optional.of(new Hash(keys, a.nullsTogether() && b.nullsTogether()));
  }

  @Override
  public Select sql(SqlWriter out) {
    List<String> branches = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      branches.add(inputs.get(i).sql(out).unsorted().text(sources.get(i)));
    }
    for (int i = 0; i < columns.size(); i++) {
      int position = i;
      out.carry(sources.stream().map(source -> source.get(position)).toList(), columns.get(i));
    }
    return out.derived(
        out.dialect() == Dialect.TSQL ? String.join("\nUNION ALL\n", branches) : balanced(branches),
        columns);
  }

  /** DuckDB limits the depth of a query, and a chain is as deep as it is long. */
  public static String balanced(List<String> branches) {
    if (branches.size() == 1) {
      return branches.get(0);
    }
    int half = branches.size() / 2;
    return "("
        + balanced(branches.subList(0, half))
        + ")\nUNION ALL\n("
        + balanced(branches.subList(half, branches.size()))
        + ")";
  }

  @Override
  public String describe(ExprWriter out) {
    return "UnionAll";
  }

  @Override
  public Message toProto(Encoder out) {
    var node = UnionAllNode.newBuilder().addAllInputs(out.children(inputs));
    sources.forEach(source -> node.addSourcesBuilder().addAllColumns(out.children(source)));
    return node.addAllColumns(out.children(columns)).build();
  }

  private static UnionAll fromProto(UnionAllNode node, Decoder in) {
    return new UnionAll(
        in.children(node.getInputsList(), Operator.class),
        node.getSourcesList().stream()
            .map(source -> in.children(source.getColumnsList(), Column.class))
            .toList(),
        in.children(node.getColumnsList(), Column.class));
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(UnionAllNode.getDefaultInstance(), UnionAll::fromProto);
    }
  }
}
