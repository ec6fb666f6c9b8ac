package dev.waybill.plan.convert;

import static dev.waybill.plan.type.EngineSql.cast;
import static dev.waybill.plan.type.EngineSql.choose;
import static dev.waybill.plan.type.EngineSql.let;

import dev.waybill.plan.convert.Conversion.Attempt;
import dev.waybill.plan.convert.Conversion.Rigour;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.type.SqlType.Kind;
import java.util.function.UnaryOperator;

/** Anything to a string: first its whole text, then that text fitted to the string's length. */
final class ToText {
  private static final int SHOWN = 100;

  private ToText() {}

  static Attempt of(Conversion conversion) {
    SqlType from = conversion.from();
    SqlType to = conversion.to();
    if (from.isString()
        && from.isFixedLength()
        && to.isFixedLength()
        && to.holdsLength(from.length())) {
      return Attempt.always(x -> x);
    }
    Attempt fitted = Attempt.always(text(conversion)).then(fit(conversion));
    return to.isFixedLength() ? fitted.then(Attempt.always(EngineSql::trimmed)) : fitted;
  }

  /** A value as a message shows it. */
  static String shown(SqlType type, String sql) {
    int style =
        type.isTemporal() ? 121 : type.isMoney() ? 2 : type.isBinary() ? 1 : Conversion.NO_STYLE;
    String text =
        text(Conversion.cast(type, SqlType.varchar(SqlType.MAX, Collation.DEFAULT), style))
            .apply(sql);
    if (type.isNumeric()) {
      return text;
    }
    String brief =
        let(
            text,
            x ->
                choose("length(" + x + ") > " + SHOWN, "left(" + x + ", " + SHOWN + ") || '…'", x));
    return type.isBinary() ? brief : "'''' || " + brief + " || ''''";
  }

  private static Attempt fit(Conversion conversion) {
    SqlType from = conversion.from();
    SqlType to = conversion.to();
    int longest =
        from.isString() ? from.length() : from.isBinary() ? SqlType.MAX : Conversion.LONGEST_SCALAR;
    if (to.holdsLength(longest)) {
      return Attempt.always(x -> x);
    }
    UnaryOperator<String> cut = x -> "left(" + x + ", " + to.length() + ")";
    UnaryOperator<String> fits = x -> "length(" + x + ") <= " + to.length();
    if (conversion.rigour() == Rigour.CAST) {
      if (from.isInteger() && from.kind() != Kind.BIGINT && !to.isUnicode()) {
        return Attempt.always(
            sql -> let(sql, x -> choose(fits.apply(x), x, "'*'" + " || left(" + x + ", 0)")));
      }
      if (!from.isNumeric() && from.kind() != Kind.UNIQUEIDENTIFIER) {
        return Attempt.always(cut);
      }
    }
    // Spaces past the end are all that an assignment drops.
    return Attempt.partial(
        x ->
            choose(
                fits.apply(x),
                x,
                EngineSql.when(fits.apply("rtrim(" + x + ", ' ')"), cut.apply(x))));
  }

  private static UnaryOperator<String> text(Conversion conversion) {
    SqlType from = conversion.from();
    if (from.isTemporal()) {
      return DateStyle.writer(conversion);
    }
    return switch (from.kind()) {
      case CHAR, VARCHAR, NCHAR, NVARCHAR -> from::padded;
      case BINARY, VARBINARY -> Binaries.text(conversion);
      case BIT -> x -> cast(cast(x, "INTEGER"), "VARCHAR");
      case UNIQUEIDENTIFIER -> x -> "upper(" + cast(x, "VARCHAR") + ")";
      case SMALLMONEY, MONEY -> money(conversion);
      case REAL, FLOAT -> approximate(conversion);
      // The engine writes no zero before the point of a decimal that has no room for one.
      default ->
          x ->
              from.scale() == from.precision()
                  ? "replace(" + cast(x, "VARCHAR") + ", '.', '0.')"
                  : cast(x, "VARCHAR");
    };
  }

  private static UnaryOperator<String> money(Conversion conversion) {
    UnaryOperator<String> cents = x -> cast(cast(x, "DECIMAL(19,2)"), "VARCHAR");
    return switch (conversion.style()) {
      case Conversion.NO_STYLE, 0 -> cents;
      case 2, 126 -> x -> cast(x, "VARCHAR");
      // Backwards, thousands are counted from the start.
      default ->
          x ->
              "regexp_replace(reverse(regexp_replace(reverse("
                  + cents.apply(x)
                  + "), '(\\d{3})', '\\1,', 'g')), '^(-?),', '\\1')";
    };
  }

  private static UnaryOperator<String> approximate(Conversion conversion) {
    String format =
        switch (conversion.style()) {
          case Conversion.NO_STYLE, 0 -> "%.6g";
          case 1 -> "%.7e";
          case 2, 126 -> "%.15e";
          case 3 -> "%.16e";
          default -> throw conversion.unsupported();
        };
    // An exponent has three digits.
    return x ->
        "regexp_replace(printf('"
            + format
            + "', "
            + cast(x, "DOUBLE")
            + "), '(e[+-])(\\d\\d)$', '\\10\\2')";
  }
}
