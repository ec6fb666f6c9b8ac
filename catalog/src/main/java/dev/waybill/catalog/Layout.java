package dev.waybill.catalog;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The WITH clause of a table. Columns are given by id.
 *
 * @param hashColumns one to eight for a hashed table, in the hash's order; otherwise none
 * @param index kept as declared: every table is stored as Parquet
 * @param partitioning its ranges, which its files need not respect
 * @param sortIndex the nonclustered index by which its files are sorted
 * @param otherIndexes its other nonclustered indexes, kept as declared: files have only one order
 */
public record Layout(
    Distribution distribution,
    List<Integer> hashColumns,
    Index index,
    Optional<Partitioning> partitioning,
    Optional<SortIndex> sortIndex,
    List<SortIndex> otherIndexes) {

  public static final int MAX_HASH_COLUMNS = 8;

  public Layout {
    hashColumns = List.copyOf(hashColumns);
    otherIndexes = List.copyOf(otherIndexes);
  }

  public Layout(
      Distribution distribution,
      List<Integer> hashColumns,
      Index index,
      Optional<Partitioning> partitioning) {
    this(distribution, hashColumns, index, partitioning, Optional.empty(), List.of());
  }

  public Layout distributed(Distribution changed, List<Integer> columns) {
    return new Layout(changed, columns, index, partitioning, sortIndex, otherIndexes);
  }

  public Layout sortedBy(Optional<SortIndex> changed) {
    return new Layout(distribution, hashColumns, index, partitioning, changed, otherIndexes);
  }

  public Layout withOtherIndexes(List<SortIndex> changed) {
    return new Layout(distribution, hashColumns, index, partitioning, sortIndex, changed);
  }

  public Layout structured(Index changed) {
    return new Layout(distribution, hashColumns, changed, partitioning, sortIndex, otherIndexes);
  }

  public List<SortIndex> nonclusteredIndexes() {
    return Stream.concat(sortIndex.stream(), otherIndexes.stream()).toList();
  }

  /** A nonclustered index's number in the system views. The clustered one is 1. */
  public int number(SortIndex nonclustered) {
    return 2 + nonclusteredIndexes().indexOf(nonclustered);
  }

  public Layout partitionedBy(Partitioning changed) {
    return new Layout(
        distribution, hashColumns, index, Optional.of(changed), sortIndex, otherIndexes);
  }

  /** A nonclustered index, which is an order for the rows in a file. */
  public record SortIndex(String name, List<Index.Key> keys) {}

  /** How rows are spread. */
  public enum Distribution {
    HASH,
    ROUND_ROBIN,
    REPLICATE
  }

  /**
   * A table's structure on Synapse, with its key or ORDER columns.
   *
   * @param name only CREATE INDEX gives it one
   */
  public record Index(Kind kind, List<Key> keys, Optional<String> name) {
    public static final Index DEFAULT = new Index(Kind.CLUSTERED_COLUMNSTORE, List.of());

    public Index(Kind kind, List<Key> keys) {
      this(kind, keys, Optional.empty());
    }

    /** The structures that Synapse has. */
    public enum Kind {
      CLUSTERED_COLUMNSTORE,
      CLUSTERED,
      HEAP
    }

    /** One column of an index. */
    public record Key(int column, boolean descending) {}
  }

  /**
   * Range partitions.
   *
   * @param rangeRight whether a boundary value belongs to the partition on its right
   * @param boundaries values of the column's type as results show them, ascending
   */
  public record Partitioning(int column, boolean rangeRight, List<String> boundaries) {}
}
