package dev.waybill.exec;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.io.Disk;
import dev.waybill.plan.file.Bucket;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.FieldSummary;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.FileType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** How DuckDB reads and writes data files. A file calls each column after its field id. */
final class Parquet {
  /** Longer strings would bloat the manifests, and prune little more. */
  private static final int LONGEST_BOUND = 64;

  /** The rows that a lookup reads to find one key. Smaller groups would slow every scan more. */
  private static final int SORTED_GROUP_ROWS = 8_192;

  /** A row group is written and read whole, so one of wide rows ends early to fit in memory. */
  static final String GROUP_BYTES = "ROW_GROUP_SIZE_BYTES '32MiB'";

  private Parquet() {}

  static String name(Scan.Field field) {
    return "f" + Integer.toUnsignedString(field.id());
  }

  static String names(List<Scan.Field> fields) {
    return fields.stream().map(Parquet::name).collect(joining(", "));
  }

  /** A table function with these fields, in their file form. A file that lacks one gives NULL. */
  static String read(Workspace workspace, List<DataFile> files, List<Scan.Field> fields) {
    String paths = local(workspace, files).stream().map(Parquet::pattern).collect(joining(", "));
    return "read_parquet(["
        + paths
        + "], hive_partitioning = false"
        + matching(files, fields.stream().filter(field -> !field.isPosition()).toList())
        + ")";
  }

  private static List<Path> local(Workspace workspace, List<DataFile> files) {
    try {
      return workspace.files().read(files.stream().map(DataFile::location).toList());
    } catch (IOException e) {
      throw workspace.failure("read a table's files", e);
    }
  }

  /**
   * A column's name is its field id, so matching on either comes to the same. DuckDB's optimiser
   * sees a file's bounds and size only when it matches names, so ids serve where a field is absent.
   */
  private static String matching(List<DataFile> files, List<Scan.Field> fields) {
    if (fields.stream().allMatch(field -> inAll(files, field))) {
      return "";
    }
    return fields.stream()
        .map(
            field ->
                field.id()
                    + ": {name: '"
                    + name(field)
                    + "', type: '"
                    + type(field)
                    + "', default_value: NULL}")
        .distinct()
        .collect(joining(", ", ", schema = MAP {", "}"));
  }

  private static boolean inAll(List<DataFile> files, Scan.Field field) {
    return files.stream().allMatch(file -> file.fields().containsKey(field.id()));
  }

  /** DuckDB takes every path that it reads for a glob. */
  static String pattern(Path file) {
    return EngineSql.quote(
        file.toString().replace("[", "[[]").replace("*", "[*]").replace("?", "[?]"));
  }

  static String type(Scan.Field field) {
    FileType type = field.column().type().fileType();
    return switch (type.kind()) {
      case INT -> "INTEGER";
      case LONG -> "BIGINT";
      case STRING -> "VARCHAR";
      case BINARY -> "BLOB";
      default -> type.toString();
    };
  }

  /**
   * Writes one file of some rows, which have these fields under their {@link #name names}. If there
   * are no rows it leaves no file.
   *
   * @param order the ORDER BY clause of an index, or nothing
   */
  static DataFile write(
      Workspace workspace,
      String from,
      String order,
      List<Scan.Field> fields,
      String location,
      Bucket bucket) {
    try {
      Path path = workspace.files().create(location);
      DataFile file = copy(workspace, from, order, fields, path, bucket).at(location);
      if (file.rows() > 0) {
        workspace.files().publish(location);
      } else {
        Disk.discard(path);
      }
      return file;
    } catch (IOException e) {
      throw workspace.failure("write " + location, e);
    }
  }

  private static DataFile copy(
      Workspace workspace,
      String from,
      String order,
      List<Scan.Field> fields,
      Path path,
      Bucket bucket) {
    String sql =
        "COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, FIELD_IDS {%s}, RETURN_STATS, %s%s)"
            .formatted(
                names(fields),
                from + order,
                EngineSql.quote(path.toString()),
                fields.stream()
                    .map(field -> name(field) + ": " + field.id())
                    .collect(joining(", ")),
                GROUP_BYTES,
                order.isEmpty() ? "" : ", ROW_GROUP_SIZE " + SORTED_GROUP_ROWS);
    return workspace.first(
        sql,
        row ->
            new DataFile(
                path.toString(),
                row.getLong("count"),
                row.getLong("file_size_bytes"),
                bucket,
                summaries(row, fields)));
  }

  private static Map<Integer, FieldSummary> summaries(ResultSet row, List<Scan.Field> fields)
      throws SQLException {
    Map<?, ?> columns = (Map<?, ?>) row.getObject("column_statistics");
    Map<Integer, FieldSummary> summaries = new HashMap<>();
    for (Scan.Field field : fields) {
      Map<?, ?> stats = (Map<?, ?>) requireNonNull(columns.get('"' + name(field) + '"'));
      FileType type = field.column().type().fileType();
      Optional<FieldSummary.Bounds> bounds =
          bound(stats, "min", type)
              .flatMap(
                  min -> bound(stats, "max", type).map(max -> new FieldSummary.Bounds(min, max)));
      long nulls = Long.parseLong((String) requireNonNull(stats.get("null_count")));
      summaries.put(field.id(), new FieldSummary(nulls, bounds));
    }
    return summaries;
  }

  private static Optional<Object> bound(Map<?, ?> stats, String end, FileType type) {
    if (!(stats.get(end) instanceof String text) || !"true".equals(stats.get(end + "_is_exact"))) {
      return Optional.empty();
    }
    // To DuckDB the two zeros are equal. To Iceberg the negative one is less.
    String zero = end.equals("min") ? "-0" : "0";
    return Optional.ofNullable(
        switch (type.kind()) {
          case BOOLEAN -> text.equals("1") || text.equals("true");
          case INT -> Integer.valueOf(text);
          case LONG -> Long.valueOf(text);
          case FLOAT -> Float.valueOf(Float.parseFloat(text) == 0 ? zero : text);
          case DOUBLE -> Double.valueOf(Double.parseDouble(text) == 0 ? zero : text);
          case DECIMAL -> new BigDecimal(text).setScale(type.scale(), RoundingMode.UNNECESSARY);
          case DATE -> (int) LocalDate.parse(text).toEpochDay();
          case TIMESTAMP -> micros(LocalDateTime.parse(text.replace(' ', 'T')));
          case STRING -> text.length() <= LONGEST_BOUND ? text : null;
          case BINARY, UUID -> null;
        });
  }

  private static long micros(LocalDateTime time) {
    return ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), time);
  }
}
