package dev.waybill.plan.op;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Precedence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT under construction. An operator adds its clause to its input's SELECT where SQL's
 * order of evaluation allows, and otherwise nests it, so the text stays as flat as a person would
 * write it.
 */
public final class Select {
  /** The last clause in use, in SQL's order of evaluation. */
  private enum Stage {
    TABLE,
    FILTERED,
    /** FROM has several tables or none, with or without WHERE. */
    JOINED,
    COMPUTED,
    SORTED
  }

  private final SqlWriter out;
  private Stage stage;
  private String from;
  private Map<Column, String> scope;
  private final List<String> where = new ArrayList<>();
  private @Nullable List<String> groups;
  private String order = "";
  private OptionalLong limit = OptionalLong.empty();

  Select(SqlWriter out, String from, Map<Column, String> scope) {
    this.out = out;
    this.stage = from.isEmpty() ? Stage.JOINED : Stage.TABLE;
    this.from = from;
    this.scope = scope;
  }

  /** Writes expressions over this SELECT's columns. */
  public ExprWriter exprs() {
    return out.exprs(scope);
  }

  /** A SELECT of these rows that has only FROM and WHERE so far. */
  public Select plain() {
    return stage.compareTo(Stage.JOINED) <= 0 ? this : nested();
  }

  /** A SELECT of these rows that has only one table in its FROM. */
  Select table() {
    return stage == Stage.TABLE ? this : nested();
  }

  Select unsorted() {
    return stage == Stage.SORTED ? nested() : this;
  }

  /** Keeps later clauses out of this SELECT. */
  Select closed() {
    stage = Stage.COMPUTED;
    return this;
  }

  private Select nested() {
    List<Column> columns = List.copyOf(scope.keySet());
    return out.subquery(text(columns), columns);
  }

  /** Adds a condition to a {@link #plain} SELECT. */
  public Select where(String condition) {
    where.add(condition);
    stage = stage == Stage.TABLE ? Stage.FILTERED : stage;
    return this;
  }

  Select where(Expr condition, ExprWriter exprs) {
    And.split(condition).forEach(term -> where(exprs.operand(term, Precedence.AND)));
    return this;
  }

  Select whereExists(String words, Select other, Expr condition) {
    Select outer = plain();
    Select inner = other.plain();
    if (!condition.equals(Literal.TRUE)) {
      inner.where(condition, out.exprs(outer.scopeWith(inner)));
    }
    return outer.where(words + " " + out.parenthesise(inner.text(List.of())));
  }

  Select join(String words, Select other, Expr condition, List<Column> columns) {
    Select first = from.isEmpty() ? nested() : this;
    // After an inner join, a table's own conditions can just as well stand in the common WHERE.
    boolean merges = words.equals("INNER JOIN") && other.stage == Stage.FILTERED;
    Select second = merges ? other : other.table();
    first.where.addAll(second.where);
    Map<Column, String> both = first.scopeWith(second);
    String on = condition.equals(Literal.TRUE) ? "1 = 1" : out.exprs(both).sql(condition);
    first.from += "\n" + words + " " + second.from + " ON " + on;
    first.scope = new LinkedHashMap<>();
    columns.forEach(column -> first.scope.put(column, requireNonNull(both.get(column))));
    first.stage = Stage.JOINED;
    return condition.deterministic() ? first : first.closed();
  }

  /** T-SQL's APPLY, after a {@link #plain} SELECT. */
  Select apply(String words, Select other) {
    from += "\n" + words + " " + other.from;
    scope = new LinkedHashMap<>(scope);
    scope.putAll(other.scope);
    stage = Stage.JOINED;
    return this;
  }

  private Map<Column, String> scopeWith(Select other) {
    Map<Column, String> both = new HashMap<>(scope);
    both.putAll(other.scope);
    return both;
  }

  /** Replaces the columns with some of the same. */
  Select rename(Map<Column, String> columns) {
    scope = columns;
    return this;
  }

  /** Replaces the columns of a {@link #plain} SELECT with computed ones. */
  public Select compute(Map<Column, String> columns) {
    return rename(columns).closed();
  }

  Select group(List<String> keys, Map<Column, String> columns) {
    groups = keys;
    return compute(columns);
  }

  /** Sorts these rows, and keeps the first of them. */
  public Select sort(List<SortKey> keys, OptionalLong count) {
    if (keys.isEmpty() && count.isEmpty()) {
      return this;
    }
    Select select = keys.isEmpty() ? unsorted() : plain();
    select.order = SortKey.sql(keys, select.exprs());
    select.limit = count;
    select.stage = Stage.SORTED;
    return select;
  }

  /** The statement that gives these columns, under the writer's names for them. */
  public String text(List<Column> columns) {
    return text(columns, out.names(columns));
  }

  public String text(List<Column> columns, List<String> names) {
    boolean oneRow = groups != null && groups.isEmpty();
    if (oneRow && columns.size() < scope.size()) {
      return nested().text(columns, names);
    }
    List<String> items = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String value = requireNonNull(scope.get(columns.get(i)), columns.get(i).name());
      String name = names.get(i);
      items.add(name.isEmpty() || value.endsWith("." + name) ? value : value + " AS " + name);
    }
    if (items.isEmpty()) {
      items.add((oneRow ? "COUNT(*)" : "1") + " AS " + SqlWriter.FILLER);
    }
    boolean tsql = out.dialect() == Dialect.TSQL;
    boolean oneLine = items.stream().mapToInt(String::length).sum() < 72;
    StringBuilder sql = new StringBuilder("SELECT ");
    if (tsql && limit.isPresent()) {
      sql.append("TOP (").append(limit.getAsLong()).append(") ");
    }
    sql.append(String.join(oneLine ? ", " : ",\n       ", items));
    clause(sql, "FROM", from);
    clause(sql, "WHERE", String.join("\n  AND ", where));
    clause(sql, "GROUP BY", groups == null ? "" : String.join(", ", groups));
    clause(sql, "ORDER BY", order);
    if (!tsql && limit.isPresent()) {
      clause(sql, "LIMIT", Long.toString(limit.getAsLong()));
    }
    return sql.toString();
  }

  private static void clause(StringBuilder sql, String keyword, String text) {
    if (!text.isEmpty()) {
      sql.append('\n').append(keyword).append(' ').append(text);
    }
  }

  static String list(List<Column> columns, ExprWriter out) {
    return columns.stream().map(out::sql).collect(joining(", "));
  }
}
