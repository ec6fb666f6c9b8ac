package dev.waybill.plan.expr;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.NodeTable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;

/** Evaluates expressions in a real DuckDB. A failure is thrown as a user would get it. */
public final class TestEngine {
  private static final Connection CONNECTION = open();
  private static final Set<String> INSTALLED = new HashSet<>();

  private TestEngine() {}

  private static Connection open() {
    try {
      return DriverManager.getConnection("jdbc:duckdb:");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A constant expression's value as a result shows it, or {@code NULL}. */
  public static String text(Expr expr) {
    return text(expr, Map.of());
  }

  /** The same for one stored row, which the engine cannot fold as it does constants. */
  public static String text(Expr expr, Map<Column, ? extends Expr> row) {
    return text(expr, row, column -> Optional.empty());
  }

  public static synchronized String text(
      Expr expr, Map<Column, ? extends Expr> row, Function<Column, Optional<Range>> ranges) {
    String from = "";
    if (!row.isEmpty()) {
      query(
          row.entrySet().stream()
              .map(cell -> sql(cell.getValue(), ranges) + " AS c" + cell.getKey().id())
              .collect(joining(", ", "CREATE OR REPLACE TABLE input AS SELECT ", "")));
      from = " FROM input";
    }
    SqlType type = expr.type();
    Expr decoded = NodeTable.decode(NodeTable.encode(expr), Expr.class);
    assertThat(decoded.equals(expr)).as("the same after bytes").isTrue();
    List<Object> result =
        query(
                "SELECT %s, typeof(v) FROM (SELECT %s AS v%s)"
                    .formatted(type.forResult("v"), sql(decoded, ranges), from))
            .get(0);
    assertThat(result.get(1)).as("the engine's type").isEqualTo(type.engineType());
    return result.get(0) == null ? "NULL" : type.format(type.read(result.get(0)));
  }

  /** The engine's SQL, with each column named {@code c} and its id. */
  public static String sql(Expr expr, Function<Column, Optional<Range>> ranges) {
    return new ExprWriter(
            Dialect.DUCKDB, column -> "c" + column.id(), ranges::apply, new HashSet<>())
        .sql(expr);
  }

  /** Runs the engine's SQL, after installing the functions that it calls. */
  public static synchronized List<List<Object>> query(String sql) {
    try (Statement statement = CONNECTION.createStatement()) {
      for (EngineFunction function : EngineFunction.calledBy(sql)) {
        if (INSTALLED.add(function.name())) {
          install(function, statement);
        }
      }
      return statement.execute(sql) ? rows(statement.getResultSet()) : List.of();
    } catch (SQLException e) {
      StatementException failure = Failure.translate(e.getMessage());
      failure.addSuppressed(e);
      throw failure;
    }
  }

  private static List<List<Object>> rows(ResultSet result) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    while (result.next()) {
      List<Object> row = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        row.add(result.getObject(i));
      }
      rows.add(row);
    }
    return rows;
  }

  private static void install(EngineFunction function, Statement statement) throws SQLException {
    if (function instanceof EngineFunction.Macro macro) {
      statement.execute(macro.definition());
      return;
    }
    EngineFunction.Scalar scalar = (EngineFunction.Scalar) function;
    try (var builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(scalar.name())
          .withParameters(
              scalar.parameterTypes().stream()
                  .map(DuckDBColumnType::valueOf)
                  .toArray(DuckDBColumnType[]::new))
          .withReturnType(DuckDBColumnType.valueOf(scalar.returnType()))
          .withVectorizedFunction(
              (input, output) -> {
                for (long row = 0; row < input.rowCount(); row++) {
                  Object[] arguments = new Object[(int) input.columnCount()];
                  for (int i = 0; i < arguments.length; i++) {
                    arguments[i] = read(input.vector(i), row);
                  }
                  write(
                      output,
                      row,
                      Arrays.asList(arguments).contains(null)
                          ? null
                          : scalar.body().apply(arguments));
                }
              })
          .register(CONNECTION);
    }
  }

  private static Object read(DuckDBReadableVector vector, long row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (vector.getType()) {
      case BOOLEAN -> vector.getBoolean(row);
      case INTEGER -> vector.getInt(row);
      case BIGINT -> vector.getLong(row);
      case DOUBLE -> vector.getDouble(row);
      default -> vector.getString(row);
    };
  }

  private static void write(DuckDBWritableVector vector, long row, Object value) {
    if (value == null) {
      vector.setNull(row);
      return;
    }
    switch (vector.getType()) {
      case BOOLEAN -> vector.setBoolean(row, (Boolean) value);
      case INTEGER -> vector.setInt(row, (Integer) value);
      case BIGINT -> vector.setLong(row, (Long) value);
      case DOUBLE -> vector.setDouble(row, (Double) value);
      default -> vector.setString(row, (String) value);
    }
  }
}
