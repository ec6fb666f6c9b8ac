package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.CaseNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The result of the first condition that holds. No other result is evaluated. */
public record Case(List<When> whens, Expr otherwise) implements Expr {
  /** A condition and its result. */
  public record When(Expr condition, Expr result) {}

  public Case {
    whens = List.copyOf(whens);
    Operands.require(!whens.isEmpty(), "CASE needs a WHEN");
    Operands.predicates(whens.stream().map(When::condition).toList());
    Operands.requireAlike(results(whens, otherwise));
  }

  /** Without an ELSE, {@code otherwise} is {@link Literal#NULL}. */
  public static Expr of(List<When> whens, Expr otherwise) {
    SqlType type = Coercion.common(results(whens, otherwise));
    return new Case(
        whens.stream()
            .map(when -> new When(when.condition, Cast.implicit(when.result, type)))
            .toList(),
        Cast.implicit(otherwise, type));
  }

  private static List<Expr> results(List<When> whens, Expr otherwise) {
    return Stream.concat(whens.stream().map(When::result), Stream.of(otherwise)).toList();
  }

  /** Those of its branches, ELSE last. */
  public List<Expr> results() {
    return results(whens, otherwise);
  }

  private static Case over(List<Expr> parts) {
    Operands.require(parts.size() % 2 == 1, "each WHEN needs a THEN");
    return new Case(
        IntStream.range(0, parts.size() / 2)
            .mapToObj(i -> new When(parts.get(2 * i), parts.get(2 * i + 1)))
            .toList(),
        parts.get(parts.size() - 1));
  }

  @Override
  public SqlType type() {
    return otherwise.type();
  }

  @Override
  public List<Expr> children() {
    return Stream.concat(
            whens.stream().flatMap(when -> Stream.of(when.condition, when.result)),
            Stream.of(otherwise))
        .toList();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return over(children);
  }

  @Override
  public boolean nullable(Set<Column> notNull) {
    return results().stream().anyMatch(result -> result.nullable(notNull));
  }

  @Override
  public Optional<Range> range(ExprWriter out) {
    return Coalesce.rangeOfAny(results(), out);
  }

  @Override
  public Precedence precedence(Dialect dialect) {
    return Precedence.ATOM;
  }

  @Override
  public String sql(ExprWriter out) {
    StringBuilder sql = new StringBuilder("CASE");
    for (When when : whens) {
      sql.append(" WHEN ")
          .append(out.sql(when.condition))
          .append(" THEN ")
          .append(out.sql(when.result));
    }
    if (!(otherwise instanceof Literal literal && literal.isNull())) {
      sql.append(" ELSE ").append(out.sql(otherwise));
    }
    return sql.append(" END").toString();
  }

  @Override
  public Message toProto(Encoder out) {
    return CaseNode.newBuilder().addAllParts(out.children(children())).build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          CaseNode.getDefaultInstance(),
          (node, in) -> over(in.children(node.getPartsList(), Expr.class)));
    }
  }
}
