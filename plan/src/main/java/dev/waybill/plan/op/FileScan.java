package dev.waybill.plan.op;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.file.FileFormat;
import dev.waybill.plan.file.Header;
import dev.waybill.plan.file.Origin;
import dev.waybill.plan.file.Rejects;
import dev.waybill.plan.file.SourceFile;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.FileScanNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The records of files from outside the warehouse, with each cell as text.
 *
 * @param place text that says where a record is, for a message that refuses one of its cells. It is
 *     NULL until a load has failed.
 * @param origin a bigint that is always filled: the record's {@link Origin}
 */
public record FileScan(
    List<SourceFile> files,
    FileFormat format,
    List<Field> fields,
    OtherFields otherFields,
    Column place,
    Optional<Column> origin,
    Optional<Header> header,
    Rejects rejects)
    implements Leaf {
  /** About how much of a CSV file one stream takes at a time. */
  public static final int SLICE_BYTES = 8 << 20;

  private static final int COMPRESSION_RATIO = 4;
  private static final int MOST_NAMED = 3;

  /**
   * One field of each record.
   *
   * @param column its text, under the name of the column that it is meant for
   * @param number its place in the record, from 1
   * @param target the type that it is meant for
   * @param plain its value where that needs no rule of conversion, as with {@code 12} for an int.
   *     The reader may then give this in place of the text, which saves most of a load's time.
   */
  public record Field(Column column, int number, SqlType target, Optional<Column> plain) {
    public Field {
      if (plain.isPresent() && !(hasPlainValues(target) && plain.get().type().equals(target))) {
        throw new IllegalArgumentException(
            "a plain value is a date or exact number of its target's type");
      }
    }

    public static boolean hasPlainValues(SqlType type) {
      return type.isExact() || type.kind() == SqlType.Kind.DATE;
    }
  }

  /** What becomes of a file that has fields past the last that is read. */
  public enum OtherFields {
    REFUSED,
    IGNORED
  }

  public FileScan {
    files = List.copyOf(files);
    fields = List.copyOf(fields);
    if (files.isEmpty()
        || fields.isEmpty()
        || fields.stream().anyMatch(field -> field.number < 1)) {
      throw new IllegalArgumentException("a file scan needs files, and fields counted from 1");
    }
  }

  public FileScan(
      List<SourceFile> files,
      FileFormat format,
      List<Field> fields,
      OtherFields otherFields,
      Column place) {
    this(
        files,
        format,
        fields,
        otherFields,
        place,
        Optional.empty(),
        Optional.empty(),
        Rejects.NONE);
  }

  public FileScan withOrigin(Column column) {
    return new FileScan(
        files, format, fields, otherFields, place, Optional.of(column), header, rejects);
  }

  public FileScan withHeader(Header changed) {
    return new FileScan(
        files, format, fields, otherFields, place, origin, Optional.of(changed), rejects);
  }

  public FileScan withRejects(Rejects changed) {
    return new FileScan(files, format, fields, otherFields, place, origin, header, changed);
  }

  /** Words for an {@link Origin}, such as {@code knows.csv, line 7}. */
  public String placeOf(long at) {
    return files.get(Origin.file(at)).name()
        + (format instanceof FileFormat.Csv ? ", line " : ", row ")
        + Origin.line(at);
  }

  /** The size of its files, if each one's is known. */
  public OptionalLong bytes() {
    return files.stream().anyMatch(file -> file.bytes().isEmpty())
        ? OptionalLong.empty()
        : OptionalLong.of(files.stream().mapToLong(file -> file.bytes().orElseThrow()).sum());
  }

  /** How many streams parse it: one for each slice, and all where the slices cannot be counted. */
  public int streams(int workers) {
    if (bytes().isEmpty() || files.stream().anyMatch(format::compresses)) {
      return workers;
    }
    long slices =
        files.stream()
            .mapToLong(file -> (file.bytes().orElseThrow() + SLICE_BYTES - 1) / SLICE_BYTES)
            .sum();
    return (int) Math.max(1, Math.min(workers, slices));
  }

  /** The fewest fields that a record may have. */
  public int width() {
    return fields.stream().mapToInt(Field::number).max().orElseThrow();
  }

  @Override
  public List<Column> columns() {
    Stream<Column> cells =
        fields.stream()
            .flatMap(field -> Stream.concat(Stream.of(field.column), field.plain.stream()));
    return Stream.concat(cells, Stream.concat(Stream.of(place), origin.stream())).toList();
  }

  @Override
  public Set<Column> notNull() {
    return origin.map(Set::of).orElse(Set.of());
  }

  @Override
  public Optional<Placement> place(List<Placement> inputs) {
    return Optional.of(Placement.SCATTERED);
  }

  @Override
  public Estimate expectedRows() {
    if (bytes().isEmpty()) {
      return Leaf.super.expectedRows();
    }
    double bytes =
        files.stream()
            .mapToDouble(
                file ->
                    (double) file.bytes().orElseThrow()
                        * (format.compresses(file) ? COMPRESSION_RATIO : 1))
            .sum();
    int record = fields.stream().mapToInt(field -> usualLength(field.target) + 1).sum();
    return new Estimate(
        Math.ceil(bytes / record), List.of("the number of rows follows from the files' size"));
  }

  private static int usualLength(SqlType type) {
    if (type.isString() || type.isBinary()) {
      return Math.min(50, (type.width() + 1) / 2);
    }
    return type.isNumeric() ? 6 : 3 * type.width();
  }

  @Override
  public Select sql(SqlWriter out) {
    return out.source(
        this, "file", () -> "OPENROWSET(BULK " + names(files) + ", " + options() + ")");
  }

  private String options() {
    List<String> options = new ArrayList<>(format.options());
    header.ifPresent(unused -> options.add("HEADER_ROW = TRUE"));
    if (rejects.most() > 0) {
      options.add("MAXERRORS = " + rejects.most());
    }
    return String.join(", ", options);
  }

  @Override
  public String describe(ExprWriter out) {
    return "Read " + someNames() + " (" + options() + ")";
  }

  String someNames() {
    int more = files.size() - MOST_NAMED;
    return more > 0 ? names(files.subList(0, MOST_NAMED)) + " and " + more + " more" : names(files);
  }

  private static String names(List<SourceFile> files) {
    return files.stream().map(file -> Literal.quote(file.name())).collect(joining(", "));
  }

  @Override
  public Message toProto(Encoder out) {
    var node =
        FileScanNode.newBuilder()
            .setFormat(out.child(format))
            .setOtherFields(otherFields.name())
            .setPlace(out.child(place))
            .setMostRejects(rejects.most());
    rejects.folder().ifPresent(node::setRejectsFolder);
    if (rejects.unit() != Rejects.Unit.MAXERRORS) {
      node.setRejectsUnit(rejects.unit().name());
    }
    origin.ifPresent(column -> node.setOrigin(out.child(column)));
    header.ifPresent(
        named ->
            node.getHeaderBuilder()
                .setSeparator(named.separator().name())
                .setMatching(named.matching().name())
                .addAllOptionalFields(named.optional()));
    for (SourceFile file : files) {
      var entry =
          node.addFilesBuilder()
              .setName(file.name())
              .setLocation(file.location())
              .setVersion(file.version());
      file.bytes().ifPresent(entry::setBytes);
    }
    for (Field field : fields) {
      var entry =
          node.addFieldsBuilder()
              .setColumn(out.child(field.column))
              .setNumber(field.number)
              .setTargetType(out.child(field.target));
      field.plain.ifPresent(plain -> entry.setPlain(out.child(plain)));
    }
    return node.build();
  }

  private static FileScan fromProto(FileScanNode node, Decoder in) {
    return new FileScan(
        node.getFilesList().stream()
            .map(
                f ->
                    new SourceFile(
                        f.getName(),
                        f.getLocation(),
                        f.hasBytes() ? OptionalLong.of(f.getBytes()) : OptionalLong.empty(),
                        f.getVersion()))
            .toList(),
        in.child(node.getFormat(), FileFormat.class),
        node.getFieldsList().stream()
            .map(
                f ->
                    new Field(
                        in.child(f.getColumn(), Column.class),
                        f.getNumber(),
                        in.child(f.getTargetType(), SqlType.class),
                        f.hasPlain()
                            ? Optional.of(in.child(f.getPlain(), Column.class))
                            : Optional.empty()))
            .toList(),
        OtherFields.valueOf(node.getOtherFields()),
        in.child(node.getPlace(), Column.class),
        node.hasOrigin() ? Optional.of(in.child(node.getOrigin(), Column.class)) : Optional.empty(),
        node.hasHeader() ? Optional.of(header(node.getHeader())) : Optional.empty(),
        new Rejects(
            node.getMostRejects(),
            node.hasRejectsFolder() ? Optional.of(node.getRejectsFolder()) : Optional.empty(),
            node.getRejectsUnit().isEmpty()
                ? Rejects.Unit.MAXERRORS
                : Rejects.Unit.valueOf(node.getRejectsUnit())));
  }

  private static Header header(FileScanNode.Header node) {
    return new Header(
        Header.Separator.valueOf(node.getSeparator()),
        Header.Matching.valueOf(node.getMatching()),
        Set.copyOf(node.getOptionalFieldsList()));
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(FileScanNode.getDefaultInstance(), FileScan::fromProto);
    }
  }
}
