package dev.waybill.plan.convert;

import com.google.auto.service.AutoService;
import dev.waybill.plan.convert.Conversion.Attempt;
import dev.waybill.plan.convert.Culture.Words;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.DateOrder;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.type.SqlType.Kind;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers and dates as a culture writes them, for PARSE. */
@AutoService(EngineFunction.Library.class)
public final class CultureText implements EngineFunction.Library {
  private static final int LONGEST = 200;
  private static final SqlType PLAIN = SqlType.varchar(SqlType.MAX, Collation.DEFAULT);
  private static final Pattern WORD = Pattern.compile("(\\p{L}{2,})\\.?");
  private static final Pattern CLOCK_ALONE = Pattern.compile("\\d+( ?[AaPp][Mm]|:.*)");
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSS", Locale.ROOT);

  /** Gives text that CAST reads, or NULL. */
  private static final EngineFunction PLAINLY =
      EngineFunction.ofTexts(
          "waybill_parse",
          3,
          texts -> plain(texts[0].strip(), Kind.valueOf(texts[1]), culture(texts[2])).orElse(null));

  @Override
  public List<EngineFunction> functions() {
    return List.of(PLAINLY);
  }

  /** The conversion of text to a number or a time, in the culture that some SQL names. */
  public static Attempt to(SqlType type, String culture) {
    Attempt plain =
        new Attempt(x -> PLAINLY.call(x, EngineSql.quote(type.kind().name()), culture), false);
    // The older types read fewer digits than they can round.
    SqlType read = type.isDayCount() ? SqlType.datetime2(7) : type;
    return plain.then(cast(PLAIN, read)).then(cast(read, type));
  }

  private static Attempt cast(SqlType from, SqlType to) {
    return Conversion.cast(from, to, Conversion.NO_STYLE).attempt(Optional.empty());
  }

  private static Culture culture(String name) {
    try {
      return Culture.named(name);
    } catch (StatementException e) {
      throw Failure.inEngine(e.code(), e.getMessage());
    }
  }

  private static Optional<String> plain(String text, Kind kind, Culture culture) {
    if (text.length() > LONGEST) {
      return Optional.empty();
    }
    return switch (kind) {
      case DATE, TIME, SMALLDATETIME, DATETIME, DATETIME2, DATETIMEOFFSET ->
          time(text, kind, culture);
      case MONEY, SMALLMONEY -> {
        String bare = text.replaceFirst(Pattern.quote(culture.currency()), "").strip();
        yield number(bare.replaceFirst("^\\((.*)\\)$", "-$1"), culture);
      }
      case REAL, FLOAT ->
          Optional.of(text)
              .filter(all -> all.indexOf(culture.thousands()) < 0)
              .map(all -> all.replace(culture.point(), '.'))
              .filter(all -> all.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?"));
      case DECIMAL -> number(text, culture);
      // An integer may have a fraction of zeros. Any other is left for CAST to refuse.
      default -> number(text, culture).map(all -> all.replaceFirst("\\.0*$", ""));
    };
  }

  /** Thousands may be marked anywhere before the point, and the sign may come last. */
  private static Optional<String> number(String text, Culture culture) {
    String thousands =
        Character.isSpaceChar(culture.thousands()) ? "\\h" : "\\" + culture.thousands();
    Matcher parts =
        Pattern.compile(
                "([+-]?) *(\\d[\\d%s]*)?(?:\\%s(\\d*))? *([+-]?)"
                    .formatted(thousands, culture.point()))
            .matcher(text);
    if (!parts.matches()
        || text.chars().noneMatch(Character::isDigit)
        || (parts.group(1) + parts.group(4)).length() > 1) {
      return Optional.empty();
    }
    return Optional.of(
        parts.group(1)
            + parts.group(4)
            + "0"
            + Objects.toString(parts.group(2), "").replaceAll("\\D", "")
            + "."
            + Objects.toString(parts.group(3), ""));
  }

  private static Optional<String> time(String text, Kind kind, Culture culture) {
    if (text.matches("\\d*") || CLOCK_ALONE.matcher(text).matches() != (kind == Kind.TIME)) {
      return Optional.empty();
    }
    Set<Integer> weekdays = new HashSet<>();
    String english =
        WORD.matcher(text)
            .replaceAll(
                word -> {
                  int month = place(word.group(1), culture, Words.MONTHS, Words.SHORT_MONTHS);
                  int day = place(word.group(1), culture, Words.DAYS, Words.SHORT_DAYS);
                  if (month > 0 || day == 0) {
                    return month > 0 ? Month.of(month).name() : word.group(1);
                  }
                  weekdays.add(day);
                  return "";
                })
            .replaceFirst("^[, ]+", "")
            .replaceFirst("^(\\d+)\\. ", "$1 ")
            .replaceFirst(" GMT$", "Z");
    DateOrder order = culture.pattern('d').startsWith("d") ? DateOrder.DMY : DateOrder.MDY;
    return TemporalText.inOrder(english, order)
        .filter(read -> weekdays.stream().allMatch(day -> day == read.getDayOfWeek().getValue()))
        .map(
            read ->
                kind == Kind.DATETIMEOFFSET
                    ? LOCAL.format(read) + read.getOffset()
                    : LOCAL.format(read.withOffsetSameInstant(ZoneOffset.UTC)));
  }

  /** Which month or day a word is, from 1; or 0. */
  private static int place(String word, Culture culture, Words... lists) {
    for (Words list : lists) {
      List<String> names = culture.words(list);
      for (int i = 0; i < names.size(); i++) {
        if (names.get(i).replace(".", "").equalsIgnoreCase(word)) {
          return i + 1;
        }
      }
    }
    return 0;
  }
}
