package dev.waybill.exec;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.convert.Numbers;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.file.Origin;
import dev.waybill.plan.file.SourceFile;
import dev.waybill.plan.op.FileScan;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.SqlType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Reads Parquet from outside the warehouse. Values become text, to meet the checks that cells do.
 */
final class ParquetReading implements Reading {
  /** The scan's file at an index, and the engine's type for each of its columns. */
  private record Opened(
      int index, Path path, List<String> types, List<Integer> numbers, long rows) {}

  private final FileScan scan;
  private final PinnedFiles pinned;
  private final Workspace workspace;
  private final List<Opened> files = new ArrayList<>();

  ParquetReading(FileScan scan, PinnedFiles pinned, Workspace workspace) {
    this.scan = scan;
    this.pinned = pinned;
    this.workspace = workspace;
  }

  private Opened opened(int index) {
    while (files.size() <= index) {
      files.add(open(files.size()));
    }
    return files.get(index);
  }

  private Opened open(int index) {
    SourceFile file = scan.files().get(index);
    Path path = pinned.local(file);
    String from = from(path);
    List<String> types = new ArrayList<>();
    List<String> names = new ArrayList<>();
    long rows;
    try {
      workspace.first(
          "DESCRIBE FROM " + from,
          row -> {
            do {
              types.add(row.getString("column_type"));
              names.add(row.getString("column_name").toLowerCase(Locale.ROOT));
            } while (row.next());
            return types;
          });
      rows = workspace.first("SELECT count(*) FROM " + from, row -> row.getLong(1));
    } catch (StatementException e) {
      throw unreadable(file, e);
    }
    boolean exact = scan.otherFields() == FileScan.OtherFields.REFUSED;
    boolean misfit = types.size() < scan.width() || (exact && types.size() > scan.width());
    if (misfit && scan.header().isEmpty()) {
      throw new StatementException(
              ErrorCode.BAD_SOURCE,
              file.name()
                  + " has "
                  + types.size()
                  + (types.size() == 1 ? " column" : " columns")
                  + " and should have "
                  + (exact ? "" : "at least ")
                  + scan.width())
          .withHint(
              "columns are taken by position; list the table's with their field numbers, as in (a 1, b 3)");
    }
    List<Integer> numbers =
        scan.fields().stream().map(field -> number(field, file, names)).toList();
    for (int i = 0; i < numbers.size(); i++) {
      FileScan.Field field = scan.fields().get(i);
      String type = types.get(numbers.get(i) - 1);
      if (type.matches("(?s)(STRUCT|MAP|UNION|VARIANT|GEOMETRY|INTERVAL).*|.*]")) {
        throw new StatementException(
            ErrorCode.TYPE_MISMATCH,
            file.name()
                + ": column "
                + numbers.get(i)
                + " is "
                + type
                + ", which cannot be loaded into "
                + field.column().name());
      }
    }
    return new Opened(index, path, types, numbers, rows);
  }

  /** Which of a file's columns a field is, from 1. A scan with a header finds it by name. */
  private int number(FileScan.Field field, SourceFile file, List<String> names) {
    if (scan.header().isEmpty()) {
      return field.number();
    }
    int found = names.indexOf(field.column().name().toLowerCase(Locale.ROOT));
    if (found < 0) {
      throw new StatementException(
              ErrorCode.BAD_SOURCE, file.name() + " has no column '" + field.column().name() + "'")
          .withHint("a data source with TYPE = HADOOP takes columns by position");
    }
    return found + 1;
  }

  /** The engine's own failures, unlike those that the plan raises, are about the file. */
  private static StatementException unreadable(SourceFile file, StatementException e) {
    if (e.code() != ErrorCode.INTERNAL && e.code() != ErrorCode.IO) {
      return e;
    }
    String reason = e.code() == ErrorCode.IO ? e.getMessage() : "it is damaged, or of another type";
    return new StatementException(
        ErrorCode.BAD_SOURCE, "cannot read " + file.name() + " as Parquet: " + reason, e);
  }

  private static String from(Path file) {
    return "read_parquet([" + Parquet.pattern(file) + "], hive_partitioning = false)";
  }

  @Override
  public String rows(Share share, long[] rejected) {
    String where = share.where("file_row_number % " + share.distributions());
    List<String> selects = new ArrayList<>();
    for (int index = 0; index < scan.files().size(); index++) {
      int file = index;
      String rows =
          LongStream.of(rejected)
              .filter(origin -> Origin.file(origin) == file)
              .mapToObj(origin -> String.valueOf(Origin.line(origin) - 1))
              .collect(joining(","));
      String kept =
          rows.isEmpty()
              ? ""
              : (where.isEmpty() ? " WHERE" : " AND")
                  + " file_row_number NOT IN (SELECT unnest(CAST('["
                  + rows
                  + "]' AS BIGINT[])))";
      selects.add(
          select(opened(file), scan.origin().isPresent() ? origin(file) : "", where + kept));
    }
    return union(selects);
  }

  private static String origin(int file) {
    return ", file_row_number + " + Origin.of(file, 1);
  }

  /** Balanced, since the engine limits how deep a query may be. */
  private static String union(List<String> selects) {
    int half = selects.size() / 2;
    return half == 0
        ? selects.get(0)
        : "("
            + union(selects.subList(0, half))
            + " UNION ALL "
            + union(selects.subList(half, selects.size()))
            + ")";
  }

  private String select(Opened file, String origin, String where) {
    String cells =
        IntStream.range(0, file.numbers.size())
            .mapToObj(i -> cell(scan.fields().get(i), file.numbers.get(i), file.types))
            .collect(joining(", "));
    String names =
        IntStream.rangeClosed(1, file.types.size()).mapToObj(i -> "p" + i).collect(joining(", "));
    return "(SELECT "
        + cells
        + ", CAST(NULL AS VARCHAR)"
        + origin
        + " FROM "
        + from(file.path)
        + " AS source("
        + names
        + ")"
        + where
        + ")";
  }

  private static String cell(FileScan.Field field, int number, List<String> types) {
    String value = "p" + number;
    String type = types.get(number - 1);
    SqlType target = field.target();
    String text = text(value, type, target);
    if (field.plain().isEmpty()) {
      return text;
    }
    String plain = EngineSql.cast("NULL", target.engineType());
    if (type.equals("DATE") && target.isTemporal()) {
      plain = EngineSql.when("year(" + value + ") BETWEEN 1 AND 9999", value);
    } else if (target.isExact()
        && (type.matches("U?(TINY|SMALL|BIG)INT|U?INTEGER")
            || type.matches("DECIMAL.*," + target.scale() + "\\)"))) {
      plain = Numbers.tryCast(value, target);
    }
    return EngineSql.when("(" + plain + ") IS NULL", text) + ", " + plain;
  }

  /** A value in the spelling that its target reads, where that has the same value. */
  private static String text(String value, String type, SqlType target) {
    String text = EngineSql.cast(value, "VARCHAR");
    if (type.equals("BLOB")) {
      return target.isBinary() ? "'0x' || hex(" + value + ")" : "decode(" + value + ")";
    }
    if (type.equals("TIMESTAMP WITH TIME ZONE")) {
      return EngineSql.cast("make_timestamp(epoch_us(" + value + "))", "VARCHAR");
    }
    if (type.equals("BOOLEAN") && target.isNumeric()) {
      return EngineSql.cast(EngineSql.cast(value, "INTEGER"), "VARCHAR");
    }
    boolean approximate = type.equals("FLOAT") || type.equals("DOUBLE");
    if (approximate && target.isExact()) {
      // The shortest digits that give the float, without an exponent.
      String plain = "TRY_CAST(" + text + " AS DECIMAL(38, 18))";
      text =
          EngineSql.choose(
              text + " LIKE '%e%' AND TRY_CAST(" + plain + " AS " + type + ") = " + value,
              EngineSql.cast(plain, "VARCHAR"),
              text);
    }
    boolean whole = target.isInteger() || target.kind() == SqlType.Kind.BIT;
    return whole && (approximate || type.startsWith("DECIMAL"))
        ? "regexp_replace(" + text + ", '\\.0*$', '')"
        : text;
  }

  @Override
  public Optional<StatementException> survey(Consumer<String> query) {
    for (int file = 0; file < scan.files().size(); file++) {
      try {
        query.accept(select(opened(file), origin(file), ""));
      } catch (StatementException e) {
        if (e.code() == ErrorCode.CANCELLED) {
          throw e;
        }
        return Optional.of(unreadable(scan.files().get(file), e));
      }
    }
    return Optional.empty();
  }
}
