package dev.waybill.planner.statement;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.catalog.TableConstraint;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.file.FileFormat;
import dev.waybill.plan.file.Header;
import dev.waybill.plan.op.FileScan;
import dev.waybill.plan.op.Load;
import dev.waybill.plan.type.DateOrder;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.LoadCsv;
import dev.waybill.sql.tree.Statement.CopyInto;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * COPY INTO and LOAD CSV: a scan of files as text, a checked conversion of each cell, and a write.
 */
final class Loads {
  /** In COLUMNS, a field that is passed over. */
  private static final String SKIP = "_";

  private final Planning planning;
  private final Locations locations;

  Loads(Planning planning) {
    this.planning = planning;
    this.locations = planning.environment.locations();
  }

  Action copy(CopyInto statement) {
    planning.obey(statement.hints());
    Table table = planning.names.table(statement.table());
    CopyOptions options = new CopyOptions(statement.options());
    FileFormat format = options.format();
    // Parquet's dates are not text that anyone ordered.
    Optional<DateOrder> dateOrder =
        options
            .dateOrder()
            .filter(order -> format instanceof FileFormat.Csv || order != DateOrder.YDM);
    List<CopyInto.Column> listed = statement.columns();
    List<TableColumn> targets =
        new Defaults(planning, table)
            .targets(
                statement.table(),
                listed.stream().map(CopyInto.Column::name).toList(),
                table.columns());

    Cells cells = new Cells(planning, table, dateOrder);
    for (int i = 0; i < targets.size(); i++) {
      TableColumn column = targets.get(i);
      Optional<CopyInto.Column> entry =
          listed.isEmpty() ? Optional.empty() : Optional.of(listed.get(i));
      cells.read(
          column,
          entry.flatMap(Loads::fieldNumber).orElse(i + 1),
          entry
              .map(CopyInto.Column::defaultValue)
              .flatMap(value -> fallback(value, table, column)));
    }
    if (!options.identityInsert()) {
      table.identityColumn().ifPresent(cells::disregard);
    }
    FileScan.OtherFields others =
        listed.stream().anyMatch(entry -> entry.field() != null)
            ? FileScan.OtherFields.IGNORED
            : FileScan.OtherFields.REFUSED;
    FileScan source =
        cells
            .scan(options.files(locations, statement.locations()), format, others)
            .withRejects(options.rejects(locations, statement.locations().get(0)));
    return planning.write(
        statement.span().masked(), cells.changes(source, Optional.empty(), Optional.empty()));
  }

  private Optional<Expr> fallback(Expression value, Table table, TableColumn column) {
    if (value instanceof Expression.Literal literal) {
      return literal.kind() == Expression.Literal.Kind.NULL
          ? Optional.empty()
          : Optional.of(Constants.of(planning, literal, column));
    }
    return column.defaultValue().map(unused -> new Defaults(planning, table).of(column));
  }

  private static Optional<Integer> fieldNumber(CopyInto.Column entry) {
    Optional<Integer> number = Optional.ofNullable(entry.field());
    if (number.orElse(1) < 1) {
      throw Errors.invalidArgument(entry.span(), "fields are numbered from 1");
    }
    return number;
  }

  Action load(LoadCsv statement) {
    Table table = target(statement);
    CopyOptions options = options(statement);
    List<Identifier> listed = statement.columns();
    List<Identifier> named =
        listed.stream()
            .filter(name -> !name.text().equals(SKIP) || table.column(SKIP).isPresent())
            .toList();
    List<TableColumn> unlisted =
        table.columns().stream()
            .filter(column -> listed.isEmpty() && column.identity().isEmpty())
            .toList();
    List<TableColumn> targets =
        new Defaults(planning, table).targets(statement.table(), named, unlisted);
    if (targets.isEmpty()) {
      throw Errors.invalidArgument(
          statement.table().span(), "the load fills no column of " + table.name());
    }
    Cells cells = new Cells(planning, table, options.dateOrder());
    for (int i = 0; i < targets.size(); i++) {
      cells.read(
          targets.get(i),
          1 + (listed.isEmpty() ? i : listed.indexOf(named.get(i))),
          Optional.empty());
    }
    Optional<TableConstraint.Key> key =
        statement.mode() == LoadCsv.Mode.MERGE
            ? Optional.of(Upsert.key(table, targets, statement))
            : Optional.empty();

    FileFormat format = delimited(options.csv(), statement.delimiter());
    FileScan source =
        cells
            .scan(
                options.files(locations, List.of(statement.location())),
                format,
                named.size() < listed.size()
                    ? FileScan.OtherFields.IGNORED
                    : FileScan.OtherFields.REFUSED)
            .withRejects(options.rejects(locations, statement.location()));
    if (statement.mode() == LoadCsv.Mode.OVERWRITE && source.bytes().orElse(1) == 0) {
      // An export that failed leaves such a file far more often than one that found no rows.
      throw Errors.invalidArgument(
              statement.location().span(),
              "the source has no bytes, and would empty " + table.name())
          .withHint("if that is meant, use TRUNCATE TABLE");
    }
    if (statement.header()) {
      source = source.withHeader(header(statement, options, table, targets));
    }
    Changes adding = cells.changes(source, Optional.of(about(statement, table)), key);
    Optional<TableColumn> generated =
        table.identityColumn().filter(column -> !targets.contains(column));
    return planning.write(
        statement.span().masked(),
        key.map(by -> Upsert.of(planning, adding, by, generated)).orElse(adding));
  }

  private Table target(LoadCsv statement) {
    Table table = planning.names.table(statement.table());
    if (statement.kind() != null && !statement.kind().name().equals(table.kind().name())) {
      String said = statement.kind().name().toLowerCase(Locale.ROOT);
      throw Errors.invalid(
              statement.table().span(), table.name() + " was not created AS " + statement.kind())
          .withHint("write its name without " + said + ":");
    }
    return table;
  }

  /** Refuses those that the statement has its own words for. */
  private static CopyOptions options(LoadCsv statement) {
    CopyOptions options = new CopyOptions(statement.options());
    options.refuse("FILE_TYPE", "only COPY INTO reads other kinds of file");
    options.refuse("IDENTITY_INSERT", "SET IDENTITY_INSERT, and name the column in COLUMNS");
    if (statement.delimiter() != null) {
      options.refuse("FIELDTERMINATOR", "DELIMITER says the same");
    }
    if (statement.header()) {
      options.refuse("FIRSTROW", "HEADER finds the header, and passes over the rows above it");
    }
    return options;
  }

  private static FileFormat.Csv delimited(
      FileFormat.Csv format, Expression.@Nullable Literal delimiter) {
    if (delimiter == null) {
      return format;
    }
    try {
      return format.withFieldTerminator(
          CopyOptions.characters("DELIMITER", delimiter.text(), delimiter));
    } catch (IllegalArgumentException e) {
      throw Errors.invalidArgument(
          delimiter.span(), "a DELIMITER cannot be empty, or hold a quote or a line break");
    }
  }

  private static Header header(
      LoadCsv statement, CopyOptions options, Table table, List<TableColumn> targets) {
    Header.Separator separator =
        statement.delimiter() == null && !options.has("FIELDTERMINATOR")
            ? Header.Separator.FOUND
            : Header.Separator.GIVEN;
    if (!statement.columns().isEmpty()) {
      return new Header(separator, Header.Matching.POSITIONS, Set.of());
    }
    // An absent field is NULL, which a column with a default would not expect.
    Set<Integer> optional =
        IntStream.range(0, targets.size())
            .filter(i -> targets.get(i).nullable() && targets.get(i).defaultValue().isEmpty())
            .mapToObj(i -> i + 1)
            .collect(Collectors.toSet());
    return new Header(
        separator,
        table.kind() == Table.Kind.EDGE ? Header.Matching.ENDPOINTS_FIRST : Header.Matching.NAMES,
        optional);
  }

  private Load about(LoadCsv statement, Table table) {
    Catalog catalog = planning.catalog;
    List<Table> related =
        Stream.of(
                Stream.of(table),
                table.constraints(TableConstraint.ForeignKey.class).stream()
                    .flatMap(key -> catalog.tableWithId(key.parent()).stream()),
                catalog.referencesTo(table).stream().map(Catalog.Reference::child))
            .flatMap(tables -> tables)
            .toList();
    return new Load(
        Load.Mode.valueOf(statement.mode().name()),
        locations.maxBytes(),
        Runtime.getRuntime().availableProcessors(),
        names(related, Table.Kind.NODE),
        names(related, Table.Kind.EDGE));
  }

  private static List<String> names(List<Table> tables, Table.Kind kind) {
    return tables.stream()
        .filter(table -> table.kind() == kind)
        .map(table -> table.name().toString())
        .distinct()
        .toList();
  }
}
