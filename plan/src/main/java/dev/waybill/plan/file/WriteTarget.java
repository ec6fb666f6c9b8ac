package dev.waybill.plan.file;

import java.util.Locale;
import java.util.Optional;

/**
 * Where one write puts its files. Whoever made the target removes those that are not committed.
 *
 * @param directory an absolute path that is already there, or {@code s3://bucket/key}
 * @param prefix starts the name of this write's files, and of no others
 * @param rowsPerFile how many rows justify a file of their own
 * @param partitions the table's, if a large write is to cut its files at their boundaries
 */
public record WriteTarget(
    String directory, String prefix, long rowsPerFile, Optional<PartitionFunction> partitions) {
  /** Smaller files cost more to open and scan than their bucketing saves. */
  public static final long ROWS_PER_FILE = 1_000_000;

  public WriteTarget(String directory, String prefix, long rowsPerFile) {
    this(directory, prefix, rowsPerFile, Optional.empty());
  }

  /** Files are cut only where their bounds can show it. */
  public WriteTarget partitionedBy(Optional<PartitionFunction> function) {
    return new WriteTarget(
        directory,
        prefix,
        rowsPerFile,
        function.filter(given -> given.isBounded() && given.count() > 1));
  }

  /** The location of one of the write's files. */
  public String file(int number) {
    return String.format(Locale.ROOT, "%s/%s-%05d.parquet", directory, prefix, number);
  }

  /** The most buckets that these rows justify and that divide the distributions. */
  public int buckets(long rows, int distributions) {
    int buckets = (int) Math.max(1, Math.min(distributions, rows / rowsPerFile));
    while (distributions % buckets != 0) {
      buckets--;
    }
    return buckets;
  }
}
