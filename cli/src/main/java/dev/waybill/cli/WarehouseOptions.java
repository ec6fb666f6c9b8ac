package dev.waybill.cli;

import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.engine.project.Project;
import dev.waybill.plan.type.Collation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which warehouse a command works on. */
final class WarehouseOptions {
  private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,6}) ?([MG])B?");

  @Option(
      names = {"-w", "--warehouse"},
      paramLabel = "DIR",
      order = 10,
      description = "The warehouse, which is created at the first write (default: ./waybill-data).")
  @Nullable Path folder;

  @Option(
      names = "--temporary",
      order = 11,
      description = "Use an empty warehouse that is thrown away.")
  boolean temporary;

  @Option(
      names = "--database",
      paramLabel = "NAME",
      order = 12,
      description = "A new warehouse's name in three-part names.")
  @Nullable String database;

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      order = 15,
      description = "Spill rows to disk past this, as in 4GB (default: 60%% of the machine's).")
  @Nullable String memory;

  @Mixin StorageSettings storage = new StorageSettings();
  @Mixin BranchOption branch = new BranchOption();
  @Mixin SourceSettings sources = new SourceSettings();

  /** The sqlcmd variables that a schema's files are read with. */
  Map<String, String> variables = Map.of();

  /** Names the database, unless it exists or the command line names it. */
  void nameIfNew(String name) {
    Path chosen = folder == null ? FolderOption.DEFAULT : folder;
    if (database == null && storage.log == null && (temporary || !Files.exists(chosen))) {
      database = name;
    }
  }

  /**
   * Does a command's work in a session, and cleans up after it even if the process is told to end.
   *
   * @param schema DDL files and folders that stand in for the warehouse, if there are any
   * @param collation the default collation that the warehouse is to have
   */
  int inSession(
      Streams streams,
      List<Path> schema,
      Optional<Collation> collation,
      Session.Options options,
      ToIntFunction<Session> work) {
    try (Interruption interruption = new Interruption();
        Warehouse warehouse = open(schema, collation, streams);
        Session session =
            warehouse.session(
                options.withBranch(branch.name).withSources(sources.options(streams)))) {
      int status = interruption.during(() -> work.applyAsInt(session));
      if (session.inTransaction()) {
        streams.notice("rolled back the transaction that was still open");
      }
      return status;
    }
  }

  static OptionalLong size(String option, @Nullable String given) {
    if (given == null) {
      return OptionalLong.empty();
    }
    Matcher size = SIZE.matcher(given.toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw new UsageException(option + " takes a size such as 500MB or 4GB");
    }
    long unit = size.group(2).equals("M") ? 1_000_000 : 1_000_000_000;
    return OptionalLong.of(Long.parseLong(size.group(1)) * unit);
  }

  Warehouse open(List<Path> schema, Optional<Collation> collation, Streams streams) {
    if (folder != null && temporary) {
      throw new UsageException("give -w or --temporary, not both");
    }
    if (!schema.isEmpty() && (folder != null || temporary)) {
      throw new UsageException("--schema takes the place of -w or --temporary, so give only one");
    }
    if (storage.isElsewhere() && (temporary || !schema.isEmpty())) {
      throw new UsageException(
          "--files and --log are for a stored warehouse, not for --temporary or --schema");
    }
    var options =
        new Warehouse.Options(
            Optional.ofNullable(database),
            collation,
            streams::notice,
            size("--memory-limit", memory),
            Warehouse.Caching.ON,
            storage.options(sources.s3.settings(streams)));
    if (!schema.isEmpty()) {
      return Warehouse.ofSchema(Project.of(schema, variables), options);
    }
    return temporary
        ? Warehouse.temporary(options)
        : Warehouse.open(folder == null ? FolderOption.DEFAULT : folder, options);
  }
}
