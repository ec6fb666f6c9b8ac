package dev.waybill.exec;

import com.google.auto.service.AutoService;
import dev.waybill.document.Executed;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.FileScan;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Reads the files of a load, and finds the record to blame when it fails. */
@AutoService(LeafReader.class)
@SuppressWarnings("rawtypes") // A service is named without its type argument.
public final class FileScanReader implements LeafReader<FileScan> {
  private static final Set<ErrorCode> REFUSALS =
      EnumSet.of(
          ErrorCode.BAD_SOURCE,
          ErrorCode.LIMIT_EXCEEDED,
          ErrorCode.CONVERSION_FAILED,
          ErrorCode.ARITHMETIC_OVERFLOW,
          ErrorCode.STRING_TRUNCATED,
          ErrorCode.NULL_VIOLATION,
          ErrorCode.IO,
          ErrorCode.INTERNAL);

  @Override
  public Class<FileScan> kind() {
    return FileScan.class;
  }

  @Override
  public String read(FileScan scan, Share share, Job job, Workspace workspace) {
    return workspace
        .sources()
        .computeIfAbsent(scan, unused -> new Source(scan, job, workspace))
        .rows(share);
  }

  /** What to report of a failed run: for a fault in a file, the same one whatever the timing. */
  static StatementException blame(StatementException failure, Workspace workspace) {
    if (!REFUSALS.contains(failure.code())) {
      return failure;
    }
    return workspace.sources().values().stream()
        .flatMap(source -> source.blame().stream())
        .findFirst()
        .orElse(failure);
  }

  /** Ends the reading of a run that has succeeded, if it read any files. */
  static List<Executed.Slice> finish(Workspace workspace) {
    return workspace.sources().values().stream()
        .map(Source::finish)
        .reduce((first, later) -> first)
        .orElse(List.of());
  }
}
