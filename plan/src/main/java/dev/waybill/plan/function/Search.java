package dev.waybill.plan.function;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Like;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.EngineSql;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Finds one text in another under a collation, character by character. */
@AutoService(EngineFunction.Library.class)
public final class Search implements EngineFunction.Library {
  private static final int MOST_WRITTEN_OUT = 6;
  private static final EngineFunction REPLACE =
      EngineFunction.ofTexts(
          "waybill_replace", 4, texts -> replace(texts[0], texts[1], texts[2], texts[3]));

  @Override
  public List<EngineFunction> functions() {
    return List.of(REPLACE);
  }

  /** CHARINDEX. */
  static String position(Call call, ExprWriter out) {
    Collation collation = call.argument(1).type().collation();
    return overTexts(
        call,
        out,
        operands -> {
          String sought =
              asciiKey(call.argument(0), collation)
                  .map(EngineSql::quote)
                  .orElseGet(() -> folded(collation, operands.get(0)));
          String text = folded(collation, operands.get(1));
          String found =
              operands.size() == 2
                  ? "instr(" + text + ", " + sought + ")"
                  : EngineSql.let(
                      Strings.atLeast(1, operands.get(2)),
                      start ->
                          "coalesce(nullif(instr(substring(%s, %s), %s), 0) + %s - 1, 0)"
                              .formatted(text, start, sought, start));
          return EngineSql.cast(
              EngineSql.when(
                  Checked.present(operands),
                  EngineSql.choose(operands.get(0) + " = ''", "0", found)),
              call.type().engineType());
        });
  }

  /**
   * PATINDEX. The first match of what follows a leading % runs to the text's end, so its length
   * says where it starts.
   */
  static String pattern(Call call, ExprWriter out) {
    Collation collation = call.argument(1).type().collation();
    Like like = new Like(call.argument(1), call.argument(0), Optional.empty());
    String leading = "^\\^\\(\\?s\\)(?:\\.\\*)+([^$ ])";
    String regex =
        like.asciiRegex()
            .map(whole -> EngineSql.quote(("^" + whole + "$").replaceFirst(leading, "(?s)$1")))
            .orElseGet(
                () ->
                    "regexp_replace('^' || %s || '$', '%s', '(?s)\\1')"
                        .formatted(like.regex(out), leading));
    String place =
        EngineSql.let(
            EngineSql.let(TextTypes.padded(call.argument(1), out), text -> folded(collation, text)),
            text ->
                "CASE WHEN %1$s = '' THEN regexp_matches('', %2$s)::BIGINT ELSE (length(%1$s) - length(regexp_extract(%1$s, %2$s)) + 1) %% (length(%1$s) + 1) END"
                    .formatted(text, regex));
    return EngineSql.cast(place, call.type().engineType());
  }

  /** REPLACE. The engine's own functions serve wherever the collation cannot matter. */
  static String replaced(Call call, ExprWriter out) {
    Collation collation = call.type().collation();
    return overTexts(
        call,
        out,
        operands -> {
          String exact = "replace(" + String.join(", ", operands) + ")";
          if (collation.binary()) {
            return exact;
          }
          String text = operands.get(0);
          String replacement = operands.get(2);
          String general = replacedByKey(collation, text, operands.get(1), replacement);
          return asciiKey(call.argument(1), collation)
              .map(
                  sought ->
                      collation.ignoresCase() && sought.chars().anyMatch(Character::isLetter)
                          ? "regexp_replace(%s, regexp_escape(%s), replace(%s, '\\', '\\\\'), 'gi')"
                              .formatted(text, EngineSql.quote(sought), replacement)
                          : exact)
              .map(ascii -> EngineSql.choose(isAscii(text), ascii, general))
              .orElse(general);
        });
  }

  private static String replacedByKey(
      Collation collation, String text, String sought, String replacement) {
    return EngineSql.let(
        folded(collation, text),
        key ->
            EngineSql.let(
                folded(collation, sought),
                soughtKey ->
                    EngineSql.choose(
                        "NOT contains("
                            + key
                            + ", "
                            + soughtKey
                            + ") AND "
                            + replacement
                            + " IS NOT NULL",
                        text,
                        REPLACE.call(text, key, soughtKey, replacement))));
  }

  /**
   * Many REPLACEs, one inside another, as one loop over their arguments. Written out, they take the
   * engine a time to plan that grows with the cube of their number.
   */
  static Optional<String> replacedInTurn(Call call, UnaryOperator<String> cut, ExprWriter out) {
    Deque<List<Expr>> steps = new ArrayDeque<>();
    Expr text = call;
    while (text instanceof Call inner
        && inner.function().equals(call.function())
        && inner.type().equals(call.type())) {
      steps.addFirst(inner.arguments().subList(1, 3));
      text = inner.argument(0);
    }
    Collation collation = call.type().collation();
    if (steps.size() <= MOST_WRITTEN_OUT || collation.binary()) {
      return Optional.empty();
    }
    steps.addFirst(List.of(text));
    String lists =
        steps.stream()
            .map(
                step ->
                    step.stream()
                        .map(value -> value.type().padded(out.operand(value)))
                        .collect(joining(", ", "[", "]")))
            .collect(joining(", "));
    String step = cut.apply(replacedByKey(collation, "_text[1]", "_step[1]", "_step[2]"));
    return Optional.of("(list_reduce([" + lists + "], lambda _text, _step: [" + step + "]))[1]");
  }

  /** As {@link Checked#over}, with each text padded. */
  static String overTexts(Call call, ExprWriter out, Function<List<String>, String> body) {
    return Checked.over(
        call,
        out,
        operands ->
            body.apply(
                IntStream.range(0, operands.size())
                    .mapToObj(i -> call.argument(i).type().padded(operands.get(i)))
                    .toList()));
  }

  /** The folded value of an ASCII constant. */
  static Optional<String> asciiKey(Expr text, Collation collation) {
    return text instanceof Literal literal
        ? literal.paddedText().flatMap(collation::foldAscii)
        : Optional.empty();
  }

  static String isAscii(String text) {
    return "strlen(" + text + ") = length(" + text + ")";
  }

  /** Text without what the collation ignores, and with every character still in its place. */
  static String folded(Collation collation, String text) {
    if (collation.binary()) {
      return text;
    }
    String singly =
        "array_to_string(list_transform(string_split(%s, ''), lambda _c: %s), '')"
            .formatted(
                text,
                EngineSql.let(
                    collation.fold("_c"),
                    key -> EngineSql.choose("length(" + key + ") = 1", key, "_c")));
    String general =
        EngineSql.let(
            collation.fold(text),
            key -> EngineSql.choose("length(" + key + ") <> length(" + text + ")", singly, key));
    return EngineSql.choose(
        isAscii(text), collation.ignoresCase() ? "lower(" + text + ")" : text, general);
  }

  /** Replaces the characters of a text at the places where its folded key holds what is sought. */
  private static String replace(String text, String key, String sought, String replacement) {
    if (sought.isEmpty()) {
      return text;
    }
    StringBuilder result = new StringBuilder();
    int inText = 0;
    int inKey = 0;
    for (int found = key.indexOf(sought); found >= 0; found = key.indexOf(sought, inKey)) {
      int start = text.offsetByCodePoints(inText, key.codePointCount(inKey, found));
      result.append(text, inText, start).append(replacement);
      inKey = found + sought.length();
      inText = text.offsetByCodePoints(start, key.codePointCount(found, inKey));
    }
    return result.append(text, inText, text.length()).toString();
  }
}
