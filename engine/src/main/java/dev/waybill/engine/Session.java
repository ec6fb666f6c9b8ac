package dev.waybill.engine;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.access.Permission;
import dev.waybill.catalog.access.Rights;
import dev.waybill.document.PlanDocument;
import dev.waybill.engine.access.Access;
import dev.waybill.engine.project.Project;
import dev.waybill.engine.project.SchemaFiles;
import dev.waybill.engine.script.SessionState;
import dev.waybill.engine.system.SystemViews;
import dev.waybill.exec.Cancellation;
import dev.waybill.explain.live.LiveCall;
import dev.waybill.explain.live.LiveEngine;
import dev.waybill.explain.read.Plans;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.Topology;
import dev.waybill.plan.type.Collation;
import dev.waybill.planner.advise.Advice;
import dev.waybill.planner.advise.Advisor;
import dev.waybill.planner.narrow.DynamicFilters;
import dev.waybill.planner.statement.StatementKind;
import dev.waybill.sql.Script;
import dev.waybill.storage.Branch;
import dev.waybill.storage.IcebergRest;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Runs and explains scripts, one at a time. Outside BEGIN TRANSACTION, each statement commits by
 * itself or changes nothing.
 */
public final class Session implements AutoCloseable {
  /** The system that plans are made for, what runs them, and the branch to start on. */
  public record Options(
      Topology topology,
      RunnerChoice runner,
      String branch,
      DynamicFilters dynamicFilters,
      SourceOptions sources,
      boolean strict) {
    public static final Options DEFAULT =
        new Options(
            Topology.DEFAULT,
            RunnerChoice.LOCAL,
            Branch.MAIN,
            DynamicFilters.ON,
            SourceOptions.DEFAULT,
            false);

    /** A strict session refuses what a Synapse dedicated pool would. */
    public Options withStrict(boolean changed) {
      return new Options(topology, runner, branch, dynamicFilters, sources, changed);
    }

    public Options withTopology(Topology changed) {
      return new Options(changed, runner, branch, dynamicFilters, sources, strict);
    }

    public Options withRunner(RunnerChoice changed) {
      return new Options(topology, changed, branch, dynamicFilters, sources, strict);
    }

    public Options withBranch(String changed) {
      return new Options(topology, runner, changed, dynamicFilters, sources, strict);
    }

    public Options withDynamicFilters(DynamicFilters changed) {
      return new Options(topology, runner, branch, changed, sources, strict);
    }

    public Options withSources(SourceOptions changed) {
      return new Options(topology, runner, branch, dynamicFilters, changed, strict);
    }
  }

  private record Running(DeepThread<?> thread, Runnable cancel) {}

  /**
   * What a protocol tells its clients beside a result. A receiver may ask for it.
   *
   * @param latest the kind of the latest statement that was not procedural
   * @param inCall whether a procedure or dynamic SQL is running
   */
  public record Status(
      int spid,
      Optional<StatementKind> latest,
      boolean inCall,
      boolean noCount,
      boolean formatOnly) {}

  /** What errors call a script that was given as a string. */
  private static final String UNNAMED = "sql";

  private final Backing backing;

  private final Transactions transactions;
  private final SessionState state;
  private final Consumer<Session> onClose;
  private Optional<Running> running = Optional.empty();
  private boolean closed;

  Session(Backing backing, Options options, Access access, Consumer<Session> onClose) {
    this.backing = backing;

    this.transactions = new Transactions(backing, options, access);
    this.state = new SessionState(transactions.number);
    this.onClose = onClose;
  }

  /**
   * Runs a script, and hands over each statement's result before the next begins. The receiver is
   * called on the session's thread while the caller waits. A {@link StatementException} from
   * reading {@link Rows} need not be caught: it comes back as a {@link Result.Failed}. Anything
   * else that the receiver throws ends the script and reaches the caller.
   *
   * @return whether every statement succeeded
   */
  public boolean execute(Script script, OnFailure onFailure, Consumer<Result> receiver) {
    return execute(script, List.of(), onFailure, receiver);
  }

  /** Runs a script in each of whose batches these variables are declared. */
  public boolean execute(
      Script script, List<Parameter> parameters, OnFailure onFailure, Consumer<Result> receiver) {
    Cancellation cancellation = new Cancellation();
    Execution execution = new Execution(backing, transactions, cancellation);
    ScriptRun run =
        new ScriptRun(execution, transactions, state, onFailure, cancellation, receiver);
    return await(() -> run.run(script, List.copyOf(parameters)), cancellation);
  }

  /** Runs a script and returns the number of rows it wrote. The first failure is thrown. */
  public long execute(String sql, Parameter... parameters) {
    AtomicLong written = new AtomicLong();
    execute(
        Script.of(UNNAMED, sql),
        List.of(parameters),
        OnFailure.STOP,
        throwing(
            result -> {
              if (result instanceof Rows rows) {
                rows.forEach(row -> {});
              } else if (result instanceof Result.Done done) {
                written.addAndGet(done.rowsAffected().orElse(0));
              }
            }));
    return written.get();
  }

  /**
   * Adds rows to a table as COPY INTO would, with its permissions, conversions and checks: all of
   * them or none. Gives their number. A failure is thrown.
   */
  public long load(BulkRows rows) {
    Cancellation cancellation = new Cancellation();
    BulkLoad load = new BulkLoad(transactions, direct(cancellation), cancellation);
    return dooming(
        () -> {
          long loaded = load.run(rows);
          state.succeeded(loaded);
          return loaded;
        },
        cancellation);
  }

  /**
   * Does in one write what many runs of a one-row {@code INSERT … VALUES} would do in turn.
   *
   * @param declarations its parameters, as sp_executesql takes them
   * @param runs each run's values, in that order. One that is named just {@code @} fits any.
   * @return false if the statement is of another kind, or a run would fail. Nothing has then
   *     changed, a transaction is still sound, and the runs are the caller's to try one by one.
   */
  public boolean insertAll(String sql, String declarations, List<List<Parameter>> runs) {
    Cancellation cancellation = new Cancellation();
    RepeatedInsert insert = new RepeatedInsert(direct(cancellation));
    return dooming(() -> insert.run(sql, declarations, runs), cancellation);
  }

  private DirectStatement direct(Cancellation cancellation) {
    return new DirectStatement(
        Execution.once(backing, transactions, cancellation), transactions, state);
  }

  private <T> T dooming(Supplier<T> work, Cancellation cancellation) {
    try {
      return await(() -> Failures.guarded(work), cancellation);
    } catch (StatementException e) {
      transactions.doom();
      throw e;
    }
  }

  /** Runs a script and returns its last query's rows, in memory. The first failure is thrown. */
  public Rows query(String sql, Parameter... parameters) {
    Deque<Rows> results = new ArrayDeque<>();
    execute(
        Script.of(UNNAMED, sql),
        List.of(parameters),
        OnFailure.STOP,
        throwing(
            result -> {
              if (result instanceof Rows rows) {
                results.clear();
                results.add(new Rows(rows.columns(), rows.toList()));
              }
            }));
    return last(results, "the script ran, but it has no query");
  }

  /**
   * Plans a script without running it. A statement that has a plan gives {@link Result.Planned}. So
   * do a view's query and all that a procedure holds, on every path and with variables unknown.
   * What cannot be known without running gives {@link Result.Skipped}, and the rest {@link
   * Result.Done}. Statements change only a scratch copy of the catalog.
   *
   * @return whether every statement succeeded
   */
  public boolean explain(Script script, OnFailure onFailure, Consumer<Result> receiver) {
    Cancellation cancellation = new Cancellation();
    ScriptWalk.Listener listener = (place, result) -> receiver.accept(result);
    return walk(script, onFailure, ScriptWalk.Callees.SHOWN, listener, cancellation);
  }

  /**
   * Plans a script as {@link #explain} does, and adds the statements that have plans to a workload.
   */
  public boolean collect(
      Workload workload, Script script, OnFailure onFailure, Consumer<Result> receiver) {
    return walk(
        script,
        onFailure,
        ScriptWalk.Callees.REPEATED,
        workload.collector(receiver),
        new Cancellation());
  }

  /** How to distribute the tables that a workload uses. It needs what {@link #catalog} needs. */
  public Advice advise(Workload workload, Advisor advisor) {
    Catalog catalog = catalog();
    Cancellation cancellation = new Cancellation();
    Topology topology = transactions.planners().options().topology();
    Deque<Advice> advice = new ArrayDeque<>();
    await(
        () ->
            advice.add(
                Failures.guarded(
                    () -> advisor.advise(catalog, topology, workload.statements(cancellation)))),
        cancellation);
    return advice.getLast();
  }

  boolean walk(
      Script script,
      OnFailure onFailure,
      ScriptWalk.Callees callees,
      ScriptWalk.Listener listener,
      Cancellation cancellation) {
    Rehearsal rehearsal = new Rehearsal(transactions, state.settings());
    ScriptWalk walk = new ScriptWalk(rehearsal, onFailure, callees, cancellation, listener);
    boolean declared = project().filter(project -> project.holds(script)).isPresent();
    return await(() -> declared ? walk.declaration(script) : walk.script(script), cancellation);
  }

  /** The files that the warehouse was read from, if it was. */
  public Optional<Project> project() {
    return backing.project();
  }

  /** Creates a project's objects in one commit, or else none. It needs CONTROL on the database. */
  public Deployment apply(SchemaFiles files) {
    if (transactions.readOnly) {
      throw ReadOnly.refusal("applying a project");
    }
    Cancellation cancellation = new Cancellation();
    return await(new Deployer(backing, transactions, cancellation, files)::run, cancellation);
  }

  /** The last plan of a script. The first failure is thrown. */
  public Result.Planned explain(String sql) {
    Deque<Result.Planned> plans = new ArrayDeque<>();
    explain(
        Script.of(UNNAMED, sql),
        OnFailure.STOP,
        throwing(
            result -> {
              if (result instanceof Result.Planned planned) {
                plans.add(planned);
              }
            }));
    return last(plans, "the script has no statement that has a plan");
  }

  /** Asks another engine for a plan, as {@link LivePlans} does. It needs SHOWPLAN. */
  public PlanDocument explainOn(LiveEngine engine, String statement) {
    require(Permission.SHOWPLAN);
    LiveCall call = new LiveCall();
    return await(() -> LivePlans.of(engine, statement, call), call::cancel);
  }

  /**
   * Runs one query or write as EXPLAIN ANALYZE does, and gives its plan with the measurements.
   * Nothing is published.
   */
  public PlanDocument analyze(String statement) {
    String sql = "EXPLAIN ANALYZE (FORMAT JSON) " + statement;
    if (Script.of(UNNAMED, sql).batches().stream().mapToInt(batch -> batch.results().size()).sum()
        > 1) {
      throw new StatementException(
          ErrorCode.INVALID_QUERY, "only one statement can be analysed at a time");
    }
    String json = String.valueOf(query(sql).toList().get(0).get(0));
    return Plans.read(UNNAMED, json.getBytes(StandardCharsets.UTF_8)).get(0);
  }

  /**
   * Runs a plan from {@link #explain} or a {@link SavedPlan}, on the topology that it was made for,
   * and hands over its result as {@link #execute} does. It fails if a table that it reads or writes
   * has changed since.
   *
   * @return whether it succeeded
   */
  public boolean run(Plan plan, Consumer<Result> receiver) {
    Cancellation cancellation = new Cancellation();
    return await(
        () -> new Execution(backing, transactions, cancellation).run(plan, receiver), cancellation);
  }

  /** Runs a plan and returns its result, with any rows in memory. A failure is thrown. */
  public Result run(Plan plan) {
    Deque<Result> results = new ArrayDeque<>();
    run(
        plan,
        throwing(
            result ->
                results.add(
                    result instanceof Rows rows
                        ? new Rows(rows.columns(), rows.toList())
                        : result)));
    return results.getLast();
  }

  /** A receiver that throws a failure to whoever ran the script, and passes the rest on. */
  public static Consumer<Result> throwing(Consumer<Result> receiver) {
    return result -> {
      if (result instanceof Result.Failed failed) {
        throw failed.error();
      }
      receiver.accept(result);
    };
  }

  private static <T> T last(Deque<T> results, String complaint) {
    if (results.isEmpty()) {
      throw new StatementException(ErrorCode.INVALID_QUERY, complaint);
    }
    return results.getLast();
  }

  private <T> T await(Supplier<T> work, Cancellation cancellation) {
    return await(work, cancellation::cancel);
  }

  private <T> T await(Supplier<T> work, Runnable cancel) {
    DeepThread<T> thread;
    synchronized (this) {
      requireOpen();
      if (running.isPresent()) {
        throw new IllegalStateException("the session is running a script; start another session");
      }
      thread = DeepThread.start(work);
      running = Optional.of(new Running(thread, cancel));
    }
    try {
      return thread.result(cancel);
    } finally {
      synchronized (this) {
        running = Optional.empty();
      }
    }
  }

  /**
   * Ends the running script, if there is one, with a CANCELLED failure. Any thread may call it, and
   * interrupting the thread that waits does the same.
   */
  public void cancel() {
    running().ifPresent(script -> script.cancel.run());
  }

  /**
   * The warehouse's objects as they are now. They show data, so this needs CONTROL on the database.
   */
  public Catalog catalog() {
    requireOpen();
    Catalog catalog = transactions.catalog();
    transactions.access().require(Permission.CONTROL, catalog, branch());
    return catalog;
  }

  /** Fails unless the user holds a permission on the database. */
  public void require(Permission permission) {
    transactions.access().require(permission, transactions.catalog(), branch());
  }

  /** Answers a client of Iceberg's REST catalog, with the user's permissions. */
  public IcebergRest.Reply icebergRest(IcebergRest.Request request) {
    requireOpen();
    return Failures.guarded(
        () ->
            backing
                .existing()
                .map(
                    store ->
                        new IcebergRest(store, transactions.access().rights(), branch())
                            .answer(request))
                .orElseGet(IcebergRest.Reply::noWarehouse));
  }

  /** Those of the objects that the user sees whose names are wanted. */
  public Overview overview(Predicate<Name> wanted) {
    return await(
        () ->
            Failures.guarded(
                () ->
                    SystemViews.overview(
                        transactions.catalog(), transactions.access().rights(), wanted)),
        new Cancellation());
  }

  /**
   * From now on, refuses whatever would change anything but the session's temporary tables, be it
   * in a procedure, in dynamic SQL or in a saved plan. EXPLAIN of a write is a read.
   */
  public void forbidWrites() {
    transactions.readOnly = true;
  }

  /** The name of the user that the next statement would run as. */
  public String user() {
    return transactions.access().user().name();
  }

  public Status status() {
    return new Status(
        state.spid(),
        transactions.latest,
        state.inCall(),
        state.settings().noCount(),
        state.settings().results().formatOnly());
  }

  /** The warehouse's name as a database. */
  public String database() {
    return transactions.catalog().database();
  }

  /** What strings have unless they say otherwise. */
  public Collation collation() {
    return transactions.collation();
  }

  /** The branch that statements read and write. */
  public String branch() {
    return transactions.branch();
  }

  /** Whether BEGIN TRANSACTION has run, and neither COMMIT nor ROLLBACK since. */
  public boolean inTransaction() {
    return transactions.isOpen();
  }

  /**
   * The schemas, tables, views and columns that the user sees, each once and in order, for
   * completion.
   */
  public List<String> names() {
    requireOpen();
    Catalog catalog = transactions.catalog();
    Rights rights = transactions.access().rights();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(catalog.schemas());
    catalog.relations().values().stream()
        .filter(rights::sees)
        .forEach(seen -> names.add(seen.name().name()));
    catalog.tables().stream()
        .filter(rights::sees)
        .forEach(table -> table.columns().forEach(column -> names.add(column.name())));
    return List.copyOf(names);
  }

  private synchronized Optional<Running> running() {
    return running;
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the session is closed");
    }
  }

  /**
   * Cancels the running script, waits for it to end, rolls back an open transaction and drops the
   * temporary tables.
   */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    cancel();
    running().ifPresent(script -> script.thread.await(() -> {}));
    transactions.close();
    onClose.accept(this);
  }
}
