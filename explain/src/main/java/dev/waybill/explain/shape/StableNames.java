package dev.waybill.explain.shape;

import dev.waybill.document.Engines;
import dev.waybill.document.PlanTerms;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes out of a plan's texts whatever its engine may name differently the next time. */
final class StableNames {
  /** A string in single quotes is the user's, so it is matched first and kept. */
  private static final String LITERAL = "(?<kept>'[^']*+')|";

  private static final Pattern QUALIFIER =
      Pattern.compile(LITERAL + "(?<![\\w.])(?<name>\\w++)\\.");
  private static final Pattern SCAN_ALIAS = Pattern.compile("^(Scan \\S+) AS (\\S+)");

  /** Whatever matches is dropped. */
  private static final Map<String, Pattern> GENERATED =
      Map.of(
          Engines.WAYBILL,
              dropping("#\\d+", "(?<=^Receive from step) \\d+ as .*", "(?<=step) \\d+"),
          Engines.SYNAPSE,
              dropping(
                  "(?<=TEMP_ID)_\\d+",
                  "(?<=QTable)_\\p{XDigit}+",
                  "(?<=\\bT)\\d+_\\d+",
                  "(?<=step) \\d+",
                  "\\s?OPTION \\(MAXDOP[^)]*+\\)"),
          Engines.DRUID,
              dropping(
                  "\\b_*+j\\d+\\.",
                  "\\b_++(?=[adpvw]\\d+\\b)",
                  "(?<=(?<![\\p{Alnum}])[adpvw])\\d+\\b"),
          Engines.POSTGRESQL, dropping("(?<=(?:Sub|Init)Plan) \\d+", "(?<=\\$)\\d+"),
          Engines.SQL_SERVER,
              dropping("(?<=\\b(?:Expr|Bmk|Union|Uniq|Bitmap|Segment|Recr|ConstExpr))\\d{4,}"),
          Engines.SPARK,
              dropping(
                  ",? ?\\[(?:plan_)?id=#?\\w+\\]",
                  "#(?:\\d+L?|x\\b)",
                  "^\\*(?:\\(\\d+\\))? ?",
                  " \\(\\d+\\)$",
                  "(?<=QueryStage) \\d+",
                  "(?<=^Subquery):\\d+",
                  " Hosting operator id = \\d+",
                  " ?\\[Reuses operator id: \\d+\\]",
                  ", Statistics\\([^)]*+\\)"),
          Engines.TRINO,
              dropping("(?<=\\w)_\\d+\\b", "(?<=Fragment) \\d+", "(?<=Ids = \\[)[\\d, ]+"),
          Engines.DUCKDB, dropping("(?<=#)\\d+"),
          Engines.DATAFUSION,
              dropping("@\\d+", "(?<=__common_expr|__scalar_sq|__correlated_sq)_\\d+"));

  private final @Nullable Pattern generated;

  /** What Waybill's plan puts before a column's name, but only if another table has that name. */
  private final Set<String> aliases = new HashSet<>();

  private final boolean own;
  private final RelativeTimes times;

  StableNames(Outline plan) {
    generated = GENERATED.get(plan.engine());
    times = new RelativeTimes(plan);
    own = plan.engine().equals(Engines.WAYBILL);
    if (own) {
      for (Site site : plan.sites()) {
        Matcher alias = SCAN_ALIAS.matcher(site.node().label());
        String table = site.detail(PlanTerms.TABLE);
        aliases.add(fold(alias.find() ? alias.group(2) : table.substring(table.indexOf('.') + 1)));
      }
    }
  }

  private static Pattern dropping(String... patterns) {
    return Pattern.compile(LITERAL + String.join("|", patterns));
  }

  String apply(String text) {
    String stable = generated == null ? text : drop(generated, text, match -> true);
    if (!own) {
      return times.apply(stable);
    }
    return drop(
        QUALIFIER,
        SCAN_ALIAS.matcher(stable).replaceFirst("$1"),
        match -> aliases.contains(fold(match.group("name"))));
  }

  private static String drop(Pattern pattern, String text, Predicate<Matcher> unwanted) {
    StringBuilder rest = new StringBuilder();
    int from = 0;
    for (Matcher match = pattern.matcher(text); match.find(); ) {
      if (match.start("kept") < 0 && unwanted.test(match)) {
        rest.append(text, from, match.start());
        from = match.end();
      }
    }
    return from == 0 ? text : rest.append(text, from, text.length()).toString();
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
