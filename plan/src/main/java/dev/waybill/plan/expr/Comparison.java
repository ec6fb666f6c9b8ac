package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.ComparisonNode;
import java.util.List;
import java.util.Set;

/** Two values of one hash family, compared as their type and collation require. */
public record Comparison(Op op, Expr left, Expr right) implements Expr {
  /** NOT_DISTINCT and DISTINCT take NULL as a value like any other. */
  public enum Op {
    EQ("="),
    NE("<>"),
    LT("<"),
    LE("<="),
    GT(">"),
    GE(">="),
    NOT_DISTINCT("IS NOT DISTINCT FROM"),
    DISTINCT("IS DISTINCT FROM");

    private final String symbol;

    Op(String symbol) {
      this.symbol = symbol;
    }

    public String symbol() {
      return symbol;
    }

    public Op negated() {
      return switch (this) {
        case EQ -> NE;
        case NE -> EQ;
        case LT -> GE;
        case LE -> GT;
        case GT -> LE;
        case GE -> LT;
        case NOT_DISTINCT -> DISTINCT;
        case DISTINCT -> NOT_DISTINCT;
      };
    }

    /** The operator that gives the same answer with the sides exchanged. */
    public Op flipped() {
      return switch (this) {
        case LT -> GT;
        case LE -> GE;
        case GT -> LT;
        case GE -> LE;
        default -> this;
      };
    }

    boolean orders() {
      return flipped() != this;
    }
  }

  public Comparison {
    Operands.requireComparable(left, right);
  }

  public static Comparison of(Op op, Expr left, Expr right) {
    List<Expr> sides = Coercion.forComparison(List.of(left, right));
    return new Comparison(op, sides.get(0), sides.get(1));
  }

  @Override
  public SqlType type() {
    return SqlType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return List.of(left, right);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Comparison(op, children.get(0), children.get(1));
  }

  @Override
  public boolean strict() {
    return op != Op.NOT_DISTINCT && op != Op.DISTINCT;
  }

  @Override
  public boolean nullable(Set<Column> notNull) {
    return strict() && Expr.super.nullable(notNull);
  }

  @Override
  public Precedence precedence(Dialect dialect) {
    return Precedence.COMPARISON;
  }

  @Override
  public String sql(ExprWriter out) {
    return side(left, out) + " " + op.symbol + " " + side(right, out);
  }

  private String side(Expr side, ExprWriter out) {
    if (out.forPeople()) {
      return out.operand(side, Precedence.SUM);
    }
    return op.orders() ? out.sortKey(side) : out.equalityKey(side);
  }

  @Override
  public Message toProto(Encoder out) {
    return ComparisonNode.newBuilder()
        .setOp(op.name())
        .setLeft(out.child(left))
        .setRight(out.child(right))
        .build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          ComparisonNode.getDefaultInstance(),
          (node, in) ->
              new Comparison(
                  Op.valueOf(node.getOp()),
                  in.child(node.getLeft(), Expr.class),
                  in.child(node.getRight(), Expr.class)));
    }
  }
}
