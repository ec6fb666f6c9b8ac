package dev.waybill.exec;

import static java.util.stream.Collectors.joining;

import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.type.EngineSql;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOSupplier;

/** A private folder of moved rows, as LZ4 Parquet files. It is removed on closing. */
final class Batches implements AutoCloseable {
  /** Large dictionaries and Bloom filters cost more to build than one reading repays. */
  private static final String FORMAT =
      "FORMAT parquet, COMPRESSION lz4_raw, DICTIONARY_SIZE_LIMIT 256, WRITE_BLOOM_FILTER false,"
          + " RETURN_STATS";

  private static final Pattern PARTITION = Pattern.compile("part=(\\d+)[/\\\\][^/\\\\]*$");

  /** One file of rows that go to one partition. */
  record Batch(int partition, String name, long rows, long bytes) implements Serializable {
    int pieces() {
      return (int) ((bytes + Piece.MOST_BYTES - 1) / Piece.MOST_BYTES);
    }
  }

  private final Path folder;
  private final String maker;
  private final AtomicInteger names = new AtomicInteger();

  /**
   * @param maker starts the name of each file that is written here, and of no others
   */
  Batches(Path parent, String maker) {
    this.folder =
        onDisk(() -> Files.createTempDirectory(parent, "waybill-moved-")).toAbsolutePath();
    this.maker = maker;
  }

  private String newName() {
    return maker + "-" + names.incrementAndGet();
  }

  /**
   * Writes a step's {@link Delivery#rows}, from something that can stand in FROM.
   *
   * @param partition SQL for where each row goes, unless all go to {@code only}
   */
  List<Batch> write(
      Workspace workspace,
      List<Column> columns,
      StepSql sql,
      String from,
      Optional<String> partition,
      int only) {
    String copy =
        "COPY (SELECT %s%s FROM %s) TO %s (%s%s)"
            .formatted(
                StepSql.list(columns.stream().map(column -> written(column, sql)).toList()),
                partition.map(part -> ", " + part + " AS part").orElse(""),
                from,
                EngineSql.quote(folder.resolve(newName()).toString()),
                FORMAT,
                partition.isPresent() ? ", PARTITION_BY (part)" : "");
    return workspace
        .all(
            copy,
            row -> {
              String path = row.getString("filename");
              Matcher dealt = PARTITION.matcher(path);
              String name = newName();
              onDisk(() -> Files.move(Path.of(path), folder.resolve(name)));
              return new Batch(
                  dealt.find() ? Integer.parseInt(dealt.group(1)) : only,
                  name,
                  row.getLong("count"),
                  row.getLong("file_size_bytes"));
            })
        .stream()
        .filter(batch -> batch.rows > 0)
        .toList();
  }

  /** Parquet has no 128-bit integer, and DuckDB would round one to a double. */
  private static String written(Column column, StepSql sql) {
    String name = sql.name(column);
    return column.type().engineType().equals("HUGEINT")
        ? EngineSql.cast(name, "DECIMAL(38,0)") + " AS " + name
        : name;
  }

  /** The pieces of some files, each read only when it is wanted. */
  Iterator<Piece> pieces(List<Batch> batches) {
    List<Supplier<Piece>> pieces = new ArrayList<>();
    for (Batch batch : batches) {
      LongStream.iterate(0, at -> at < batch.bytes, at -> at + Piece.MOST_BYTES)
          .forEach(at -> pieces.add(() -> piece(batch, at)));
    }
    return pieces.stream().map(Supplier::get).iterator();
  }

  private Piece piece(Batch batch, long offset) {
    byte[] bytes = new byte[(int) Math.min(Piece.MOST_BYTES, batch.bytes - offset)];
    return onDisk(
        () -> {
          try (RandomAccessFile file = open(batch.name, "r")) {
            file.seek(offset);
            file.readFully(bytes);
          }
          return new Piece(batch.partition, batch.name, offset, bytes);
        });
  }

  /** Puts pieces together, in whatever order they come, and gives their files' names. */
  Set<String> receive(Iterator<Piece> pieces) {
    Set<String> files = new TreeSet<>();
    pieces.forEachRemaining(
        piece ->
            onDisk(
                () -> {
                  try (RandomAccessFile file = open(piece.file(), "rw")) {
                    file.seek(piece.offset());
                    file.write(piece.bytes());
                  }
                  return files.add(piece.file());
                }));
    return files;
  }

  private RandomAccessFile open(String name, String mode) throws IOException {
    return new RandomAccessFile(folder.resolve(name).toFile(), mode);
  }

  /** Something that can stand in FROM, with a step's rows in some files. */
  String read(Step step, Collection<String> files, StepSql sql) {
    List<String> items =
        step.columns().stream()
            .map(
                column ->
                    EngineSql.cast(
                            files.isEmpty() ? "NULL" : sql.name(column), column.type().engineType())
                        + " AS "
                        + sql.name(column))
            .toList();
    String paths =
        files.stream().map(name -> Parquet.pattern(folder.resolve(name))).collect(joining(", "));
    return "(SELECT "
        + StepSql.list(items)
        + (files.isEmpty()
            ? " WHERE FALSE)"
            : " FROM read_parquet([" + paths + "], hive_partitioning = false))");
  }

  private static <T> T onDisk(IOSupplier<T> work) {
    try {
      return work.get();
    } catch (IOException e) {
      throw new StatementException(ErrorCode.IO, "cannot keep moved rows: " + Disk.reason(e), e);
    }
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(folder.toFile());
  }
}
