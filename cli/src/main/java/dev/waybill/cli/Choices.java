package dev.waybill.cli;

import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/**
 * The words that an option takes: {@code round-robin} for {@code ROUND_ROBIN}. Each option has a
 * subclass, since picocli takes what it completes as a class.
 */
abstract class Choices<E extends Enum<?>> implements Iterable<String> {
  private final String option;
  private final List<E> constants;

  Choices(String option, List<E> constants) {
    this.option = option;
    this.constants = constants;
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public Iterator<String> iterator() {
    return constants.stream().map(Choices::word).iterator();
  }

  E of(String word) {
    for (E constant : constants) {
      if (word(constant).equalsIgnoreCase(word)) {
        return constant;
      }
    }
    throw new UsageException(
        "unknown " + option + " '" + word + "'; choose from " + String.join(", ", this));
  }
}
