package dev.waybill.plan.expr;

import java.util.List;

/** An expression that is made of no others. */
public interface Atom extends Expr {
  @Override
  default List<Expr> children() {
    return List.of();
  }

  @Override
  default Expr withChildren(List<Expr> children) {
    return this;
  }

  @Override
  default Precedence precedence(Dialect dialect) {
    return Precedence.ATOM;
  }
}
