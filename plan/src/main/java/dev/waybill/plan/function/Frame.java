package dev.waybill.plan.function;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.FrameNode;

/** The rows of its partition that a window function sees from one row. */
public record Frame(Unit unit, Bound start, Bound end) implements Node {
  /** Whether bounds count rows, or take in all the rows that tie with this one. */
  public enum Unit {
    ROWS,
    RANGE
  }

  /**
   * One end of a frame.
   *
   * @param rows how far PRECEDING or FOLLOWING reaches; otherwise 0
   */
  public record Bound(Kind kind, long rows) {
    public static final Bound UNBOUNDED_PRECEDING = new Bound(Kind.UNBOUNDED_PRECEDING, 0);
    public static final Bound CURRENT_ROW = new Bound(Kind.CURRENT_ROW, 0);
    public static final Bound UNBOUNDED_FOLLOWING = new Bound(Kind.UNBOUNDED_FOLLOWING, 0);

    /** From the earliest to the latest. */
    public enum Kind {
      UNBOUNDED_PRECEDING,
      PRECEDING,
      CURRENT_ROW,
      FOLLOWING,
      UNBOUNDED_FOLLOWING;

      boolean counts() {
        return this == PRECEDING || this == FOLLOWING;
      }
    }

    public Bound {
      if (rows < 0 || (rows > 0 && !kind.counts())) {
        throw new IllegalArgumentException("a frame cannot be bounded by " + rows + " " + kind);
      }
    }

    @Override
    public String toString() {
      return (kind.counts() ? rows + " " : "") + kind.name().replace('_', ' ');
    }

    private FrameNode.Bound toProto() {
      return FrameNode.Bound.newBuilder().setKind(kind.name()).setRows(rows).build();
    }

    private static Bound fromProto(FrameNode.Bound node) {
      return new Bound(Kind.valueOf(node.getKind()), node.getRows());
    }
  }

  public Frame {
    if (unit == Unit.RANGE && (start.kind.counts() || end.kind.counts())) {
      throw new IllegalArgumentException(
          "RANGE takes only UNBOUNDED and CURRENT ROW as its bounds");
    }
    if (start.kind.compareTo(end.kind) > 0
        || start.equals(Bound.UNBOUNDED_FOLLOWING)
        || end.equals(Bound.UNBOUNDED_PRECEDING)) {
      throw new IllegalArgumentException("a frame cannot run from " + start + " to " + end);
    }
    if (Math.max(start.rows, end.rows) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("a frame reaches at most " + Integer.MAX_VALUE + " rows");
    }
  }

  /** A statement's frame. One that is written with a single bound ends at the current row. */
  public static Frame of(Unit unit, Bound start, Bound end) {
    try {
      return new Frame(unit, start, end);
    } catch (IllegalArgumentException e) {
      throw new StatementException(ErrorCode.INVALID_QUERY, requireNonNull(e.getMessage()), e);
    }
  }

  /** Whether some row's frame can be empty, which takes a frame without its own row. */
  boolean canBeEmpty() {
    return (start.kind == Bound.Kind.FOLLOWING && start.rows > 0)
        || (end.kind == Bound.Kind.PRECEDING && end.rows > 0);
  }

  /** Whether the order of rows that tie decides which of them a frame holds. */
  boolean splitsTies() {
    return unit == Unit.ROWS
        && !(start.equals(Bound.UNBOUNDED_PRECEDING) && end.equals(Bound.UNBOUNDED_FOLLOWING));
  }

  /** The frame's SQL, in either dialect. */
  @Override
  public String toString() {
    return unit + " BETWEEN " + start + " AND " + end;
  }

  @Override
  public Message toProto(Encoder out) {
    return FrameNode.newBuilder()
        .setUnit(unit.name())
        .setStart(start.toProto())
        .setEnd(end.toProto())
        .build();
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          FrameNode.getDefaultInstance(),
          (node, in) ->
              new Frame(
                  Unit.valueOf(node.getUnit()),
                  Bound.fromProto(node.getStart()),
                  Bound.fromProto(node.getEnd())));
    }
  }
}
