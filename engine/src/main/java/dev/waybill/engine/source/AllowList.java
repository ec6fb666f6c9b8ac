package dev.waybill.engine.source;

import dev.waybill.io.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The places that a user may load from. It compares whole components, and asks S3 nothing. */
public interface AllowList {
  AllowList ANYWHERE = location -> true;

  /** Whether a file or folder is within one of them, once links are resolved. */
  boolean allows(String location);

  /**
   * Those below some folders and {@code s3://} prefixes, less the withheld places in each and the
   * files that Waybill keeps in the temporary folder.
   */
  static AllowList of(List<String> bases, List<String> withheld) {
    return location ->
        bases.stream()
            .filter(base -> holds(base, location) && !leadsToScratch(base, location))
            .anyMatch(
                base ->
                    withheld.stream()
                        .noneMatch(place -> holds(place, location) && holds(base, place)));
  }

  /** Uploads, #temp tables and spilled rows belong to other users, in this process or another. */
  private static boolean leadsToScratch(String base, String location) {
    String temporary = System.getProperty("java.io.tmpdir");
    if (!Stores.isLocal(base)) {
      return false;
    }
    try {
      Path folder = resolved(Path.of(temporary).toAbsolutePath());
      Path path = resolved(Path.of(location).toAbsolutePath());
      return folder.startsWith(Path.of(base).toRealPath())
          && path.startsWith(folder)
          && folder.relativize(path).toString().startsWith("waybill-");
    } catch (IOException e) {
      return true;
    }
  }

  private static boolean holds(String base, String location) {
    // What is above a link or a key's part is not what the text suggests.
    if (Stream.of(location.split("[/\\\\]", -1)).anyMatch(".."::equals)
        || Stores.isLocal(base) != Stores.isLocal(location)) {
      return false;
    }
    if (!Stores.isLocal(base)) {
      return (location + "/").startsWith(base.replaceFirst("/*$", "/"));
    }
    try {
      return resolved(Path.of(location).toAbsolutePath()).startsWith(Path.of(base).toRealPath());
    } catch (IOException e) {
      return false;
    }
  }

  /** Without links, as far as it exists. */
  private static Path resolved(Path path) throws IOException {
    Path known = path;
    while (!Files.exists(known) && known.getParent() != null) {
      known = known.getParent();
    }
    return known.toRealPath().resolve(known.relativize(path));
  }
}
