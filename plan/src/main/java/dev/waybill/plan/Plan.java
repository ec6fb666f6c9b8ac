package dev.waybill.plan;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.op.Estimate;
import dev.waybill.plan.op.FileScan;
import dev.waybill.plan.op.MetadataScan;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.TableRef;
import dev.waybill.plan.op.Topology;
import dev.waybill.plan.op.Validate;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.plan.wire.NodeTable;
import dev.waybill.proto.StatementNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement will do. It can be printed, compared, checked, saved, shipped and run.
 *
 * @param statement the statement's text, with secrets masked
 * @param last the step that returns or writes; the others are reached through it
 * @param label from the statement's OPTION clause, or else empty
 */
public record Plan(String statement, Topology topology, Step last, String label) implements Node {
  public Plan(String statement, Topology topology, Step last) {
    this(statement, topology, last, "");
  }

  /**
   * Every step once, each after all that it reads. People know a step by its place here, from 1.
   */
  public List<Step> steps() {
    return last.withSources();
  }

  public Stream<Operator> operators() {
    return last.allOperators();
  }

  /** The versions of the tables that it reads. */
  public List<TableRef> reads() {
    return operators()
        .flatMap(op -> op instanceof Scan scan ? Stream.of(scan.table()) : Stream.empty())
        .distinct()
        .toList();
  }

  /** The checks of a write, if it has any. */
  public Optional<Validate> validation() {
    return first(Validate.class, last.root().preOrder().stream());
  }

  /** Whether it reads a system view. */
  public boolean readsMetadata() {
    return first(MetadataScan.class, operators()).isPresent();
  }

  /** The files that a load reads. */
  public Optional<FileScan> fileScan() {
    return first(FileScan.class, operators());
  }

  private static <T> Optional<T> first(Class<T> kind, Stream<Operator> operators) {
    return operators.filter(kind::isInstance).map(kind::cast).findFirst();
  }

  /**
   * Whether the other plan has steps of the same content, which read each other in the same way.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Plan that
        && statement.equals(that.statement)
        && label.equals(that.label)
        && doesTheSameAs(that)
        && estimates().equals(that.estimates());
  }

  private List<List<Estimate>> estimates() {
    return steps().stream().map(Step::estimates).toList();
  }

  /** Whether the two are equal, apart from their words and estimates. */
  public boolean doesTheSameAs(Plan that) {
    List<Step> ours = steps();
    List<Step> theirs = that.steps();
    if (!topology.equals(that.topology) || ours.size() != theirs.size()) {
      return false;
    }
    Map<Step, Step> twins = new HashMap<>();
    for (int i = 0; i < ours.size(); i++) {
      Step step = ours.get(i);
      Step twin = theirs.get(i);
      if (!step.sink().equals(twin.sink())
          || !Receive.redirect(step.root(), twins).equals(twin.root())) {
        return false;
      }
      twins.put(step, twin);
    }
    return true;
  }

  @Override
  public int hashCode() {
    return Objects.hash(statement, topology, last.columns());
  }

  /** The plan as a file. Equal plans give equal bytes. */
  public byte[] toBytes() {
    return NodeTable.encode(this);
  }

  /** The file's JSON form. */
  public String toJson() {
    return NodeTable.toJson(toBytes());
  }

  /** Reads and checks a file in either form, which need not be trusted. */
  public static Plan fromBytes(byte[] bytes) {
    return NodeTable.decode(bytes, Plan.class);
  }

  @Override
  public Message toProto(Encoder out) {
    return StatementNode.newBuilder()
        .setText(statement)
        .setLabel(label)
        .setNodes(topology.nodes())
        .setDistributions(topology.distributions())
        .setLastStep(out.shared(last))
        .build();
  }

  private static Plan fromProto(StatementNode node, Decoder in) {
    Topology topology = new Topology(node.getNodes(), node.getDistributions());
    Plan plan =
        new Plan(
            node.getText(), topology, in.shared(node.getLastStep(), Step.class), node.getLabel());
    PlanChecker.check(plan);
    return plan;
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(StatementNode.getDefaultInstance(), Plan::fromProto);
    }
  }
}
