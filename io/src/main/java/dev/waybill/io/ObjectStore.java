package dev.waybill.io;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whole files by location, on this machine or in S3. Only {@link #open} fetches any content. */
public interface ObjectStore {
  /**
   * A file as it was at one moment.
   *
   * @param version changes whenever its content does
   */
  record Entry(String location, long bytes, String version) {}

  /** A file is no longer what its entry says. */
  final class Changed extends IOException {
    private static final long serialVersionUID = 1;

    Changed() {
      super("it has changed");
    }
  }

  /** The store cannot be reached, or refuses. That says nothing about the file. */
  final class Unavailable extends IOException {
    private static final long serialVersionUID = 1;

    Unavailable(String why) {
      super(why);
    }
  }

  /** The file at a location, if there is one. */
  Optional<Entry> find(String location) throws IOException;

  /** The files at any depth whose locations start so, in order of location. */
  List<Entry> list(String prefix) throws IOException;

  /** A file's content. It fails with {@link Changed} if that is no longer the entry's. */
  InputStream open(Entry entry) throws IOException;

  /** Stores a copy of a local file, which appears whole or not at all. */
  void put(String location, Path content) throws IOException;

  /** Gives a file that never changes a second location, without fetching it. */
  void link(String location, String existing) throws IOException;

  /** Removes a file, if it is there. */
  void delete(String location) throws IOException;

  /** Makes new files durable, and gives the CRC-32C that each was written with. */
  Map<String, Long> seal(List<String> locations) throws IOException;

  /** Fails with {@link Changed} unless the file is still as its entry says. */
  default void verify(Entry entry) throws IOException {
    if (!find(entry.location()).equals(Optional.of(entry))) {
      throw new Changed();
    }
  }
}
