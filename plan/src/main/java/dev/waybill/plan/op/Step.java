package dev.waybill.plan.op;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.StepNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree of operators that needs no data from elsewhere, and what becomes of its rows. Steps form a
 * graph through {@link Receive}: one object read twice is computed once, and two that look alike
 * are computed twice. So a step equals only itself, and it is plans that are compared.
 */
public final class Step implements Node {
  private final Operator root;
  private final Sink sink;
  private final List<Estimate> estimates;
  private final List<Column> columns;

  // Derived on first use. Deriving them afresh for each reader would take exponential time.
  private transient @Nullable Set<Column> notNull;
  private transient @Nullable Placement location;

  /**
   * Creates a step.
   *
   * @param estimates one for each of {@code root.preOrder()}, or none before they are made
   */
  public Step(Operator root, Sink sink, List<Estimate> estimates) {
    this.root = root;
    this.sink = sink;
    this.estimates = List.copyOf(estimates);
    this.columns = List.copyOf(root.columns());
  }

  public Step(Operator root, Sink sink) {
    this(root, sink, List.of());
  }

  public Operator root() {
    return root;
  }

  public Sink sink() {
    return sink;
  }

  public List<Estimate> estimates() {
    return estimates;
  }

  public List<Column> columns() {
    return columns;
  }

  public Set<Column> notNull() {
    if (notNull == null) {
      notNull = Set.copyOf(root.notNull());
    }
    return notNull;
  }

  /** The bytes in one of its rows, by the columns' declared types. */
  public int width() {
    return columns.stream().mapToInt(column -> column.type().width()).sum();
  }

  /**
   * The steps that this one reads, once for each time that it reads them, in the order of running.
   */
  public List<Step> sources() {
    List<Step> sources = new ArrayList<>();
    addSources(root, sources);
    return List.copyOf(sources);
  }

  private static void addSources(Operator operator, List<Step> sources) {
    if (operator instanceof Receive receive) {
      sources.add(receive.source());
    } else if (operator instanceof Join join && join.fillsFilters()) {
      addSources(join.buildInput(), sources);
      addSources(join.probeInput(), sources);
    } else {
      operator.inputs().forEach(input -> addSources(input, sources));
    }
  }

  /**
   * All the steps that this one depends on and then itself, each once and after all that it reads.
   */
  public List<Step> withSources() {
    List<Step> steps = new ArrayList<>();
    addTo(steps, Collections.newSetFromMap(new IdentityHashMap<>()));
    return List.copyOf(steps);
  }

  /** The operators of this step, and of all that it depends on. */
  public Stream<Operator> allOperators() {
    return withSources().stream().flatMap(step -> step.root.preOrder().stream());
  }

  private void addTo(List<Step> steps, Set<Step> seen) {
    if (seen.add(this)) {
      sources().forEach(source -> source.addTo(steps, seen));
      steps.add(this);
    }
  }

  /**
   * Whether running it again would give the same rows. If not, it is run once and its rows kept.
   */
  public boolean repeatable() {
    return root.preOrder().stream().allMatch(Operator::repeatable);
  }

  /**
   * Where it runs: over sets of distributions if this is distributed, and otherwise once.
   *
   * @throws IllegalArgumentException if an operator's inputs are not where it needs them
   */
  public Placement location() {
    if (location == null) {
      location = locate(root);
    }
    return location;
  }

  /** Where its rows are once the sink has them. */
  public Placement destination() {
    return sink.place(location()).orElseThrow(() -> misplaced(sink, List.of(location())));
  }

  private static Placement locate(Operator operator) {
    List<Placement> inputs = operator.inputs().stream().map(Step::locate).toList();
    return Placement.of(operator, inputs).orElseThrow(() -> misplaced(operator, inputs));
  }

  private static IllegalArgumentException misplaced(Node node, List<Placement> inputs) {
    return new IllegalArgumentException(
        node.getClass().getSimpleName() + " cannot run over inputs placed as " + inputs);
  }

  @Override
  public String toString() {
    return "Step[" + sink + " of " + root + "]";
  }

  @Override
  public Message toProto(Encoder out) {
    return StepNode.newBuilder()
        .setRoot(out.child(root))
        .setSink(out.child(sink))
        .addAllEstimates(out.children(estimates))
        .build();
  }

  private static Step fromProto(StepNode node, Decoder in) {
    return new Step(
        in.child(node.getRoot(), Operator.class),
        in.child(node.getSink(), Sink.class),
        in.children(node.getEstimatesList(), Estimate.class));
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(StepNode.getDefaultInstance(), Step::fromProto);
    }
  }
}
