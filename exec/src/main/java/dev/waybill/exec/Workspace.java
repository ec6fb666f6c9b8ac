package dev.waybill.exec;

import dev.waybill.io.Disk;
import dev.waybill.io.FileCache;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.op.FileScan;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Failure;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;

/**
 * One statement's connection to DuckDB. Its temporary tables and open results go when it closes.
 */
final class Workspace implements AutoCloseable {
  /** Something done in the engine. */
  interface Call<T> {
    T run() throws SQLException;
  }

  /** Makes a value of a result's current row. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final DuckDb database;
  private volatile DuckDBConnection connection;
  private final Cancellation cancellation;
  private final Interrupter interrupter;
  private final Runnable onCancel;
  private final Set<EngineFunction> needed = new LinkedHashSet<>();
  private final Map<FileScan, Source> sources = new ConcurrentHashMap<>();
  private final Map<Scan, List<DataFile>> narrowed =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final Queue<Runnable> onClose = new ConcurrentLinkedQueue<>();
  private final FileCache.Hold files;
  private volatile Optional<DecodedColumns.Visit> decoded = Optional.empty();
  private int tables;
  private Optional<PreparedQueries.Query> prepared = Optional.empty();
  private volatile boolean drained;
  private final AtomicBoolean released = new AtomicBoolean();
  private final AtomicLong busyNanos = new AtomicLong();

  Workspace(DuckDb database, DuckDBConnection connection, Cancellation cancellation) {
    this.database = database;
    this.connection = connection;
    this.cancellation = cancellation;
    this.files = database.files().hold(cancellation::check);
    this.interrupter = new Interrupter(connection);
    this.onCancel = interrupter::start;
    cancellation.listen(onCancel);
  }

  /** Has functions installed before the next SQL runs. Those of the libraries are found unasked. */
  void need(Collection<EngineFunction> functions) {
    needed.addAll(functions);
  }

  /** The files that the statement has begun to read. They are closed with the workspace. */
  Map<FileScan, Source> sources() {
    return sources;
  }

  /** Tables' files on this machine, where they stay until the workspace closes. */
  FileCache.Hold files() {
    return files;
  }

  /** Removes what a write has put at its target. */
  void discard(WriteTarget target) {
    database.files().discardAll(target.directory(), target.prefix());
  }

  /** A failure to fetch or store a file, unless a cancellation is what stopped it. */
  StatementException failure(String doing, IOException e) {
    cancellation.check();
    return new StatementException(ErrorCode.IO, "cannot " + doing + ": " + Disk.reason(e), e);
  }

  /** Lets its scans read decoded columns, if the database keeps any. */
  Workspace readingDecoded() {
    decoded = database.decoded().map(columns -> columns.new Visit(this));
    return this;
  }

  Optional<DecodedColumns.Visit> decoded() {
    return decoded;
  }

  Feeds feeds() {
    return call(database::feeds);
  }

  /** The files that dynamic filters have left to each scan that they were applied to. */
  Map<Scan, List<DataFile>> narrowed() {
    return narrowed;
  }

  IdentityFunction identities() {
    return call(database::identities);
  }

  /** A name for a temporary table. */
  String newTable() {
    return "temp_" + ++tables;
  }

  /** Makes a temporary table of a query's rows, in their order, and gives its name. */
  String keep(String query) {
    String table = newTable();
    execute("CREATE TEMP TABLE " + table + " AS " + query);
    return table;
  }

  void drop(String table) {
    execute("DROP TABLE " + table);
  }

  void execute(String sql) {
    call(
        () -> {
          try (Statement statement = statementFor(sql)) {
            return statement.execute(sql);
          }
        });
  }

  /** The first row of a statement that always gives one. */
  <T> T first(String sql, RowReader<T> reader) {
    return all(sql, reader).get(0);
  }

  /** Every row of a small result. */
  <T> List<T> all(String sql, RowReader<T> reader) {
    return call(
        () -> {
          try (Statement statement = statementFor(sql);
              ResultSet rows = statement.executeQuery(sql)) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
              values.add(reader.read(rows));
            }
            return values;
          }
        });
  }

  /** Starts a query that runs as its rows are read. It must be the workspace's last. */
  ResultSet stream(String sql) {
    try {
      return start(sql);
    } catch (StatementException e) {
      if (e.code() != ErrorCode.INTERNAL || !e.getMessage().endsWith("Invalid result set")) {
        throw e;
      }
      // The driver loses the reason when a streamed query fails before its first rows. Run into a
      // table, the query fails again and says why.
      return start("FROM " + keep(sql));
    }
  }

  /** The same, for rows that are read as the engine's vectors. */
  DuckDBChunkedResult chunks(String sql) {
    return call(
        () -> {
          Optional<DuckDBPreparedStatement> again = reused(sql);
          return (again.isPresent() ? again.get() : connection.prepare(sql)).query();
        });
  }

  /**
   * DuckDB binds a prepared query over files twice, so one that is not to be kept runs directly.
   */
  private ResultSet start(String sql) {
    return call(
        () -> {
          Optional<DuckDBPreparedStatement> again = reused(sql);
          return again.isPresent()
              ? again.get().executeQuery()
              : connection.createStatement().executeQuery(sql);
        });
  }

  /**
   * The prepared form of a query that has come before and needs nothing of this connection's. It
   * moves to a connection that has it prepared, if there is one.
   */
  private Optional<DuckDBPreparedStatement> reused(String sql) throws SQLException {
    install(sql);
    boolean reusable = decoded.isPresent() && tables == 0 && sources.isEmpty();
    prepared = reusable ? database.prepared().take(sql) : Optional.empty();
    if (prepared.isPresent()) {
      DuckDBConnection own = connection;
      connection = prepared.get().connection();
      interrupter.follow(connection);
      own.close();
    } else if (reusable && database.prepared().recurs(sql)) {
      prepared = Optional.of(new PreparedQueries.Query(sql, connection, connection.prepare(sql)));
    }
    return prepared.map(PreparedQueries.Query::statement);
  }

  /** Says that its last query has given all its rows, and so can run again. */
  void drained() {
    drained = true;
  }

  private Statement statementFor(String sql) throws SQLException {
    install(sql);
    return connection.createStatement();
  }

  private void install(String sql) throws SQLException {
    database.install(needed);
    database.install(EngineFunction.calledBy(sql));
  }

  /** Does something that a cancellation can stop, and puts its failure in T-SQL's words. */
  <T> T call(Call<T> call) {
    interrupter.enter();
    long start = System.nanoTime();
    try {
      cancellation.check();
      return call.run();
    } catch (SQLException e) {
      cancellation.check();
      throw translate(e);
    } finally {
      credit(System.nanoTime() - start);
      interrupter.leave();
    }
  }

  /** The time that the engine has worked for it so far. */
  long busyNanos() {
    return busyNanos.get();
  }

  /** Adds to that time, which includes what engines elsewhere work for it. */
  void credit(long nanos) {
    busyNanos.addAndGet(nanos);
  }

  /** Has something done once, when the workspace closes. */
  void onClose(Runnable action) {
    onClose.add(action);
  }

  static StatementException translate(SQLException e) {
    StatementException failure = Failure.translate(String.valueOf(e.getMessage()));
    failure.addSuppressed(e);
    return failure;
  }

  /** Cancels the statement and closes, from any thread. */
  void abort() {
    cancellation.cancel();
    close();
  }

  private void release() throws SQLException {
    interrupter.awaitIdle();
    if (released.getAndSet(true)) {
      return;
    }
    if (drained && prepared.isPresent()) {
      database.prepared().keep(prepared.get());
    } else {
      connection.close();
    }
  }

  @Override
  public void close() {
    try {
      release();
    } catch (SQLException e) {
      throw translate(e);
    } finally {
      sources.values().forEach(Source::close);
      files.close();
      Stream.generate(onClose::poll).takeWhile(Objects::nonNull).forEach(Runnable::run);
      cancellation.forget(onCancel);
      database.forget(this);
      decoded.ifPresent(visit -> visit.end().forEach(database::drop));
    }
  }
}
