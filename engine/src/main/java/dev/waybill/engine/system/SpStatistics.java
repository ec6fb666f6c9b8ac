package dev.waybill.engine.system;

import static dev.waybill.engine.system.SystemView.SYSNAME;
import static dev.waybill.plan.type.SqlType.INT;
import static dev.waybill.plan.type.SqlType.SMALLINT;

import dev.waybill.catalog.Layout;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableConstraint;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.type.SqlType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a table's row count, and the columns of its keys and of its indexes that have keys. */
record SpStatistics(String version) implements CatalogProcedure {
  private static final int TABLE = 0;
  private static final int CLUSTERED = 1;
  private static final int OTHER = 3;

  private record Row(
      Table table,
      int type,
      @Nullable Integer nonUnique,
      @Nullable String index,
      @Nullable Integer ordinal,
      Layout.Index.@Nullable Key key) {}

  @Override
  public String signature() {
    return "sp_statistics"
        + version
        + " @table_name sysname, @table_owner sysname = NULL, @table_qualifier sysname = NULL,"
        + " @index_name sysname = '%', @is_unique char(1) = 'N', @accuracy char(1) = 'Q'";
  }

  @Override
  public List<Values> results(Given given, Metadata all) {

    Search search = new Search(given, all).in("@table_qualifier");
    Predicate<String> wanted = search.like("@index_name");
    Stream<Row> rows =
        search
            .table()
            .flatMap(
                table ->
                    Stream.concat(
                        Stream.of(new Row(table, TABLE, null, null, null, null)),
                        Stream.concat(
                                keys(table),
                                indexes(table).filter(unused -> !given.is("@is_unique", "Y")))
                            .filter(row -> wanted.test(Objects.toString(row.index, "")))));
    return new Sheet<Row>()
        .named("TABLE", all, row -> row.table.name())
        .column("NON_UNIQUE", SMALLINT, Row::nonUnique)
        .column("INDEX_QUALIFIER", SYSNAME, row -> row.key == null ? null : row.table.name().name())
        .column("INDEX_NAME", SYSNAME, Row::index)
        .column("TYPE", SMALLINT, Row::type)
        .column("SEQ_IN_INDEX", SMALLINT, Row::ordinal)
        .column(
            "COLUMN_NAME",
            SYSNAME,
            row -> row.key == null ? null : row.table.column(row.key.column()).name())
        .column(
            "COLLATION",
            SystemView.code(1),
            row -> row.key == null ? null : row.key.descending() ? "D" : "A")
        .column(
            "CARDINALITY",
            INT,
            row -> row.type == OTHER ? null : Math.min(Integer.MAX_VALUE, row.table.storedRows()))
        .absent(SqlType.INT, "PAGES")
        .absent(SystemView.SYSNAME, "FILTER_CONDITION")
        .result(rows, all);
  }

  private static Stream<Row> keys(Table table) {
    return table.constraints(TableConstraint.Key.class).stream()
        .sorted(Comparator.comparing(key -> Name.fold(key.name())))
        .flatMap(
            key ->
                rows(
                    table,
                    OTHER,
                    0,
                    key.name(),
                    key.columns().stream().map(id -> new Layout.Index.Key(id, false)).toList()));
  }

  private static Stream<Row> indexes(Table table) {
    Layout.Index structure = table.layout().index();
    return Stream.concat(
        rows(
            table,
            CLUSTERED,
            1,
            structure.name().orElse(null),
            structure.kind() == Layout.Index.Kind.CLUSTERED ? structure.keys() : List.of()),
        table.layout().nonclusteredIndexes().stream()
            .flatMap(made -> rows(table, OTHER, 1, made.name(), made.keys())));
  }

  private static Stream<Row> rows(
      Table table, int type, int nonUnique, @Nullable String name, List<Layout.Index.Key> keys) {
    return IntStream.range(0, keys.size())
        .mapToObj(i -> new Row(table, type, nonUnique, name, i + 1, keys.get(i)));
  }
}
