package dev.waybill.exec;

import dev.waybill.plan.type.Range;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that the tasks of one step are sent: its bytes, its files, and what the control node holds of
 * its sources. It has no secret.
 *
 * @param step a {@link NodeTable}
 * @param scans one for each of the step's scans, in pre-order
 * @param inputs one for each different step that it reads, in order
 * @param bounds of its leaves' columns, by id
 * @param identities one for each task, or none
 * @param endpoint of S3, unless it is Amazon's
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Stage(
    String title,
    byte[] step,
    Sets sets,
    Map<String, List<ShippedFile>> tables,
    List<Scanned> scans,
    List<Input> inputs,
    Map<Integer, Range> bounds,
    List<Reserved> identities,
    @Nullable URI endpoint,
    Goal goal)
    implements Serializable {
  /**
   * What is left of a table's files to one scan.
   *
   * @param slices one for each task, or none if each is to read its own distributions
   */
  record Scanned(List<Integer> files, List<Slicing.Slice> slices) implements Serializable {}

  /** Where the tasks find an earlier step's rows. */
  sealed interface Input extends Serializable {}

  /**
   * In the next of the stage's shuffles.
   *
   * @param expected each task's files, if no others will do; else none
   */
  record Shuffled(List<Set<String>> expected) implements Input {}

  /** With the control node: one list for all tasks, or one for each. */
  record Sent(List<List<Cluster.Parcel>> parcels) implements Input {}

  /** What the tasks make of their rows. */
  sealed interface Goal extends Serializable {}

  /** They send them on, by these sets, or else to the control node. */
  record Deliver(@Nullable Sets readers, boolean measured) implements Goal {}

  /** They summarise some keys. */
  record Summarise(List<Narrowing.Key> keys) implements Goal {}

  /**
   * They write them to the table.
   *
   * @param rows how many each task has
   */
  record Store(ShippedTarget target, List<Long> rows) implements Goal {}

  /** What the control node hears from a task. */
  public sealed interface Report extends Serializable {
    /** The time that the task's engine worked. */
    long busyNanos();
  }

  /**
   * @param pieces all of them, if they are for the control node and small; else none
   * @param bounds of the step's columns, by id
   */
  record Delivered(
      long busyNanos,
      List<Batches.Batch> batches,
      List<Piece> pieces,
      Map<Integer, Range> bounds,
      Tally tally)
      implements Report {}

  record Summarised(long busyNanos, List<byte[]> keys) implements Report {}

  record Stored(long busyNanos, List<ShippedFile> files, Set<String> removed, long rows)
      implements Report {}

  /** Over how many partitions the pieces of a large gather are dealt, to be fetched in turn. */
  static final int GATHER_PARTITIONS = 64;

  /** Where a task sends each piece of a large gather, by the piece's place among its own. */
  static int gatherPartition(int task, int piece) {
    return (task + piece) % GATHER_PARTITIONS;
  }

  public int tasks() {
    return sets.count();
  }

  /** How many partitions its tasks send pieces to. */
  public int partitions() {
    if (!(goal instanceof Deliver deliver)) {
      return 1;
    }
    return deliver.readers == null ? GATHER_PARTITIONS : deliver.readers.count();
  }
}
