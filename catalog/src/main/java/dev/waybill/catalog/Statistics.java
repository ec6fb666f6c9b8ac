package dev.waybill.catalog;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What statistics statements have said or measured about a table. It may be stale or plain wrong,
 * so it serves estimates only.
 *
 * @param rows a row count that overrides the stored one
 */
public record Statistics(OptionalLong rows, List<Entry> entries) {
  public static final Statistics NONE = new Statistics(OptionalLong.empty(), List.of());

  public Statistics {
    entries = List.copyOf(entries);
  }

  /**
   * One statistics object. All but the distinct count describe its first column.
   *
   * @param columns by id
   * @param tableRows the table's rows when this was measured; empty if it was declared
   * @param distinct the number of different values, NULL apart
   * @param min a position on the type's number line, as is {@code max}
   */
  public record Entry(
      String name,
      List<Integer> columns,
      OptionalLong tableRows,
      OptionalLong distinct,
      OptionalLong nulls,
      OptionalDouble min,
      OptionalDouble max,
      Optional<Instant> measured) {}

  public Optional<Entry> named(String name) {
    return entries.stream().filter(entry -> Name.same(entry.name, name)).findFirst();
  }

  /** With this entry in place of any of its name. */
  public Statistics with(Entry entry) {
    return new Statistics(
        rows, Stream.concat(without(entry.name).entries.stream(), Stream.of(entry)).toList());
  }

  public Statistics without(String name) {
    return new Statistics(rows, entries.stream().filter(e -> !Name.same(e.name, name)).toList());
  }

  public Statistics withRows(OptionalLong count) {
    return new Statistics(count, entries);
  }
}
