package dev.waybill.server.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.catalog.access.Identity;
import dev.waybill.engine.SourceOptions;
import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Files that users send to load. Each user's are in a temporary folder that only it may name. */
public final class Uploads implements AutoCloseable {
  private static final String PREFIX = "upload://files/";
  private static final Duration LIFE = Duration.ofHours(1);
  private static final int MOST_FILES = 100;
  private static final int LONGEST_NAME = 100;

  /** It counts against its user from its first byte. */
  private record Upload(int user, Path file, Instant time, AtomicLong bytes) {
    Path folder() {
      return requireNonNull(file.getParent());
    }
  }

  private final long mostBytes;
  private final Map<String, Upload> uploads = new ConcurrentHashMap<>();
  private volatile Optional<Path> root = Optional.empty();

  Uploads(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** Opens the files and not their folder, where an export would escape the limits. */
  SourceOptions openTo(Identity user, SourceOptions base) {
    expire();
    List<Upload> own = of(user).toList();
    SourceOptions options = base;
    for (Upload upload : own) {
      options = options.allowing(upload.file.toString());
    }
    return own.isEmpty() ? options : options.mapping(PREFIX, folder(user).toString());
  }

  private Path folder(Identity user) {
    return root.orElseThrow().resolve("" + user.id());
  }

  private Stream<Upload> of(Identity user) {
    return uploads.values().stream().filter(upload -> upload.user == user.id());
  }

  void add(Identity user, String name, InputStream content, JsonGenerator json) throws IOException {
    expire();
    if (of(user).count() >= MOST_FILES) {
      throw tooMuch(MOST_FILES + " files");
    }
    // Sources treat a star as a pattern, and pass over names that start with '.' or '_'.
    String safe = name.replaceAll("[^A-Za-z0-9.-]", "_").replaceFirst("^[._]+", "");
    if (safe.isEmpty() || safe.length() > LONGEST_NAME) {
      safe = "file";
    }
    String id = UUID.randomUUID().toString();
    String source = PREFIX + id + "/" + safe;
    Upload upload =
        new Upload(
            user.id(),
            root().resolve(user.id() + "/" + id + "/" + safe),
            Instant.now(),
            new AtomicLong());
    uploads.put(source, upload);
    try (OutputStream file =
        Files.newOutputStream(Files.createDirectories(upload.folder()).resolve(safe))) {
      byte[] buffer = new byte[1 << 16];
      for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
        upload.bytes.addAndGet(count);
        if (of(user).mapToLong(each -> each.bytes.get()).sum() > mostBytes) {
          throw tooMuch(String.format(Locale.ROOT, "%,d bytes", mostBytes));
        }
        file.write(buffer, 0, count);
      }
    } catch (IOException e) {
      remove(source);
      throw new StatementException(ErrorCode.IO, "cannot keep the upload: " + Disk.reason(e), e);
    } catch (RuntimeException e) {
      remove(source);
      throw e;
    }
    json.writeStringField("source", source);
    json.writeNumberField("bytes", upload.bytes.get());
  }

  private static Refusal tooMuch(String limit) {
    return new Refusal(
        Refusal.Kind.TOO_LARGE, "one user's uploads are at most " + limit + " together");
  }

  private synchronized Path root() throws IOException {
    if (root.isEmpty()) {
      root = Optional.of(Files.createTempDirectory("waybill-uploads-"));
    }
    return root.get();
  }

  void delete(Client client, Input input, JsonGenerator json) throws IOException {
    String source = input.only("source").required("source");
    Upload upload = uploads.get(source);
    boolean own = upload != null && upload.user == client.identity().id();
    if (own) {
      remove(source);
    }
    json.writeBooleanField("deleted", own);
  }

  private void expire() {
    uploads.forEach(
        (source, upload) -> {
          if (upload.time.plus(LIFE).isBefore(Instant.now())) {
            remove(source);
          }
        });
  }

  private void remove(String source) {
    Optional.ofNullable(uploads.remove(source))
        .ifPresent(upload -> FileUtils.deleteQuietly(upload.folder().toFile()));
  }

  @Override
  public void close() {
    root.ifPresent(folder -> FileUtils.deleteQuietly(folder.toFile()));
  }
}
