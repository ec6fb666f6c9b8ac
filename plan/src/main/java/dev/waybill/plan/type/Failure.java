package dev.waybill.plan.type;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Carries a run-time failure through the engine, and puts the engine's own in T-SQL's words. */
public final class Failure {
  private static final String START = "waybill[";
  private static final String END = " [waybill]";

  /** After a quote, the mark is only the engine citing our SQL. */
  private static final Pattern RAISED =
      Pattern.compile(
          "(?<!')waybill\\[([A-Z_]+)(?: (\\d{1,5}))?]: ((?:[\\w.~*+-]|%\\p{XDigit}{2})*+) \\[waybill]");

  private static final Pattern OVERFLOW =
      Pattern.compile(
          "Out of Range Error|Overflow|out of (the )?range|Could not cast value|cast decimal value");

  /** A stored table's file that is gone or cut short. */
  private static final Pattern LOST =
      Pattern.compile(
          "(?=.*(?:No files found|No magic bytes|too small to be a Parquet file)).*/(tables/[-0-9a-f]{36}/data/[-0-9a-f]+\\.parquet)");

  private static final Pattern INTEGER =
      Pattern.compile(
          "(?:Overflow in \\w+ of|destination type) (U?INT\\d+)|Overflow (?:on abs\\(|in division of )(-\\d+)[) ]");

  /** T-SQL's integers, by the engine's names for them and by their least values. */
  private static final Map<String, String> INTEGERS =
      Map.of(
          "UINT8",
          "tinyint",
          "INT16",
          "smallint",
          "INT32",
          "int",
          "INT64",
          "bigint",
          "" + Short.MIN_VALUE,
          "smallint",
          "" + Integer.MIN_VALUE,
          "int",
          "" + Long.MIN_VALUE,
          "bigint");

  private static final String DIVISION = "division by zero";

  private Failure() {}

  /**
   * SQL that fails when evaluated. The message is SQL too, and must not be NULL. It travels
   * URL-encoded, so that no value in it looks like its end, and because the driver garbles and cuts
   * a message that has an emoji. A NUL becomes its symbol.
   */
  public static String sql(ErrorCode code, OptionalInt number, String messageSql) {
    return "error('"
        + START
        + code.name()
        + (number.isPresent() ? " " + number.getAsInt() : "")
        + "]: ' || url_encode(replace("
        + messageSql
        + ", chr(0), '␀')) || '"
        + END
        + "')";
  }

  /** The same, of a message that is known already. */
  public static String saying(ErrorCode code, String message) {
    return "error(" + EngineSql.quote(marked(code, message)) + ")";
  }

  private static String marked(ErrorCode code, String message) {
    return START
        + code.name()
        + "]: "
        + URLEncoder.encode(message.replace('\0', '␀'), StandardCharsets.UTF_8)
        + END;
  }

  /** What a Java engine function throws, to fail as {@link #sql} does. */
  public static StatementException inEngine(ErrorCode code, String message) {
    return new StatementException(code, marked(code, message));
  }

  /**
   * As {@link #sql}, in the place of a number or a time. The engine never folds an expression that
   * holds its {@code error} function, so this is a conversion that fails and cites its text.
   */
  public static String constant(ErrorCode code, String message, SqlType type) {
    return EngineSql.cast(EngineSql.quote(" " + marked(code, message)), type.engineType());
  }

  public static String divisionByZero() {
    return saying(ErrorCode.DIVIDE_BY_ZERO, DIVISION);
  }

  /** SQL that fails because a result does not fit its type. */
  public static String overflow(SqlType type) {
    return saying(
        ErrorCode.ARITHMETIC_OVERFLOW, "arithmetic overflow: the result does not fit " + type);
  }

  public static StatementException tooDeep() {
    return new StatementException(ErrorCode.LIMIT_EXCEEDED, "an expression is nested too deeply")
        .withHint("compute a part of it in a subquery");
  }

  /** The failure that one of the engine's messages stands for. It shows none of our SQL. */
  public static StatementException translate(String engineMessage) {
    Matcher raised = RAISED.matcher(engineMessage);
    if (raised.find()) {
      for (ErrorCode code : ErrorCode.values()) {
        if (code.name().equals(raised.group(1))) {
          StatementException failure =
              new StatementException(
                  code, URLDecoder.decode(raised.group(3), StandardCharsets.UTF_8));
          return raised.group(2) == null
              ? failure
              : failure.numbered(Integer.parseInt(raised.group(2)));
        }
      }
    }
    // The driver may put a line of its own first. The engine's last lines cite the SQL.
    String message = engineMessage.split("\n+LINE \\d+:", 2)[0];
    if (message.contains("Division by zero")) {
      return new StatementException(ErrorCode.DIVIDE_BY_ZERO, DIVISION);
    }
    if (message.contains("Out of Memory Error")) {
      return new StatementException(ErrorCode.OUT_OF_MEMORY, "the statement ran out of memory")
          .withHint("raise --memory-limit, or sort and join fewer wide columns");
    }
    if (message.contains("INTERRUPT Error")) {
      return new StatementException(ErrorCode.CANCELLED, "the statement was cancelled");
    }
    if (message.contains("Max expression depth")) {
      return tooDeep();
    }
    Optional<Matcher> lost =
        message.lines().map(LOST::matcher).filter(Matcher::lookingAt).findFirst();
    if (lost.isPresent()) {
      return new StatementException(
              ErrorCode.BAD_WAREHOUSE, lost.get().group(1) + " is missing or damaged")
          .withHint("'waybill verify' lists all the damage");
    }
    if (message.contains("IO Error: ")) {
      return new StatementException(ErrorCode.IO, firstLine(message.split("IO Error: ", 2)[1]));
    }
    if (OVERFLOW.matcher(message).find()) {
      Matcher integer = INTEGER.matcher(message);
      String type =
          integer.find() ? INTEGERS.get(integer.group(integer.group(1) == null ? 2 : 1)) : null;
      return new StatementException(
          ErrorCode.ARITHMETIC_OVERFLOW,
          "arithmetic overflow: "
              + (type == null
                  ? "a result does not fit its type"
                  : "the result does not fit " + type));
    }
    if (message.contains("Conversion Error")) {
      return new StatementException(ErrorCode.CONVERSION_FAILED, "a value cannot be converted");
    }
    return new StatementException(ErrorCode.INTERNAL, "the engine failed: " + firstLine(message));
  }

  private static String firstLine(String message) {
    return message.lines().findFirst().orElse("");
  }
}
