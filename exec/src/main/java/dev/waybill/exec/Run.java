package dev.waybill.exec;

import dev.waybill.document.Executed;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.op.Pinned;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Sink;
import dev.waybill.plan.op.Write;
import java.util.List;
import java.util.function.Supplier;

/** One job on its way through a runner. Runners differ in how they reach the last step's rows. */
abstract class Run implements StepSql.Exchange {
  final Job job;
  final Plan plan;
  final Workspace workspace;
  final StepSql sql;
  final Meter meter;

  Run(Job job, Workspace workspace) {
    this.job = job;
    this.plan = job.plan();
    this.workspace = workspace;
    this.sql = new StepSql(job, workspace, this);
    this.meter = new Meter(plan, workspace);
  }

  /** Runs what must run first, and gives something that stands in FROM for the last step's rows. */
  abstract String lastRows();

  abstract List<Measurement> measurements();

  /** The rows take the workspace over. */
  final Rows query() {
    try {
      skipOtherDistributions();
      Return sink = sink(Return.class);
      Fetching fetching = Fetching.of(plan.last(), sink);
      String query = sql.result(sink, fetching, lastRowsOrBlame());
      String whole = workspace.sources().isEmpty() ? query : "FROM " + keptFromFiles(query);
      List<Measurement> measured = measurements();
      return new Cursor(
          workspace,
          fetching.start(workspace, whole, sink.columns().stream().map(Column::type).toList()),
          measured);
    } catch (RuntimeException | Error e) {
      workspace.close();
      throw e;
    }
  }

  private String lastRowsOrBlame() {
    try {
      return lastRows();
    } catch (StatementException failure) {
      throw FileScanReader.blame(failure, workspace);
    }
  }

  /** No row of outside files is returned until they have proved sound, and unchanged. */
  private String keptFromFiles(String query) {
    try {
      String rows = workspace.keep(query);
      var unused = FileScanReader.finish(workspace);
      return rows;
    } catch (StatementException failure) {
      throw FileScanReader.blame(failure, workspace);
    }
  }

  /** A failure leaves no file. */
  final Written write(WriteTarget target) {
    try (workspace) {
      try {
        Supplier<Written> work = () -> write(sink(Write.class), target);
        return measured(
            job.identities()
                .map(source -> workspace.identities().serving(workspace, source, work))
                .orElseGet(work));
      } catch (RuntimeException e) {
        workspace.discard(target);
        throw e instanceof StatementException failure
            ? FileScanReader.blame(failure, workspace)
            : e;
      }
    }
  }

  private Written measured(Written written) {
    List<Executed.Slice> read = FileScanReader.finish(workspace);
    return written.measured(meter.finish(sink(Write.class), written.rows(), read, sql.probes()));
  }

  private void skipOtherDistributions() {
    FileSkipping skipping = new FileSkipping(workspace, plan.topology().distributions());
    plan.operators()
        .flatMap(operator -> Pinned.of(operator).stream())
        .forEach(
            pinned ->
                workspace
                    .narrowed()
                    .put(
                        pinned.scan(),
                        skipping.remaining(pinned, job.files(pinned.scan().table()).files())));
  }

  private Written write(Write sink, WriteTarget target) {
    skipOtherDistributions();
    return change(new TableWriter(workspace, sql, sink, target), sink, target);
  }

  /** Makes the files. */
  Written change(TableWriter writer, Write sink, WriteTarget target) {
    if (sink.edit().isPresent()) {
      String rows = lastRows();
      return new TableEditor(workspace, sql, writer, sink, job.files(sink.target().table()))
          .apply(rows, measurements());
    }
    List<DataFile> files = add(writer, sink, target);
    return new Written(
        files, List.of(), files.stream().mapToLong(DataFile::rows).sum(), measurements());
  }

  /** Writes the rows of a plan that only adds some. */
  List<DataFile> add(TableWriter writer, Write sink, WriteTarget target) {
    return writer.add(lastRows());
  }

  private <S extends Sink> S sink(Class<S> kind) {
    Sink sink = plan.last().sink();
    if (!kind.isInstance(sink)) {
      throw new StatementException(
          ErrorCode.BAD_PLAN, "the plan does not end in a " + kind.getSimpleName());
    }
    return kind.cast(sink);
  }
}
