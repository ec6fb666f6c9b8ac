package dev.waybill.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes random queries twice over: in T-SQL, and for a plain DuckDB database. Every table and
 * derived table has two numbers, k and v, and a string, s.
 */
final class RandomQueries {
  static final List<String> TABLES = List.of("t0", "t1", "t2", "t3");

  /** One query in both dialects. */
  record Query(String tsql, String plain) {}

  private static final Pattern EITHER = Pattern.compile("«([^¦]*)¦([^»]*)»");

  private final Random random;
  private int aliases;

  RandomQueries(Random random) {
    this.random = random;
  }

  Query next() {
    aliases = 0;
    return both(query(2 + random.nextInt(2), List.of()));
  }

  Query nextTotals() {
    aliases = 0;
    return both(totals());
  }

  private static Query both(String text) {
    return new Query(EITHER.matcher(text).replaceAll("$1"), EITHER.matcher(text).replaceAll("$2"));
  }

  private static String either(String tsql, String plain) {
    return "«" + tsql + "¦" + plain + "»";
  }

  private String query(int depth, List<String> outer) {
    if (depth > 0 && chance(8)) {
      String operator = pick("UNION", "UNION ALL", "UNION ALL", "INTERSECT", "EXCEPT");
      return "SELECT k, v, s FROM (%s) %s %s SELECT k, v, s FROM (%s) %s"
          .formatted(query(depth - 1, outer), alias(), operator, query(depth - 1, outer), alias());
    }

    List<String> own = new ArrayList<>();
    String from = from(depth, outer, own);
    List<String> scope = concat(own, outer);
    String rest = " FROM " + from + (chance(3) ? "" : " WHERE " + condition(depth, own, outer));
    String k = number(own);
    String v = number(own);
    String s = string(own);
    return switch (random.nextInt(12)) {
      case 0, 1 ->
          "SELECT %s AS k, %s AS v, %s AS s%s GROUP BY %s, %s%s"
              .formatted(k, aggregate(own), s, rest, k, s, chance(3) ? " HAVING COUNT(*) > 1" : "");
      case 2 ->
          "SELECT %s AS k, %s AS v, MIN(%s) AS s%s GROUP BY %s"
              .formatted(k, aggregate(own), s, rest, k);
      case 3 ->
          "SELECT %s AS k, %s AS v, MAX(%s) AS s%s"
              .formatted(aggregate(own), aggregate(own), s, rest);
      case 4 ->
          // The plain database loses a correlated subquery's grand total over no rows.
          "SELECT %s AS k, %s AS v, %s AS s%s GROUP BY %s (%s, %s)%s"
              .formatted(
                  k,
                  aggregate(own),
                  s,
                  rest,
                  pick("ROLLUP", "CUBE"),
                  k,
                  s,
                  outer.isEmpty() ? "" : " HAVING COUNT(*) > 0");
      case 5 -> "SELECT %s AS k, %s AS v, %s AS s%s".formatted(k, window(own), s, rest);
      case 6 -> "SELECT DISTINCT %s AS k, %s AS v, %s AS s%s".formatted(k, v, s, rest);
      case 7 -> top("SELECT %s AS k, %s AS v, %s AS s%s".formatted(k, v, s, rest));
      default ->
          "SELECT %s AS k, %s AS v, %s AS s%s"
              .formatted(number(scope), value(depth, own, outer), string(scope), rest);
    };
  }

  /** Totals of the same tables under conditions of one form, beside the rows of others. */
  private String totals() {
    List<String> own = new ArrayList<>();
    String from = from(0, List.of(), own);
    String tested = number(own);
    String counted = number(own);
    String common = chance(2) ? "" : " AND " + condition(0, own, List.of());
    boolean distinct = chance(3);
    Supplier<String> total =
        () ->
            "(SELECT %s FROM %s WHERE %s %s %d%s)"
                .formatted(
                    distinct
                        ? pick("COUNT", "SUM") + "(DISTINCT " + counted + ")"
                        : aggregate(own).replace("DISTINCT ", ""),
                    from,
                    tested,
                    operator(),
                    random.nextInt(4),
                    common);
    List<String> beside = new ArrayList<>();
    String rest = from(0, List.of(), beside);
    return "SELECT %s AS k, %s + 10 * %s AS v, %s AS s FROM %s WHERE %s <> COALESCE(%s, 9)"
        .formatted(
            total.get(),
            total.get(),
            total.get(),
            string(beside),
            rest,
            number(beside),
            total.get());
  }

  /** The order is total, so that only equal rows tie. */
  private String top(String query) {
    int count = 1 + random.nextInt(3);
    String order = String.join(", ", sortKey("v"), sortKey("s"), sortKey("k"));
    return "SELECT k, v, s FROM (SELECT %s k, v, s FROM (%s) %s ORDER BY %s %s) %s"
        .formatted(
            either("TOP " + count, ""),
            query,
            alias(),
            order,
            either("", "LIMIT " + count),
            alias());
  }

  private String sortKey(String column) {
    return column + (chance(2) ? either("", " NULLS FIRST") : either(" DESC", " DESC NULLS LAST"));
  }

  private String from(int depth, List<String> outer, List<String> own) {
    StringBuilder from = new StringBuilder(source(depth, outer, own));
    for (int joins = random.nextInt(depth > 0 ? 3 : 2); joins > 0; joins--) {
      List<String> left = List.copyOf(own);
      if (depth > 0 && chance(7)) {
        String query = query(depth - 1, concat(left, outer));
        own.add(alias());
        boolean pads = chance(2);
        from.append(
                pads
                    ? either(" OUTER APPLY", " LEFT JOIN LATERAL")
                    : either(" CROSS APPLY", " CROSS JOIN LATERAL"))
            .append(" (%s) %s".formatted(query, own.get(own.size() - 1)))
            .append(pads ? either("", " ON TRUE") : "");
        continue;
      }
      String kind = pick("INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL");
      String source = source(depth, outer, own);
      List<String> right = own.subList(own.size() - 1, own.size());
      String on = chance(8) ? comparison(left, right) : equality(left, right);
      if (chance(3)) {
        // The plain database has no subqueries in the ON of an outer join.
        on +=
            " AND "
                + (chance(2)
                    ? equality(left, right)
                    : condition(kind.equals("INNER") ? depth : 0, own, List.of()));
      }
      from.append(" %s JOIN %s ON %s".formatted(kind, source, on));
    }
    return from.toString();
  }

  private String source(int depth, List<String> outer, List<String> own) {
    String source =
        depth > 0 && chance(3)
            ? "(" + query(depth - 1, chance(2) ? outer : List.of()) + ")"
            : pick(TABLES);
    own.add(alias());
    return source + " " + own.get(own.size() - 1);
  }

  private String condition(int depth, List<String> own, List<String> outer) {
    List<String> scope = concat(own, outer);
    if (chance(4)) {
      String first = condition(depth, own, outer);
      return "%s(%s %s %s)"
          .formatted(chance(4) ? "NOT " : "", first, pick("AND", "OR"), condition(0, own, outer));
    }
    if (depth > 0 && chance(2)) {
      String query = "(" + query(depth - 1, chance(4) ? List.of() : scope) + ") " + alias();
      return switch (random.nextInt(5)) {
        case 0 -> "%sEXISTS (SELECT * FROM %s)".formatted(pick("", "NOT "), query);
        case 1 ->
            "%s %sIN (SELECT %s FROM %s)"
                .formatted(number(own), pick("", "NOT "), pick("k", "v"), query);
        case 2 -> "%s %sIN (SELECT s FROM %s)".formatted(string(own), pick("", "NOT "), query);
        case 3 ->
            "%s %s %s (SELECT v FROM %s)"
                .formatted(number(own), operator(), pick("ANY", "ALL"), query);
        default -> "%s %s %s".formatted(number(own), operator(), subquery(depth, scope));
      };
    }
    if (!outer.isEmpty() && !chance(4)) {
      return chance(4) ? comparison(own, outer) : equality(own, outer);
    }
    return switch (random.nextInt(6)) {
      case 0 -> "%s IS %sNULL".formatted(number(own), pick("", "NOT "));
      case 1 -> "%s %sIN (0, 2, 3)".formatted(number(own), pick("", "NOT "));
      case 2 -> "%s %s %s".formatted(string(own), operator(), either("'B '", "'b'"));
      case 3 -> comparison(own, own);
      default -> "%s %s %d".formatted(number(own), operator(), random.nextInt(4));
    };
  }

  private String value(int depth, List<String> own, List<String> outer) {
    List<String> scope = concat(own, outer);
    return switch (random.nextInt(6)) {
      case 0 -> depth > 0 ? subquery(depth, scope) : "1";
      case 1 ->
          "CASE WHEN %s THEN %s ELSE 0 END".formatted(condition(depth, own, outer), number(scope));
      case 2 -> "COALESCE(%s, %s)".formatted(number(scope), number(scope));
      case 3 -> number(scope) + " + " + number(scope);
      default -> number(own);
    };
  }

  private String subquery(int depth, List<String> outer) {
    List<String> own = new ArrayList<>();
    String from = from(depth - 1, outer, own);
    return "(SELECT %s FROM %s WHERE %s)"
        .formatted(aggregate(own), from, condition(depth - 1, own, outer));
  }

  private String aggregate(List<String> own) {
    return pick(
            "COUNT(*)",
            "COUNT(#)",
            "SUM(#)",
            "MIN(#)",
            "MAX(#)",
            "COUNT(DISTINCT #)",
            "SUM(DISTINCT #)")
        .replace("#", number(own));
  }

  private String window(List<String> own) {
    String partition = chance(4) ? "" : "PARTITION BY " + (chance(3) ? string(own) : number(own));
    String ordered = partition + " ORDER BY " + sortKey(number(own));
    return switch (random.nextInt(3)) {
      case 0 -> "COUNT(*) OVER (%s)".formatted(partition);
      case 1 -> "SUM(%s) OVER (%s)".formatted(number(own), ordered);
      default -> "%s() OVER (%s)".formatted(pick("RANK", "DENSE_RANK"), ordered);
    };
  }

  private String equality(List<String> left, List<String> right) {
    return switch (random.nextInt(8)) {
      case 0 -> string(left) + " = " + string(right);
      case 1 -> number(left) + " + 1 = " + number(right);
      case 2, 3, 4 -> pick(left) + ".k = " + pick(right) + ".k";
      default -> number(left) + " = " + number(right);
    };
  }

  private String comparison(List<String> left, List<String> right) {
    return number(left) + " " + operator() + " " + number(right);
  }

  private String operator() {
    return pick("=", "<>", "<", "<=", ">", ">=");
  }

  private String number(List<String> scope) {
    return pick(scope) + pick(".k", ".v");
  }

  private String string(List<String> scope) {
    return pick(scope) + ".s";
  }

  private String alias() {
    return "a" + aliases++;
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private String pick(String... options) {
    return pick(List.of(options));
  }

  private String pick(List<String> options) {
    return options.get(random.nextInt(options.size()));
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
