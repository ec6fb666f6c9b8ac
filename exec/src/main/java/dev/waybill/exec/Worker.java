package dev.waybill.exec;

import dev.waybill.io.FileCache;
import dev.waybill.io.S3Settings;
import dev.waybill.plan.error.StatementException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Runs tasks in one process of a cluster. They share one DuckDB, and each brings its own thread.
 */
public final class Worker implements AutoCloseable {
  private final Path scratch;
  private final long memory;
  private final long cache;
  private final Map<Optional<URI>, DuckDb> databases = new ConcurrentHashMap<>();

  /**
   * One try at one task.
   *
   * @param name different for every attempt of the application
   * @param shuffles the task's partition of each of the stage's shuffles
   */
  public record Attempt(
      int task, String name, List<Supplier<Iterator<Piece>>> shuffles, Cancellation cancellation) {}

  /** What an attempt has made. Its pieces can be read until it is closed. */
  public record Outcome(Stage.Report report, Iterator<Piece> pieces, Runnable cleanUp)
      implements AutoCloseable {
    @Override
    public void close() {
      cleanUp.run();
    }
  }

  /**
   * @param scratch for what spills, moved rows and copies of files in S3
   * @param memory DuckDB's limit, in bytes
   * @param cache the limit of those copies, in bytes
   */
  public Worker(Path scratch, long memory, long cache) {
    this.scratch = scratch;
    this.memory = memory;
    this.cache = cache;
  }

  /** Its failures are {@link TaskFailure}s, apart from those of the attempt's own shuffles. */
  public Outcome run(Stage stage, Attempt attempt) {
    try {
      Batches batches = new Batches(scratch, attempt.name());
      try (Workspace workspace = database(stage).connect(attempt.cancellation())) {
        return Task.of(stage, attempt, workspace, batches).run();
      } catch (Throwable e) {
        // A shuffle that is written in Scala throws checked exceptions undeclared.
        batches.close();
        throw e;
      }
    } catch (StatementException e) {
      throw new TaskFailure(e);
    }
  }

  /** Keys come from this machine's own AWS settings. */
  private DuckDb database(Stage stage) {
    return databases.computeIfAbsent(
        Optional.ofNullable(stage.endpoint()),
        endpoint ->
            DuckDb.forTasks(
                scratch,
                memory,
                new FileCache(
                    endpoint.map(S3Settings.DEFAULT::withEndpoint).orElse(S3Settings.DEFAULT),
                    Optional.of(scratch.resolve("waybill-cache")),
                    cache)));
  }

  @Override
  public void close() {
    databases.values().forEach(DuckDb::close);
  }
}
