package dev.waybill.plan.file;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.CsvFormatNode;
import dev.waybill.proto.ParquetFormatNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;

/** How a source file holds its records. */
public sealed interface FileFormat extends Node {
  /** COPY's options for it, without those that are as by default. */
  List<String> options();

  /** Whether this file of it is smaller than its values. */
  boolean compresses(SourceFile file);

  /**
   * Delimited text.
   *
   * @param rowTerminator a line feed at its end stands for any line ending
   * @param quote one ASCII character, or none if fields are never quoted
   * @param firstRow where each file's data starts, counted from 1, if the statement says
   * @param encoding that of a file with no byte-order mark
   * @param decimalSeparator a point or a comma. If it is given, digits may be grouped too.
   */
  record Csv(
      String fieldTerminator,
      String rowTerminator,
      String quote,
      OptionalInt firstRow,
      Encoding encoding,
      Compression compression,
      String decimalSeparator)
      implements FileFormat {
    public static final Csv DEFAULT =
        new Csv(",", "\n", "\"", OptionalInt.empty(), Encoding.UTF8, Compression.BY_NAME, "");

    public enum Encoding {
      UTF8,
      UTF16
    }

    public enum Compression {
      /** Gzip if the file's name ends in {@code .gz}, and otherwise none. */
      BY_NAME,
      GZIP,
      NONE
    }

    public Csv {
      if (fieldTerminator.isEmpty() || rowTerminator.isEmpty()) {
        throw new IllegalArgumentException("a terminator cannot be empty");
      }
      if (!decimalSeparator.matches("[.,]?")) {
        throw new IllegalArgumentException("DECIMALSEPARATOR takes '.' or ','");
      }
      if (!quote.matches("\\p{ASCII}?")) {
        throw new IllegalArgumentException("FIELDQUOTE must be one ASCII character");
      }
      if (fieldTerminator.equals(rowTerminator)
          || (rowTerminator.equals("\n") && fieldTerminator.matches("(?s).*[\r\n].*"))) {
        throw new IllegalArgumentException("FIELDTERMINATOR must differ from ROWTERMINATOR");
      }
      if (!quote.isEmpty() && (fieldTerminator + rowTerminator).contains(quote)) {
        throw new IllegalArgumentException("FIELDQUOTE cannot be part of a terminator");
      }
    }

    /** A terminator or quote as a statement gives it. */
    public static String written(String text) {
      String escaped = text.replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r");
      return escaped.chars().anyMatch(Character::isISOControl)
          ? "'0x"
              + HexFormat.of().withUpperCase().formatHex(text.getBytes(StandardCharsets.UTF_8))
              + "'"
          : Literal.quote(escaped);
    }

    public Csv withFieldTerminator(String other) {
      return new Csv(
          other, rowTerminator, quote, firstRow, encoding, compression, decimalSeparator);
    }

    public Csv withoutQuote() {
      return new Csv(
          fieldTerminator, rowTerminator, "", firstRow, encoding, compression, decimalSeparator);
    }

    @Override
    public boolean compresses(SourceFile file) {
      return compression == Compression.GZIP
          || (compression == Compression.BY_NAME
              && file.name().toLowerCase(Locale.ROOT).endsWith(".gz"));
    }

    @Override
    public List<String> options() {
      List<String> options = new ArrayList<>(List.of("FILE_TYPE = 'CSV'"));
      if (!fieldTerminator.equals(DEFAULT.fieldTerminator)) {
        options.add("FIELDTERMINATOR = " + written(fieldTerminator));
      }
      if (!rowTerminator.equals(DEFAULT.rowTerminator)) {
        options.add("ROWTERMINATOR = " + written(rowTerminator));
      }
      if (!quote.equals(DEFAULT.quote)) {
        options.add("FIELDQUOTE = " + written(quote));
      }
      firstRow.ifPresent(row -> options.add("FIRSTROW = " + row));
      if (encoding != DEFAULT.encoding) {
        options.add("ENCODING = '" + encoding + "'");
      }
      if (compression != DEFAULT.compression) {
        options.add("COMPRESSION = '" + compression + "'");
      }
      if (!decimalSeparator.isEmpty()) {
        options.add("DECIMALSEPARATOR = " + written(decimalSeparator));
      }
      return options;
    }

    @Override
    public Message toProto(Encoder out) {
      var node =
          CsvFormatNode.newBuilder()
              .setFieldTerminator(fieldTerminator)
              .setRowTerminator(rowTerminator)
              .setQuote(quote)
              .setEncoding(encoding.name())
              .setCompression(compression.name())
              .setDecimalSeparator(decimalSeparator);
      firstRow.ifPresent(node::setFirstRow);
      return node.build();
    }

    private static Csv fromProto(CsvFormatNode node, Decoder unused) {
      return new Csv(
          node.getFieldTerminator(),
          node.getRowTerminator(),
          node.getQuote(),
          node.hasFirstRow() ? OptionalInt.of(node.getFirstRow()) : OptionalInt.empty(),
          Encoding.valueOf(node.getEncoding()),
          Compression.valueOf(node.getCompression()),
          node.getDecimalSeparator());
    }

    /** Reads it back. */
    @AutoService(NodeDecoder.class)
    public static final class Read extends NodeDecoder {
      public Read() {
        super(CsvFormatNode.getDefaultInstance(), Csv::fromProto);
      }
    }
  }

  /** Parquet, whose columns are the fields. */
  record Parquet() implements FileFormat {
    @Override
    public boolean compresses(SourceFile file) {
      return true;
    }

    @Override
    public List<String> options() {
      return List.of("FILE_TYPE = 'PARQUET'");
    }

    @Override
    public Message toProto(Encoder out) {
      return ParquetFormatNode.getDefaultInstance();
    }

    /** Reads it back. */
    @AutoService(NodeDecoder.class)
    public static final class Read extends NodeDecoder {
      public Read() {
        super(ParquetFormatNode.getDefaultInstance(), (node, in) -> new Parquet());
      }
    }
  }
}
