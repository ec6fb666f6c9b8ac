package dev.waybill.exec;

import dev.waybill.document.Executed;
import dev.waybill.document.Executed.Time;
import dev.waybill.document.LoadTerms;
import dev.waybill.plan.Plan;
import dev.waybill.plan.file.FileFormat;
import dev.waybill.plan.op.FileScan;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Refuse;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Validate;
import dev.waybill.plan.op.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Divides a write's time between computing its rows, each check, and writing. Without a check that
 * is a step, the rows are computed as they are written, and no line can be drawn between the two.
 */
final class Meter {
  private final Plan plan;
  private final Workspace workspace;
  private final Optional<Validate> validation;
  private final List<Step> checks;

  /** The step that each step's time counts towards. */
  private final Map<Step, Step> owners = new HashMap<>();

  private final Map<Step, Time> times = new HashMap<>();
  private Step current;
  private long since = System.nanoTime();
  private long busySince;

  Meter(Plan plan, Workspace workspace) {
    this.plan = plan;
    this.workspace = workspace;
    this.validation = plan.validation();
    this.checks =
        validation.stream().flatMap(v -> v.queries().stream()).map(Receive::source).toList();
    List<Step> ends = new ArrayList<>(changes().stream().toList());
    ends.addAll(checks);
    ends.forEach(end -> end.withSources().forEach(step -> owners.putIfAbsent(step, end)));
    this.current = changes().orElse(plan.last());
  }

  private Optional<Step> changes() {
    return validation.flatMap(Validate::changes);
  }

  /** The time from now on is this step's. */
  void begin(Step step) {
    long now = System.nanoTime();
    long busy = workspace.busyNanos();
    times.merge(current, new Time(busy - busySince, now - since), Meter::sum);
    current = owners.getOrDefault(step, plan.last());
    since = now;
    busySince = busy;
  }

  private static Time sum(Time some, Time more) {
    return new Time(some.compute() + more.compute(), some.wall() + more.wall());
  }

  private Time time(Step step) {
    return times.getOrDefault(step, new Time(0, 0));
  }

  /** Ends the write, which has changed so many rows. */
  Executed finish(Write sink, long rows, List<Executed.Slice> read, Probes probes) {
    begin(plan.last());
    List<Executed.Operator> operators = new ArrayList<>();
    Optional<FileScan> files = plan.fileScan();
    if (files.filter(scan -> scan.format() instanceof FileFormat.Csv).isPresent()) {
      operators.add(csv(files.get(), read));
    } else {
      changes()
          .ifPresent(step -> operators.add(single("Query", "Steps", rows, time(step), List.of())));
    }
    if (validation.isPresent()) {
      List<Executed.Check> each = checks.stream().map(step -> check(step, probes)).toList();
      Time total = each.stream().map(Executed.Check::time).reduce(new Time(0, 0), Meter::sum);
      operators.add(single(LoadTerms.VALIDATE, "Checks", rows, total, each));
    }
    String writer = sink.edit().isPresent() ? "TableEditor" : "TableWriter";
    operators.add(single(LoadTerms.FRAGMENT_WRITE, writer, rows, time(plan.last()), List.of()));
    return new Executed(rows, files.map(FileScan::bytes).orElse(OptionalLong.empty()), operators);
  }

  private Executed.Operator csv(FileScan scan, List<Executed.Slice> slices) {
    Time time =
        new Time(
            slices.stream().mapToLong(Executed.Slice::compute).sum(),
            slices.stream().mapToLong(Executed.Slice::end).max().orElse(0));
    return new Executed.Operator(
        LoadTerms.CSV_SOURCE,
        "CsvReading",
        slices.stream().mapToLong(Executed.Slice::rows).sum(),
        time,
        scan.streams(Runtime.getRuntime().availableProcessors()),
        slices,
        List.of());
  }

  private Executed.Check check(Step step, Probes probes) {
    Refuse sink = (Refuse) step.sink();
    return new Executed.Check(
        sink.check().kind().category(),
        sink.check().constraint(),
        time(step),
        probes.measured(sink));
  }

  private static Executed.Operator single(
      String node, String operator, long rows, Time time, List<Executed.Check> checks) {
    return new Executed.Operator(node, operator, rows, time, 1, List.of(), checks);
  }
}
