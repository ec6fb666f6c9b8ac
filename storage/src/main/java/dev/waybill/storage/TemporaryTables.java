package dev.waybill.storage;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.TableFiles;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.sketch.TableSketch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One session's #temp tables. Their definitions are in memory, and their files in a private folder
 * that goes with the session. Nothing is logged or synced.
 */
public final class TemporaryTables implements AutoCloseable {
  private record Held(Table table, TableFiles files) {}

  private final Map<String, Counter> counters = new HashMap<>();
  private volatile Map<String, Held> committed = Map.of();
  private @Nullable Path folder;
  private long serial;

  /** A stored catalog, with these tables in it. */
  public Catalog addTo(Catalog stored) {
    return addTo(stored, committed);
  }

  private static Catalog addTo(Catalog stored, Map<String, Held> tables) {
    return stored.with(tables.values().stream().map(Held::table).toList());
  }

  /** Starts a transaction's work on them. The caller closes it. */
  public Changes begin() {
    return new Changes();
  }

  private synchronized Path folder() {
    try {
      if (folder == null) {
        folder = Files.createTempDirectory("waybill-temp-").toAbsolutePath();
      }
      return folder;
    } catch (IOException e) {
      throw new StatementException(
          ErrorCode.IO, "cannot make a folder for temporary tables: " + e, e);
    }
  }

  private static Set<String> paths(Map<String, Held> tables) {
    return tables.values().stream()
        .flatMap(held -> held.files.files().stream())
        .map(DataFile::location)
        .collect(Collectors.toSet());
  }

  @Override
  public synchronized void close() {
    committed = Map.of();
    if (folder != null) {
      Disk.discardFolder(folder);
    }
  }

  /** Changes that last only if they are committed. Closing removes the files that nothing holds. */
  public final class Changes implements Shelf, AutoCloseable {
    private final Set<String> filled = new LinkedHashSet<>();
    private final Set<String> touched = new HashSet<>();
    private Map<String, Held> tables = committed;

    /** The prefix of a write whose files no table has taken. */
    private Optional<String> unfinished = Optional.empty();

    private Changes() {}

    public Catalog addTo(Catalog stored) {
      return TemporaryTables.addTo(stored, tables);
    }

    /** Replaces the definitions. A table keeps its files as long as it keeps its id. */
    public void define(List<Table> definitions) {
      Map<String, Held> next = new HashMap<>();
      for (Table table : definitions) {
        Held old = tables.get(table.id());
        next.put(
            table.id(),
            old != null && old.table.equals(table) ? old : held(table, files(table.id())));
      }
      become(next);
    }

    private Held held(Table table, TableFiles files) {
      return new Held(
          table.withContents(TableVersion.contents(table, files, Long.toString(++serial))), files);
    }

    private void become(Map<String, Held> next) {
      if (!next.equals(tables)) {
        touched.addAll(paths(tables));
        touched.addAll(paths(next));
        tables = next;
      }
    }

    @Override
    public TableFiles files(String tableId) {
      Held held = tables.get(tableId);
      return held == null ? TableFiles.NONE : held.files;
    }

    @Override
    public WriteTarget target(Table table) {
      discardUnfinished();
      String prefix = ++serial + "-";
      unfinished = Optional.of(prefix);
      return new WriteTarget(folder().toString(), prefix, WriteTarget.ROWS_PER_FILE);
    }

    @Override
    public void change(Table table, List<DataFile> added, Collection<String> removed) {
      Set<String> gone = Set.copyOf(removed);
      Stream<DataFile> kept =
          files(table.id()).files().stream().filter(file -> !gone.contains(file.location()));
      replace(table, Stream.concat(kept, added.stream()).toList());
    }

    @Override
    public void replace(Table table, List<DataFile> added) {
      Map<String, Held> next = new HashMap<>(tables);
      next.put(table.id(), held(table, new TableFiles(added)));
      become(next);
      filled.add(table.id());
      unfinished = Optional.empty();
    }

    @Override
    public void rearrange(Table table, List<DataFile> added, Collection<String> removed) {
      change(table, added, removed);
    }

    @Override
    public void sketch(String tableId, TableSketch sketch) {
      Held old = Objects.requireNonNull(tables.get(tableId));
      Map<String, Held> next = new HashMap<>(tables);
      next.put(
          tableId,
          new Held(
              old.table.withContents(old.table.contents().orElseThrow().with(sketch)), old.files));
      become(next);
    }

    @Override
    public List<Table> filled() {
      return filled.stream().map(tables::get).filter(Objects::nonNull).map(Held::table).toList();
    }

    @Override
    public Counter counter(Table table, TableColumn identity) {
      return counters.computeIfAbsent(table.id() + "." + identity.id(), key -> Counter.inMemory());
    }

    public void commit() {
      committed = tables;
    }

    private void discardUnfinished() {
      unfinished.ifPresent(prefix -> Disk.discardAll(folder(), prefix));
      unfinished = Optional.empty();
    }

    @Override
    public void close() {
      discardUnfinished();
      if (!touched.isEmpty()) {
        touched.removeAll(paths(committed));
        touched.stream().map(Path::of).forEach(Disk::discard);
        touched.clear();
      }
    }
  }
}
