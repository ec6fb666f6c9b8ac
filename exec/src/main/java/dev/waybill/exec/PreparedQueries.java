package dev.waybill.exec;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;

/**
 * Queries as DuckDB has planned them, which takes it a tenth of a short query's time. Each holds no
 * rows, and waits on a connection of its own for the same SQL to come again. That SQL names the
 * very files that it reads, so it cannot be stale.
 */
final class PreparedQueries {
  private static final int MOST_QUERIES = 256;
  private static final int MOST_CHARACTERS = 4 << 20;

  record Query(String sql, DuckDBConnection connection, DuckDBPreparedStatement statement) {}

  /** The least recently run comes first. */
  private final Map<String, Query> idle = new LinkedHashMap<>();

  /** The hashes of some queries that ran lately. A clash only prepares one sooner or later. */
  private final int[] seen = new int[16 * MOST_QUERIES];

  private long characters;
  private boolean closed;

  /** The caller has it to itself, and is to {@link #keep} it or close its connection. */
  synchronized Optional<Query> take(String sql) {
    Optional<Query> query = Optional.ofNullable(idle.remove(sql));
    characters -= query.isPresent() ? sql.length() : 0;
    return query;
  }

  /** Notes that a query runs, and says whether it has before. Most never come a second time. */
  synchronized boolean recurs(String sql) {
    int hash = sql.hashCode();
    int slot = Math.floorMod(hash, seen.length);
    boolean known = seen[slot] == hash;
    seen[slot] = hash;
    return known;
  }

  void keep(Query query) throws SQLException {
    List<Query> surplus = new ArrayList<>();
    synchronized (this) {
      take(query.sql).ifPresent(surplus::add);
      idle.put(query.sql, query);
      characters += query.sql.length();
      while (idle.size() > (closed ? 0 : MOST_QUERIES) || characters > MOST_CHARACTERS) {
        take(idle.keySet().iterator().next()).ifPresent(surplus::add);
      }
    }
    close(surplus);
  }

  /** Lets go of the queries that mention something, and so of what they hold of it. */
  void forget(String name) throws SQLException {
    List<Query> stale;
    synchronized (this) {
      stale = idle.values().stream().filter(query -> query.sql.contains(name)).toList();
      stale.forEach(query -> take(query.sql));
    }
    close(stale);
  }

  void close() throws SQLException {
    synchronized (this) {
      closed = true;
    }
    forget("");
  }

  private static void close(List<Query> queries) throws SQLException {
    for (Query query : queries) {
      query.connection.close();
    }
  }
}
