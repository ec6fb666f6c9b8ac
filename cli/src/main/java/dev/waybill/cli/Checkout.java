package dev.waybill.cli;

import dev.waybill.engine.FilePlans;
import dev.waybill.engine.SavedPlan;
import dev.waybill.engine.Session;
import dev.waybill.engine.project.Project;
import dev.waybill.explain.check.Examined;
import dev.waybill.explain.check.Origin;
import dev.waybill.explain.findings.Thresholds;
import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.Position;
import dev.waybill.plan.error.StatementException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files of a project that are to be checked, and those that hold its schema.
 *
 * @param root the absolute folder by which they are named in baselines and waivers
 */
record Checkout(Path root, List<Path> paths, List<Path> schema) {
  private static final Pattern MAY_BE_PLAN =
      Pattern.compile("(?i).*\\.(json|jsonl|xml|txt|plan|sqlplan|pb)");

  /** The root is the working folder, or else the nearest one that holds all the paths. */
  static Checkout of(List<Path> paths, List<Path> schema) {
    for (Path path : paths) {
      if (!Files.exists(path)) {
        throw new StatementException(
            ErrorCode.IO, "cannot read " + path + ": there is no such file or folder");
      }
    }
    Path root = absolute(Path.of(""));
    if (!paths.stream()
        .map(Checkout::absolute)
        .allMatch(path -> path.startsWith(absolute(Path.of(""))))) {
      root = absolute(paths.get(0));
      for (Path path : Stream.concat(paths.stream(), schema.stream()).toList()) {
        while (root.getParent() != null
            && !(Files.isDirectory(root) && absolute(path).startsWith(root))) {
          root = root.getParent();
        }
      }
    }
    return new Checkout(root, paths, schema);
  }

  /** The same paths in another checkout, as far as it has them. */
  Checkout in(Path other, String name) {
    UnaryOperator<Path> there =
        path ->
            absolute(path).startsWith(root) ? other.resolve(root.relativize(absolute(path))) : path;
    List<Path> itsPaths = paths.stream().map(there).filter(Files::exists).toList();
    List<Path> itsSchema = schema.stream().map(there).filter(Files::exists).toList();
    if (itsPaths.isEmpty() && itsSchema.isEmpty()) {
      throw new UsageException(
          "--against needs another checkout of this project, but "
              + name
              + " has no "
              + root.relativize(absolute(paths.get(0))));
    }
    return new Checkout(absolute(other), itsPaths, itsSchema.isEmpty() ? schema : itsSchema);
  }

  /** Whether a file of this name would be among those checked. */
  boolean covers(String name) {
    return paths.stream()
        .map(path -> Project.isProjectFile(path.toString()) ? path.resolveSibling("") : path)
        .anyMatch(path -> root.resolve(name).startsWith(absolute(path)));
  }

  /** Plans each statement, and applies the rules to it. */
  List<Examined> examine(Session session, Map<String, String> given, Thresholds limits) {
    Project project = Project.of(paths, session.project().map(Project::variables).orElse(given));
    List<Examined> examined = new ArrayList<>();
    Map<Path, Path> files = new LinkedHashMap<>();
    project.files().forEach(file -> files.put(absolute(file), file));
    paths.forEach(path -> plansIn(path).forEach(file -> files.putIfAbsent(absolute(file), file)));
    for (Path file : files.values()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new StatementException(ErrorCode.CANCELLED, "the check was cancelled");
      }
      Consumer<FilePlans.Entry> receiver = entry -> examined.add(examine(file, entry, limits));
      if (Project.isSql(file)) {
        FilePlans.ofSql(session, project, file, receiver);
      } else {
        FilePlans.ofPlans(file, receiver);
      }
    }
    return examined;
  }

  private Examined examine(Path file, FilePlans.Entry entry, Thresholds limits) {
    String name = root.relativize(absolute(file)).toString().replace(File.separatorChar, '/');
    Origin origin =
        new Origin(file.normalize().toString(), name, entry.object().orElse(name), entry.line());
    if (entry instanceof FilePlans.Planned planned) {
      return Examined.of(origin, planned.document(), limits);
    }
    if (entry instanceof FilePlans.Remarked remarked) {
      return Examined.unplanned(origin, remarked.text(), remarked.findings());
    }
    if (entry instanceof FilePlans.Skipped skipped) {
      return Examined.skipped(origin, skipped.text(), skipped.reason());
    }
    StatementException error = ((FilePlans.Failed) entry).error();
    return Examined.failed(
        origin,
        error.position().map(Position::lineText).orElse(""),
        // The same error in two checkouts must read the same.
        error.getMessage().replace(file.toString(), name),
        error.hint().orElse(""));
  }

  /** Whatever in a folder is a plan, short of hidden folders. */
  private static List<Path> plansIn(Path path) {
    if (!Files.isDirectory(path)) {
      return List.of();
    }
    try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return tree.filter(
              file -> !(File.separator + path.relativize(file)).contains(File.separator + "."))
          .filter(Files::isRegularFile)
          .filter(
              file ->
                  MAY_BE_PLAN.matcher(file.toString()).matches()
                      && SavedPlan.read(file).recognised())
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new StatementException(
          ErrorCode.IO, "cannot read all of " + path + ": " + Disk.reason(e), e);
    }
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
