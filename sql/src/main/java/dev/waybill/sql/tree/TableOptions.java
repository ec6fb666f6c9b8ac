package dev.waybill.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The WITH clause of CREATE TABLE. What was not written is null. */
public record TableOptions(
    @Nullable Distribution distribution, @Nullable Index index, @Nullable Partition partition) {
  /** No WITH clause. */
  public static final TableOptions NONE = new TableOptions(null, null, null);

  /** Only HASH has columns. */
  public record Distribution(Distribution.Kind kind, List<Identifier> columns, Span span)
      implements Node {
    public enum Kind {
      HASH,
      ROUND_ROBIN,
      REPLICATE
    }
  }

  /** The columns are a clustered index's key or a columnstore's ORDER. */
  public record Index(Index.Kind kind, List<IndexColumn> columns, Span span) implements Node {
    public enum Kind {
      HEAP,
      CLUSTERED_COLUMNSTORE,
      CLUSTERED
    }
  }

  public record IndexColumn(Identifier name, boolean descending, Span span) implements Node {}

  /** The range is LEFT unless written. */
  public record Partition(Identifier column, Range range, List<Expression> boundaries, Span span)
      implements Node {
    public enum Range {
      LEFT,
      RIGHT
    }
  }
}
