package dev.waybill.bench;

import static java.util.stream.Collectors.joining;

import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.storage.Branch;
import dev.waybill.storage.Snapshot;
import dev.waybill.storage.Store;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plain DuckDB, with all its optimisers, over the Parquet files of a warehouse's tables. */
final class DuckDbPeer implements AutoCloseable {
  private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

  DuckDbPeer(Path warehouse) throws SQLException {
    try (Store store = Store.open(warehouse);
        Statement statement = connection.createStatement()) {
      statement.execute("SET parquet_metadata_cache = true");
      Snapshot head = store.head(Branch.MAIN);
      for (Table table : head.catalog().tables()) {
        statement.execute(
            "CREATE VIEW %s (%s) AS FROM read_parquet([%s])"
                .formatted(
                    table.name().name(),
                    table.columns().stream().map(TableColumn::name).collect(joining(", ")),
                    head.files(table.id()).files().stream()
                        .map(file -> EngineSql.quote(file.location()))
                        .collect(joining(", "))));
      }
    }
  }

  /** From now on it reads tables of its own, in a new file. */
  void copyInto(Path file) throws SQLException {
    execute("ATTACH " + EngineSql.quote(file.toString()) + " AS own");
    for (List<@Nullable Object> view :
        query("SELECT view_name FROM duckdb_views() WHERE NOT internal")) {
      execute("CREATE TABLE own.%s AS FROM memory.%1$s".formatted(view.get(0)));
    }
    execute("CHECKPOINT own");
    execute("USE own");
  }

  boolean execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql);
    }
  }

  List<List<@Nullable Object>> query(String sql) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          row.add(result.getObject(column));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
