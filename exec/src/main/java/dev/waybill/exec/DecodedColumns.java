package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.file.TableFiles;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.type.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides which columns are kept as {@link DecodedTable}s. A copy is of one list of files, and
 * files never change, so it cannot be stale.
 *
 * <p>Copying starts once the queries that lacked some columns have taken as long as it would. So a
 * table that is read once, or changes often, is never copied, and copying at worst doubles the
 * work. Each query then adds one part, so that none waits long.
 */
final class DecodedColumns {
  private static final int LEAST_MISSES = 3;
  private static final long NANOS_A_COPY = 20_000_000;
  private static final long NANOS_A_VALUE = 25;
  private static final int MOST_TABLES = 1000;

  /** It is dropped once it is neither wanted nor in use. */
  private static final class Copy {
    final DecodedTable table;
    long bytes;
    int users;

    Copy(DecodedTable table) {
      this.table = table;
    }
  }

  /** What has been asked of one list of files. */
  private static final class Demand {
    final TableFiles files;
    final Map<Integer, Scan.Field> wanted = new TreeMap<>();
    @Nullable Copy ready;
    @Nullable Copy growing;
    int misses;
    long nanos;

    Demand(TableFiles files) {
      this.files = files;
    }

    boolean hasPaid() {
      return misses >= LEAST_MISSES
          && nanos >= NANOS_A_COPY + NANOS_A_VALUE * files.rows() * wanted.size();
    }
  }

  private final LongSupplier capacity;
  private final Map<String, Demand> byTable = new LinkedHashMap<>(16, 0.75f, true);
  private final List<Copy> retired = new ArrayList<>();
  private long made;
  private long bytes;

  /** One part is copied at a time, and nothing is dropped meanwhile, so that it can be measured. */
  private boolean copying;

  /** It holds at most so many bytes, apart from the part being copied and copies still read. */
  DecodedColumns(LongSupplier capacity) {
    this.capacity = capacity;
  }

  synchronized long bytes() {
    return bytes;
  }

  /** One query's use. The copies that it is given stay until it ends. */
  final class Visit {
    private final Workspace workspace;
    private final List<Copy> using = new ArrayList<>();
    private final Set<Demand> missed = new HashSet<>();
    private final Map<Column, Spelling> spellings = new HashMap<>();
    private long copyingNanos;

    Visit(Workspace workspace) {
      this.workspace = workspace;
    }

    /** A copy that has a scan's fields of all these files. */
    Optional<DecodedTable> find(Scan scan, TableFiles files) {
      Demand demand;
      Copy growing;
      synchronized (DecodedColumns.this) {
        demand = demand(scan.table().id(), files);
        scan.fields().forEach(field -> demand.wanted.put(field.id(), field));
        Optional<DecodedTable> found = read(demand, scan);
        if (found.isPresent() || !missed.add(demand) || copying || !demand.hasPaid()) {
          return found;
        }
        if (demand.growing == null) {
          demand.growing =
              new Copy(
                  new DecodedTable(
                      "decoded_" + ++made, files.files(), List.copyOf(demand.wanted.values())));
        }
        growing = use(demand.growing);
        copying = true;
      }
      extend(demand, growing);
      synchronized (DecodedColumns.this) {
        return read(demand, scan);
      }
    }

    private Optional<DecodedTable> read(Demand demand, Scan scan) {
      Optional<DecodedTable> table =
          Optional.ofNullable(demand.ready)
              .filter(copy -> copy.table.has(scan.fields()))
              .map(copy -> use(copy).table);
      table.ifPresent(
          found -> scan.fields().forEach(f -> spellings.put(f.column(), found.spelling(f))));
      return table;
    }

    private Copy use(Copy copy) {
      copy.users++;
      using.add(copy);
      return copy;
    }

    private void extend(Demand demand, Copy copy) {
      long start = workspace.busyNanos();
      try {
        admit(demand, copy, copy.table.extend(workspace));
      } catch (StatementException e) {
        // If the files are at fault, the query's own reading says so.
        abandon(demand);
        if (e.code() == ErrorCode.CANCELLED) {
          throw e;
        }
      } catch (RuntimeException | Error e) {
        // The part may be in the table already, and would be added twice.
        abandon(demand);
        throw e;
      } finally {
        copyingNanos += workspace.busyNanos() - start;
        synchronized (DecodedColumns.this) {
          copying = false;
        }
      }
    }

    /** Of a column of a scan for which a copy was found. */
    Spelling spelling(Column column) {
      return spellings.getOrDefault(column, Spelling.UNKNOWN);
    }

    /** Gives the names of the databases that are to be dropped now. */
    List<String> end() {
      synchronized (DecodedColumns.this) {
        using.forEach(copy -> copy.users--);
        using.clear();
        for (Demand demand : missed) {
          demand.misses++;
          demand.nanos += workspace.busyNanos() - copyingNanos;
        }
        missed.clear();
        List<Copy> unused = retired.stream().filter(copy -> !copying && copy.users == 0).toList();
        retired.removeAll(unused);
        return unused.stream().map(copy -> copy.table.database()).toList();
      }
    }
  }

  /** Only one version of a table is followed: the one last read. */
  private Demand demand(String table, TableFiles files) {
    Demand known = byTable.get(table);
    if (known != null && known.files.files().equals(files.files())) {
      return known;
    }
    if (known != null) {
      forget(known);
    } else if (byTable.size() == MOST_TABLES) {
      forget(requireNonNull(byTable.remove(byTable.keySet().iterator().next())));
    }
    Demand demand = new Demand(files);
    byTable.put(table, demand);
    return demand;
  }

  private synchronized void admit(Demand demand, Copy copy, long added) {
    if (!copy.equals(demand.growing)) {
      return;
    }
    copy.bytes += added;
    bytes += added;
    long room = capacity.getAsLong();
    if (copy.bytes / copy.table.progress() > room) {
      abandon(demand);
      return;
    }
    if (copy.table.progress() == 1 || bytes > room) {
      retire(demand.ready);
      demand.ready = null;
    }
    if (copy.table.progress() == 1) {
      demand.ready = copy;
      demand.growing = null;
      restart(demand);
    }
    for (Demand eldest : byTable.values()) {
      if (bytes > room && !eldest.equals(demand)) {
        forget(eldest);
      }
    }
  }

  /** The next attempt must be paid for afresh, and is of the columns that are read from now on. */
  private synchronized void abandon(Demand demand) {
    retire(demand.growing);
    demand.growing = null;
    demand.wanted.clear();
    restart(demand);
  }

  private void forget(Demand demand) {
    retire(demand.ready);
    demand.ready = null;
    abandon(demand);
  }

  private static void restart(Demand demand) {
    demand.misses = 0;
    demand.nanos = 0;
  }

  private void retire(@Nullable Copy copy) {
    if (copy != null) {
      retired.add(copy);
      bytes -= copy.bytes;
    }
  }
}
