package dev.waybill.exec;

import com.sun.management.OperatingSystemMXBean;
import dev.waybill.io.Disk;
import dev.waybill.io.FileCache;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.EngineFunction;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** The in-memory DuckDB that runs one warehouse's steps. It opens on first use. */
public final class DuckDb implements AutoCloseable {
  /**
   * DuckDB's optimisers that would reshape a step: what runs is the order, the build sides and the
   * grouping that the plan shows. Without its join ordering DuckDB has no row estimates to guide
   * the others, and its projection pull-up fails on a grouping over an outer join that cannot
   * match.
   */
  private static final List<String> PLANNED_ALREADY =
      List.of(
          "join_order",
          "build_side_probe_side",
          "partial_aggregate_pushdown",
          "projection_pullup",
          "join_elimination",
          "window_self_join");

  private static final Map<String, String> SETTINGS =
      Map.of(
          "autoinstall_known_extensions",
          "false",
          "autoload_known_extensions",
          "false",
          "disabled_optimizers",
          String.join(",", PLANNED_ALREADY),
          // Decoded columns are read a fifth sooner without these.
          "disabled_compression_methods",
          "rle,roaring",
          "jdbc_stream_results",
          "true");

  /** Each thread holds a few row groups that cannot spill, so a small limit gets fewer threads. */
  private static final long BYTES_A_THREAD = 256L << 20;

  private final FileCache files;
  private final Path spillParent;
  private final LongSupplier memoryLimit;
  private final Set<String> installed = ConcurrentHashMap.newKeySet();
  private final Set<Workspace> workspaces = ConcurrentHashMap.newKeySet();
  private final PreparedQueries prepared = new PreparedQueries();
  private Map<String, String> overrides = Map.of();
  private @Nullable Path spill;
  private @Nullable DuckDBConnection root;
  private @Nullable Feeds feeds;
  private @Nullable IdentityFunction identities;
  private volatile Optional<DecodedColumns> decoded = Optional.empty();
  private volatile boolean started;
  private boolean closed;

  /** A database that spills to a private folder in the system's temporary directory. */
  public DuckDb() {
    this(OptionalLong.empty());
  }

  /** Likewise, once it holds so many bytes. */
  public DuckDb(OptionalLong memoryLimit) {
    this(memoryLimit, new FileCache());
  }

  /** Likewise, reading and writing tables' files through a cache, which closes with it. */
  public DuckDb(OptionalLong memoryLimit, FileCache files) {
    this(Path.of(System.getProperty("java.io.tmpdir")), memoryLimit, files);
  }

  /** A database that spills to a private folder in this directory. */
  public DuckDb(Path spillParent) {
    this(spillParent, OptionalLong.empty(), new FileCache());
  }

  private DuckDb(Path spillParent, OptionalLong memoryLimit, FileCache files) {
    this.files = files;
    this.spillParent = spillParent;
    this.memoryLimit = () -> memoryLimit.orElseGet(DuckDb::usualLimit);
  }

  /** A database with no threads of its own, so that each query uses just the one that runs it. */
  static DuckDb forTasks(Path spillParent, long memoryLimit, FileCache files) {
    DuckDb database = new DuckDb(spillParent, OptionalLong.of(memoryLimit), files);
    // Late materialisation fails on a TOP over a range of a file's rows.
    String disabled = String.join(",", PLANNED_ALREADY) + ",late_materialization";
    database.overrides = Map.of("threads", "1", "disabled_optimizers", disabled);
    return database;
  }

  public FileCache files() {
    return files;
  }

  /**
   * Lets the local runner keep prepared queries, and decoded columns in a quarter of the memory
   * that plans may hold.
   */
  public void keepColumns() {
    decoded = Optional.of(new DecodedColumns(() -> memoryLimit.getAsLong() / 4));
  }

  private int threads() {
    long affordable = memoryLimit.getAsLong() / BYTES_A_THREAD;
    return (int) Math.max(1, Math.min(affordable, Runtime.getRuntime().availableProcessors()));
  }

  /** DuckDB's own default of 80% would not leave Java's heap the quarter that it may take. */
  private static long usualLimit() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
        / 5
        * 3;
  }

  /** About the bytes of the decoded columns that it keeps. */
  public long decodedBytes() {
    return decoded.map(DecodedColumns::bytes).orElse(0L);
  }

  Optional<DecodedColumns> decoded() {
    return decoded;
  }

  PreparedQueries prepared() {
    return prepared;
  }

  /** Drops an attached database. Closing has dropped them all. */
  synchronized void drop(String attached) {
    try {
      if (!closed) {
        prepared.forget(attached + ".");
        execute(root(), "DETACH DATABASE IF EXISTS " + attached);
      }
    } catch (SQLException e) {
      throw Workspace.translate(e);
    }
  }

  /** Starts opening it, so that the wait overlaps with planning. */
  public void openInBackground() {
    if (started) {
      return;
    }
    started = true;
    Thread opener = new Thread(this::openQuietly, "waybill-open");
    opener.setDaemon(true);
    opener.start();
  }

  private void openQuietly() {
    try {
      root();
    } catch (StatementException e) {
      // The first statement that needs it tries again, and reports this.
    }
  }

  private synchronized DuckDBConnection root() {
    if (closed) {
      throw new StatementException(ErrorCode.CANCELLED, "the warehouse is closed");
    }
    started = true;
    try {
      if (spill == null) {
        spill = Files.createTempDirectory(spillParent, "waybill-spill-").toAbsolutePath();
      }
      if (root == null) {
        Properties settings = new Properties();
        settings.putAll(SETTINGS);
        settings.put("temp_directory", spill.toString());
        settings.put("threads", Integer.toString(threads()));
        settings.putAll(overrides);
        settings.put("memory_limit", memoryLimit.getAsLong() + "B");
        root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        // Parquet's settings exist only once the database is open.
        execute(root, "SET GLOBAL parquet_metadata_cache = true");
      }
      return root;
    } catch (IOException | SQLException | LinkageError e) {
      throw new StatementException(ErrorCode.IO, "cannot start DuckDB: " + e, e);
    }
  }

  /** A connection for one statement. */
  synchronized Workspace connect(Cancellation cancellation) {
    try {
      Workspace workspace = new Workspace(this, root().duplicate(), cancellation);
      workspaces.add(workspace);
      return workspace;
    } catch (SQLException e) {
      throw Workspace.translate(e);
    }
  }

  synchronized Feeds feeds() throws SQLException {
    if (feeds == null) {
      feeds = new Feeds().register(root());
    }
    return feeds;
  }

  synchronized IdentityFunction identities() throws SQLException {
    if (identities == null) {
      identities = new IdentityFunction().register(root());
    }
    return identities;
  }

  void forget(Workspace workspace) {
    workspaces.remove(workspace);
  }

  /** Installs those of these functions that are new. Each must come after those that it calls. */
  void install(Collection<EngineFunction> functions) throws SQLException {
    for (EngineFunction function : functions) {
      if (!installed.contains(function.name())) {
        install(function);
      }
    }
  }

  private synchronized void install(EngineFunction function) throws SQLException {
    if (installed.contains(function.name())) {
      return;
    }
    if (function instanceof EngineFunction.Macro macro) {
      execute(root(), macro.definition());
    } else {
      JavaFunction.register((EngineFunction.Scalar) function, root());
    }
    installed.add(function.name());
  }

  private static void execute(DuckDBConnection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Cancels the statements that still run, and removes the spill folder. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    // Outside the lock, which a statement may need before it can stop.
    workspaces.forEach(Workspace::abort);
    synchronized (this) {
      try {
        prepared.close();
        if (root != null) {
          root.close();
        }
      } catch (SQLException e) {
        throw Workspace.translate(e);
      } finally {
        files.close();
        if (spill != null) {
          Disk.discardFolder(spill);
        }
      }
    }
  }
}
