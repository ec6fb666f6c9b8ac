package dev.waybill.plan.function;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.auto.service.AutoService;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Failure;
import java.io.IOException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The engine's functions of JSON. Its own would respell numbers, drop spaces and accept NaN. */
@AutoService(EngineFunction.Library.class)
public final class JsonText implements EngineFunction.Library {
  static final int LONGEST_VALUE = 4000;

  private static final List<String> TEXT_AND_PATH = List.of("VARCHAR", "VARCHAR");
  private static final String ABSENT = "finds nothing";

  static final EngineFunction VALID =
      new EngineFunction.Scalar(
          "waybill_json_valid",
          List.of("VARCHAR"),
          "INTEGER",
          arguments -> valid((String) arguments[0]) ? 1 : 0);

  static final EngineFunction VALUE =
      new EngineFunction.Scalar(
          "waybill_json_value",
          TEXT_AND_PATH,
          "VARCHAR",
          arguments -> read(arguments, JsonText::value));

  static final EngineFunction QUERY =
      new EngineFunction.Scalar(
          "waybill_json_query",
          TEXT_AND_PATH,
          "VARCHAR",
          arguments -> read(arguments, JsonText::fragment));

  /** Its third argument is the new value as JSON, or empty for NULL. */
  static final EngineFunction MODIFY =
      new EngineFunction.Scalar(
          "waybill_json_modify",
          Collections.nCopies(3, "VARCHAR"),
          "VARCHAR",
          arguments ->
              read(
                  arguments,
                  (text, path, cursor) -> modified(text, path, cursor, (String) arguments[2])));

  static final EngineFunction ESCAPE =
      EngineFunction.ofTexts("waybill_json_escape", 1, texts -> escaped(texts[0]));

  interface Reading {
    @Nullable String of(String text, JsonPath path, JsonCursor cursor) throws IOException;
  }

  @Override
  public List<EngineFunction> functions() {
    return List.of(VALID, VALUE, QUERY, MODIFY, ESCAPE);
  }

  private static boolean valid(String text) {
    try (JsonCursor cursor = new JsonCursor(text)) {
      cursor.finish();
      return true;
    } catch (IOException malformed) {
      return false;
    }
  }

  static @Nullable String read(Object[] arguments, Reading reading) {
    String text = (String) arguments[0];
    JsonPath path = JsonPath.of((String) arguments[1]);
    try (JsonCursor cursor = new JsonCursor(text)) {
      return reading.of(text, path, cursor);
    } catch (IOException e) {
      String place =
          e instanceof JsonProcessingException json && json.getLocation() != null
              ? " near character " + (Math.max(0, json.getLocation().getCharOffset()) + 1)
              : "";
      String shown = text.codePoints().limit(60).mapToObj(Character::toString).collect(joining());
      throw Failure.inEngine(
          ErrorCode.INVALID_ARGUMENT,
          "the JSON text '" + shown + (shown.equals(text) ? "" : "…") + "' is malformed" + place);
    }
  }

  /** As in T-SQL, what follows a value that is found is not checked. */
  static boolean finds(JsonPath path, JsonCursor cursor) throws IOException {
    if (path.append()) {
      throw JsonPath.malformed(path.text(), 0);
    }
    if (cursor.follow(path.steps())) {
      return cursor.token() != JsonToken.VALUE_NULL;
    }
    cursor.finish();
    path.requireLax(ABSENT);
    return false;
  }

  private static @Nullable String value(String text, JsonPath path, JsonCursor cursor)
      throws IOException {
    if (!finds(path, cursor)) {
      return null;
    }
    if (cursor.token().isStructStart()) {
      path.requireLax("finds no scalar");
      return null;
    }
    String value = cursor.scalar();
    if (value.length() > LONGEST_VALUE) {
      path.requireLax("finds more than 4,000 characters");
      return null;
    }
    return value;
  }

  private static @Nullable String fragment(String text, JsonPath path, JsonCursor cursor)
      throws IOException {
    if (!finds(path, cursor)) {
      return null;
    }
    if (!cursor.token().isStructStart()) {
      path.requireLax("finds no object or array");
      return null;
    }
    return text.substring(cursor.start(), cursor.end());
  }

  private static String modified(String text, JsonPath path, JsonCursor cursor, String value)
      throws IOException {
    String result = edited(text, path, cursor, value);
    cursor.finish();
    return result;
  }

  private static String edited(String text, JsonPath path, JsonCursor cursor, String value)
      throws IOException {
    List<Object> steps = path.steps();
    String json = value.isEmpty() ? "null" : value;
    if (steps.isEmpty() && !path.append()) {
      throw Failure.inEngine(
          ErrorCode.INVALID_ARGUMENT, "JSON_MODIFY cannot replace the whole text");
    }
    Object last = steps.isEmpty() ? "" : steps.get(steps.size() - 1);
    if (!steps.isEmpty()) {
      boolean reached = cursor.follow(steps.subList(0, steps.size() - 1));
      if (!reached || !cursor.enter(last)) {
        path.requireLax(ABSENT);
        return reached
                && cursor.token() == JsonToken.END_OBJECT
                && (path.append() || !value.isEmpty())
            ? added(
                text,
                cursor.start(),
                '"' + escaped((String) last) + "\":" + (path.append() ? "[" + json + "]" : json))
            : text;
      }
    }
    if (path.append()) {
      if (cursor.token() == JsonToken.START_ARRAY) {
        return added(text, cursor.end() - 1, json);
      }
      path.requireLax("finds no array");
      return text;
    }
    return value.isEmpty() && !path.strict() && last instanceof String
        ? removed(text, cursor.memberStart(), cursor.end())
        : text.substring(0, cursor.start()) + json + text.substring(cursor.end());
  }

  /** With one more member or element before the bracket that closes them. */
  private static String added(String text, int close, String item) {
    String before = text.substring(0, close);
    String solid = before.stripTrailing();
    return before
        + (solid.endsWith("{") || solid.endsWith("[") ? "" : ",")
        + item
        + text.substring(close);
  }

  /** Without a member, and without one of the commas beside it. */
  private static String removed(String text, int start, int end) {
    String before = text.substring(0, start);
    String after = text.substring(end);
    if (before.stripTrailing().endsWith(",")) {
      return before.substring(0, before.lastIndexOf(',')) + after;
    }
    return before
        + (after.stripLeading().startsWith(",") ? after.substring(after.indexOf(',') + 1) : after);
  }

  /** T-SQL also escapes the solidus, and writes hexadecimal digits in lower case. */
  static String escaped(String text) {
    StringBuilder json = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      int brief = "\"\\/\b\f\n\r\t".indexOf(next);
      if (brief >= 0) {
        json.append('\\').append("\"\\/bfnrt".charAt(brief));
      } else if (next < ' ') {
        json.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        json.append(next);
      }
    }
    return json.toString();
  }

  /** The content of a path's quoted name. */
  static String unquoted(String name) {
    try (JsonParser parser = JsonCursor.JSON.createParser(name)) {
      parser.nextToken();
      return parser.getText();
    } catch (IOException e) {
      throw JsonPath.malformed(name, 0);
    }
  }
}
