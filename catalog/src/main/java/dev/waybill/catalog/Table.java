package dev.waybill.catalog;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.file.PartitionFunction;
import dev.waybill.plan.op.Placement;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.TableRef;
import dev.waybill.plan.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table's definition, and what is known of its rows.
 *
 * @param id stays with the table for life, and is safe in a file name
 * @param nextColumnId above the id of every column that it has ever had
 * @param contents empty for a table that is known only from DDL, or not stored yet
 */
public record Table(
    @Override String id,
    Name name,
    List<TableColumn> columns,
    int nextColumnId,
    List<TableConstraint> constraints,
    Layout layout,
    Statistics statistics,
    Optional<Contents> contents,
    Kind kind)
    implements Relation {
  /** The part that a table plays in a graph. */
  public enum Kind {
    PLAIN,
    /** Has an enforced primary key of one column. */
    NODE,
    /** Begins with two columns that refer to nodes: see {@link #connection}. */
    EDGE
  }

  public Table {
    columns = List.copyOf(columns);
    constraints = List.copyOf(constraints);
  }

  /** A table with no constraints, which has never had other columns. */
  public Table(
      String id,
      Name name,
      List<TableColumn> columns,
      Layout layout,
      Statistics statistics,
      Optional<Contents> contents) {
    this(
        id,
        name,
        columns,
        columns.stream().mapToInt(TableColumn::id).max().orElse(0) + 1,
        List.of(),
        layout,
        statistics,
        contents,
        Kind.PLAIN);
  }

  @Override
  public Type type() {
    return Type.USER_TABLE;
  }

  public Optional<TableColumn> column(String columnName) {
    return columns.stream().filter(column -> Name.same(column.name(), columnName)).findFirst();
  }

  public TableColumn column(int columnId) {
    return columns.stream().filter(column -> column.id() == columnId).findFirst().orElseThrow();
  }

  /** Where a column is among the columns, from 0. */
  public int place(int columnId) {
    return columns.indexOf(column(columnId));
  }

  /** How many rows it has: none, if it is not stored. */
  public long storedRows() {
    return contents.map(Contents::rows).orElse(0L);
  }

  /** A statistics object's number in the system views: above those of indexes, as in SQL Server. */
  public int number(Statistics.Entry entry) {
    return 2
        + Math.max(1, layout.nonclusteredIndexes().size())
        + statistics.entries().indexOf(entry);
  }

  public Optional<PartitionFunction> partitionFunction() {
    return layout
        .partitioning()
        .map(
            ranges -> {
              SqlType type = column(ranges.column()).type();
              return new PartitionFunction(
                  ranges.column(),
                  type,
                  ranges.rangeRight(),
                  ranges.boundaries().stream()
                      .map(text -> Literal.of(type, type.parse(text)))
                      .toList());
            });
  }

  public Optional<TableColumn> identityColumn() {
    return columns.stream().filter(column -> column.identity().isPresent()).findFirst();
  }

  /** Its constraints of one kind, enforced or not. */
  public <T extends TableConstraint> List<T> constraints(Class<T> kind) {
    return constraints.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  public Optional<TableConstraint.Key> primaryKey() {
    return constraints(TableConstraint.Key.class).stream()
        .filter(TableConstraint.Key::primary)
        .findFirst();
  }

  /**
   * Whether it has the key that a foreign key to it needs: an enforced one, if that is enforced.
   */
  public boolean hasKeyFor(TableConstraint.ForeignKey reference) {
    return constraints(TableConstraint.Key.class).stream()
        .anyMatch(
            key ->
                (key.enforced() || !reference.enforced())
                    && Set.copyOf(key.columns()).equals(Set.copyOf(reference.referenced())));
  }

  /** An edge table's foreign keys to the nodes that edges leave and reach. Others have none. */
  public List<TableConstraint.ForeignKey> connection() {
    return kind == Kind.EDGE
        ? constraints(TableConstraint.ForeignKey.class).stream().limit(2).toList()
        : List.of();
  }

  public Table as(Kind changed) {
    return new Table(
        id, name, columns, nextColumnId, constraints, layout, statistics, contents, changed);
  }

  public Table withName(Name changed) {
    return new Table(
        id, changed, columns, nextColumnId, constraints, layout, statistics, contents, kind);
  }

  public Table withColumns(List<TableColumn> changed) {
    int next =
        Math.max(nextColumnId, changed.stream().mapToInt(TableColumn::id).max().orElse(0) + 1);
    return new Table(id, name, changed, next, constraints, layout, statistics, contents, kind);
  }

  /** With this column in place of the one of its id, or else after the others. */
  public Table with(TableColumn column) {
    return withColumns(
        column.id() < nextColumnId
            ? columns.stream().map(old -> old.id() == column.id() ? column : old).toList()
            : Stream.concat(columns.stream(), Stream.of(column)).toList());
  }

  public Table withConstraints(List<TableConstraint> changed) {
    return new Table(id, name, columns, nextColumnId, changed, layout, statistics, contents, kind);
  }

  public Table with(TableConstraint added) {
    return withConstraints(Stream.concat(constraints.stream(), Stream.of(added)).toList());
  }

  public Table withLayout(Layout changed) {
    return new Table(
        id, name, columns, nextColumnId, constraints, changed, statistics, contents, kind);
  }

  public Table withStatistics(Statistics changed) {
    return new Table(id, name, columns, nextColumnId, constraints, layout, changed, contents, kind);
  }

  public Table withContents(Contents changed) {
    return new Table(
        id,
        name,
        columns,
        nextColumnId,
        constraints,
        layout,
        statistics,
        Optional.of(changed),
        kind);
  }

  /** A scan of every column, as new columns of a plan. */
  public Scan scan(String database, String alias, Columns ids) {
    return scan(
        database,
        alias,
        columns.stream().map(column -> ids.create(column.name(), column.type())).toList());
  }

  /** A scan of every column, as these columns of a plan. */
  public Scan scan(String database, String alias, List<Column> as) {
    Map<Integer, Scan.Field> fields = new LinkedHashMap<>();
    for (TableColumn column : columns) {

      fields.put(
          column.id(), new Scan.Field(as.get(fields.size()), column.id(), !column.nullable()));
    }
    Placement placement =
        layout.distribution() == Layout.Distribution.REPLICATE
            ? Placement.REPLICATED
            : Placement.hashed(
                layout.hashColumns().stream()
                    .map(key -> requireNonNull(fields.get(key)).column())
                    .toList());
    String version = contents.map(Contents::version).orElse("");
    TableRef table = new TableRef(id, version, database, name.schema(), name.name());
    return new Scan(table, alias, List.copyOf(fields.values()), placement);
  }
}
