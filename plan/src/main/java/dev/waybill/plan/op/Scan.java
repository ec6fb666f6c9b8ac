package dev.waybill.plan.op;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.expr.DynamicFilter;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.Partitions;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.ScanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The rows of a stored table.
 *
 * @param alias what the statement calls the table
 * @param placement hashed only while all the table's distribution columns are among the fields
 * @param filters over its own columns; a runner may skip the rows that they refuse
 * @param partitions those outside which the filter above it passes no row, if they are not all
 */
public record Scan(
    TableRef table,
    String alias,
    List<Field> fields,
    Placement placement,
    List<DynamicFilter> filters,
    Optional<Partitions> partitions)
    implements Leaf {
  /** What the column of {@link #withPosition} is called. */
  public static final String POSITION_NAME = "$row";

  /**
   * A stored column, under its name in the table.
   *
   * @param id the Iceberg field id by which files know it
   */
  public record Field(Column column, int id, boolean required) {
    /** The id of the field that no file stores. Iceberg reserves it. */
    private static final int POSITION = Integer.MAX_VALUE - 2;

    public boolean isPosition() {
      return id == POSITION;
    }
  }

  public Scan {
    fields = List.copyOf(fields);
    filters = List.copyOf(filters);
    List<Field> read = fields;
    if (partitions
        .filter(some -> read.stream().noneMatch(field -> field.id == some.field()))
        .isPresent()) {
      throw new IllegalArgumentException("a scan of some partitions reads the partition column");
    }
  }

  public Scan(
      TableRef table,
      String alias,
      List<Field> fields,
      Placement placement,
      List<DynamicFilter> filters) {
    this(table, alias, fields, placement, filters, Optional.empty());
  }

  public Scan(TableRef table, String alias, List<Field> fields, Placement placement) {
    this(table, alias, fields, placement, List.of());
  }

  public Scan narrowedBy(List<DynamicFilter> pushed) {
    return new Scan(table, alias, fields, placement, pushed, partitions);
  }

  public Scan within(Partitions some) {
    return new Scan(table, alias, fields, placement, filters, Optional.of(some));
  }

  /** Whether a file may have rows in the partitions that it reads. */
  public boolean needs(DataFile file) {
    return partitions.stream()
        .allMatch(
            some ->
                fields.stream()
                    .anyMatch(
                        field ->
                            field.id == some.field() && some.mayHold(file, field.column.type())));
  }

  /**
   * This scan with a last column, a bigint that says which file holds each row and where. It is the
   * same in every scan of one version. A round-robin table's rows are dealt out by it.
   */
  public Scan withPosition(Columns ids) {
    Column position = ids.create(POSITION_NAME, SqlType.BIGINT);
    List<Field> all = new ArrayList<>(fields);
    all.add(new Field(position, Field.POSITION, true));
    return new Scan(
        table,
        alias,
        all,
        placement.equals(Placement.SCATTERED) ? Placement.hashed(List.of(position)) : placement);
  }

  public Optional<Column> position() {
    return fields.stream().filter(Field::isPosition).map(Field::column).findFirst();
  }

  /** The same scan, under other columns by position. */
  public Scan as(List<Column> columns) {
    List<Field> renamed =
        IntStream.range(0, fields.size())
            .mapToObj(i -> new Field(columns.get(i), fields.get(i).id, fields.get(i).required))
            .toList();
    return new Scan(table, alias, renamed, placement.rename(columns(), columns));
  }

  /** A scan of fewer columns, and with no dynamic filters. */
  public Scan keep(Set<Column> columns) {
    List<Field> kept = fields.stream().filter(field -> columns.contains(field.column)).toList();
    return new Scan(table, alias, kept, placement.keep(columns));
  }

  @Override
  public List<Column> columns() {
    return fields.stream().map(Field::column).toList();
  }

  @Override
  public Set<Column> notNull() {
    return fields.stream().filter(Field::required).map(Field::column).collect(Collectors.toSet());
  }

  @Override
  public Optional<Placement> place(List<Placement> inputs) {
    return Optional.of(placement);
  }

  @Override
  public Select sql(SqlWriter out) {
    return out.source(this, alias, table::sql);
  }

  @Override
  public String describe(ExprWriter out) {
    return "Scan "
        + table
        + (alias.equalsIgnoreCase(table.name()) ? "" : " AS " + alias)
        + partitions.map(some -> " (partitions " + some + ")").orElse("");
  }

  @Override
  public Message toProto(Encoder out) {
    var node = ScanNode.newBuilder().setTable(out.child(table)).setAlias(alias);
    for (Field field : fields) {
      node.addFieldsBuilder()
          .setColumn(out.child(field.column))
          .setId(field.id)
          .setRequired(field.required);
    }
    partitions.ifPresent(some -> node.setPartitions(some.toProto()));
    return node.setPlacement(out.child(placement)).addAllFilters(out.children(filters)).build();
  }

  private static Scan fromProto(ScanNode node, Decoder in) {
    return new Scan(
        in.child(node.getTable(), TableRef.class),
        node.getAlias(),
        node.getFieldsList().stream()
            .map(f -> new Field(in.child(f.getColumn(), Column.class), f.getId(), f.getRequired()))
            .toList(),
        in.child(node.getPlacement(), Placement.class),
        in.children(node.getFiltersList(), DynamicFilter.class),
        node.hasPartitions()
            ? Optional.of(Partitions.fromProto(node.getPartitions()))
            : Optional.empty());
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(ScanNode.getDefaultInstance(), Scan::fromProto);
    }
  }
}
