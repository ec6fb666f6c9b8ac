package dev.waybill.exec;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.type.Spelling;
import dev.waybill.plan.type.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A copy of some fields of a list of files, in DuckDB's own light compression. It has an in-memory
 * database to itself, since compressing is a checkpoint, which would wait for others' readers.
 */
final class DecodedTable {
  /** About 0.7 s of copying. Until they are compressed, these values take five times the room. */
  private static final long VALUES_AT_ONCE = 30_000_000;

  private final String database;
  private final List<DataFile> files;
  private final List<Scan.Field> fields;
  private final Map<Integer, String> types;
  private final Map<Integer, Spelling> spellings = new HashMap<>();
  private int copied;

  DecodedTable(String database, List<DataFile> files, List<Scan.Field> fields) {
    this.database = database;
    this.files = files;
    this.fields = fields;
    this.types = fields.stream().collect(Collectors.toMap(Scan.Field::id, Parquet::type));
  }

  String database() {
    return database;
  }

  private String table() {
    return database + ".copied";
  }

  /**
   * An id alone does not tell. After a rollback, or on another branch, one that no file has yet can
   * belong to a column of another type.
   */
  boolean has(List<Scan.Field> wanted) {
    return wanted.stream().allMatch(field -> Parquet.type(field).equals(types.get(field.id())));
  }

  /** The part of the files that it has so far, which is 1 when it can be read. */
  double progress() {
    return (double) copied / files.size();
  }

  /** Copies the next few files, and gives about the bytes that they take. */
  long extend(Workspace workspace) {
    int end = copied;
    long values = 0;
    while (end < files.size() && values < VALUES_AT_ONCE) {
      values += files.get(end++).rows() * fields.size();
    }
    String rows =
        "SELECT CAST(file_index + %s AS INTEGER) AS place, %s FROM %s"
            .formatted(
                copied,
                Parquet.names(fields),
                Parquet.read(workspace, files.subList(copied, end), fields));
    long before = bytesInTables(workspace);
    if (copied == 0) {
      workspace.execute("ATTACH ':memory:' AS " + database + " (COMPRESS)");
    }
    workspace.execute(
        (copied == 0 ? "CREATE TABLE %s AS " : "INSERT INTO %s ").formatted(table()) + rows);
    workspace.execute("CHECKPOINT " + database);
    // DuckDB gives only the size of all its tables, which other statements may change meanwhile.
    long bytes = Math.max(values / Byte.SIZE, bytesInTables(workspace) - before);
    for (Scan.Field field : fields) {
      if (field.column().type().isString()) {
        spellings.merge(field.id(), readSpelling(field, workspace), Spelling::with);
      }
    }
    copied = end;
    return bytes;
  }

  private static long bytesInTables(Workspace workspace) {
    return workspace.first(
        "SELECT memory_usage_bytes + temporary_storage_bytes FROM duckdb_memory()"
            + " WHERE tag = 'IN_MEMORY_TABLE'",
        row -> row.getLong(1));
  }

  /** Of the files that are being added. */
  private Spelling readSpelling(Scan.Field field, Workspace workspace) {
    SqlType type = field.column().type();
    // Looking at letters is slow, and of use only where they are folded.
    List<String> faults =
        type.collation().binary()
            ? List.of("suffix(text, ' ')", "true", "true", "true")
            : List.of(
                "suffix(text, ' ')",
                "strlen(text) <> length(text)",
                "lower(text) <> text",
                "upper(text) <> text");
    return workspace.first(
        "SELECT %s FROM (SELECT %s AS text FROM %s WHERE place >= %s)"
            .formatted(
                faults.stream()
                    .map(fault -> "bool_or(" + fault + ") IS NOT TRUE")
                    .collect(joining(", ")),
                Parquet.name(field),
                table(),
                copied),
        row ->
            new Spelling(
                row.getBoolean(1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4)));
  }

  Spelling spelling(Scan.Field field) {
    return spellings.getOrDefault(field.id(), Spelling.UNKNOWN);
  }

  /** What follows FROM to read the rows of some of the files, as those hold them. */
  String rows(List<DataFile> some) {
    if (some.size() == files.size()) {
      return table();
    }
    Set<String> wanted = some.stream().map(DataFile::location).collect(Collectors.toSet());
    return IntStream.range(0, files.size())
        .filter(place -> wanted.contains(files.get(place).location()))
        .mapToObj(Integer::toString)
        .collect(joining(", ", table() + " WHERE place IN (", ")"));
  }
}
