package dev.waybill.exec;

import dev.waybill.document.Executed;
import dev.waybill.plan.file.DataFile;
import java.util.List;
import java.util.OptionalLong;

/**
 * What a write made.
 *
 * @param files the new files; none if they would have had no rows
 * @param removed the table's files that they replace, or whose rows are all gone
 * @param rows how many rows the statement inserted, updated or deleted
 * @param measurements empty from a runner that moves no rows
 * @param executed what its receipt says
 */
public record Written(
    List<DataFile> files,
    List<DataFile> removed,
    long rows,
    List<Measurement> measurements,
    Executed executed) {
  public Written(
      List<DataFile> files, List<DataFile> removed, long rows, List<Measurement> measurements) {
    this(files, removed, rows, measurements, new Executed(rows, OptionalLong.empty(), List.of()));
  }

  Written measured(Executed timed) {
    return new Written(files, removed, rows, measurements, timed);
  }
}
