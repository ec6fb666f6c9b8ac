package dev.waybill.exec;

import dev.waybill.document.Executed;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One statement's reading of the files of one scan. It lasts as long as the workspace. */
interface Reading extends AutoCloseable {
  /** As {@link LeafReader#read}, without the records at these origins, which are in order. */
  String rows(Share share, long[] rejected);

  /**
   * Has a query run over every record that can be reached. It is given something that stands in
   * FROM, with the fields' columns, then why the record is malformed or NULL, then its origin.
   *
   * @return what kept some records from being reached
   */
  Optional<StatementException> survey(Consumer<String> query);

  /** The refusal of the lowest record that the survey found fault with, with any advice on it. */
  default StatementException explain(long origin, StatementException refusal) {
    return refusal;
  }

  /** Writes out the records at these origins, which are in order, as their files have them. */
  default void copy(long[] origins, OutputStream out) throws IOException {}

  /** The text of a sound record's cells that are not NULL, by column. Parquet's have none. */
  default Map<String, String> cells(long origin) {
    return Map.of();
  }

  /** The slices that were loaded, in order. Parquet has none. */
  default List<Executed.Slice> slices() {
    return List.of();
  }

  @Override
  default void close() {}
}
