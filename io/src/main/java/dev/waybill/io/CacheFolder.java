package dev.waybill.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A folder that one cache has to itself, so that no other process evicts what this one is reading.
 */
final class CacheFolder implements AutoCloseable {
  /** Closing any channel to a file drops this process's lock on it, so ours are never tried. */
  private static final Set<Path> OURS = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final @Nullable FileChannel lock;

  private CacheFolder(Path path, @Nullable FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** The first numbered folder that is free, with what its last user left, or a temporary one. */
  static CacheFolder take(Optional<Path> parent) throws IOException {
    if (parent.isPresent()) {
      try {
        return firstFree(Files.createDirectories(parent.get()).toRealPath());
      } catch (IOException e) {
        // Someone who may only read the warehouse still needs a cache.
      }
    }
    return new CacheFolder(Files.createTempDirectory("waybill-cache-").toAbsolutePath(), null);
  }

  private static synchronized CacheFolder firstFree(Path parent) throws IOException {
    for (int number = 0; ; number++) {
      Path path = parent.resolve(Integer.toString(number));
      if (!OURS.contains(path)) {
        Files.createDirectories(path);
        FileChannel lock =
            FileChannel.open(
                parent.resolve(number + ".lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        try {
          if (lock.tryLock() != null) {
            OURS.add(path);
            return new CacheFolder(path, lock);
          }
        } finally {
          if (!OURS.contains(path)) {
            lock.close();
          }
        }
      }
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    if (lock == null) {
      Disk.discardFolder(path);
      return;
    }
    try {
      lock.close();
    } catch (IOException e) {
      // The lock goes with the process at the latest.
    }
    OURS.remove(path);
  }
}
