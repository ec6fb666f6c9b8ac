package dev.waybill.exec;

import dev.waybill.document.Executed;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.file.FileFormat;
import dev.waybill.plan.file.Rejects;
import dev.waybill.plan.op.FileScan;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A load's source while it runs: its pinned files, their reading, and the records it refuses. */
final class Source implements AutoCloseable {
  /** Rejected records are held in memory. */
  private static final long MOST_REJECTED = 1_000_000;

  private final FileScan scan;
  private final Intake intake;
  private final PinnedFiles files;
  private final Reading reading;
  private final Screening screening;

  private Screening.@Nullable Findings findings;
  private Optional<String> errorFolder = Optional.empty();

  Source(FileScan scan, Job job, Workspace workspace) {
    this.scan = scan;
    this.intake =
        job.intake()
            .orElseThrow(
                () -> new StatementException(ErrorCode.BAD_PLAN, "no source was resolved to load"));
    this.files = new PinnedFiles(scan.files(), intake, job.cancellation());
    this.reading =
        scan.format() instanceof FileFormat.Csv csv
            ? new CsvReading(scan, csv, files, workspace, job.cancellation())
            : new ParquetReading(scan, files, workspace);
    this.screening = new Screening(scan, job.plan(), workspace);
  }

  private long allowed(long records) {
    return Math.min(scan.rejects().allowed(records), MOST_REJECTED);
  }

  /** As {@link LeafReader#read}. A load that may leave records out finds them first. */
  String rows(Share share) {
    if (scan.rejects().most() == 0) {
      return reading.rows(share, new long[0]);
    }
    Optional<StatementException> refusal = refusal();
    if (refusal.isPresent()) {
      throw refusal.get();
    }
    return reading.rows(
        share, findings().lowest().stream().mapToLong(Screening.Refused::origin).toArray());
  }

  private Screening.Findings findings() {
    if (findings == null) {
      boolean all =
          scan.rejects().folder().isPresent() || scan.rejects().unit() == Rejects.Unit.PER_MILLION;
      Screening.Findings found = screening.run(reading, (all ? MOST_REJECTED : allowed(0)) + 1);
      errorFolder =
          scan.rejects()
              .folder()
              .filter(unused -> found.count() > 0)
              .map(base -> ErrorFiles.write(intake.stores(), base, found.lowest(), reading));
      findings = found;
    }
    return findings;
  }

  /** Why the load fails, if that is the source's fault. A change explains any other fault. */
  Optional<StatementException> blame() {
    files.verify();
    return refusal();
  }

  private Optional<StatementException> refusal() {
    Screening.Findings found = findings();
    if (found.count() <= allowed(found.records())) {
      return found.obstacle();
    }
    Screening.Refused first = found.lowest().get(0);
    StatementException cause = reading.explain(first.origin(), screening.failure(first));
    StatementException refusal =
        new StatementException(cause.code(), cause.getMessage() + others(found));
    return Optional.of(cause.hint().map(refusal::withHint).orElse(refusal));
  }

  private String others(Screening.Findings found) {
    long more = found.count() - 1;
    String where = errorFolder.map(folder -> "; the rejected rows are in " + folder).orElse("");
    if (more == 0) {
      return where;
    }
    String limit =
        scan.rejects().allowed(found.records()) > MOST_REJECTED
            ? "; at most %,d can be left out"
            : "; " + scan.rejects().limit();
    return String.format(
            Locale.ROOT,
            " (and %s%,d more %s" + (scan.rejects().most() == 0 ? ")" : limit + ")"),
            found.obstacle().isPresent() ? "at least " : "",
            more,
            more == 1 ? "record" : "records",
            MOST_REJECTED)
        + where;
  }

  /** As {@link Reading#cells}. */
  Map<String, String> cells(long origin) {
    return reading.cells(origin);
  }

  /** Once all is read: fails if a file has changed, and otherwise gives the slices. */
  List<Executed.Slice> finish() {
    files.verify();
    long rejected = findings == null ? 0 : findings.count();
    if (rejected > 0) {
      intake.observer().rejected(rejected, findings().lowest().get(0).message(), errorFolder);
    }
    return reading.slices();
  }

  @Override
  public void close() {
    reading.close();
    files.close();
    intake.observer().ended();
  }
}
