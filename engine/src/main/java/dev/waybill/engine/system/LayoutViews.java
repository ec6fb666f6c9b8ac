package dev.waybill.engine.system;

import static dev.waybill.engine.system.SystemView.SYSNAME;
import static dev.waybill.engine.system.SystemView.WORDS;
import static dev.waybill.plan.type.SqlType.BIGINT;
import static dev.waybill.plan.type.SqlType.BIT;
import static dev.waybill.plan.type.SqlType.INT;
import static dev.waybill.plan.type.SqlType.TINYINT;

import dev.waybill.catalog.Layout;
import dev.waybill.catalog.Statistics;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The views of distributions, indexes, partitions and statistics. Each partitioned table has a
 * partition function and a scheme of its own, both under the table's id and name.
 */
final class LayoutViews {
  /** Index 0 is a heap, 1 a clustered index, and 2 what CREATE INDEX made. */
  private record Index(
      Table table, int id, int type, Optional<String> name, List<Layout.Index.Key> keys) {}

  private record Numbered<T>(Table table, int number, T item) {}

  private record Key(Index index, int number, Layout.Index.Key key) {}

  private record Measured(Table table, int statistic, int number, int column) {}

  private static final int PRIMARY_FILEGROUP = 1;

  static final List<SystemView<?>> ALL =
      List.of(
          SystemView.of("pdw_table_distribution_properties", Metadata::tables)
              .column("object_id", INT, (table, all) -> all.objectId(table))
              .column("distribution_policy", TINYINT, (table, all) -> policy(table))
              .column(
                  "distribution_policy_desc",
                  WORDS,
                  (table, all) -> table.layout().distribution().name()),
          SystemView.of(
                  "pdw_column_distribution_properties", all -> each(all.tables(), Table::columns))
              .column("object_id", INT, (column, all) -> all.objectId(column.table))
              .column("column_id", INT, (column, all) -> column.item.id())
              .column(
                  "distribution_ordinal",
                  TINYINT,
                  (column, all) ->
                      column.table.layout().hashColumns().indexOf(column.item.id()) + 1),
          SystemView.of("indexes", LayoutViews::indexes)
              .column("object_id", INT, (index, all) -> all.objectId(index.table))
              .column("name", SYSNAME, (index, all) -> index.name.orElse(null))
              .column("index_id", INT, (index, all) -> index.id)
              .column("type", TINYINT, (index, all) -> index.type)
              .column("type_desc", WORDS, (index, all) -> description(index))
              .column("is_unique", BIT, (index, all) -> false)
              .column("is_primary_key", BIT, (index, all) -> false)
              .column("is_disabled", BIT, (index, all) -> false)
              .column(
                  "data_space_id",
                  INT,
                  (index, all) ->
                      isPartitioned(index.table) ? all.objectId(index.table) : PRIMARY_FILEGROUP),
          SystemView.of("index_columns", all -> indexes(all).flatMap(LayoutViews::keys))
              .column("object_id", INT, (key, all) -> all.objectId(key.index.table))
              .column("index_id", INT, (key, all) -> key.index.id)
              .column("index_column_id", INT, (key, all) -> key.number)
              .column("column_id", INT, (key, all) -> key.key.column())
              .column("key_ordinal", TINYINT, (key, all) -> ordinal(key, false))
              .column(
                  "partition_ordinal",
                  TINYINT,
                  (key, all) -> partitionKey(key.index.table).contains(key.key.column()) ? 1 : 0)
              .column("is_descending_key", BIT, (key, all) -> key.key.descending())
              .column("column_store_order_ordinal", TINYINT, (key, all) -> ordinal(key, true)),
          SystemView.of("partitions", all -> each(all.tables(), table -> rows(table, all)))
              .column("object_id", INT, (part, all) -> all.objectId(part.table))
              .column("index_id", INT, (part, all) -> structure(part.table).id)
              .column("partition_number", INT, (part, all) -> part.number)
              .column("rows", BIGINT, (part, all) -> part.item),
          SystemView.of("data_spaces", LayoutViews::partitioned)
              .column("name", SYSNAME, (table, all) -> table.name().name())
              .column("data_space_id", INT, (table, all) -> all.objectId(table))
              .column("type", SystemView.code(2), (table, all) -> "PS")
              .column("type_desc", WORDS, (table, all) -> "PARTITION_SCHEME"),
          SystemView.of("partition_schemes", LayoutViews::partitioned)
              .column("name", SYSNAME, (table, all) -> table.name().name())
              .column("data_space_id", INT, (table, all) -> all.objectId(table))
              .column("function_id", INT, (table, all) -> all.objectId(table)),
          SystemView.of("partition_functions", LayoutViews::partitioned)
              .column("name", SYSNAME, (table, all) -> table.name().name())
              .column("function_id", INT, (table, all) -> all.objectId(table))
              .column("type", SystemView.code(2), (table, all) -> "R")
              .column("type_desc", WORDS, (table, all) -> "RANGE")
              .column("fanout", INT, (table, all) -> ranges(table).boundaries().size() + 1)
              .column("boundary_value_on_right", BIT, (table, all) -> ranges(table).rangeRight()),
          SystemView.of(
                  "partition_range_values",
                  all -> each(partitioned(all), table -> ranges(table).boundaries()))
              .column("function_id", INT, (boundary, all) -> all.objectId(boundary.table))
              .column("boundary_id", INT, (boundary, all) -> boundary.number)
              .column("parameter_id", INT, (boundary, all) -> 1)
              .column("value", SystemView.TEXT, (boundary, all) -> boundary.item),
          SystemView.of("stats", LayoutViews::statistics)
              .column("object_id", INT, (entry, all) -> all.objectId(entry.table))
              .column("name", SYSNAME, (entry, all) -> entry.item.name())
              .column("stats_id", INT, (entry, all) -> statisticId(entry))
              .column("auto_created", BIT, (entry, all) -> false)
              .column("user_created", BIT, (entry, all) -> true)
              .column("has_filter", BIT, (entry, all) -> false),
          SystemView.of("stats_columns", all -> statistics(all).flatMap(LayoutViews::measured))
              .column("object_id", INT, (column, all) -> all.objectId(column.table))
              .column("stats_id", INT, (column, all) -> column.statistic)
              .column("stats_column_id", INT, (column, all) -> column.number)
              .column("column_id", INT, (column, all) -> column.column));

  private LayoutViews() {}

  private static <T> Stream<Numbered<T>> each(
      Stream<Table> tables, Function<Table, List<T>> items) {
    return tables.flatMap(
        table -> {
          List<T> all = items.apply(table);
          return IntStream.range(0, all.size())
              .mapToObj(i -> new Numbered<>(table, i + 1, all.get(i)));
        });
  }

  private static int policy(Table table) {
    return switch (table.layout().distribution()) {
      case HASH -> 2;
      case REPLICATE -> 3;
      case ROUND_ROBIN -> 4;
    };
  }

  private static Index structure(Table table) {
    Layout.Index index = table.layout().index();
    return switch (index.kind()) {
      case HEAP -> new Index(table, 0, 0, Optional.empty(), List.of());
      case CLUSTERED -> new Index(table, 1, 1, index.name(), index.keys());
      case CLUSTERED_COLUMNSTORE -> new Index(table, 1, 5, index.name(), index.keys());
    };
  }

  private static Stream<Index> indexes(Metadata all) {
    return all.tables().flatMap(LayoutViews::indexesOf);
  }

  private static Stream<Index> indexesOf(Table table) {
    List<Index> indexes = new ArrayList<>(List.of(structure(table)));
    for (Layout.SortIndex made : table.layout().nonclusteredIndexes()) {
      indexes.add(
          new Index(table, table.layout().number(made), 2, Optional.of(made.name()), made.keys()));
    }
    return indexes.stream();
  }

  private static String description(Index index) {
    return index.type == 2
        ? "NONCLUSTERED"
        : index.table.layout().index().kind().name().replace('_', ' ');
  }

  /** An index's keys, then the partition column, and then all of a columnstore's other columns. */
  private static Stream<Key> keys(Index index) {
    Map<Integer, Layout.Index.Key> keys = new LinkedHashMap<>();
    index.keys.forEach(key -> keys.put(key.column(), key));
    Stream.concat(
            partitionKey(index.table).stream(),
            index.table.columns().stream().filter(unused -> index.type == 5).map(TableColumn::id))
        .forEach(column -> keys.putIfAbsent(column, new Layout.Index.Key(column, false)));
    List<Layout.Index.Key> listed = List.copyOf(keys.values());
    return IntStream.range(0, listed.size()).mapToObj(i -> new Key(index, i + 1, listed.get(i)));
  }

  private static int ordinal(Key key, boolean ofColumnstore) {
    return (key.index.type == 5) == ofColumnstore ? key.index.keys.indexOf(key.key) + 1 : 0;
  }

  private static List<Integer> partitionKey(Table table) {
    return table.layout().partitioning().stream().map(Layout.Partitioning::column).toList();
  }

  private static boolean isPartitioned(Table table) {
    return table.layout().partitioning().isPresent();
  }

  private static Stream<Table> partitioned(Metadata all) {
    return all.tables().filter(LayoutViews::isPartitioned);
  }

  private static Layout.Partitioning ranges(Table table) {
    return table.layout().partitioning().orElseThrow();
  }

  private static List<Long> rows(Table table, Metadata all) {
    return isPartitioned(table)
        ? LongStream.of(all.activity.partitionRows(table)).boxed().toList()
        : List.of(table.storedRows());
  }

  private static Stream<Numbered<Statistics.Entry>> statistics(Metadata all) {
    return each(all.tables(), table -> table.statistics().entries());
  }

  private static int statisticId(Numbered<Statistics.Entry> entry) {
    return entry.table.number(entry.item);
  }

  private static Stream<Measured> measured(Numbered<Statistics.Entry> entry) {
    List<Integer> columns = entry.item.columns();
    return IntStream.range(0, columns.size())
        .mapToObj(i -> new Measured(entry.table, statisticId(entry), i + 1, columns.get(i)));
  }
}
