package dev.waybill.plan.type;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import java.text.Normalizer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Takes from text the differences that a collation ignores. Stored placement depends on the result,
 * so it never changes. ASCII text, the common case, needs at most to be put in lower case.
 */
@AutoService(EngineFunction.Library.class)
public final class Folding implements EngineFunction.Library {
  private static final String WIDTH = "waybill_fold_width";
  private static final String KANA = "waybill_fold_kana";

  @Override
  public List<EngineFunction> functions() {
    String variants = "\u3000" + characters(0xFF01, 0xFF5E) + characters(0xFF61, 0xFF9F);
    String usual =
        variants
            .chars()
            .mapToObj(c -> Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKC))
            .collect(joining());
    return List.of(
        translation(WIDTH, variants, usual),
        translation(KANA, characters(0x30A1, 0x30F6), characters(0x3041, 0x3096)));
  }

  private static String characters(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(Character::toString).collect(joining());
  }

  private static EngineFunction translation(String name, String from, String to) {
    // Translating is slow, and most text has nothing to translate.
    String body =
        EngineSql.let(
            "(text)",
            x ->
                EngineSql.choose(
                    "regexp_matches(" + x + ", '[" + from + "]')",
                    "translate(" + x + ", '" + from + "', " + EngineSql.quote(to) + ")",
                    x));
    return new EngineFunction.Macro(name, List.of("text"), body);
  }

  static String fold(Collation collation, String sql) {
    return collation.binary()
        ? sql
        : EngineSql.let(
            sql, x -> EngineSql.choose(isAscii(x), ascii(collation, x), general(collation, x)));
  }

  /** The folded text without trailing spaces. */
  static String key(SqlType type, String sql) {
    return EngineSql.let(
        sql,
        x ->
            EngineSql.choose(
                isAscii(x) + (type.isFixedLength() ? "" : " AND NOT suffix(" + x + ", ' ')"),
                ascii(type.collation(), x),
                "rtrim(" + general(type.collation(), x) + ", ' ')"));
  }

  private static String isAscii(String text) {
    return "strlen(" + text + ") = length(" + text + ")";
  }

  static String ascii(Collation collation, String text) {
    return collation.ignoresCase() ? "lower(" + text + ")" : text;
  }

  static String general(Collation collation, String text) {
    if (collation.binary()) {
      return text;
    }
    String sql = collation.ignoresWidth() ? WIDTH + "(" + text + ")" : text;
    sql = collation.ignoresKana() ? KANA + "(" + sql + ")" : sql;
    sql = "nfc_normalize(" + sql + ")";
    // Unicode does not take a stroke for an accent, nor the final sigma for a case.
    sql =
        collation.ignoresAccents()
            ? "translate(strip_accents(" + sql + "), 'øØłŁđĐ', 'oOlLdD')"
            : sql;
    return collation.ignoresCase() ? "replace(lower(" + sql + "), 'ς', 'σ')" : sql;
  }
}
