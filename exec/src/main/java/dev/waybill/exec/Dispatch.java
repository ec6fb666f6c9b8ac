package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.KeySummary;
import dev.waybill.plan.expr.NextIdentity;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.op.Leaf;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.TableRef;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.wire.NodeTable;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sends one statement's steps to a cluster as stages, and brings back what they make. */
final class Dispatch {
  /** A smaller piece travels in the stage itself, which saves each executor a request. */
  private static final int SMALL_PIECE = 256 << 10;

  /** About how many bytes of a gather are on the control node's heap at once. */
  private static final long FETCHED_AT_ONCE = 64L << 20;

  private record Enclosed(Piece open) implements Cluster.Parcel {}

  private final Job job;
  private final Workspace workspace;
  private final Cluster.Jobs jobs;
  private final Batches batches;
  private final Map<Step, Moved> moved;
  private final Optional<URI> endpoint;
  private final Map<String, List<Cluster.Parcel>> sent = new ConcurrentHashMap<>();

  Dispatch(
      Job job,
      Workspace workspace,
      Cluster.Jobs jobs,
      Batches batches,
      Map<Step, Moved> moved,
      Optional<URI> endpoint) {
    this.job = job;
    this.workspace = workspace;
    this.jobs = jobs;
    this.batches = batches;
    this.moved = moved;
    this.endpoint = endpoint;
  }

  /** Runs a step's tasks, whose rows go to some readers' sets, or else to the control node. */
  Moved deliver(String title, Step step, Sets sets, Optional<Sets> readers, boolean measured) {
    Cluster.Shuffle shuffle =
        run(title, step, sets, new Stage.Deliver(readers.orElse(null), measured));
    List<Stage.Delivered> reports = reports(shuffle, Stage.Delivered.class);
    List<Batches.Batch> all = reports.stream().flatMap(each -> each.batches().stream()).toList();
    Map<Integer, Range> bounds = reports.get(0).bounds();
    Tally tally = reports.stream().map(Stage.Delivered::tally).reduce(Tally.NONE, Tally::plus);
    if (readers.isEmpty()) {
      gather(shuffle, reports, all);
      return new Moved.Here(all, bounds, tally);
    }
    boolean inTurn = step.sink() instanceof Move move && move.keys().isEmpty();
    return new Moved.Away(all, bounds, tally, shuffle, step.repeatable() && !inTurn);
  }

  private void gather(
      Cluster.Shuffle shuffle, List<Stage.Delivered> reports, List<Batches.Batch> all) {
    Set<String> files =
        batches.receive(reports.stream().flatMap(report -> report.pieces().stream()).iterator());
    long left =
        all.stream().filter(b -> !files.contains(b.name())).mapToLong(Batches.Batch::bytes).sum();
    Map<String, Long> missing = new HashMap<>();
    all.stream()
        .filter(b -> !files.contains(b.name()))
        .forEach(b -> missing.put(b.name(), b.bytes()));
    // Fetching a partition takes a task, even if it is empty.
    List<Integer> filled =
        IntStream.range(0, reports.size())
            .filter(task -> reports.get(task).pieces().isEmpty())
            .flatMap(
                task ->
                    IntStream.range(
                            0,
                            reports.get(task).batches().stream()
                                .mapToInt(Batches.Batch::pieces)
                                .sum())
                        .map(piece -> Stage.gatherPartition(task, piece)))
            .distinct()
            .boxed()
            .toList();
    int turns = (int) Math.min(filled.size(), (left + FETCHED_AT_ONCE - 1) / FETCHED_AT_ONCE);
    for (int turn = 0; turn < turns; turn++) {
      List<Piece> pieces =
          shuffle.fetch(
              IntStream.iterate(turn, i -> i < filled.size(), i -> i + turns)
                  .mapToObj(filled::get)
                  .toList());
      pieces.forEach(piece -> missing.merge(piece.file(), -(long) piece.bytes().length, Long::sum));
      batches.receive(pieces.iterator());
    }
    // The pieces of two attempts at a task do not fit together.
    if (missing.values().stream().anyMatch(bytes -> bytes != 0)) {
      throw TaskFailure.recomputed();
    }
  }

  List<List<KeySummary>> summarise(String title, Step build, Sets sets, List<Narrowing.Key> keys) {
    return reports(run(title, build, sets, new Stage.Summarise(keys)), Stage.Summarised.class)
        .stream()
        .map(
            report ->
                report.keys().stream()
                    .map(bytes -> NodeTable.decode(bytes, KeySummary.class))
                    .toList())
        .toList();
  }

  /** Has tasks write files from a step that only passes on stored rows. */
  List<Stage.Stored> store(String title, Step step, Sets sets, WriteTarget target) {
    List<Long> rows = rows(moved(step.sources().get(0)), sets);
    return reports(
        run(title, step, sets, new Stage.Store(ShippedTarget.of(target), rows)),
        Stage.Stored.class);
  }

  private static List<Long> rows(Moved rows, Sets sets) {
    return IntStream.range(0, sets.count()).mapToObj(rows::rows).toList();
  }

  private static <R extends Stage.Report> List<R> reports(Cluster.Shuffle shuffle, Class<R> kind) {
    return shuffle.reports().stream().map(kind::cast).toList();
  }

  private Moved moved(Step step) {
    return requireNonNull(moved.get(step));
  }

  private Cluster.Shuffle run(String title, Step step, Sets sets, Stage.Goal goal) {
    List<Stage.Input> inputs = new ArrayList<>();
    List<Cluster.Shuffle> shuffles = new ArrayList<>();
    for (Step source : new LinkedHashSet<>(step.sources())) {
      Moved rows = moved(source);
      int lists = source.destination().isDistributed() ? sets.count() : 1;
      if (rows instanceof Moved.Away away) {
        shuffles.add(away.shuffle());
        inputs.add(
            new Stage.Shuffled(
                IntStream.range(0, away.repeatable() ? 0 : lists)
                    .mapToObj(task -> Moved.names(away.of(task)))
                    .toList()));
      } else {
        inputs.add(
            new Stage.Sent(IntStream.range(0, lists).mapToObj(i -> send(rows.of(i))).toList()));
      }
    }
    Map<String, List<ShippedFile>> tables = new HashMap<>();
    for (TableRef table : Task.tables(step)) {
      tables.put(
          Task.key(table), job.files(table).files().stream().map(ShippedFile::toRead).toList());
    }
    Stage stage =
        new Stage(
            title,
            NodeTable.encode(step),
            sets,
            tables,
            scans(step, sets),
            inputs,
            bounds(step),
            identities(step, sets),
            endpoint.orElse(null),
            goal);
    Cluster.Shuffle shuffle = jobs.run(stage, shuffles);
    workspace.credit(shuffle.reports().stream().mapToLong(Stage.Report::busyNanos).sum());
    return shuffle;
  }

  private List<Cluster.Parcel> send(List<Batches.Batch> files) {
    return files.stream()
        .flatMap(file -> sent.computeIfAbsent(file.name(), unused -> parcels(file)).stream())
        .toList();
  }

  private List<Cluster.Parcel> parcels(Batches.Batch file) {
    List<Cluster.Parcel> parcels = new ArrayList<>();
    batches
        .pieces(List.of(file))
        .forEachRemaining(
            piece ->
                parcels.add(file.bytes() <= SMALL_PIECE ? new Enclosed(piece) : jobs.send(piece)));
    return parcels;
  }

  private List<Stage.Scanned> scans(Step step, Sets sets) {
    Set<Scan> free = Slicing.free(step);
    List<Stage.Scanned> scans = new ArrayList<>();
    for (Scan scan : Task.scans(step)) {
      List<DataFile> all = job.files(scan.table()).files();
      Set<String> left;
      synchronized (workspace) {
        left =
            ScanReader.files(scan, job, workspace).stream()
                .map(DataFile::location)
                .collect(Collectors.toSet());
      }
      List<Integer> files =
          IntStream.range(0, all.size())
              .filter(i -> left.contains(all.get(i).location()))
              .boxed()
              .toList();
      scans.add(
          new Stage.Scanned(
              files, free.contains(scan) ? Slicing.cut(all, files, sets.count()) : List.of()));
    }
    return scans;
  }

  private Map<Integer, Range> bounds(Step step) {
    Map<Integer, Range> bounds = new HashMap<>();
    for (Operator operator : step.root().preOrder()) {
      if (operator instanceof Leaf leaf) {
        leaf.columns().forEach(c -> range(leaf, c).ifPresent(range -> bounds.put(c.id(), range)));
      }
    }
    return bounds;
  }

  /** What is known of the values in a column of a stored table or step. */
  Optional<Range> range(Leaf leaf, Column column) {
    if (leaf instanceof Receive receive) {
      Column given = receive.sentAs(column);
      return Optional.ofNullable(moved(receive.source()).bounds().get(given.id()));
    }
    return leaf instanceof Scan scan ? new ScanReader().range(scan, column, job) : Optional.empty();
  }

  /** An operator that draws IDENTITY values reads a stored step, so their number is known. */
  private List<Reserved> identities(Step step, Sets sets) {
    List<Moved> inputs =
        step.root().preOrder().stream()
            .flatMap(
                operator ->
                    Stream.generate(() -> moved(((Receive) operator.inputs().get(0)).source()))
                        .limit(draws(operator)))
            .toList();
    return IntStream.range(0, inputs.isEmpty() ? 0 : sets.count())
        .mapToObj(
            task ->
                Reserved.from(
                    job.identities().orElseThrow(),
                    inputs.stream().mapToLong(input -> input.rows(task)).sum()))
        .toList();
  }

  /** The most IDENTITY values that an operator draws for each row of its input. */
  static long draws(Operator operator) {
    return operator.expressions().stream().mapToLong(Dispatch::draws).sum();
  }

  private static long draws(Expr expr) {
    return expr instanceof NextIdentity
        ? 1
        : expr.children().stream().mapToLong(Dispatch::draws).sum();
  }
}
