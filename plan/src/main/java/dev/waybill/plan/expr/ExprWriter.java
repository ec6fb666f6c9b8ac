package dev.waybill.plan.expr;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.Spelling;
import dev.waybill.plan.type.SqlType;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Writes expressions in one dialect, and records the engine functions that they call. */
public final class ExprWriter {
  private static final int SHORT = 80;
  private static final int MAX_DEPTH = 900;

  private final Dialect dialect;
  private final Function<Column, String> columnSql;
  private final Known known;
  private final Set<EngineFunction> used;
  private final IdentityHashMap<Expr, Optional<Range>> ranges = new IdentityHashMap<>();
  private int depth;

  public ExprWriter(
      Dialect dialect, Function<Column, String> columnSql, Known known, Set<EngineFunction> used) {
    this.dialect = dialect;
    this.columnSql = columnSql;
    this.known = known;
    this.used = used;
  }

  /** An expression as people read it, with columns under their own names. */
  public static String text(Expr expr) {
    return new ExprWriter(Dialect.TSQL, Column::name, column -> Optional.empty(), new HashSet<>())
        .sql(expr);
  }

  public Dialect dialect() {
    return dialect;
  }

  boolean forPeople() {
    return dialect == Dialect.TSQL;
  }

  /** An expression with no parentheses around it. */
  public String sql(Expr expr) {
    return nested(() -> expr.sql(this));
  }

  /** Writes one level further down, and refuses a depth that would exhaust a stack. */
  String nested(Supplier<String> writing) {
    try {
      if (++depth > MAX_DEPTH) {
        throw Failure.tooDeep();
      }
      String sql = writing.get();
      if (depth == 1 && !forPeople()) {
        used.addAll(EngineFunction.calledBy(sql));
      }
      return sql;
    } finally {
      depth--;
    }
  }

  /**
   * An operand that, if a decimal, may be held in fewer digits than its type, though at its type's
   * scale. A sum of such values stays in 64 bits where exact bounds allow.
   */
  public String compact(Expr expr) {
    return !forPeople()
            && expr instanceof Arithmetic arithmetic
            && expr.type().kind() == SqlType.Kind.DECIMAL
            && !arithmetic.isLong()
        ? nested(() -> "(" + DecimalArithmetic.compact(arithmetic, this) + ")")
        : operand(expr);
  }

  /** The engine's SQL for an expression's equality key. */
  public String equalityKey(Expr expr) {
    Object constant = expr instanceof Literal literal ? literal.value() : null;
    return nested(
        () ->
            constant != null
                ? expr.type().constantKey(constant)
                : spelling(expr).equalityKey(expr.type(), operand(expr)));
  }

  /** What to group or partition on. T-SQL applies a type's equality itself. */
  public String groupKey(Expr expr) {
    return forPeople() ? sql(expr) : spelling(expr).groupKey(expr.type(), operand(expr));
  }

  /** The engine's SQL for what an expression is ordered by. */
  public String sortKey(Expr expr) {
    return spelling(expr).sortKey(expr.type(), operand(expr));
  }

  /** What is certain of a string expression's values. */
  public Spelling spelling(Expr expr) {
    if (expr instanceof Literal literal) {
      return literal.value() instanceof String text ? Spelling.of(text) : Spelling.NONE;
    }
    return expr instanceof Column column ? known.spelling(column) : Spelling.UNKNOWN;
  }

  /** An expression that is safe to embed anywhere. */
  public String operand(Expr expr) {
    return operand(expr, Precedence.ATOM);
  }

  /** An expression that binds at least as tightly as {@code least}. */
  public String operand(Expr expr, Precedence least) {
    String sql = sql(expr);
    return expr.precedence(dialect).compareTo(least) >= 0 ? sql : "(" + sql + ")";
  }

  /** Expressions with commas between them. */
  public String list(List<? extends Expr> exprs) {
    return exprs.stream().map(this::sql).collect(joining(", "));
  }

  /** A call of an engine function, which the runner will install. */
  public String call(EngineFunction function, String... arguments) {
    if (function instanceof EngineFunction.Macro macro) {
      used.addAll(EngineFunction.calledBy(macro.body()));
    }
    used.add(function);
    return function.call(arguments);
  }

  /** SQL that uses an operand several times, though it is computed as if once. */
  public String let(Expr expr, UnaryOperator<String> body) {
    String sql = operand(expr);
    return forPeople() || (sql.length() <= SHORT && expr.deterministic())
        ? body.apply(sql)
        : EngineSql.let(sql, body);
  }

  /** Exact bounds on an expression's values, where they are known. */
  public Optional<Range> range(Expr expr) {
    Optional<Range> range = ranges.get(expr);
    if (range == null) {
      range = expr instanceof Column column ? known.range(column) : expr.range(this);
      ranges.put(expr, range);
    }
    return range;
  }

  /** Exact bounds on an exact number: its type's, where none narrower are known. */
  public Range bounds(Expr expr) {
    Range widest = expr.type().range();
    return range(expr).filter(widest::contains).orElse(widest);
  }

  String column(Column column) {
    return columnSql.apply(column);
  }
}
