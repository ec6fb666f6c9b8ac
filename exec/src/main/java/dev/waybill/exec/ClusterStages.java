package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.DynamicFilter;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.IsNull;
import dev.waybill.plan.expr.KeySummary;
import dev.waybill.plan.expr.Not;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.op.Edit;
import dev.waybill.plan.op.ExternalScan;
import dev.waybill.plan.op.FileScan;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Keep;
import dev.waybill.plan.op.Leaf;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Placement;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.TableRef;
import dev.waybill.plan.op.Validate;
import dev.waybill.plan.op.Write;
import dev.waybill.plan.type.Range;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs distributed steps as tasks of a cluster. The control node runs the others, and reads what
 * only it can reach: a session's temporary tables, and files from outside the warehouse.
 */
final class ClusterStages extends Stages {
  private final Sizing sizing;
  private final boolean measured;
  private final boolean tasksWrite;
  private final Batches batches;
  private final Map<Step, Moved> moved = new ConcurrentHashMap<>();
  private final Dispatch dispatch;
  private final Overlap overlap;

  /** The last step, if it had nothing to compute. */
  private Optional<Step> passed = Optional.empty();

  /**
   * @param target where tasks are to write, if they are
   */
  ClusterStages(
      Job job,
      DuckDb database,
      Cluster cluster,
      ClusterRunner.Options options,
      Optional<WriteTarget> target) {
    super(job, database.connect(job.cancellation()));
    try {
      this.sizing = new Sizing(job, target, cluster.slots(), options.tasks());
      this.measured = options.measured();
      this.tasksWrite = target.isPresent() && plan.last().location().isDistributed();
      this.batches = new Batches(Path.of(System.getProperty("java.io.tmpdir")), "control");
      workspace.onClose(batches::close);
      Cluster.Jobs jobs = cluster.begin(plan.statement());
      Runnable cancel = jobs::cancel;
      job.cancellation().listen(cancel);
      workspace.onClose(() -> job.cancellation().forget(cancel));
      workspace.onClose(jobs::close);
      this.overlap = new Overlap(cancel);
      this.dispatch =
          new Dispatch(job, workspace, jobs, batches, moved, database.files().s3().service());
    } catch (RuntimeException e) {
      workspace.close();
      throw e;
    }
  }

  static boolean isTemporary(TableRef table) {
    return table.name().startsWith("#");
  }

  private static boolean isPrivate(Operator operator) {
    return operator instanceof FileScan
        || operator instanceof ExternalScan
        || (operator instanceof Scan scan && isTemporary(scan.table()));
  }

  /** Whether it does no more than filter and compute over rows that only the control node reads. */
  private static boolean isPrivateRows(Operator operator) {
    return (operator instanceof Project || operator instanceof Filter)
        ? isPrivateRows(operator.inputs().get(0))
        : isPrivate(operator);
  }

  private static boolean runsHere(Step step) {
    if (!step.location().isDistributed() || isPrivateRows(step.root())) {
      return true;
    }
    return !(step.sink() instanceof Keep || step.sink() instanceof Write)
        && step.root().preOrder().stream()
            .allMatch(
                operator ->
                    !(operator instanceof Leaf leaf)
                        || isPrivate(leaf)
                        || !leaf.place(List.of()).orElseThrow().isDistributed());
  }

  @Override
  void store(Step name, Step ready, Step whole) {
    job.cancellation().check();
    Optional<Sets> readers = Optional.empty();
    if (ready.sink() instanceof Write
        ? tasksWrite
        : ready.destination().isDistributed() && !sizing.isGathered(name)) {
      readers =
          Optional.of(
              ready.sink() instanceof Move ? sizing.receiving(whole) : sizing.running(whole));
    }
    if (runsHere(ready) || sizing.isSlight(name)) {
      moved.put(name, runHere(ready, readers));
    } else if (tasksWrite && !measured && passesOn(ready)) {
      moved.put(name, moved(ready.sources().get(0)));
      passed = Optional.of(ready);
    } else {
      Step step = Reshaping.estimated(forTasks(ready.root(), whole), ready.sink(), whole);
      moved.put(
          name, dispatch.deliver(title(whole), step, sizing.running(whole), readers, measured));
    }
  }

  /** Whether a step adds an earlier one's rows to a table as they are. */
  private static boolean passesOn(Step step) {
    Operator operator = step.root();
    while (operator instanceof Validate
        || (operator instanceof Project project && project.computesNothing())) {
      operator = operator.inputs().get(0);
    }
    return operator instanceof Receive
        && step.sink() instanceof Write write
        && write.edit().isEmpty();
  }

  private Moved runHere(Step step, Optional<Sets> readers) {
    synchronized (workspace) {
      Delivery delivery = new Delivery(workspace, sql);
      Delivery.Packed packed =
          delivery.pack(
              readers.isEmpty() ? step : dealing(step), sql.all(), readers, measured, batches);
      return new Moved.Here(packed.batches(), sql.bounds(step), packed.tally());
    }
  }

  /** Rows that the control node reads are not on their distributions until it has sent them. */
  private static Step dealing(Step step) {
    if (step.sink() instanceof Move
        || (step.sink() instanceof Write write && write.edit().isPresent())) {
      return step;
    }
    List<Column> keys =
        step.destination().hashes().stream()
            .findFirst()
            .map(Placement.Hash::columns)
            .orElse(List.of());
    return new Step(step.root(), new Move(Move.Kind.SHUFFLE_MOVE, keys, ""));
  }

  /** Stores what tasks cannot compute as they go, and gives the rest. */
  private Operator forTasks(Operator operator, Step whole) {
    if (isPrivateRows(operator)) {
      return kept(operator, whole);
    }
    if (operator instanceof Validate validate) {
      return forTasks(validate.input(), whole);
    }
    if (operator instanceof Join join && join.fillsFilters()) {
      // Its filters have been applied, and their keys would only swell the stage.
      List<Join.Key> keys =
          join.keys().stream().map(k -> new Join.Key(k.left(), k.right(), k.nullsMatch())).toList();
      return forTasks(
          new Join(join.kind(), join.left(), join.right(), keys, join.residual(), join.build()),
          whole);
    }
    boolean counted = Dispatch.draws(operator) > 0;
    return operator.mapInputs(
        input ->
            counted && !(input instanceof Receive) ? kept(input, whole) : forTasks(input, whole));
  }

  private Operator kept(Operator operator, Step whole) {
    Step part = new Step(operator, new Keep());
    store(part, part, whole);
    return new Receive(part);
  }

  private String title(Step whole) {
    return "step " + (plan.steps().indexOf(whole) + 1);
  }

  private Moved moved(Step step) {
    return requireNonNull(moved.get(step));
  }

  @Override
  Written change(TableWriter writer, Write sink, WriteTarget target) {
    if (!tasksWrite) {
      return super.change(writer, sink, target);
    }
    Step last = plan.last();
    run(last);
    Operator rows = passed.map(step -> forTasks(step.root(), last)).orElse(new Receive(last));
    List<Stage.Stored> stored;
    try {
      stored =
          dispatch.store(
              title(last) + ", files", new Step(rows, sink), sizing.running(last), target);
    } catch (TaskFailure e) {
      if (e.is(ErrorCode.NULL_VIOLATION)) {
        refuseNulls(rows, sink);
      }
      throw e;
    }
    Set<String> removed =
        stored.stream().flatMap(task -> task.removed().stream()).collect(Collectors.toSet());
    return new Written(
        stored.stream().flatMap(task -> task.files().stream()).map(ShippedFile::file).toList(),
        removed.isEmpty()
            ? List.of()
            : job.files(sink.target().table()).files().stream()
                .filter(file -> removed.contains(file.location()))
                .toList(),
        stored.stream().mapToLong(Stage.Stored::rows).sum(),
        measurements());
  }

  /** A task sees only its own NULLs, and the error gives the number of all. */
  private void refuseNulls(Operator rows, Write sink) {
    List<Expr> staying =
        sink.edit().flatMap(Edit::marker).stream()
            .map(marker -> Not.of(IsNull.of(marker)))
            .toList();
    for (Scan.Field field : sink.target().fields()) {
      if (field.required() && sink.values().contains(field.column())) {
        Operator nulls = new Filter(Filter.of(rows, staying), new IsNull(field.column()));
        long count = count(nulls, plan.last());
        if (count > 0) {
          throw ColumnRules.nulls(sink.target().table().toString(), field, count);
        }
      }
    }
  }

  @Override
  Optional<Tally> tally(Step step) {
    return measured ? Optional.of(moved(step).tally()) : Optional.empty();
  }

  @Override
  long count(Operator operator, Step whole) {
    Operator rows = new Project(operator, List.of());
    Step step = new Step(rows, new Return(List.of(), List.of(), List.of(), OptionalLong.empty()));
    store(step, step, whole);
    return moved(step).rows(0);
  }

  @Override
  List<List<KeySummary>> keys(Join join, Step build, Step whole) {
    List<Narrowing.Key> keys = Narrowing.keys(join);
    if (!holdsAll(build.sources().get(0))) {
      return dispatch.summarise(title(whole) + ", filters", build, sizing.running(whole), keys);
    }
    synchronized (workspace) {
      return List.of(narrowing.summaries(build, sql.all(), keys));
    }
  }

  /**
   * Keys that are spread over the cluster take another job or two to collect. That is not worth it
   * for scans of the join's own step, which DuckDB narrows by itself.
   */
  @Override
  boolean fills(Join join, Step whole) {
    Set<Integer> numbers =
        Narrowing.filters(join).map(DynamicFilter::number).collect(Collectors.toSet());
    return !new Step(join.buildInput(), new Keep()).location().isDistributed()
        || new Step(join.probeInput(), new Keep())
            .sources().stream()
                .flatMap(source -> source.withSources().stream())
                .flatMap(step -> Task.scans(step).stream())
                .flatMap(scan -> scan.filters().stream())
                .anyMatch(filter -> numbers.contains(filter.number()));
  }

  /**
   * DuckDB narrows a scan that streams into a join by itself. Every task would parse a list of the
   * keys too, and 10,000 take as long as joining six million rows.
   */
  @Override
  Operator passing(Scan scan, Step whole) {
    Set<Integer> needless =
        whole.root().preOrder().stream()
            .flatMap(
                op ->
                    op instanceof Join join && streams(scan, join)
                        ? Narrowing.filters(join)
                        : Stream.empty())
            .map(DynamicFilter::number)
            .collect(Collectors.toSet());
    List<Expr> tests =
        scan.filters().stream()
            .filter(filter -> !needless.contains(filter.number()))
            .map(DynamicFilter::current)
            .toList();
    Scan bare = scan.filters().isEmpty() ? scan : scan.narrowedBy(List.of());
    workspace.narrowed().put(bare, ScanReader.files(scan, job, workspace));
    return Filter.of(bare, tests);
  }

  private static boolean streams(Scan scan, Operator into) {
    if (into instanceof Join join) {
      return streams(scan, join.probeInput());
    }
    return (into instanceof Project || into instanceof Filter)
        ? streams(scan, into.inputs().get(0))
        : into.equals(scan);
  }

  /** A lost executor may need any step's rows again, until the statement ends. */
  @Override
  void drop(Step step) {}

  @Override
  List<Operator> together(List<Supplier<Operator>> parts) {
    return overlap.all(parts);
  }

  @Override
  public String rowsOf(Step step, Share share) {
    return batches.read(
        step, moved(step).batches().stream().map(Batches.Batch::name).toList(), sql);
  }

  @Override
  public boolean holdsAll(Step step) {
    return moved.get(step) instanceof Moved.Here;
  }

  @Override
  public Optional<Range> range(Leaf leaf, Column column) {
    return dispatch.range(leaf, column);
  }
}
