package dev.waybill.plan.convert;

import static dev.waybill.plan.type.EngineSql.cast;
import static dev.waybill.plan.type.EngineSql.let;

import com.google.auto.service.AutoService;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.Memo;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.type.SqlType.Kind;
import dev.waybill.plan.type.Ticks;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The engine's functions behind FORMAT and STR. */
@AutoService(EngineFunction.Library.class)
public final class Formats implements EngineFunction.Library {
  public static final int LONGEST = 4000;

  private static final Pattern STANDARD = Pattern.compile("([A-Za-z])(\\d{1,2})?");
  private static final int STR_PLACES = 16;
  private static final MathContext STR_DIGITS = new MathContext(17);

  /** Writes a number, or gives null where the format is none for its type. */
  interface NumberPicture {
    @Nullable String write(BigDecimal number);
  }

  /**
   * A type's kind, a culture and a format. One text costs the engine less to hand over than three.
   */
  private record Manner(SqlType type, Culture culture, String format) {
    static Manner of(String text) {
      String[] parts = text.split("\n", 3);
      try {
        return new Manner(
            SqlType.declared(parts[0], List.of(), Collation.DEFAULT),
            Culture.named(parts[1]),
            parts[2]);
      } catch (StatementException e) {
        throw Failure.inEngine(e.code(), String.valueOf(e.getMessage()));
      }
    }
  }

  private static final Memo<Function<String, @Nullable String>> NUMBERS =
      new Memo<>(text -> numbers(Manner.of(text)));
  private static final Memo<Optional<DatePicture>> DATES =
      new Memo<>(
          text -> {
            Manner manner = Manner.of(text);
            return DatePicture.parse(manner.format, manner.culture, manner.type.kind());
          });

  private static final EngineFunction NUMBER =
      EngineFunction.ofTexts(
          "waybill_format_number", 2, texts -> NUMBERS.of(texts[1]).apply(texts[0]));

  private static final EngineFunction TEMPORAL =
      new EngineFunction.Scalar(
          "waybill_format_ticks",
          List.of("BIGINT", "BIGINT", "VARCHAR"),
          "VARCHAR",
          arguments ->
              DATES
                  .of((String) arguments[2])
                  .map(
                      picture ->
                          picture.write(
                              Ticks.dateTime((Long) arguments[0])
                                  .atOffset(
                                      ZoneOffset.ofTotalSeconds(
                                          60 * ((Long) arguments[1]).intValue()))))
                  .filter(text -> text.length() <= LONGEST)
                  .orElse(null));

  private static final EngineFunction STR =
      new EngineFunction.Scalar(
          "waybill_str",
          List.of("DOUBLE", "INTEGER", "INTEGER"),
          "VARCHAR",
          arguments ->
              aligned((Double) arguments[0], (Integer) arguments[1], (Integer) arguments[2]));

  @Override
  public List<EngineFunction> functions() {
    return List.of(NUMBER, TEMPORAL, STR);
  }

  public static String number(SqlType type, String value, String format, String culture) {
    return NUMBER.call(
        cast(type.isApproximate() ? cast(value, "DOUBLE") : value, "VARCHAR"),
        manner(type, format, culture));
  }

  public static String temporal(SqlType type, String value, String format, String culture) {
    return let(
        value,
        x ->
            TEMPORAL.call(
                Ticks.local(type, x),
                type.kind() == Kind.DATETIMEOFFSET ? Ticks.offset(x) : "0::BIGINT",
                manner(type, format, culture)));
  }

  public static String str(String number, String length, String places) {
    return STR.call(number, length, places);
  }

  private static String manner(SqlType type, String format, String culture) {
    return "concat('%s', chr(10), %s, chr(10), %s)".formatted(type.kind(), culture, format);
  }

  /** The digits of a float or a real that .NET shows unless asked for all. */
  static int digits(SqlType type) {
    return type.kind() == Kind.REAL ? 7 : 15;
  }

  private static Function<String, @Nullable String> numbers(Manner manner) {
    SqlType type = manner.type;
    Matcher standard = STANDARD.matcher(manner.format.isEmpty() ? "G" : manner.format);
    NumberPicture picture =
        standard.matches()
            ? new StandardNumber(
                standard.group(1).charAt(0),
                standard.group(2) == null ? -1 : Integer.parseInt(standard.group(2)),
                manner.culture,
                type)
            : new CustomNumber(manner.format, manner.culture);
    boolean whole =
        !type.isApproximate()
            || (type.kind() == Kind.FLOAT && manner.format.matches("[rR]|[gG]1[67]"));
    MathContext shown = whole ? MathContext.UNLIMITED : new MathContext(digits(type));
    return number -> {
      String text = picture.write(new BigDecimal(number, shown));
      return text == null || text.length() > LONGEST ? null : text;
    };
  }

  /** Places give way where the length has no room for them. */
  private static @Nullable String aligned(double number, int length, int places) {
    if (length < 1 || length > SqlType.longest(Kind.VARCHAR) || places < 0) {
      return null;
    }
    BigDecimal size = new BigDecimal(Math.abs(number), STR_DIGITS);
    for (int kept = Math.min(places, STR_PLACES); kept >= 0; kept--) {
      String text =
          (number < 0 ? "-" : "") + size.setScale(kept, RoundingMode.HALF_UP).toPlainString();
      if (text.length() <= length) {
        return " ".repeat(length - text.length()) + text;
      }
    }
    return "*".repeat(length);
  }
}
