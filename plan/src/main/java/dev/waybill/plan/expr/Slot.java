package dev.waybill.plan.expr;

import com.google.protobuf.Message;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import java.util.Set;

/**
 * Stands for a variable that is not NULL, in a plan that is kept for any of its values. The value
 * takes its place before the plan leaves the cache.
 *
 * @param type the variable's, or one that its value is taken to fit
 */
public record Slot(String name, @Override SqlType type) implements Atom {
  /** Whether an expression would be a constant that depends on some variable's value. */
  public static boolean decides(Expr expr) {
    return expr.columns().isEmpty() && within(expr);
  }

  private static boolean within(Expr expr) {
    return expr instanceof Slot || expr.children().stream().anyMatch(Slot::within);
  }

  /** For code that would look at a constant's value. No one plan then suits every value. */
  public static void refuse(Expr expr) {
    if (decides(expr)) {
      throw unsuited();
    }
  }

  /** What takes its place. It fails for a value that the plan was not made for. */
  public Literal filledWith(Literal value) {
    return value.type().equals(type) ? value : value.as(type).orElseThrow(Slot::unsuited);
  }

  private static StatementException unsuited() {
    return new StatementException(ErrorCode.UNSUPPORTED, "the plan depends on a variable's value");
  }

  @Override
  public boolean nullable(Set<Column> notNull) {
    return false;
  }

  @Override
  public String sql(ExprWriter out) {
    return new Unknown(name, type).sql(out);
  }

  @Override
  public Message toProto(Encoder out) {
    return new Unknown(name, type).toProto(out);
  }
}
