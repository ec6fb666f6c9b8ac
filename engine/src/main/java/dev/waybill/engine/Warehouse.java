package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.access.Identity;
import dev.waybill.catalog.access.Policy;
import dev.waybill.engine.access.Access;
import dev.waybill.engine.project.Project;
import dev.waybill.engine.project.SchemaFiles;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.Collation;
import dev.waybill.planner.cache.PlanCache;
import dev.waybill.storage.Branch;
import dev.waybill.storage.Commit;
import dev.waybill.storage.StorageOptions;
import dev.waybill.storage.Store;
import dev.waybill.storage.Upkeep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;

/**
 * A database: its tables, views and statistics. It is safe to share between threads, each with a
 * {@link Session} of its own. One that cannot be opened throws a {@link StatementException}.
 */
public final class Warehouse implements AutoCloseable {
  /**
   * How to open a warehouse. A name or collation is given to a new one, and must match one that
   * exists.
   *
   * @param database the first part of three-part names; by default the folder's name
   * @param collation what strings have unless they say otherwise
   * @param notices takes remarks for a person, such as where a new warehouse was created
   * @param memoryLimit the bytes that running plans may hold, beside Java's heap, before they spill
   * @param storage where the log and the files are, if not in the folder
   */
  public record Options(
      Optional<String> database,
      Optional<Collation> collation,
      Consumer<String> notices,
      OptionalLong memoryLimit,
      Caching caching,
      StorageOptions storage) {
    public static final Options DEFAULT =
        new Options(
            Optional.empty(),
            Optional.empty(),
            notice -> {},
            OptionalLong.empty(),
            Caching.ON,
            StorageOptions.DEFAULT);

    public Options withDatabase(String name) {
      return new Options(Optional.of(name), collation, notices, memoryLimit, caching, storage);
    }

    public Options withCollation(Collation changed) {
      return new Options(database, Optional.of(changed), notices, memoryLimit, caching, storage);
    }

    public Options withNotices(Consumer<String> receiver) {
      return new Options(database, collation, receiver, memoryLimit, caching, storage);
    }

    public Options withMemoryLimit(long bytes) {
      return new Options(database, collation, notices, OptionalLong.of(bytes), caching, storage);
    }

    public Options withStorage(StorageOptions changed) {
      return new Options(database, collation, notices, memoryLimit, caching, changed);
    }

    public Options withCaching(Caching changed) {
      return new Options(database, collation, notices, memoryLimit, changed, storage);
    }

    Catalog emptyCatalog(Path folder) {
      String name = database.orElse(Objects.toString(folder.getFileName(), NAMELESS));
      return Catalog.empty(name, collation.orElse(Collation.DEFAULT));
    }
  }

  /**
   * Whether parsed statements, plans and decoded columns are kept for the next time. No result ever
   * is.
   */
  public enum Caching {
    ON,
    OFF
  }

  /** The database's name where no folder gives one. */
  private static final String NAMELESS = "waybill";

  private final Backing backing;
  private final Optional<Path> temporary;
  private final Set<Session> sessions = new LinkedHashSet<>();
  private boolean closed;

  private Warehouse(Backing backing, Optional<Path> temporary) {
    this.backing = backing;
    this.temporary = temporary;
  }

  public static Warehouse open(Path folder) {
    return open(folder, Options.DEFAULT);
  }

  /** The warehouse in a folder. If there is none, it is created at the first write. */
  public static Warehouse open(Path folder, Options options) {
    return new Warehouse(
        Failures.guarded(() -> new FolderBacking(folder, options)), Optional.empty());
  }

  public static Warehouse temporary() {
    return temporary(Options.DEFAULT);
  }

  /** An empty warehouse that is deleted when it is closed. */
  public static Warehouse temporary(Options options) {
    if (options.storage().log().isPresent() || options.storage().files().isPresent()) {
      throw new IllegalArgumentException(
          "a temporary warehouse keeps its log and files in its own folder");
    }
    try {
      Path parent = Files.createTempDirectory("waybill-");
      return new Warehouse(
          new FolderBacking(parent.resolve(NAMELESS), options.withNotices(notice -> {})),
          Optional.of(parent));
    } catch (IOException e) {
      throw new StatementException(
          ErrorCode.IO, "cannot create a temporary warehouse: " + e.getMessage(), e);
    }
  }

  public static Warehouse ofSchema(List<Path> paths) {
    return ofSchema(paths, Options.DEFAULT);
  }

  /**
   * The objects that DDL files, or folders of them, define in any order. It explains statements,
   * and has no rows to run them on. Unless the options name the database, the files' USE does.
   */
  public static Warehouse ofSchema(List<Path> paths, Options options) {
    return ofSchema(Project.of(paths, Map.of()), options);
  }

  /** The same, for a project that has its sqlcmd variables. */
  public static Warehouse ofSchema(Project project, Options options) {
    if (project.paths().isEmpty()) {
      throw new IllegalArgumentException("a schema needs at least one file or folder");
    }
    SchemaFiles files = read(project);
    Path first = project.paths().get(0).toAbsolutePath().normalize();
    Catalog empty =
        new Options(
                options.database().or(files::database),
                options.collation().or(project::collation),
                options.notices(),
                options.memoryLimit(),
                options.caching(),
                options.storage())
            .emptyCatalog(Files.isDirectory(first) ? first : requireNonNull(first.getParent()));
    Catalog catalog = DeepThread.call(() -> files.addTo(empty, options.notices()));
    return new Warehouse(new SchemaBacking(catalog, project), Optional.empty());
  }

  /** Parses a project's files, for {@link Session#apply}. */
  public static SchemaFiles read(Project project) {
    return DeepThread.call(() -> new SchemaFiles(project));
  }

  public Session session() {
    return session(Session.Options.DEFAULT);
  }

  /** A session of the owner, who may do anything. */
  public Session session(Session.Options options) {
    return session(options, () -> Access.ofOwner(backing.ledger()));
  }

  /**
   * A session of a login's user. A wrong name, a wrong password and a login without a user all give
   * the same {@link ErrorCode#LOGIN_FAILED}, after the same slow hash.
   */
  public Session login(String name, String password, Session.Options options) {
    return sessionAs(authenticate(name, password), options);
  }

  /** Checks a password as {@link #login} does, once for any number of sessions. */
  public Identity authenticate(String login, String password) {
    requireOpen();
    return Access.authenticate(backing.ledger(), login, password);
  }

  /** A user as it is now, if there is one of that name. */
  public Optional<Identity> identify(String user) {
    requireOpen();
    Policy policy = backing.ledger().policy();
    return policy.user(user).map(found -> Identity.of(found, policy));
  }

  /** A session of a user, unless it has since been dropped or given another password. */
  public Session sessionAs(Identity identity, Session.Options options) {
    return session(options, () -> Access.of(backing.ledger(), identity));
  }

  /** A session of a user whom the caller has authenticated. REVERT cannot take it to the owner. */
  public Session sessionAs(String user, Session.Options options) {
    return session(options, () -> Access.ofUser(backing.ledger(), user));
  }

  private Session session(Session.Options options, Supplier<Access> signIn) {
    requireOpen();
    Access access = signIn.get();
    synchronized (this) {
      requireOpen();
      Session session = new Session(backing, options, access, this::forget);
      sessions.add(session);
      return session;
    }
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the warehouse is closed");
    }
  }

  /** The branches. There are none until the warehouse is stored. */
  public List<Branch> branches() {
    return Failures.guarded(() -> backing.existing().map(Store::branches).orElse(List.of()));
  }

  /** How often statements have taken a kept plan since the warehouse was opened. */
  public PlanCache.Counts planCache() {
    return backing.caches().plans().counts();
  }

  /** About the bytes of the decoded columns that are kept for the local runner. */
  public long decodedBytes() {
    return backing instanceof FolderBacking stored ? stored.database().decodedBytes() : 0;
  }

  /** The commits that a branch has been at, the newest first. */
  public List<Commit> history(String branch) {
    return Failures.guarded(() -> backing.stored().history(branch));
  }

  /**
   * Copies the warehouse as it is at one moment, while others go on writing, into a new or empty
   * folder. Interrupting the thread stops it.
   */
  public Upkeep.Amount backUp(Path destination) {
    return upkeep(upkeep -> upkeep.backUp(destination));
  }

  /** Looks for damage in the log and in every file that a retained commit needs. */
  public Upkeep.Verdict verify() {
    return upkeep(Upkeep::verify);
  }

  private <T> T upkeep(Function<Upkeep, T> work) {
    return Failures.guarded(
        () -> {
          try (Upkeep upkeep = new Upkeep(backing.stored(), Warehouse::checkInterrupt)) {
            return work.apply(upkeep);
          }
        });
  }

  private static void checkInterrupt() {
    if (Thread.currentThread().isInterrupted()) {
      throw new StatementException(ErrorCode.CANCELLED, "the work was cancelled");
    }
  }

  private synchronized void forget(Session session) {
    sessions.remove(session);
  }

  /** Closes its sessions too, cancelling what they run. */
  @Override
  public void close() {
    List<Session> open;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      open = List.copyOf(sessions);
    }
    open.forEach(Session::close);
    try {
      backing.close();
    } finally {
      temporary.ifPresent(Warehouse::delete);
    }
  }

  private static void delete(Path folder) {
    try {
      PathUtils.deleteDirectory(folder);
    } catch (IOException e) {
      throw new StatementException(
          ErrorCode.IO, "cannot delete the temporary warehouse in " + folder, e);
    }
  }
}
