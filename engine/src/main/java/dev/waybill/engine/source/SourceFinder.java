package dev.waybill.engine.source;

import dev.waybill.io.Disk;
import dev.waybill.io.KeyPattern;
import dev.waybill.io.ObjectStore;
import dev.waybill.io.Stores;
import dev.waybill.io.Wildcards;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.file.SourceFile;
import dev.waybill.planner.statement.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Finds the files of one statement. It asks for their sizes and versions, and opens none. */
public final class SourceFinder implements Locations {
  /** Whether the files must be there. */
  public enum Need {
    REQUIRED,
    /** For plans that cannot run: what is absent, or not on this machine, only has no size. */
    OPTIONAL
  }

  private final Need need;
  private final AllowList allowed;
  private final Map<String, String> mappings;
  private final long maxBytes;
  private final Stores stores;

  public SourceFinder(
      Need need, AllowList allowed, Map<String, String> mappings, long maxBytes, Stores stores) {
    this.need = need;
    this.allowed = allowed;
    this.mappings = mappings;
    this.maxBytes = maxBytes;
    this.stores = stores;
  }

  @Override
  public long maxBytes() {
    return maxBytes;
  }

  @Override
  public void signWith(String keyId, String secret) {
    stores.signWith(keyId, secret);
  }

  @Override
  public List<SourceFile> files(String location) {
    Optional<Address> url = Address.of(location, mappings);
    String name = url.map(Address::url).orElse(location);
    try {
      List<SourceFile> files = url.isPresent() ? below(url.get()) : local(location);
      if (files.isEmpty() && need == Need.REQUIRED) {
        throw url.map(SourceFinder::missing).orElseGet(() -> missing(location));
      }
      return files.isEmpty() ? List.of(SourceFile.unseen(name)) : files;
    } catch (IOException | InvalidPathException e) {
      throw unlisted(name, e);
    }
  }

  private List<SourceFile> local(String location) throws IOException {
    // Each star is taken for a name that does not exist.
    require(location, location);
    List<SourceFile> files = new ArrayList<>();
    for (Path file : Wildcards.expand(location)) {
      files.add(pinned(file.toString(), file, location));
    }
    return files;
  }

  private SourceFile pinned(String name, Path file, String written) throws IOException {
    String real = file.toRealPath().toString();
    require(real, written);
    return source(
        name, stores.of(real).find(real).orElseThrow(() -> new NoSuchFileException(name)));
  }

  private static SourceFile source(String name, ObjectStore.Entry entry) {
    return new SourceFile(name, entry.location(), OptionalLong.of(entry.bytes()), entry.version());
  }

  private List<SourceFile> below(Address url) throws IOException {
    String base = url.base();
    if (need == Need.OPTIONAL && (base.isEmpty() || !Stores.isLocal(base))) {
      return List.of();
    }
    require(target(url), url.url());
    List<SourceFile> files = new ArrayList<>();
    for (ObjectStore.Entry entry : new KeyPattern(base, url.rest()).find(stores.of(base))) {
      String name = url.prefix() + entry.location().substring(base.length());
      if (Stores.isLocal(base)) {
        files.add(pinned(name, Path.of(entry.location()), url.url()));
      } else {
        require(entry.location(), url.url());
        files.add(source(name, entry));
      }
    }
    return files;
  }

  private static String target(Address url) {
    if (url.base().isEmpty()) {
      throw url.unmapped();
    }
    return url.base() + url.rest();
  }

  /** As in Synapse, a path beside a URL starts from that URL's container. */
  @Override
  public String errorFolder(String written, String source) {
    if (written.isBlank() || written.contains("\0")) {
      throw new StatementException(ErrorCode.INVALID_ARGUMENT, "ERRORFILE takes a folder");
    }
    Optional<Address> url =
        Address.of(written, mappings)
            .or(
                () ->
                    Address.of(source, mappings)
                        .map(from -> from.container() + written.replaceFirst("^/+", ""))
                        .flatMap(beside -> Address.of(beside, mappings)));
    if (need == Need.OPTIONAL) {
      return url.map(Address::url).orElse(written);
    }
    String folder =
        url.map(SourceFinder::target).orElseGet(() -> Path.of(written).toAbsolutePath().toString());
    require(folder.replaceFirst("/*$", "/_rejectedrows"), url.map(Address::url).orElse(written));
    return folder;
  }

  @Override
  public String emptyFolder(String location) {
    if (location.contains("*")) {
      throw new StatementException(
          ErrorCode.INVALID_ARGUMENT, "an export's LOCATION is a folder, with no '*'");
    }
    Optional<Address> url = Address.of(location, mappings);
    String name = url.map(Address::url).orElse(location);
    if (need == Need.OPTIONAL) {
      return name;
    }
    try {
      String folder =
          url.map(SourceFinder::target)
              .orElseGet(() -> Path.of(location).toAbsolutePath().toString())
              .replaceFirst("/*$", "/");
      require(folder, name);
      if (!new KeyPattern(folder.substring(0, folder.length() - 1), "")
          .find(stores.of(folder))
          .isEmpty()) {
        throw new StatementException(ErrorCode.BAD_SOURCE, "'" + name + "' already has files")
            .withHint("export to a new folder, or remove them first");
      }
      return folder;
    } catch (IOException | InvalidPathException e) {
      throw unlisted(name, e);
    }
  }

  private void require(String location, String written) {
    if (!allowed.allows(location)) {
      throw new StatementException(
              ErrorCode.SOURCE_DENIED, "'" + written + "' is not among the allowed sources")
          .withHint("the warehouse's owner can allow a folder or prefix with --allow-source");
    }
  }

  private static StatementException unlisted(String name, Exception cause) {
    return new StatementException(
        ErrorCode.BAD_SOURCE, "cannot list '" + name + "': " + Disk.reason(cause), cause);
  }

  private static StatementException missing(Address url) {
    StatementException failure =
        new StatementException(ErrorCode.BAD_SOURCE, "no file matches '" + url.url() + "'");
    return url.prefix().equals(url.base())
        ? failure
        : failure.withHint(url.prefix() + " is mapped to " + url.base());
  }

  private static StatementException missing(String location) {
    Path path = Path.of(location);
    String problem;
    if (location.contains("*")) {
      problem = "no file matches '%s'";
    } else if (Files.isDirectory(path)) {
      problem = "the folder '%s' has no files";
    } else {
      problem = Files.exists(path) ? "'%s' is not a regular file" : "there is no file '%s'";
    }
    StatementException failure =
        new StatementException(ErrorCode.BAD_SOURCE, problem.replace("%s", location));
    return path.isAbsolute()
        ? failure
        : failure.withHint("a relative path starts from " + Path.of("").toAbsolutePath());
  }
}
