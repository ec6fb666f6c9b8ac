package dev.waybill.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.document.Executed;
import dev.waybill.exec.csv.Slice;
import dev.waybill.exec.csv.Slices;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.file.FileFormat.Csv;
import dev.waybill.plan.op.FileScan;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Feeds delimited files to the engine. Each of its threads takes a slice at a time. */
final class CsvReading implements Reading {
  private static final long NOT_YET = Long.MIN_VALUE;

  /** What a malformed record does to a pass. */
  private enum Purpose {
    /** It ends it. */
    LOAD,
    /** It is handed on, with its fault in place of its cells. */
    SURVEY
  }

  private final FileScan scan;
  private final Csv format;
  private final PinnedFiles files;
  private final Feeds feeds;
  private final Cancellation cancellation;
  private final List<Pass> passes = new CopyOnWriteArrayList<>();
  private final AtomicLong firstClaim = new AtomicLong(NOT_YET);
  private final NavigableMap<Integer, Executed.Slice> measured = new ConcurrentSkipListMap<>();

  // What the survey learns, by origin. Of the faults, only the lowest are kept.
  private final NavigableMap<Long, StatementException> malformed = new ConcurrentSkipListMap<>();
  private final NavigableMap<Long, StatementException> obstacles = new ConcurrentSkipListMap<>();
  private final Map<Long, String> headerAdvice = new ConcurrentHashMap<>();

  CsvReading(
      FileScan scan,
      Csv format,
      PinnedFiles files,
      Workspace workspace,
      Cancellation cancellation) {
    this.scan = scan;
    this.format = format;
    this.files = files;
    this.feeds = workspace.feeds();
    this.cancellation = cancellation;
    if (scan.files().stream().anyMatch(format::compresses) || files.bytes() > Slices.BYTES) {
      // The engine cannot put a feed's slices back in order, so to keep it would use one thread.
      workspace.execute("SET SESSION preserve_insertion_order = false");
    }
  }

  @Override
  public String rows(Share share, long[] rejected) {
    return open(new Pass(Purpose.LOAD, share, rejected));
  }

  private String open(Pass pass) {
    passes.add(pass);
    return feeds.open(pass);
  }

  @Override
  public Optional<StatementException> survey(Consumer<String> query) {
    query.accept(open(new Pass(Purpose.SURVEY, Share.all(1), new long[0])));
    return Optional.ofNullable(obstacles.firstEntry()).map(Map.Entry::getValue);
  }

  @Override
  public StatementException explain(long origin, StatementException refusal) {
    var obstacle = obstacles.floorEntry(origin);
    StatementException known = obstacle == null ? malformed.get(origin) : obstacle.getValue();
    if (known != null) {
      return known;
    }
    String advice = headerAdvice.get(origin);
    return advice == null
            || refusal.hint().isPresent()
            || refusal.code() == ErrorCode.NULL_VIOLATION
            || refusal.getMessage().endsWith("DATEFORMAT")
        ? refusal
        : refusal.withHint(advice);
  }

  @Override
  public void copy(long[] origins, OutputStream out) throws IOException {
    try (Slices slices = new Slices(scan, format, Slices.BYTES, files.pass())) {
      for (int next = 0; next < origins.length; ) {
        Slice slice = slices.next().orElse(null);
        if (slice == null) {
          return;
        }
        while (next < origins.length && slice.next()) {
          if (slice.origin() == origins[next]) {
            slice.copy(out);
            next++;
          }
        }
      }
    }
  }

  @Override
  public Map<String, String> cells(long origin) {
    Map<String, String> cells = new HashMap<>();
    try (Slices slices = new Slices(scan, format, Slices.BYTES, files.pass())) {
      Slice holder = null;
      for (Slice slice; (slice = slices.next().orElse(null)) != null && slice.start() <= origin; ) {
        cancellation.check();
        holder = slice;
      }
      while (holder != null && holder.next() && holder.origin() <= origin) {
        for (int field = 0; holder.origin() == origin && field < scan.fields().size(); field++) {
          byte[] cell = holder.value(field);
          if (cell != null) {
            cells.put(scan.fields().get(field).column().name(), new String(cell, UTF_8));
          }
        }
      }
    }
    return cells;
  }

  @Override
  public List<Executed.Slice> slices() {
    return List.copyOf(measured.values());
  }

  @Override
  public void close() {
    for (Pass pass : passes) {
      feeds.close(pass);
      pass.slices.close();
    }
  }

  /** One scan of a share of the slices. */
  private final class Pass implements Feeds.Feed {
    private final Purpose purpose;
    private final Share share;
    private final long[] rejected;
    private final Slices slices = new Slices(scan, format, Slices.BYTES, files.pass());
    private final AtomicInteger workers = new AtomicInteger();

    Pass(Purpose purpose, Share share, long[] rejected) {
      this.purpose = purpose;
      this.share = share;
      this.rejected = rejected;
    }

    boolean givesOrigins() {
      return purpose == Purpose.SURVEY || scan.origin().isPresent();
    }

    @Override
    public List<SqlType> types() {
      List<SqlType> types = new ArrayList<>(scan.columns().stream().map(Column::type).toList());
      if (givesOrigins() && scan.origin().isEmpty()) {
        types.add(SqlType.BIGINT);
      }
      return types;
    }

    @Override
    public int threads() {
      return scan.streams(Runtime.getRuntime().availableProcessors());
    }

    @Override
    public Feeds.Filler filler() {
      return new Worker(this);
    }

    @Nullable Slice take() {
      try {
        while (true) {
          cancellation.check();
          Slice slice = slices.next().orElse(null);
          if (slice == null || share.has(slice.number() % share.distributions())) {
            return slice;
          }
        }
      } catch (StatementException e) {
        if (purpose == Purpose.LOAD || e.code() == ErrorCode.CANCELLED) {
          throw e;
        }
        // It comes after every slice that has been dealt.
        obstacles.put(Long.MAX_VALUE, e);
        return null;
      }
    }
  }

  /** What one of the engine's threads holds. */
  private final class Worker implements Feeds.Filler {
    private final Pass pass;
    private CellBatch[] cells = {};
    private long[] origins = {};
    private @Nullable Slice slice;
    private int partition = -1;

    // The current slice's, in nanoseconds.
    private long claimed;
    private long compute;
    private long delivered;

    Worker(Pass pass) {
      this.pass = pass;
    }

    @Override
    public int fill(DuckDBDataChunkWriter chunk) {
      if (cells.length == 0) {
        origins = new long[(int) chunk.capacity()];
        cells =
            IntStream.range(0, scan.fields().size())
                .mapToObj(field -> new CellBatch(scan, format, field, origins.length))
                .toArray(CellBatch[]::new);
      }
      try {
        int rows = 0;
        while (rows == 0) {
          long start = System.nanoTime();
          Slice from = slice == null ? claim(start) : slice;
          if (from == null) {
            break;
          }
          rows = fill(chunk, from);
          delivered += rows;
          compute += System.nanoTime() - start;
          if (rows < origins.length) {
            release(from);
          }
        }
        return rows;
      } catch (StatementException e) {
        throw Failure.inEngine(e.code(), e.getMessage());
      }
    }

    private @Nullable Slice claim(long now) {
      firstClaim.compareAndSet(NOT_YET, now);
      claimed = Math.max(now, firstClaim.get());
      compute = 0;
      delivered = 0;
      slice = pass.take();
      if (slice != null && partition < 0) {
        partition = pass.workers.getAndIncrement();
      }
      return slice;
    }

    private void release(Slice done) {
      slice = null;
      if (pass.purpose == Purpose.LOAD) {
        measured.put(
            done.number(),
            new Executed.Slice(
                done.number(),
                partition,
                delivered,
                compute,
                claimed - firstClaim.get(),
                System.nanoTime() - firstClaim.get()));
      }
    }

    private int fill(DuckDBDataChunkWriter chunk, Slice from) {
      boolean placed = pass.givesOrigins() || pass.rejected.length > 0;
      int placeColumn = (int) chunk.columnCount() - (pass.givesOrigins() ? 2 : 1);
      DuckDBWritableVector places = chunk.vector(placeColumn);
      int rows = 0;
      while (rows < origins.length && from.next()) {
        origins[rows] = placed ? from.origin() : 0;
        if (pass.purpose == Purpose.SURVEY) {
          survey(from, rows++, places);
        } else if (Arrays.binarySearch(pass.rejected, origins[rows]) < 0) {
          add(from, rows++);
        }
      }
      if (rows > 0) {
        int column = 0;
        for (CellBatch batch : cells) {
          column = batch.write(chunk, column, rows);
        }
        if (pass.givesOrigins()) {
          CellBatch.write(origins, chunk.vector(column + 1), rows);
        }
      }
      return rows;
    }

    private void add(Slice from, int row) {
      from.check();
      for (CellBatch batch : cells) {
        batch.add(row, from);
      }
    }

    private void survey(Slice from, int row, DuckDBWritableVector places) {
      long origin = origins[row];
      from.headerAdvice().ifPresent(advice -> headerAdvice.put(origin, advice));
      try {
        add(from, row);
      } catch (StatementException e) {
        for (CellBatch batch : cells) {
          batch.clear(row);
        }
        // A stray quote is placed on its own line, which may come after the record's first.
        int placeEnd = e.getMessage().indexOf(": ", scan.placeOf(origin).length());
        String problem = e.getMessage().substring(placeEnd + ": ".length());
        places.setString(row, e.code().name() + ":" + problem);
        if (from.isCutShort()) {
          obstacles.put(origin, e);
        } else if (malformed.floorKey(origin) == null) {
          malformed.put(origin, e);
        }
      }
    }
  }
}
