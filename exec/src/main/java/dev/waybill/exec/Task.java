package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.Plan;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.TableFiles;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.op.Leaf;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.TableRef;
import dev.waybill.plan.op.Topology;
import dev.waybill.plan.op.Write;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.wire.NodeTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One step over one set of distributions, on an executor. */
final class Task extends Run {
  /** Up to this many bytes for the control node travel with the report, which saves a job. */
  private static final int MOST_REPORTED = 1 << 20;

  private final Stage stage;
  private final Worker.Attempt attempt;
  private final Batches batches;
  private final Step step;
  private final Share share;
  private final Map<Step, Set<String>> received = new HashMap<>();
  private final Map<Scan, Slicing.Slice> slices = new HashMap<>();

  private Task(Job job, Workspace workspace, Stage stage, Worker.Attempt attempt, Batches batches) {
    super(job, workspace);
    this.stage = stage;
    this.attempt = attempt;
    this.batches = batches;
    this.step = plan.last();
    this.share = stage.sets().share(attempt.task());
  }

  static Task of(Stage stage, Worker.Attempt attempt, Workspace workspace, Batches batches) {
    Step step = NodeTable.decode(stage.step(), Step.class);
    Map<TableRef, TableFiles> tables = new HashMap<>();
    for (TableRef table : tables(step)) {
      List<ShippedFile> files = requireNonNull(stage.tables().get(key(table)));
      tables.put(table, new TableFiles(files.stream().map(ShippedFile::file).toList()));
    }
    Plan plan = new Plan("", new Topology(1, stage.sets().distributions()), step);
    return new Task(
        new Job(plan, tables, attempt.cancellation()), workspace, stage, attempt, batches);
  }

  static List<Scan> scans(Step step) {
    return step.root().preOrder().stream()
        .filter(Scan.class::isInstance)
        .map(Scan.class::cast)
        .toList();
  }

  /** The tables whose files a step's tasks must know. */
  static List<TableRef> tables(Step step) {
    Stream<Scan> edited =
        step.sink() instanceof Write write
            ? write.edit().map(edit -> write.target()).stream()
            : Stream.empty();
    return Stream.concat(scans(step).stream(), edited).map(Scan::table).distinct().toList();
  }

  static String key(TableRef table) {
    return table.id() + "@" + table.version();
  }

  Worker.Outcome run() {
    receive();
    narrow();
    if (stage.goal() instanceof Stage.Deliver goal) {
      return stage.identities().isEmpty()
          ? deliver(goal)
          : workspace
              .identities()
              .serving(
                  workspace, stage.identities().get(attempt.task()).open(), () -> deliver(goal));
    }
    Stage.Report report =
        stage.goal() instanceof Stage.Summarise goal
            ? summarise(goal)
            : store((Stage.Store) stage.goal());
    return new Worker.Outcome(report, Collections.emptyIterator(), batches::close);
  }

  private void receive() {
    Iterator<Supplier<Iterator<Piece>>> shuffles = attempt.shuffles().iterator();
    Iterator<Stage.Input> inputs = stage.inputs().iterator();
    for (Step source : new LinkedHashSet<>(step.sources())) {
      Stage.Input input = inputs.next();
      if (input instanceof Stage.Sent sent) {
        List<Cluster.Parcel> parcels = sent.parcels().get(attempt.task() % sent.parcels().size());
        received.put(
            source, batches.receive(parcels.stream().map(Cluster.Parcel::open).iterator()));
      } else {
        Set<String> files = batches.receive(shuffles.next().get());
        List<Set<String>> expected = ((Stage.Shuffled) input).expected();
        if (!expected.isEmpty() && !expected.get(attempt.task()).equals(files)) {
          throw TaskFailure.recomputed();
        }
        received.put(source, files);
      }
    }
  }

  private void narrow() {
    Iterator<Stage.Scanned> given = stage.scans().iterator();
    for (Scan scan : scans(step)) {
      Stage.Scanned scanned = given.next();
      List<Integer> files = scanned.files();
      if (!scanned.slices().isEmpty()) {
        Slicing.Slice slice = scanned.slices().get(attempt.task());
        slices.put(scan, slice);
        files = slice.files();
      }
      workspace
          .narrowed()
          .put(scan, files.stream().map(job.files(scan.table()).files()::get).toList());
    }
  }

  private Worker.Outcome deliver(Stage.Deliver goal) {
    Sets readers = goal.readers();
    Delivery.Packed packed =
        new Delivery(workspace, sql)
            .pack(step, share, Optional.ofNullable(readers), goal.measured(), batches);
    Iterator<Piece> pieces = batches.pieces(packed.batches());
    List<Piece> reported = new ArrayList<>();
    if (readers == null) {
      if (packed.batches().stream().mapToLong(Batches.Batch::bytes).sum() <= MOST_REPORTED) {
        pieces.forEachRemaining(reported::add);
      } else {
        pieces = dealt(pieces);
      }
    }
    return new Worker.Outcome(
        new Stage.Delivered(
            workspace.busyNanos(), packed.batches(), reported, sql.bounds(step), packed.tally()),
        pieces,
        batches::close);
  }

  private Iterator<Piece> dealt(Iterator<Piece> pieces) {
    return new Iterator<>() {
      private int turn;

      @Override
      public boolean hasNext() {
        return pieces.hasNext();
      }

      @Override
      public Piece next() {
        Piece piece = pieces.next();
        return new Piece(
            Stage.gatherPartition(attempt.task(), turn++),
            piece.file(),
            piece.offset(),
            piece.bytes());
      }
    };
  }

  private Stage.Report summarise(Stage.Summarise goal) {
    List<byte[]> keys =
        new Narrowing(job, workspace, sql)
            .summaries(step, share, goal.keys()).stream().map(NodeTable::encode).toList();
    return new Stage.Summarised(workspace.busyNanos(), keys);
  }

  private Stage.Report store(Stage.Store goal) {
    Write sink = (Write) step.sink();
    WriteTarget target = goal.target().of(attempt.name(), sink.target());
    TableWriter writer = new TableWriter(workspace, sql, sink, target);
    if (sink.edit().isEmpty()) {
      long all = goal.rows().stream().mapToLong(Long::longValue).sum();
      writer.confine(share, (double) all / Math.max(1, goal.rows().get(attempt.task())));
    }
    Written written = change(writer, sink, target);
    return new Stage.Stored(
        workspace.busyNanos(),
        written.files().stream().map(ShippedFile::written).toList(),
        written.removed().stream().map(DataFile::location).collect(Collectors.toSet()),
        written.rows());
  }

  @Override
  String lastRows() {
    return "(" + sql.query(step, share) + ")";
  }

  @Override
  public String rowsOf(Step source, Share unused) {
    return batches.read(source, requireNonNull(received.get(source)), sql);
  }

  @Override
  public Optional<String> rowsOf(Scan scan) {
    return Optional.ofNullable(slices.get(scan))
        .map(slice -> ScanReader.read(scan, slice, job, workspace));
  }

  @Override
  public Optional<Range> range(Leaf leaf, Column column) {
    return Optional.ofNullable(stage.bounds().get(column.id()));
  }

  @Override
  public boolean holdsAll(Step source) {
    return false;
  }

  @Override
  public boolean allRows() {
    return false;
  }

  @Override
  List<Measurement> measurements() {
    return List.of();
  }
}
