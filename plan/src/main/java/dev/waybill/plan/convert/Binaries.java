package dev.waybill.plan.convert;

import static dev.waybill.plan.type.EngineSql.matches;
import static dev.waybill.plan.type.EngineSql.when;

import com.google.auto.service.AutoService;
import dev.waybill.plan.convert.Conversion.Attempt;
import dev.waybill.plan.convert.Conversion.Rigour;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.type.SqlType.Kind;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;

/** Conversions to and from binary strings. They work on hexadecimal text. */
@AutoService(EngineFunction.Library.class)
public final class Binaries implements EngineFunction.Library {
  private static final EngineFunction ENCODE =
      EngineFunction.ofTexts(
          "waybill_text_hex",
          2,
          texts -> HexFormat.of().formatHex(texts[0].getBytes(Charset.forName(texts[1]))));
  private static final EngineFunction DECODE =
      EngineFunction.ofTexts(
          "waybill_hex_text",
          2,
          texts -> new String(HexFormat.of().parseHex(texts[0]), Charset.forName(texts[1])));

  @Override
  public List<EngineFunction> functions() {
    return List.of(ENCODE, DECODE);
  }

  static Attempt of(Conversion conversion) {
    SqlType from = conversion.from();
    SqlType to = conversion.to();
    if (Packed.is(from)) {
      return Packed.pack(from)
          .then(of(Conversion.cast(Packed.integer(from), to, conversion.style())));
    }
    if (Packed.is(to)) {
      return of(Conversion.cast(from, Packed.integer(to), conversion.style()))
          .then(Packed.unpack(to));
    }
    if (!to.isBinary()) {
      return fromBinary(conversion);
    }
    if (from.isInteger() || from.kind() == Kind.BIT) {
      // A number is padded and cut on its left.
      int digits =
          2 * (to.isFixedLength() || !to.holdsLength(from.width()) ? to.length() : from.width());
      return Attempt.always(
          x ->
              "unhex("
                  + lastDigits(
                      "right("
                          + lastDigits("hex(" + x + "::BIGINT)", 16)
                          + ", "
                          + 2 * from.width()
                          + ")",
                      digits)
                  + ")");
    }
    if (from.kind() == Kind.UNIQUEIDENTIFIER) {
      return Attempt.always(
              x -> "unhex(" + swapGroups("replace(" + x + "::VARCHAR, '-', '')") + ")")
          .then(fit(conversion));
    }
    if (from.isString()) {
      return bytes(conversion).then(fit(conversion));
    }
    if (from.isBinary()) {
      return fit(conversion);
    }
    throw conversion.unsupported();
  }

  private static Attempt fromBinary(Conversion conversion) {
    SqlType to = conversion.to();
    if (to.isInteger() || to.kind() == Kind.BIT) {
      String held = to.kind() == Kind.BIT ? "UTINYINT <> 0" : to.engineType();
      return Attempt.always(
          x -> "(unhex(" + lastDigits("hex(" + x + ")", 2 * to.width()) + ")::BIT::" + held + ")");
    }
    if (to.kind() == Kind.UNIQUEIDENTIFIER) {
      return Attempt.always(
          x -> EngineSql.cast(swapGroups("rpad(hex(" + x + "), 32, '0')"), "UUID"));
    }
    throw to.isApproximate() ? conversion.refused() : conversion.unsupported();
  }

  static UnaryOperator<String> text(Conversion conversion) {
    return switch (conversion.style()) {
      case Conversion.NO_STYLE, 0 -> x -> decoded(conversion.to(), "hex(" + x + ")");
      case 1 -> x -> "('0x' || hex(" + x + "))";
      case 2 -> x -> "hex(" + x + ")";
      default -> throw conversion.unsupported();
    };
  }

  private static Attempt bytes(Conversion conversion) {
    SqlType from = conversion.from();
    if (conversion.rigour() == Rigour.CELL) {
      return hexadecimal("(0[xX])?");
    }
    return switch (conversion.style()) {
      case Conversion.NO_STYLE, 0 -> Attempt.always(x -> encoded(from, from.padded(x)));
      case 1 -> hexadecimal("0[xX]");
      case 2 -> hexadecimal("");
      default -> throw conversion.unsupported();
    };
  }

  /** SQL for the bytes in which T-SQL holds some text. */
  public static String encoded(SqlType type, String text) {
    UnaryOperator<String> general = x -> "unhex(" + ENCODE.call(x, charset(type)) + ")";
    return type.isUnicode()
        ? general.apply(text)
        : EngineSql.let(
            text,
            x ->
                EngineSql.choose(
                    "strlen(" + x + ") = length(" + x + ")",
                    "encode(" + x + ")",
                    general.apply(x)));
  }

  private static Attempt hexadecimal(String prefix) {
    return Attempt.partial(
        x ->
            when(
                matches(x, prefix + "([[:xdigit:]]{2})*"),
                "unhex(regexp_replace(" + x + ", '^0[xX]', ''))"));
  }

  /** SQL for the text of some bytes, which are given in hexadecimal. */
  public static String decoded(SqlType type, String hex) {
    return DECODE.call(hex, charset(type));
  }

  /** SQL for the name of the encoding in which T-SQL holds a string type. */
  public static String charset(SqlType string) {
    if (string.isUnicode()) {
      return "'UTF-16LE'";
    }
    return EngineSql.quote(string.collation().charset());
  }

  private static Attempt fit(Conversion conversion) {
    SqlType to = conversion.to();
    if (to.length() == SqlType.MAX) {
      return Attempt.always(x -> x);
    }
    UnaryOperator<String> cut =
        x ->
            to.isFixedLength()
                ? "unhex(rpad(hex(" + x + "), " + 2 * to.length() + ", '0'))"
                : "array_slice(" + x + ", 1, " + to.length() + ")";
    return conversion.rigour() == Rigour.CAST
        ? Attempt.always(cut)
        : Attempt.partial(x -> when("octet_length(" + x + ") <= " + to.length(), cut.apply(x)));
  }

  private static String lastDigits(String hex, int count) {
    return "right(repeat('0', " + count + ") || " + hex + ", " + count + ")";
  }

  /** A uniqueidentifier's first three groups are stored with their bytes reversed. */
  private static String swapGroups(String hex) {
    return "regexp_replace("
        + hex
        + ", '^(..)(..)(..)(..)(..)(..)(..)(..)', '\\4\\3\\2\\1\\6\\5\\8\\7')";
  }
}
