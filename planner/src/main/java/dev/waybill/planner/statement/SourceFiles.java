package dev.waybill.planner.statement;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.file.SourceFile;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds and pins the files of a load. */
final class SourceFiles {
  private SourceFiles() {}

  /** A file that several locations match is loaded once. */
  static List<SourceFile> find(Locations locations, List<Expression.Literal> written) {
    Map<String, SourceFile> files = new LinkedHashMap<>();
    for (Expression.Literal location : written) {
      if (location.text().isBlank() || location.text().contains("\0")) {
        throw Errors.invalidArgument(location.span(), "this is not the path of a file or folder");
      }
      Errors.at(location.span(), () -> locations.files(location.text()))
          .forEach(file -> files.putIfAbsent(file.location(), file));
    }
    long bytes = files.values().stream().mapToLong(file -> file.bytes().orElse(0)).sum();
    if (bytes > locations.maxBytes()) {
      throw Errors.error(
              ErrorCode.CSV_SOURCE_BYTES,
              written.get(0).span(),
              String.format(
                  Locale.ROOT,
                  "the source has %,d bytes, and load_source_max_bytes is %,d",
                  bytes,
                  locations.maxBytes()))
          .withHint("load fewer files at a time, or SET load_source_max_bytes = " + bytes);
    }
    return List.copyOf(files.values());
  }
}
