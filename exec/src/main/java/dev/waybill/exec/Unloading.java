package dev.waybill.exec;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.FileFormat;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Makes one file for other programs of the data files that a write has made. */
public final class Unloading {
  private final DuckDb database;
  private final Cancellation cancellation;
  private final List<Scan.Field> fields;
  private final List<DataFile> files;

  /**
   * Takes the rows of a write.
   *
   * @param table whose columns are all strings, if the file is to be CSV
   */
  public Unloading(DuckDb database, Cancellation cancellation, Scan table, List<DataFile> files) {
    this.database = database;
    this.cancellation = cancellation;
    this.fields = table.fields();
    this.files = files;
  }

  private String from(Workspace workspace) {
    return !files.isEmpty()
        ? Parquet.read(workspace, files, fields)
        : fields.stream()
            .map(f -> EngineSql.cast("NULL", Parquet.type(f)) + " AS " + Parquet.name(f))
            .collect(joining(", ", "(SELECT ", " WHERE FALSE)"));
  }

  /** The end of the name of a file. */
  public static String extension(FileFormat format, boolean gzip) {
    return format instanceof FileFormat.Csv ? (gzip ? ".txt.gz" : ".txt") : ".parquet";
  }

  public void write(Path file, FileFormat format, boolean gzip) throws IOException {
    try (Workspace workspace = database.connect(cancellation)) {
      if (format instanceof FileFormat.Csv csv) {
        try (OutputStream raw = Files.newOutputStream(file);
            OutputStream out =
                new BufferedOutputStream(gzip ? new GZIPOutputStream(raw) : raw, 1 << 16)) {
          csv(workspace, csv, out);
        }
      } else {
        workspace.execute(
            ("COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, COMPRESSION %s, "
                    + Parquet.GROUP_BYTES
                    + ")")
                .formatted(
                    fields.stream().map(Unloading::typed).collect(joining(", ")),
                    from(workspace),
                    EngineSql.quote(file.toString()),
                    gzip ? "gzip" : "snappy"));
      }
    }
  }

  /** Data files hold a datetime2(7) as ticks, which no other reader would know for a time. */
  private static String typed(Scan.Field field) {
    String value = Parquet.name(field);
    SqlType type = field.column().type();
    if (type.kind() == SqlType.Kind.DATETIME2 && type.scale() == 7) {
      value =
          EngineSql.choose(
              value + " % 10 <> 0",
              refusal(field, "has a seventh digit of a second; cast it to datetime2(6)"),
              "make_timestamp(" + value + " // 10)");
    }
    return value + " AS \"" + field.column().name().replace("\"", "\"\"") + '"';
  }

  private static String refusal(Scan.Field field, String why) {
    return refusal("a value of '" + field.column().name() + "' " + why);
  }

  private static String refusal(String message) {
    return Failure.saying(ErrorCode.CONVERSION_FAILED, "cannot export: " + message);
  }

  private void csv(Workspace workspace, FileFormat.Csv csv, OutputStream out) throws IOException {
    boolean wide = csv.encoding() == FileFormat.Csv.Encoding.UTF16;
    int skipped = csv.firstRow().orElse(1) - 1;
    String header =
        fields.stream().map(field -> field.column().name()).collect(joining(csv.fieldTerminator()));
    String start = skipped == 0 ? "" : header.replaceAll("[\r\n]", " ") + "\n".repeat(skipped);
    out.write(
        wide
            ? ("\uFEFF" + start).getBytes(StandardCharsets.UTF_16LE)
            : start.getBytes(StandardCharsets.UTF_8));
    // Kept first, so that a value that is refused says why.
    String lines =
        workspace.keep("SELECT encode(" + line(csv) + " || chr(10)) FROM " + from(workspace));
    ResultSet rows = workspace.stream("FROM " + lines);
    while (workspace.call(rows::next)) {
      byte[] line = workspace.call(() -> rows.getBytes(1));
      out.write(
          wide
              ? new String(line, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_16LE)
              : line);
    }
  }

  private String line(FileFormat.Csv csv) {
    List<String> cells = fields.stream().map(field -> cell(field, csv)).toList();
    String blank =
        fields.stream()
            .map(
                field ->
                    csv.quote().isEmpty()
                        ? "NOT regexp_matches(COALESCE(" + Parquet.name(field) + ", ''), '\\S')"
                        : Parquet.name(field) + " IS NULL")
            .collect(joining(" AND "));
    return EngineSql.choose(
        blank,
        refusal("a row has no value at all, and would be read back as a blank line"),
        "concat_ws("
            + EngineSql.quote(csv.fieldTerminator())
            + ", "
            + String.join(", ", cells)
            + ")");
  }

  /** Only what needs quotes has them. Without any, what would split a record is refused. */
  private static String cell(Scan.Field field, FileFormat.Csv csv) {
    String value = Parquet.name(field);
    String terminator = EngineSql.quote(csv.fieldTerminator());
    String quote = EngineSql.quote(csv.quote());
    String splits =
        "strpos(%1$s || %2$s, %2$s) <= length(%1$s) OR contains(%1$s, chr(10)) OR contains(%1$s, chr(13))"
            .formatted(value, terminator);
    String text =
        csv.quote().isEmpty()
            ? EngineSql.choose(
                splits,
                refusal(
                    field,
                    "holds the FIELD_TERMINATOR or a line break; give the format a STRING_DELIMITER"),
                value)
            : EngineSql.choose(
                "%s OR contains(%s, %s) OR NOT regexp_matches(%2$s, '\\S')"
                    .formatted(splits, value, quote),
                "%2$s || replace(%1$s, %2$s, %2$s || %2$s) || %2$s".formatted(value, quote),
                value);
    return "COALESCE(" + text + ", '')";
  }
}
