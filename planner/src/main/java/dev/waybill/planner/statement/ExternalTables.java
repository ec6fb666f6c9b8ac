package dev.waybill.planner.statement;

import dev.waybill.catalog.ExternalObject;
import dev.waybill.catalog.Relation;
import dev.waybill.catalog.Statistics;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.file.FileFormat;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.type.DateOrder;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.bind.BoundQuery;
import dev.waybill.planner.bind.ExternalFiles;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.External;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Option;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** CREATE EXTERNAL TABLE, with or without AS SELECT. */
final class ExternalTables {

  private final Planning planning;

  ExternalTables(Planning planning) {
    this.planning = planning;
  }

  /** Its files need not exist until it is read. */
  ExternalObject create(External.Create statement) {
    return define(
        statement.name(),
        new Tables(planning)
            .alone(
                new Statement.CreateTable(
                    statement.name(),
                    statement.columns(),
                    List.of(),
                    TableOptions.NONE,
                    null,
                    statement.span())),
        statement.options());
  }

  /** The table that the statement creates, with no plan to fill it. */
  ExternalObject define(External.CreateAs statement) {
    return define(
        statement.name(), new Writes(planning).define(asTable(statement)), statement.options());
  }

  private static Statement.CreateTableAs asTable(External.CreateAs statement) {
    return new Statement.CreateTableAs(
        statement.name(),
        statement.columns(),
        TableOptions.NONE,
        statement.query(),
        statement.hints(),
        statement.span());
  }

  private ExternalObject define(ObjectName written, Table shape, List<Option> given) {
    if (shape.name().isTemporary()) {
      throw Errors.unsupported(written.span(), "a temporary external table");
    }
    WithClause options =
        new WithClause(
            "an external table",
            given,
            List.of(
                "LOCATION",
                "DATA_SOURCE",
                "FILE_FORMAT",
                "REJECT_TYPE",
                "REJECT_VALUE",
                "REJECT_SAMPLE_VALUE",
                "REJECTED_ROW_LOCATION"));
    Stream.of("LOCATION", "DATA_SOURCE", "FILE_FORMAT").forEach(options::required);
    for (String path : List.of("LOCATION", "REJECTED_ROW_LOCATION")) {
      options.require(
          path,
          "(?s)(?!(.*[/\\\\])?\\.\\.([/\\\\].*)?$)(?!.*://)[^?\\x00]*",
          "a path below the data source, with no '..' or '?'");
    }
    Map<String, String> values = options.values();
    values.put("REJECT_TYPE", rejectType(options));
    ExternalObject table =
        new ExternalObject(
            shape.id(),
            shape.name(),
            Relation.Type.EXTERNAL_TABLE,
            values,
            shape.columns(),
            Statistics.NONE);
    for (External.Resource kind : External.Resource.values()) {
      var unused =
          Errors.at(
              options.option(kind.name()).span(),
              () ->
                  ExternalFiles.resource(
                      planning.catalog, table.resource(ExternalResources.type(kind))));
    }
    if (values.containsKey("REJECTED_ROW_LOCATION")
        && !(new ExternalFiles(planning.catalog, table).format() instanceof FileFormat.Csv)) {
      throw options.invalid(
          "REJECTED_ROW_LOCATION", "REJECTED_ROW_LOCATION applies only to DELIMITEDTEXT");
    }
    return table;
  }

  private static String rejectType(WithClause options) {
    String type = options.choice("REJECT_TYPE", "VALUE", "PERCENTAGE").orElse("VALUE");
    if (type.equals("VALUE")) {
      options.require("REJECT_VALUE", "\\d{1,10}", "a whole number from 0");
      options.require("REJECT_SAMPLE_VALUE", "(?!)", "effect only with REJECT_TYPE = PERCENTAGE");
    } else {
      Stream.of("REJECT_VALUE", "REJECT_SAMPLE_VALUE").forEach(options::required);
      options.require("REJECT_VALUE", "100(\\.0*)?|\\d{1,2}(\\.\\d{0,4})?", "0 to 100 per cent");
      options.require("REJECT_SAMPLE_VALUE", "\\d{1,10}", "a whole number from 0");
    }
    return type;
  }

  /** The plan fills a round-robin table that is never stored, and the file is made from that. */
  Action createAs(External.CreateAs statement) {
    planning.obey(statement.hints());
    ExternalObject table = define(statement);
    ExternalFiles files = new ExternalFiles(planning.catalog, table);
    FileFormat format = files.format();
    if (files.dateOrder().equals(Optional.of(DateOrder.YDM))) {
      throw Errors.unsupported(statement.span(), "exporting with a DATE_FORMAT of year, day, month")
          .withHint("dates are written year, month, day, and would be read back as others");
    }
    BoundQuery source = new Writes(planning).source(asTable(statement));
    List<Output<Expr>> outputs = new ArrayList<>();
    List<TableColumn> columns = new ArrayList<>();
    for (Expr given : source.values()) {
      TableColumn column = table.columns().get(columns.size());
      Expr value = written(given, format);
      outputs.add(new Output<>(planning.ids.create(column.name(), value.type()), value));
      columns.add(column.withType(value.type(), true));
    }
    Table staged = new Tables(planning).create(table.name(), columns, TableOptions.NONE);
    Step logical =
        Changes.inserting(staged, new Project(source.relation(), outputs))
            .step(planning.catalog.database());
    return new Action.Unload(
        table,
        planning.plan(statement.span().masked(), staged, logical),
        planning.environment.locations().emptyFolder(files.location()),
        format,
        files.gzipped());
  }

  /** A value as the file is to have it: as text that reads back the same, where it has no type. */
  private Expr written(Expr value, FileFormat format) {
    SqlType type = value.type();
    boolean typeless =
        format instanceof FileFormat.Csv
            || type.kind() == SqlType.Kind.TIME
            || type.kind() == SqlType.Kind.DATETIMEOFFSET;
    if (!typeless || type.isString()) {
      return value;
    }
    int style = Cast.NO_STYLE;
    if (type.isTemporal()) {
      style = 121;
    } else if (type.isApproximate()) {
      style = 3;
    } else if (type.isMoney()) {
      style = 2;
    } else if (type.isBinary()) {
      style = 1;
    }
    SqlType text = SqlType.varchar(SqlType.MAX, planning.catalog.collation());
    return Cast.of(value, text, Cast.Mode.STRICT, style);
  }
}
