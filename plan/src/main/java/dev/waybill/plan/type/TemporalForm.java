package dev.waybill.plan.type;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import dev.waybill.plan.type.SqlType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;

/** Dates and times. Those that a microsecond timestamp cannot hold are counted in {@link Ticks}. */
record TemporalForm(SqlType type) implements Form {

  @Override
  public String engineType() {
    return switch (fileType().kind()) {
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMP";
      case LONG -> "BIGINT";
      default -> "HUGEINT";
    };
  }

  @Override
  public FileType fileType() {
    return switch (type.kind()) {
      case DATE -> FileType.of(FileType.Kind.DATE);
      case TIME -> FileType.of(FileType.Kind.LONG);
      case DATETIMEOFFSET -> new FileType(FileType.Kind.DECIMAL, 22, 0);
      default -> FileType.of(type.scale() == 7 ? FileType.Kind.LONG : FileType.Kind.TIMESTAMP);
    };
  }

  private boolean zoned() {
    return type.kind() == Kind.DATETIMEOFFSET;
  }

  @Override
  public String toFile(String sql) {
    return zoned() ? EngineSql.cast(sql, "DECIMAL(22,0)") : sql;
  }

  @Override
  public String fromFile(String sql) {
    return zoned() ? EngineSql.cast(sql, "HUGEINT") : sql;
  }

  @Override
  public String hashFamily() {
    // A datetime's .997 stands for .9966667, so it is not the datetime2 that is held alike.
    return type.kind() == Kind.DATETIME2
        ? "datetime2 as " + fileType()
        : type.kind() == Kind.SMALLDATETIME ? "datetime" : type.kind().toString();
  }

  @Override
  public String equalityKey(String sql) {
    return zoned() ? Ticks.utc(type, sql) : sql;
  }

  @Override
  public Object parse(String text) {
    try {
      String iso = type.kind() == Kind.DATE ? text : text.replaceFirst(" ", "T").replace(" ", "");
      Object value =
          switch (type.kind()) {
            case DATE -> LocalDate.parse(iso);
            case TIME -> LocalTime.parse(iso);
            case DATETIMEOFFSET -> OffsetDateTime.parse(iso);
            default -> LocalDateTime.parse(iso);
          };
      if (format(value).equals(text) && Ticks.holds(type, value)) {
        return value;
      }
    } catch (DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException(text + " is not a " + type, e);
    }
    throw new IllegalArgumentException(text + " is not a " + type);
  }

  /** A DateTimeFormatter takes several times as long, which shows in a large result. */
  @Override
  public String format(Object value) {
    TemporalAccessor when = (TemporalAccessor) value;
    if (type.kind() == Kind.DATE) {
      return LocalDate.from(when).toString();
    }
    StringBuilder text = new StringBuilder();
    if (type.kind() != Kind.TIME) {
      text.append(LocalDate.from(when)).append(' ');
    }
    LocalTime clock = LocalTime.from(when);
    twoDigits(text, clock.getHour()).append(':');
    twoDigits(text, clock.getMinute()).append(':');
    twoDigits(text, clock.getSecond());
    if (type.scale() > 0) {
      text.append('.')
          .append(Integer.toString(1_000_000_000 + clock.get(NANO_OF_SECOND)), 1, 1 + type.scale());
    }
    if (zoned()) {
      int minutes = ZoneOffset.from(when).getTotalSeconds() / 60;
      twoDigits(text.append(minutes < 0 ? " -" : " +"), Math.abs(minutes) / 60).append(':');
      twoDigits(text, Math.abs(minutes) % 60);
    }
    return text.toString();
  }

  private static StringBuilder twoDigits(StringBuilder text, int number) {
    return text.append((char) ('0' + number / 10)).append((char) ('0' + number % 10));
  }

  @Override
  public String engineText(Object value) {
    return switch (fileType().kind()) {
      case DATE, TIMESTAMP -> format(value);
      case LONG -> Long.toString(Ticks.of(value));
      default -> Ticks.zoned((OffsetDateTime) value).toString();
    };
  }

  @Override
  public Optional<BigDecimal> position(Object value) {
    return Optional.of(BigDecimal.valueOf(Ticks.of(value), 7));
  }

  @Override
  public Optional<BigDecimal> fromFileBound(Object bound) {
    return Optional.of(
        switch (fileType().kind()) {
          case DATE -> BigDecimal.valueOf(((Number) bound).longValue() * 86_400);
          case TIMESTAMP -> BigDecimal.valueOf(((Number) bound).longValue(), 6);
          case LONG -> BigDecimal.valueOf(((Number) bound).longValue(), 7);
          default ->
              new BigDecimal(((BigDecimal) bound).toBigInteger().shiftRight(Ticks.OFFSET_BITS), 7);
        });
  }

  @Override
  public String forResult(String sql) {
    // JDBC's timestamps pass through the JVM's zone and the Julian calendar. Numbers do not.
    return fileType().kind() == FileType.Kind.TIMESTAMP ? "(epoch_us(" + sql + ") * 10)" : sql;
  }

  @Override
  public Object read(Object jdbcValue) {
    return switch (type.kind()) {
      case DATE -> jdbcValue;
      case TIME -> LocalTime.ofNanoOfDay((Long) jdbcValue * 100);
      case DATETIMEOFFSET -> Ticks.unpack((BigInteger) jdbcValue);
      default -> Ticks.dateTime((Long) jdbcValue);
    };
  }
}
