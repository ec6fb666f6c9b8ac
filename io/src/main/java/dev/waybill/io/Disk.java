package dev.waybill.io;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** A new file is durable once both it and its directory have been synced. */
public final class Disk {
  private Disk() {}

  public static void sync(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }

  public static void syncDirectory(Path directory) throws IOException {
    // Windows cannot open a directory, and journals its entries anyway.
    if (directory.getFileSystem().getSeparator().equals("/")) {
      try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }

  /** Makes an absolute directory and its missing parents, durably. */
  public static void createDirectories(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      createDirectories(parent);
      Files.createDirectories(directory);
      syncDirectory(parent);
    }
  }

  /** Makes a file, unless it exists, that only its owner can read where the system can do that. */
  public static void createPrivate(Path file, String text) throws IOException {
    if (Files.notExists(file)) {
      Path fresh =
          Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".waybill-", "");
      try {
        Files.move(Files.writeString(fresh, text), file);
      } finally {
        discard(fresh);
      }
    }
  }

  /** Reads a stream to its end, closes it, and gives its CRC-32C. */
  public static long checksum(InputStream content) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(content, new CRC32C())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    }
  }

  /** Why something failed, in words. Some exceptions give only the path, or nothing. */
  public static String reason(Exception e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof NoSuchFileException) {
      return "there is no such file";
    }
    if (e instanceof FileSystemLoopException) {
      return "a link leads back to its own folder";
    }
    return e instanceof EOFException ? "it ends too soon" : String.valueOf(e.getMessage());
  }

  /** Removes a file or an empty directory, if it can. What is left only takes up room. */
  public static void discard(Path path) {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      // Cleaning up must not hide the failure that called for it.
    }
  }

  /** {@link #discard Discards} a directory that holds only files, and those. */
  public static void discardFolder(Path directory) {
    discardAll(directory, "");
    discard(directory);
  }

  /** {@link #discard Discards} a directory's entries whose names start so. */
  public static void discardAll(Path directory, String prefix) {
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(
            directory, entry -> entry.getFileName().toString().startsWith(prefix))) {
      entries.forEach(Disk::discard);
    } catch (IOException | DirectoryIteratorException e) {
      // As in discard.
    }
  }
}
