package dev.waybill.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.type.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBChunkedResult;
import org.jspecify.annotations.Nullable;

/** A way to get a result from the engine. Both give the same values. */
enum Fetching {
  /** Through JDBC, which starts a query sooner. */
  ROWS {
    /** The driver hands over bytes several times faster than text. */
    @Override
    String item(SqlType type, String sql) {
      return type.isString() ? "encode(" + type.forResult(sql) + ")" : type.forResult(sql);
    }

    @Override
    Batches start(Workspace workspace, String sql, List<SqlType> types) {
      ResultSet result = workspace.stream(sql);
      return () -> {
        List<@Nullable Object[]> rows = new ArrayList<>();
        while (rows.size() < BATCH_ROWS && result.next()) {
          @Nullable Object[] row = new Object[types.size()];
          for (int column = 0; column < row.length; column++) {
            SqlType type = types.get(column);
            Object value =
                type.isString() ? text(result, column + 1) : result.getObject(column + 1);
            row[column] = value == null ? null : type.read(value);
          }
          rows.add(row);
        }
        boolean last = rows.size() < BATCH_ROWS;
        if (last) {
          result.close();
        }
        return new Batch(rows, last);
      };
    }
  },

  /** From the engine's own vectors, which takes about half as long a row. */
  VECTORS {
    @Override
    String item(SqlType type, String sql) {
      return ResultVectors.item(type, sql);
    }

    @Override
    Batches start(Workspace workspace, String sql, List<SqlType> types) {
      DuckDBChunkedResult result = workspace.chunks(sql);
      return () -> {
        if (ResultVectors.advance(result)) {
          return new Batch(ResultVectors.rows(result.chunk(), types), false);
        }
        result.close();
        return new Batch(List.of(), true);
      };
    }
  };

  /** Enough that the bookkeeping of a call into the engine does not show. */
  private static final int BATCH_ROWS = 256;

  /** About where the time that vectors save makes up for their slower start. */
  private static final int MANY_ROWS = 2000;

  /** Some rows, each as {@link SqlType#read} gives its values. Only the last may have none. */
  record Batch(List<@Nullable Object[]> rows, boolean last) {}

  /** A running query. */
  interface Batches {
    Batch next() throws SQLException;
  }

  static Fetching of(Step step, Return sink) {
    double expected = step.estimates().isEmpty() ? 0 : step.estimates().get(0).rows();
    return expected >= MANY_ROWS && sink.limit().orElse(MANY_ROWS) >= MANY_ROWS ? VECTORS : ROWS;
  }

  /** SQL for a value of a result. */
  abstract String item(SqlType type, String sql);

  /** Starts a query whose columns are each an {@link #item}. */
  abstract Batches start(Workspace workspace, String sql, List<SqlType> types);

  private static @Nullable String text(ResultSet result, int position) throws SQLException {
    byte[] bytes = result.getBytes(position);
    return bytes == null ? null : new String(bytes, UTF_8);
  }
}
