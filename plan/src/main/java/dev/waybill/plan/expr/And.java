package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.AndNode;
import java.util.List;

/** True where every term is. */
public record And(@Override List<Expr> terms) implements Junction {
  public And {
    terms = Operands.terms(terms);
  }

  /** The flattened conjunction: TRUE of no terms, and a lone term itself. */
  public static Expr of(List<? extends Expr> terms) {
    List<Expr> flat = terms.stream().flatMap(term -> split(term).stream()).toList();
    return flat.isEmpty() ? Literal.TRUE : flat.size() == 1 ? flat.get(0) : new And(flat);
  }

  /** The terms that must all hold. TRUE has none. */
  public static List<Expr> split(Expr expr) {
    return expr instanceof And and
        ? and.terms
        : expr.equals(Literal.TRUE) ? List.of() : List.of(expr);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return of(children);
  }

  @Override
  public Precedence precedence(Dialect dialect) {
    return Precedence.AND;
  }

  @Override
  public Message toProto(Encoder out) {
    return AndNode.newBuilder().addAllTerms(out.children(terms)).build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          AndNode.getDefaultInstance(),
          (node, in) -> new And(in.children(node.getTermsList(), Expr.class)));
    }
  }
}
