package dev.waybill.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** This machine's files, by path. A version is a file's identity and when it was last written. */
final class LocalStore implements ObjectStore {
  @Override
  public Optional<Entry> find(String location) throws IOException {
    Path path = Path.of(location);
    if (!Files.isRegularFile(path)) {
      return Optional.empty();
    }
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    String identity = Integer.toHexString(String.valueOf(file.fileKey()).hashCode());
    return Optional.of(new Entry(location, file.size(), file.lastModifiedTime() + "/" + identity));
  }

  @Override
  public List<Entry> list(String prefix) throws IOException {
    String folder = prefix.substring(0, prefix.lastIndexOf('/') + 1);
    Path root = Path.of(folder);
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    List<Entry> entries = new ArrayList<>();
    try (Stream<Path> tree = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      for (String location : tree.map(path -> folder + root.relativize(path)).sorted().toList()) {
        if (location.startsWith(prefix)) {
          find(location).ifPresent(entries::add);
        }
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return entries;
  }

  @Override
  public InputStream open(Entry entry) throws IOException {
    verify(entry);
    return Files.newInputStream(Path.of(entry.location()));
  }

  @Override
  public void put(String location, Path content) throws IOException {
    Path path = Path.of(location).toAbsolutePath();
    Path folder = path.resolve("..").normalize();
    Disk.createDirectories(folder);
    // Loads pass over a name that starts with a dot, so none can meet half a file.
    Path arriving = path.resolveSibling("." + UUID.randomUUID());
    try {
      Files.copy(content, arriving);
      Disk.sync(arriving);
      Files.move(arriving, path);
      Disk.syncDirectory(folder);
    } finally {
      Disk.discard(arriving);
    }
  }

  @Override
  public void link(String location, String existing) throws IOException {
    try {
      Files.createLink(Path.of(location), Path.of(existing));
    } catch (UnsupportedOperationException e) {
      throw new IOException("this file system has no links", e);
    }
  }

  @Override
  public void delete(String location) throws IOException {
    Files.deleteIfExists(Path.of(location));
  }

  @Override
  public Map<String, Long> seal(List<String> locations) throws IOException {
    Syncs.all(locations.stream().map(Path::of).toList());
    Map<String, Long> checksums = new LinkedHashMap<>();
    for (String location : locations) {
      checksums.put(location, Disk.checksum(Files.newInputStream(Path.of(location))));
    }
    return checksums;
  }
}
