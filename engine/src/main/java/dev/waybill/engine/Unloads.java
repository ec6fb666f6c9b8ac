package dev.waybill.engine;

import dev.waybill.exec.DuckDb;
import dev.waybill.exec.Job;
import dev.waybill.exec.Runner;
import dev.waybill.exec.Unloading;
import dev.waybill.exec.Written;
import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.op.Write;
import dev.waybill.planner.statement.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Writes the file of CREATE EXTERNAL TABLE AS SELECT. It appears whole, or not at all. */
final class Unloads {
  private Unloads() {}

  /** Gives the number of rows. */
  static long run(Action.Unload unload, Job job, Runner runner, DuckDb database) {
    String extension = Unloading.extension(unload.format(), unload.gzip());
    String location = unload.folder() + "part-" + UUID.randomUUID() + extension;
    try {
      Path scratch = Files.createTempDirectory("waybill-export-").toAbsolutePath();
      try {
        Written written =
            runner.writeHere(
                job, new WriteTarget(scratch.toString(), "rows", WriteTarget.ROWS_PER_FILE));
        Path file = scratch.resolve("export" + extension);
        Write sink = (Write) unload.plan().last().sink();
        new Unloading(database, job.cancellation(), sink.target(), written.files())
            .write(file, unload.format(), unload.gzip());
        job.cancellation().check();
        job.intake().orElseThrow().stores().of(location).put(location, file);
        return written.rows();
      } finally {
        Disk.discardFolder(scratch);
      }
    } catch (IOException e) {
      throw new StatementException(
          ErrorCode.IO, "cannot write to " + unload.folder() + ": " + Disk.reason(e), e);
    }
  }
}
