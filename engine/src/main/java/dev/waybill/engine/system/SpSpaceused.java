package dev.waybill.engine.system;

import static dev.waybill.engine.system.SystemView.SYSNAME;

import dev.waybill.catalog.Relation;
import dev.waybill.catalog.Table;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.SqlType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Gives the rows and size of a table, or the size of all the tables that the user sees. */
final class SpSpaceused implements CatalogProcedure {
  private static final SqlType SIZE = SqlType.varchar(18, Collation.DEFAULT);

  @Override
  public String signature() {
    return "sp_spaceused @objname nvarchar(776) = NULL, @updateusage varchar(5) = NULL";
  }

  @Override
  public List<Values> results(Given given, Metadata all) {

    if (given.of("@objname").isEmpty()) {
      long size = all.activity.kilobytes(all.tables());
      Sheet<Long> database =
          new Sheet<Long>()
              .column("database_name", SYSNAME, kb -> all.catalog.database())
              .column(
                  "database_size", SIZE, kb -> String.format(Locale.ROOT, "%.2f MB", kb / 1024.0))
              .column("unallocated space", SIZE, kb -> "0.00 MB");
      return Stream.of(database, sizes(new Sheet<>()))
          .map(sheet -> sheet.rows(Stream.of(size), all.catalog.collation()))
          .toList();
    }
    Relation object = new Search(given, all).object("@objname");
    if (!(object instanceof Table table)) {
      throw new StatementException(
          ErrorCode.INVALID_ARGUMENT,
          object.name() + " is " + object.type().withArticle() + ", and takes no space");
    }
    return sizes(
            new Sheet<Long>()
                .column("name", SYSNAME, kb -> table.name().name())
                .column("rows", SystemView.code(20), kb -> Long.toString(table.storedRows())))
        .result(Stream.of(all.activity.kilobytes(Stream.of(table))), all);
  }

  private static Sheet<Long> sizes(Sheet<Long> sheet) {
    return sheet
        .column("reserved", SIZE, kb -> kb + " KB")
        .column("data", SIZE, kb -> kb + " KB")
        .column("index_size", SIZE, kb -> "0 KB")
        .column("unused", SIZE, kb -> "0 KB");
  }
}
