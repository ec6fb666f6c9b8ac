package dev.waybill.plan.function;

import static dev.waybill.plan.type.EngineSql.cast;
import static dev.waybill.plan.type.EngineSql.choose;
import static dev.waybill.plan.type.EngineSql.let;
import static dev.waybill.plan.type.EngineSql.when;

import com.google.auto.service.AutoService;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Coercion;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import java.util.List;

/** The forms of STUFF, TRANSLATE, and the trimming of given characters. */
@AutoService(EngineFunction.Library.class)
public final class Edits implements EngineFunction.Library {
  private static final EngineFunction TRANSLATE =
      EngineFunction.ofTexts(
          "waybill_translate", 4, texts -> translate(texts[0], texts[1], texts[2], texts[3]));

  @Override
  public List<EngineFunction> functions() {
    return List.of(TRANSLATE);
  }

  /** STUFF's last argument becomes what its first is: bytes, or text of one collation. */
  static List<Expr> stuffing(List<Expr> arguments) {
    Expr text = arguments.get(0);
    Expr inserted = arguments.get(3);
    List<Expr> both;
    if (text.type().isBinary()) {
      both =
          List.of(
              text,
              inserted.type().isBinary()
                  ? inserted
                  : Cast.implicit(inserted, SqlType.varbinary(inserted.type().width())));
    } else {
      both =
          Coercion.strings(
              List.of(
                  text,
                  inserted.type().isString()
                      ? inserted
                      : Takes.TEXT.convert(inserted, text.type().collation())));
    }
    return List.of(both.get(0), arguments.get(1), arguments.get(2), both.get(1));
  }

  static SqlType stuffedType(List<Expr> arguments) {
    List<Expr> texts = List.of(arguments.get(0), arguments.get(3));
    if (!Coercion.comparable(texts.get(0).type(), texts.get(1).type())) {
      throw new IllegalArgumentException("STUFF takes two texts or two binaries");
    }
    return TextTypes.varying(
        texts,
        texts.stream().anyMatch(TextTypes::isMax)
            ? SqlType.MAX
            : TextTypes.length(texts.get(0)) + TextTypes.length(texts.get(1)));
  }

  static String stuff(Call call, ExprWriter out) {
    boolean bytes = call.type().isBinary();
    return Search.overTexts(
        call,
        out,
        operands -> {
          String text = operands.get(0);
          String start = cast(operands.get(1), "BIGINT");
          String count = operands.get(2);
          String stuffed =
              (bytes
                      ? "(array_slice(%1$s, 1, %2$s - 1) || coalesce(%4$s, ''::BLOB) || array_slice(%1$s, %2$s + %3$s, octet_length(%1$s)))"
                      : "(left(%1$s, %2$s - 1) || coalesce(%4$s, '') || substring(%1$s, %2$s + %3$s))")
                  .formatted(
                      text,
                      start,
                      "least(" + count + ", " + Integer.MAX_VALUE + ")",
                      operands.get(3));
          return when(
              start
                  + " BETWEEN 1 AND "
                  + (bytes ? "octet_length(" : "length(")
                  + text
                  + ") AND "
                  + count
                  + " >= 0",
              bytes
                  ? stuffed
                  : TextTypes.cut(
                      call,
                      TextTypes.length(call.argument(0)) + TextTypes.length(call.argument(3)),
                      stuffed));
        });
  }

  /**
   * The first argument without the second's characters, at the sides that the function's name says.
   */
  static String trim(Call call, ExprWriter out) {
    Collation collation = call.type().collation();
    String function = call.function().name();
    return Search.overTexts(
        call,
        out,
        operands -> {
          String text = operands.get(0);
          String exact = function + "(" + text + ", " + operands.get(1) + ")";
          if (collation.binary()) {
            return exact;
          }
          String unwanted = Search.folded(collation, operands.get(1));
          String general =
              let(
                  Search.folded(collation, text),
                  key -> {
                    String kept =
                        function.equals("LTRIM")
                            ? text
                            : "left(%s, length(rtrim(%s, %s)))".formatted(text, key, unwanted);
                    return function.equals("RTRIM")
                        ? kept
                        : "substring(%1$s, length(%2$s) - length(ltrim(%2$s, %3$s)) + 1)"
                            .formatted(kept, key, unwanted);
                  });
          return Search.asciiKey(call.argument(1), collation)
                  .filter(key -> key.chars().noneMatch(Character::isLetter))
                  .isPresent()
              ? choose(Search.isAscii(text), exact, general)
              : general;
        });
  }

  static String translate(Call call, ExprWriter out) {
    Collation collation = call.type().collation();
    return Search.overTexts(
        call,
        out,
        operands ->
            TRANSLATE.call(
                operands.get(0),
                Search.folded(collation, operands.get(0)),
                Search.folded(collation, operands.get(1)),
                operands.get(2)));
  }

  private static String translate(String text, String key, String sought, String replacements) {
    int[] others = replacements.codePoints().toArray();
    if (sought.codePointCount(0, sought.length()) != others.length) {
      throw Failure.inEngine(
          ErrorCode.INVALID_ARGUMENT,
          "arguments 2 and 3 of TRANSLATE must have as many characters as each other");
    }
    StringBuilder result = new StringBuilder(text.length());
    int inText = 0;
    int inKey = 0;
    while (inText < text.length()) {
      int character = text.codePointAt(inText);
      int folded = key.codePointAt(inKey);
      int found = sought.indexOf(folded);
      result.appendCodePoint(found < 0 ? character : others[sought.codePointCount(0, found)]);
      inText += Character.charCount(character);
      inKey += Character.charCount(folded);
    }
    return result.toString();
  }
}
