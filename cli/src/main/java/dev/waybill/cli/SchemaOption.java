package dev.waybill.cli;

import dev.waybill.engine.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code --schema}, for the commands that can plan without a warehouse. */
final class SchemaOption {
  @Option(
      names = "--schema",
      paramLabel = "PATH",
      order = 9,
      description = "A .sqlproj, DDL file or folder, in place of a warehouse. Repeatable.")
  List<Path> paths = new ArrayList<>();

  /** A .sqlproj among a command's files is its schema too, unless it was given another. */
  void orProjectsAmong(List<Path> files, WarehouseOptions warehouse) {
    if (paths.isEmpty() && warehouse.folder == null && !warehouse.temporary) {
      files.stream().filter(Project::hasProjectFile).forEach(paths::add);
    }
  }
}
