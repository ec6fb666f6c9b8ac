package dev.waybill.cli;

import dev.waybill.io.Disk;
import dev.waybill.sql.tree.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jline.reader.impl.history.DefaultHistory;

/** The statements typed before, apart from any that may hold a credential. */
final class ShellHistory extends DefaultHistory {

  /** The history file, which only its owner can read, or none if it cannot be made. */
  static Optional<Path> file(Streams streams) {
    String home = streams.environment().getOrDefault("HOME", System.getProperty("user.home"));
    Path file =
        Path.of(streams.environment().getOrDefault("WAYBILL_HISTORY", home + "/.waybill_history"));
    try {
      Disk.createPrivate(file, "");
      return Optional.of(file);
    } catch (IOException e) {
      streams.notice("History is not kept, because " + file + " cannot be created.");
      return Optional.empty();
    }
  }

  @Override
  public void add(Instant time, String line) {
    if (!Secrets.MENTION.matcher(line).find()) {
      super.add(time, line);
    }
  }
}
