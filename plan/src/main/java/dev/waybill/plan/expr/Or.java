package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.OrNode;
import java.util.List;

/** True where any term is. */
public record Or(@Override List<Expr> terms) implements Junction {
  public Or {
    terms = Operands.terms(terms);
  }

  /** The flattened disjunction: FALSE of no terms, and a lone term itself. */
  public static Expr of(List<? extends Expr> terms) {
    List<Expr> flat = terms.stream().flatMap(term -> split(term).stream()).toList();
    return flat.isEmpty() ? Literal.FALSE : flat.size() == 1 ? flat.get(0) : new Or(flat);
  }

  /** The terms of which one must hold. FALSE has none. */
  public static List<Expr> split(Expr expr) {
    return expr instanceof Or or
        ? or.terms
        : expr.equals(Literal.FALSE) ? List.of() : List.of(expr);
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return of(children);
  }

  @Override
  public Precedence precedence(Dialect dialect) {
    return Precedence.OR;
  }

  @Override
  public Message toProto(Encoder out) {
    return OrNode.newBuilder().addAllTerms(out.children(terms)).build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          OrNode.getDefaultInstance(),
          (node, in) -> new Or(in.children(node.getTermsList(), Expr.class)));
    }
  }
}
