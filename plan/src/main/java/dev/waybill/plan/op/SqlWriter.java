package dev.waybill.plan.op;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Known;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Writes operators as SQL: T-SQL to read, or DuckDB's to run. No name that a user chose reaches
 * DuckDB: there a column is called after its id.
 */
public abstract sealed class SqlWriter implements Known {
  /** The name of the column that stands in where a SELECT needs none. */
  static final String FILLER = "filler";

  private final Map<Column, Range> ranges = new HashMap<>();
  private final Map<Column, Spelling> spellings = new HashMap<>();
  private final Set<EngineFunction> functions = new LinkedHashSet<>();
  private final Map<String, Integer> aliases = new HashMap<>();

  /** A writer of T-SQL, given the name of the temporary table that holds each step's rows. */
  public static SqlWriter forPeople(Function<Step, String> tables) {
    return new ForPeople(tables);
  }

  public static SqlWriter forEngine(Sources sources) {
    return new ForEngine(sources);
  }

  /** A name in T-SQL's brackets. */
  public static String quote(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  public abstract Dialect dialect();

  /** The names, quoted and all different, that these columns have in a SELECT's output. */
  public abstract List<String> names(List<Column> columns);

  /** A SELECT of a leaf's rows, which T-SQL calls {@code tsql}. */
  public abstract Select source(Leaf leaf, String alias, Supplier<String> tsql);

  abstract Select receive(Receive receive);

  abstract boolean seesAllRows();

  public abstract String parenthesise(String query);

  /** The statement that gives an operator's rows. */
  public final String query(Operator root) {
    return root.sql(this).text(root.columns());
  }

  /** What the SQL written so far needs the engine to have. */
  public final Set<EngineFunction> functions() {
    return functions;
  }

  final ExprWriter exprs(Map<Column, String> scope) {
    return new ExprWriter(
        dialect(),
        column -> requireNonNull(scope.get(column), () -> column + " is not in scope"),
        this,
        functions);
  }

  /** The bounds that the SQL written so far has proved for a column. */
  @Override
  public final Optional<Range> range(Column column) {
    return Optional.ofNullable(ranges.get(column));
  }

  final void bound(Column column, Optional<Range> range) {
    range.ifPresent(known -> ranges.put(column, known));
  }

  @Override
  public final Spelling spelling(Column column) {
    return spellings.getOrDefault(column, Spelling.UNKNOWN);
  }

  final void spell(Column column, Spelling spelling) {
    if (column.type().isString()) {
      spellings.put(column, spelling);
    }
  }

  /** Notes what is known of a column that takes its values from some others. */
  final void carry(List<Column> sources, Column column) {
    if (sources.stream().allMatch(ranges::containsKey)) {
      bound(
          column, sources.stream().flatMap(source -> range(source).stream()).reduce(Range::union));
    }
    spell(column, sources.stream().map(this::spelling).reduce(Spelling.NONE, Spelling::with));
  }

  /** A SELECT with no FROM. */
  final Select nothing() {
    return new Select(this, "", Map.of());
  }

  /** A SELECT from a query whose columns have their {@link #names} already. */
  final Select subquery(String query, List<Column> columns) {
    return from(parenthesise(query), alias(""), "", columns, names(columns));
  }

  /** A SELECT from a query whose columns are taken by position. */
  final Select derived(String query, List<Column> columns) {
    return byPosition(parenthesise(query), columns);
  }

  final Select byPosition(String table, List<Column> columns) {
    List<String> names = names(columns);
    String list = "(" + (names.isEmpty() ? FILLER : String.join(", ", names)) + ")";
    return from(table, alias(""), list, columns, names);
  }

  final Select from(
      String table, String alias, String columnList, List<Column> columns, List<String> names) {
    Map<Column, String> scope = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      scope.put(columns.get(i), alias + "." + names.get(i));
    }
    return new Select(this, table + " AS " + alias + columnList, scope);
  }

  /** An alias that is new in this statement: the user's where it is free, else T1, T2 and so on. */
  final String alias(String wanted) {
    boolean usable = !wanted.isEmpty() && !wanted.matches("[Tt][0-9]+");
    if (usable && aliases.putIfAbsent(wanted.toLowerCase(Locale.ROOT), 1) == null) {
      return quote(wanted);
    }
    return "T" + aliases.merge("", 1, Integer::sum);
  }

  private static final class ForPeople extends SqlWriter {
    private final Function<Step, String> tables;

    ForPeople(Function<Step, String> tables) {
      this.tables = tables;
    }

    @Override
    public Dialect dialect() {
      return Dialect.TSQL;
    }

    @Override
    public List<String> names(List<Column> columns) {
      Set<String> taken = new HashSet<>();
      List<String> names = new ArrayList<>();
      for (Column column : columns) {
        String stem = column.name().isEmpty() ? "col" : column.name();
        String name = stem;
        for (int n = 1; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
          name = stem + n;
        }
        names.add(quote(name));
      }
      return names;
    }

    @Override
    public Select source(Leaf leaf, String alias, Supplier<String> tsql) {
      return from(tsql.get(), alias(alias), "", leaf.columns(), names(leaf.columns()));
    }

    @Override
    Select receive(Receive receive) {
      Step step = receive.source();
      return from(tables.apply(step), alias(""), "", receive.columns(), names(step.columns()));
    }

    @Override
    boolean seesAllRows() {
      return false;
    }

    @Override
    public String parenthesise(String query) {
      StringBuilder text = new StringBuilder("(\n  ");
      // A line break inside a string or a bracketed name is part of it, and takes no indent.
      char closer = 0;
      for (int i = 0; i < query.length(); i++) {
        char c = query.charAt(i);
        text.append(c);
        if (closer == 0) {
          switch (c) {
            case '\n' -> text.append("  ");
            case '\'' -> closer = '\'';
            case '[' -> closer = ']';
            default -> {}
          }
        } else if (c == closer) {
          if (i + 1 < query.length() && query.charAt(i + 1) == closer) {
            text.append(query.charAt(++i));
          } else {
            closer = 0;
          }
        }
      }
      return text.append("\n)").toString();
    }
  }

  private static final class ForEngine extends SqlWriter {
    private final Sources sources;

    ForEngine(Sources sources) {
      this.sources = sources;
    }

    @Override
    public Dialect dialect() {
      return Dialect.DUCKDB;
    }

    @Override
    public List<String> names(List<Column> columns) {
      return columns.stream().map(c -> "c" + Integer.toUnsignedString(c.id())).toList();
    }

    @Override
    public Select source(Leaf leaf, String alias, Supplier<String> tsql) {
      Select select = byPosition(sources.read(leaf, this), leaf.columns());
      for (Column column : leaf.columns()) {
        bound(column, sources.range(leaf, column));
        if (!(leaf instanceof Receive)) {
          spell(column, sources.spelling(column));
        }
      }
      return select;
    }

    @Override
    Select receive(Receive receive) {
      Select select = source(receive, "", () -> "");
      for (int i = 0; i < receive.columns().size(); i++) {
        carry(List.of(receive.source().columns().get(i)), receive.columns().get(i));
      }
      return select;
    }

    @Override
    boolean seesAllRows() {
      return sources.allRows();
    }

    @Override
    public String parenthesise(String query) {
      return "(" + query + ")";
    }
  }
}
