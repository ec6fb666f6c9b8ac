package dev.waybill.plan.function;

import com.google.auto.service.AutoService;
import dev.waybill.plan.type.EngineFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text of a name of up to four parts, such as {@code [sales]."Order"}. */
@AutoService(EngineFunction.Library.class)
public final class NameParts implements EngineFunction.Library {
  public static final int LONGEST = 128;

  private static final Pattern PART =
      Pattern.compile(
          "\\G(?: *\\[((?:[^]]|]])*+)] *| *\"((?:[^\"]|\"\")*+)\" *|([^.\\[\\]\"]*+))(\\.|\\z)");

  static final EngineFunction PARSE =
      new EngineFunction.Scalar(
          "waybill_name_part",
          List.of("VARCHAR", "INTEGER"),
          "VARCHAR",
          arguments -> {
            List<String> parts = of((String) arguments[0]);
            int place = (Integer) arguments[1];
            return place < 1 || place > parts.size() || parts.get(place - 1).isEmpty()
                ? null
                : parts.get(place - 1);
          });

  static final EngineFunction OBJECT_KEY =
      EngineFunction.ofTexts(
          "waybill_object_key",
          2,
          texts -> object(texts[0], texts[1]).map(InSchema::key).orElse(null));

  static final EngineFunction WORD_KEY =
      EngineFunction.ofTexts("waybill_word_key", 1, texts -> key(texts[0]));

  /** An object's name in this database. */
  record InSchema(String schema, String name) {
    String key() {
      return name.startsWith("#")
          ? NameParts.key(name)
          : NameParts.key(schema).replace("]", "]]") + "]." + NameParts.key(name);
    }
  }

  @Override
  public List<EngineFunction> functions() {
    return List.of(PARSE, OBJECT_KEY, WORD_KEY);
  }

  /** What two spellings of one identifier share. */
  static String key(String identifier) {
    return identifier.stripTrailing().toLowerCase(Locale.ROOT);
  }

  /** The parts from the last to the first, or none if the text is no name. */
  public static List<String> of(String text) {
    List<String> parts = new ArrayList<>();
    for (Matcher part = PART.matcher(text); parts.size() < 4 && part.find(); ) {
      String name =
          part.group(1) != null
              ? part.group(1).replace("]]", "]")
              : part.group(2) != null ? part.group(2).replace("\"\"", "\"") : part.group(3);
      if (name.length() > LONGEST) {
        break;
      }
      parts.add(0, name);
      if (part.group(4).isEmpty()) {
        return parts;
      }
    }
    return List.of();
  }

  /** The object that a text names, unless it is elsewhere. A temporary table is in tempdb. */
  static Optional<InSchema> object(String text, String database) {
    List<String> parts = of(text);
    if (parts.isEmpty() || parts.size() > 3) {
      return Optional.empty();
    }
    String name = parts.get(0);
    String schema = parts.size() < 2 || parts.get(1).isEmpty() ? "dbo" : parts.get(1);
    String written = parts.size() < 3 || parts.get(2).isEmpty() ? database : parts.get(2);
    return key(written).equals(name.startsWith("#") ? "tempdb" : key(database))
        ? Optional.of(new InSchema(schema, name))
        : Optional.empty();
  }
}
