package dev.waybill.plan.function;

import static dev.waybill.plan.type.EngineSql.cast;
import static dev.waybill.plan.type.EngineSql.choose;
import static dev.waybill.plan.type.EngineSql.let;
import static dev.waybill.plan.type.EngineSql.quote;
import static dev.waybill.plan.type.EngineSql.when;

import com.google.auto.service.AutoService;
import dev.waybill.plan.convert.Binaries;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/** The functions between characters and their codes, and those that encode or measure a value. */
@AutoService(FunctionLibrary.class)
public final class Characters implements FunctionLibrary {
  private static final Parameter INT = Parameter.of(SqlType.INT);

  /** Code page 1252, in which it differs from Unicode only between 128 and 159. */
  private static final String CODE_PAGE = codePage();

  private static final String WINDOWS_ONLY = quote(CODE_PAGE.substring(128, 160));

  @Override
  public List<ScalarFunction> functions() {
    return List.of(
        Scalar.declare(
                "ASCII(text)",
                "The first character's code in the collation's code page, or that of `?`.")
            .takes(Takes.TEXT)
            .returns(SqlType.INT)
            .nulls(ScalarPrimitive.Nulls.POSSIBLE)
            .runs(Characters::firstByte),
        Scalar.declare("UNICODE(text)", "The first character's code point.")
            .takes(Takes.TEXT)
            .returns(SqlType.INT)
            .nulls(ScalarPrimitive.Nulls.POSSIBLE)
            .runs(Characters::code),
        Scalar.declare(
                "CHAR(code)",
                "The character of a code from 0 to 255 in the database's code page, or else NULL.")
            .takes(INT)
            .returns(SqlType.character(1, Collation.DEFAULT))
            .nulls(ScalarPrimitive.Nulls.POSSIBLE)
            .simplifies(Characters::ascii)
            .runs(Characters::character),
        Scalar.declare(
                "NCHAR(code)",
                "The character of a code point up to 65,535, or else NULL. Half of a surrogate pair is an error.")
            .takes(INT)
            .returns(SqlType.nchar(1, Collation.DEFAULT))
            .nulls(ScalarPrimitive.Nulls.POSSIBLE)
            .simplifies(Characters::ascii)
            .runs(
                (call, out) ->
                    out.let(
                        call.argument(0),
                        n ->
                            "CASE WHEN %1$s BETWEEN 55296 AND 57343 THEN %2$s WHEN %1$s = 32 THEN '' WHEN %1$s BETWEEN 0 AND 65535 THEN chr(%1$s) END"
                                .formatted(
                                    n,
                                    Failure.saying(
                                        ErrorCode.UNSUPPORTED,
                                        "half of a surrogate pair is not supported; write the whole character")))),
        Scalar.declare(
                "DATALENGTH(value)", "The bytes that a value takes, with its trailing spaces.")
            .takes(Takes.ANY)
            .returns(arguments -> TextTypes.positionType(arguments.get(0)))
            .runs((call, out) -> cast(bytes(call.argument(0), out), call.type().engineType())),
        Scalar.declare(
                "QUOTENAME(text [, quote])",
                "The text as a quoted name, in brackets unless another quote is given; NULL past 128 characters.")
            .takes(Takes.TEXT)
            .mayTake(Takes.TEXT)
            .returns(
                arguments ->
                    SqlType.nvarchar(
                        2 * NameParts.LONGEST + 2, arguments.get(0).type().collation()))
            .nulls(ScalarPrimitive.Nulls.POSSIBLE)
            .runs(Characters::quoted),
        Scalar.declare("STRING_ESCAPE(text, 'json')", "The text with JSON's escapes.")
            .takes(Takes.TEXT, Takes.TEXT)
            .together(Characters::requireJson)
            .returns(
                arguments -> SqlType.nvarchar(SqlType.MAX, arguments.get(0).type().collation()))
            .nulls(ScalarPrimitive.Nulls.POSSIBLE)
            .synapse(Synapse.LACKS)
            .runs((call, out) -> JsonText.ESCAPE.call(TextTypes.padded(call.argument(0), out))),
        Scalar.declare(
                "SOUNDEX(text)",
                "A letter and three digits for how the first word sounds in English.")
            .takes(Takes.TEXT)
            .returns(arguments -> SqlType.varchar(5, arguments.get(0).type().collation()))
            .runs((call, out) -> Soundex.CODE.call(out.list(call.arguments()))),
        Scalar.declare(
                "DIFFERENCE(text, text)",
                "In how many of their four places two `SOUNDEX` codes agree.")
            .takes(Takes.TEXT, Takes.TEXT)
            .returns(SqlType.INT)
            .runs(
                (call, out) ->
                    cast(
                        "4 - hamming("
                            + Soundex.CODE.call(out.sql(call.argument(0)))
                            + ", "
                            + Soundex.CODE.call(out.sql(call.argument(1)))
                            + ")",
                        "INTEGER")));
  }

  private static String firstByte(Call call, ExprWriter out) {
    Collation collation = call.argument(0).type().collation();
    if (!collation.isWestern()) {
      String bytes =
          Binaries.encoded(
              SqlType.varchar(SqlType.MAX, collation),
              "left(" + TextTypes.padded(call.argument(0), out) + ", 1)");
      return "TRY_CAST('0x' || nullif(left(hex(" + bytes + "), 2), '') AS INTEGER)";
    }
    return let(
        code(call, out),
        n ->
            choose(
                n + " > 255",
                "coalesce(nullif(instr("
                    + WINDOWS_ONLY
                    + ", chr("
                    + n
                    + ")), 0)::INTEGER + 127, 63)",
                n));
  }

  private static String character(Call call, ExprWriter out) {
    if (!call.type().collation().isWestern()) {
      // Half of a character of two bytes is none.
      return out.let(
          call.argument(0),
          n ->
              when(
                  n + " BETWEEN 0 AND 255",
                  "nullif(rtrim("
                      + Binaries.decoded(call.type(), "printf('%02x', " + n + " & 255)")
                      + ", ' '), chr(65533))"));
    }
    return out.let(
        call.argument(0),
        n ->
            "CASE WHEN %1$s BETWEEN 128 AND 159 THEN substring(%2$s, %1$s - 127, 1) WHEN %1$s = 32 THEN '' WHEN %1$s BETWEEN 0 AND 255 THEN chr(%1$s) END"
                .formatted(n, WINDOWS_ONLY));
  }

  /** The five codes that Windows leaves unassigned stand for themselves. */
  private static String codePage() {
    StringBuilder page = new StringBuilder();
    Charset windows = Charset.forName("windows-1252");
    for (int code = 0; code < 256; code++) {
      char known = new String(new byte[] {(byte) code}, windows).charAt(0);
      page.append(known == 0xFFFD ? (char) code : known);
    }
    return page.toString();
  }

  /** As a literal, CHAR(13) lets REPLACE and its kin take their quick forms. */
  private static Optional<Expr> ascii(Call call) {
    return Arguments.constant(call.argument(0), Integer.class)
        .filter(code -> code > 0 && code < 128)
        .map(code -> Literal.of(call.type(), Character.toString(code)));
  }

  private static String code(Call call, ExprWriter out) {
    return "nullif(unicode(" + TextTypes.padded(call.argument(0), out) + "), -1)";
  }

  private static List<Expr> requireJson(List<Expr> arguments) {
    if (Arguments.constant(arguments.get(1), String.class)
        .filter("json"::equalsIgnoreCase)
        .isEmpty()) {
      throw new StatementException(
          ErrorCode.INVALID_ARGUMENT, "argument 2 of STRING_ESCAPE must be 'json'");
    }
    return arguments;
  }

  private static String bytes(Expr value, ExprWriter out) {
    SqlType type = value.type();
    if (type.isBinary()) {
      return "octet_length(" + out.sql(value) + ")";
    }
    if (type.isString() && !type.isFixedLength()) {
      if (!type.isUnicode() && !type.collation().isWestern()) {
        return "octet_length(" + Binaries.encoded(type, out.operand(value)) + ")";
      }
      return (type.isUnicode()
              ? "2 * length("
              : type.collation().name().endsWith("_UTF8") ? "strlen(" : "length(")
          + out.sql(value)
          + ")";
    }
    if (type.kind() != SqlType.Kind.DECIMAL) {
      return when(out.operand(value) + " IS NOT NULL", "" + type.width());
    }
    // A decimal takes a sign, and as many 32-bit words as its digits need.
    return let(
        cast("replace(abs(" + out.sql(value) + ")::VARCHAR, '.', '')", "HUGEINT"),
        digits ->
            "5 + 4 * ((%1$s >> 32 > 0)::INTEGER + (%1$s >> 64 > 0)::INTEGER + (%1$s >> 96 > 0)::INTEGER)"
                .formatted(digits));
  }

  private static String quoted(Call call, ExprWriter out) {
    String given =
        call.arguments().size() == 1 ? "'['" : "left(" + out.sql(call.argument(1)) + " || '[', 1)";
    String pair =
        "(['[]', '[]', '()', '()', '<>', '<>', '{}', '{}', '''''', '\"\"', '``'])[nullif(instr('[]()<>{}''\"`', "
            + given
            + "), 0)]";
    return let(
        TextTypes.padded(call.argument(0), out),
        text ->
            when(
                "length(" + text + ") <= " + NameParts.LONGEST,
                "left(%1$s, 1) || replace(%2$s, right(%1$s, 1), repeat(right(%1$s, 1), 2)) || right(%1$s, 1)"
                    .formatted(pair, text)));
  }
}
