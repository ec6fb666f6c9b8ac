package dev.waybill.planner.bind;

import dev.waybill.plan.op.Join;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.Option;
import dev.waybill.sql.tree.TableSource;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * A statement's OPTION clause. Every hint, there or on a table or a join, is obeyed or refused, or
 * the plan says that it was not followed.
 *
 * @param label empty if there is none
 * @param forcesOrder whether joins stay as they were written
 * @param method HASH, LOOP or MERGE if that is how every join is to run, and otherwise NONE
 */
public record Hints(String label, boolean forcesOrder, Join.Hint method) {
  public static final Hints NONE = new Hints("", false, Join.Hint.NONE);

  /** RECOMPILE is for the plan cache to obey. No statement has work done by an external source. */
  private static final Set<String> QUERY =
      Set.of(
          "LABEL",
          "RECOMPILE",
          "FORCE ORDER",
          "HASH JOIN",
          "LOOP JOIN",
          "MERGE JOIN",
          "MAXDOP",
          "DISABLE EXTERNALPUSHDOWN");

  /** A statement reads one committed version and takes no locks, which satisfies all of these. */
  private static final Set<String> TABLE =
      Set.of(
          "NOLOCK",
          "READUNCOMMITTED",
          "READCOMMITTED",
          "READPAST",
          "NOWAIT",
          "ROWLOCK",
          "PAGLOCK",
          "TABLOCK");

  /** Reads a statement's OPTION clause. Several join methods there permit any one of them. */
  public static Hints ofQuery(List<Option> hints) {
    Set<String> names = new HashSet<>();
    hints.forEach(hint -> names.add(hint.name()));
    String label = "";
    for (Option hint : hints) {
      check(List.of(hint), QUERY, "the query hint ");
      if (hint.name().equals("LABEL")) {
        label = label(hint);
      } else if (hint.name().equals("MAXDOP")) {
        if (hint.value() == null || !hint.value().text().matches("\\d+")) {
          throw Errors.invalid(hint.span(), "MAXDOP takes a whole number");
        }
      } else if (hint.value() != null || !hint.children().isEmpty()) {
        throw Errors.invalid(hint.span(), hint.name() + " takes no value");
      }
    }
    return new Hints(label, names.contains("FORCE ORDER"), method(names));
  }

  private static Join.Hint method(Set<String> names) {
    boolean loops = names.contains("LOOP JOIN");
    if (names.contains("HASH JOIN")) {
      return loops ? Join.Hint.NONE : Join.Hint.HASH;
    }
    return loops ? Join.Hint.LOOP : names.contains("MERGE JOIN") ? Join.Hint.MERGE : Join.Hint.NONE;
  }

  private static String label(Option hint) {
    Expression.Literal value = hint.value();
    if (value == null) {
      throw Errors.invalid(hint.span(), "LABEL needs a value")
          .withHint("write LABEL = 'nightly load'");
    }
    return value.text();
  }

  /** What a join's own hint asks. */
  static Join.Hint of(TableSource.Join join) {
    Identifier hint = join.hint();
    if (hint == null) {
      return Join.Hint.NONE;
    }
    String name = hint.text().toUpperCase(Locale.ROOT);
    if (name.equals("REMOTE")) {
      throw Errors.unsupported(hint.span(), "the join hint " + name).withHint("remove it");
    }
    Join.Hint asked = Join.Hint.valueOf(name);
    if (join.kind() == TableSource.Join.Kind.FULL
        && (asked == Join.Hint.REPLICATE || asked == Join.Hint.REDUCE)) {
      throw Errors.invalid(hint.span(), "a FULL JOIN cannot take the hint " + name)
          .withHint("it keeps the unmatched rows of both sides; use REDISTRIBUTE");
    }
    return asked;
  }

  public static void checkTable(List<Option> hints) {
    check(hints, TABLE, "the table hint ");
  }

  private static void check(List<Option> hints, Set<String> accepted, String kind) {
    for (Option hint : hints) {
      if (!accepted.contains(hint.name())) {
        throw Errors.suggest(
            Errors.unsupported(hint.span(), kind + hint.name()).withHint("remove it"),
            hint.name(),
            new TreeSet<>(accepted));
      }
    }
  }
}
