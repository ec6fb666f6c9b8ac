package dev.waybill.plan.expr;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.LikeNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Whether a string matches a T-SQL pattern, under the collation that both have. */
public record Like(Expr operand, Expr pattern, Optional<Expr> escape) implements Expr {
  public Like {
    Operands.require(
        operand.type().isString()
            && pattern.type().isString()
            && escape.stream().allMatch(e -> e.type().isString()),
        "LIKE takes strings");
    Operands.requireComparable(operand, pattern);
  }

  public static Expr of(Expr operand, Expr pattern, Optional<Expr> escape) {
    List<Expr> sides = Coercion.strings(List.of(operand, pattern));
    escape
        .filter(e -> e.type().isString())
        .flatMap(Like::constant)
        .ifPresent(LikePattern::escapeCharacter);
    return new Like(
        sides.get(0), sides.get(1), escape.map(e -> Coercion.strings(List.of(e)).get(0)));
  }

  /** Tests texts against a pattern in Java, character for character. */
  public static Predicate<String> matcher(String pattern) {
    return LikePattern.parse(pattern, Optional.empty()).matcher();
  }

  @Override
  public SqlType type() {
    return SqlType.BOOLEAN;
  }

  @Override
  public List<Expr> children() {
    return Stream.concat(Stream.of(operand, pattern), escape.stream()).toList();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Like(children.get(0), children.get(1), children.stream().skip(2).findFirst());
  }

  @Override
  public boolean strict() {
    return true;
  }

  @Override
  public Precedence precedence(Dialect dialect) {
    return Precedence.COMPARISON;
  }

  @Override
  public String sql(ExprWriter out) {
    if (out.forPeople()) {
      return text("LIKE", out);
    }
    String value = out.operand(operand);
    return constantPattern()
        .flatMap(known -> known.asLike(operand.type(), out.spelling(operand), value, tail()))
        .orElseGet(
            () ->
                "regexp_full_match("
                    + out.spelling(operand)
                        .fold(operand.type().collation(), operand.type().padded(value))
                    + ", "
                    + regex(out)
                    + ")");
  }

  /** Only non-Unicode text may have trailing spaces that the pattern does not match. */
  private LikePattern.Tail tail() {
    return operand.type().isUnicode() || pattern.type().isUnicode()
        ? LikePattern.Tail.EXACT
        : LikePattern.Tail.SPACES;
  }

  /** SQL for the regular expression that the whole of the folded operand must match. */
  public String regex(ExprWriter out) {
    Collation collation = operand.type().collation();
    return asciiRegex()
        .map(EngineSql::quote)
        .orElseGet(
            () ->
                collation.fold(
                    constantPattern()
                        .map(known -> EngineSql.quote(known.regex(collation, tail())))
                        .orElseGet(
                            () ->
                                LikePattern.regexSql(
                                    text(pattern, out),
                                    escape.map(e -> text(e, out)),
                                    collation,
                                    tail()))));
  }

  /**
   * As {@link #regex}, folded here if the pattern is ASCII, since the engine compiles only a plain
   * constant just once. A range brings other letters, but with each its folded form.
   */
  public Optional<String> asciiRegex() {
    Collation collation = operand.type().collation();
    return constant(pattern)
        .flatMap(collation::foldAscii)
        .flatMap(ascii -> constantPattern())
        .map(
            known ->
                known
                    .regex(collation, tail())
                    .codePoints()
                    .mapToObj(Character::toString)
                    .map(c -> collation.foldAscii(c).orElse(c))
                    .collect(joining()));
  }

  private static String text(Expr string, ExprWriter out) {
    return string.type().padded(out.operand(string));
  }

  private Optional<LikePattern> constantPattern() {
    Optional<String> character = escape.flatMap(Like::constant);
    return character.isPresent() != escape.isPresent()
        ? Optional.empty()
        : constant(pattern).map(text -> LikePattern.parse(text, character));
  }

  private static Optional<String> constant(Expr expr) {
    return expr instanceof Literal literal ? literal.paddedText() : Optional.empty();
  }

  String text(String word, ExprWriter out) {
    return out.operand(operand, Precedence.SUM)
        + " "
        + word
        + " "
        + out.operand(pattern, Precedence.SUM)
        + escape.map(character -> " ESCAPE " + out.operand(character)).orElse("");
  }

  @Override
  public Message toProto(Encoder out) {
    LikeNode.Builder node =
        LikeNode.newBuilder().setOperand(out.child(operand)).setPattern(out.child(pattern));
    escape.ifPresent(character -> node.setEscape(out.child(character)));
    return node.build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          LikeNode.getDefaultInstance(),
          (node, in) ->
              new Like(
                  in.child(node.getOperand(), Expr.class),
                  in.child(node.getPattern(), Expr.class),
                  node.hasEscape()
                      ? Optional.of(in.child(node.getEscape(), Expr.class))
                      : Optional.empty()));
    }
  }
}
