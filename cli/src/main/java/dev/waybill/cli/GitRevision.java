package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** A commit's files in a temporary folder. The repository and its index are only read. */
final class GitRevision implements AutoCloseable {
  private final Path folder;
  private final String revision;
  private final Path scratch;

  /** A revision of the repository that a folder is in. */
  GitRevision(Path folder, String revision) {
    this.folder = folder;
    this.revision = revision;
    try {
      scratch = Files.createTempDirectory("waybill-revision");
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Writes all the repository's files, which may refer to each other, and gives the folder's. */
  Path checkOut() {
    Path top = Path.of(git(folder, "rev-parse", "--show-toplevel"));
    Path files = scratch.resolve("files");
    git(top, "read-tree", "--no-sparse-checkout", "--end-of-options", revision);
    git(top, "checkout-index", "--all", "--prefix=" + files + "/");
    return files.resolve(git(folder, "rev-parse", "--show-prefix"));
  }

  private String git(Path in, String... arguments) {
    List<String> command = new ArrayList<>(List.of("git"));
    command.addAll(List.of(arguments));
    Path errors = scratch.resolve("errors");
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(in.toFile()).redirectError(errors.toFile());
    builder.environment().put("GIT_INDEX_FILE", scratch.resolve("index").toString());
    try {
      Process git = builder.start();
      String output = new String(git.getInputStream().readAllBytes(), UTF_8);
      if (git.onExit().join().exitValue() != 0) {
        throw unknown(new String(Files.readAllBytes(errors), UTF_8).lines().findFirst().orElse(""));
      }
      return output.stripTrailing();
    } catch (IOException e) {
      throw unknown("git cannot be run: " + Disk.reason(e));
    }
  }

  private UsageException unknown(String why) {
    return new UsageException(
        "--against needs another checkout or a Git revision, and %s is neither (%s)"
            .formatted(revision, why));
  }

  private StatementException unusable(IOException e) {
    return new StatementException(
        ErrorCode.IO, "cannot use a temporary folder for " + revision + ": " + Disk.reason(e), e);
  }

  @Override
  public void close() {
    try {
      PathUtils.deleteDirectory(scratch);
    } catch (IOException e) {
      throw unusable(e);
    }
  }
}
