package dev.waybill.plan.convert;

import com.google.auto.service.AutoService;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Failure;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The dates of styles 130 and 131: the arithmetical Islamic calendar, with eleven leap years in
 * thirty.
 */
@AutoService(EngineFunction.Library.class)
public final class Hijri implements EngineFunction.Library {
  private static final long FIRST_DAY = LocalDate.of(622, 7, 18).toEpochDay();
  private static final List<String> MONTHS =
      List.of(
          "محرم,صفر,ربيع الاول,ربيع الثاني,جمادى الاولى,جمادى الثانية,رجب,شعبان,رمضان,شوال,ذو القعدة,ذو الحجة"
              .split(","));
  private static final Pattern DATE =
      Pattern.compile("(?s) *(\\d\\d?)(?:/(\\d\\d?)/| (\\D{3,15}) )(\\d{4})( .*)?");

  /** The text of a day counted from 1970, with its month's name or else its number. */
  static final EngineFunction WRITE =
      new EngineFunction.Scalar(
          "waybill_hijri",
          List.of("BIGINT", "BOOLEAN"),
          "VARCHAR",
          arguments -> write((Long) arguments[0], (Boolean) arguments[1]));

  /** A text with its date in ISO 8601, or NULL if it starts with none. */
  static final EngineFunction READ =
      EngineFunction.ofTexts("waybill_from_hijri", 1, texts -> read(texts[0]));

  @Override
  public List<EngineFunction> functions() {
    return List.of(WRITE, READ);
  }

  static boolean isStyle(int style) {
    return style == 130 || style == 131;
  }

  /** A month's first day. The thirteenth is the next year's first. */
  private static long start(long year, int month) {
    return month > 12
        ? start(year + 1, 1)
        : FIRST_DAY + (year - 1) * 354 + (11 * year + 3) / 30 + (59L * (month - 1) + 1) / 2;
  }

  private static String write(long day, boolean named) {
    if (day < FIRST_DAY) {
      throw Failure.inEngine(ErrorCode.CONVERSION_FAILED, "the Hijri calendar starts in July 622");
    }
    long year = (30 * (day - FIRST_DAY) + 10646) / 10631;
    int month = 12;
    while (start(year, month) > day) {
      month--;
    }
    String middle =
        named ? " " + MONTHS.get(month - 1) + " " : String.format(Locale.ROOT, "/%02d/", month);
    return String.format(Locale.ROOT, "%2d%s%04d", day - start(year, month) + 1, middle, year);
  }

  private static @Nullable String read(String text) {
    Matcher date = DATE.matcher(text);
    if (!date.matches()) {
      return null;
    }
    int month =
        date.group(2) != null ? Integer.parseInt(date.group(2)) : MONTHS.indexOf(date.group(3)) + 1;
    long year = Long.parseLong(date.group(4));
    long day = start(year, month) + Long.parseLong(date.group(1)) - 1;
    return year < 1 || month < 1 || day < start(year, month) || day >= start(year, month + 1)
        ? null
        : LocalDate.ofEpochDay(day) + Objects.toString(date.group(5), "");
  }
}
