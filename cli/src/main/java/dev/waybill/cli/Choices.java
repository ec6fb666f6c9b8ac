package dev.waybill.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads an option whose value is one of a few words. */
final class Choices {
  private Choices() {}

  /** The constant that a word names: {@code round-robin} for {@code ROUND_ROBIN}. */
  static <E extends Enum<E>> E of(String option, String word, Class<E> type) {
    return of(option, word, List.of(type.getEnumConstants()));
  }

  static <E extends Enum<?>> E of(String option, String word, List<E> constants) {
    List<String> words = new ArrayList<>();
    for (E constant : constants) {
      String name = constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
      if (name.equalsIgnoreCase(word)) {
        return constant;
      }
      words.add(name);
    }
    throw new UsageException(
        "unknown " + option + " '" + word + "'; choose from " + String.join(", ", words));
  }
}
