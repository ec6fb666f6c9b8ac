package dev.waybill.engine;

import dev.waybill.catalog.Catalog;
import dev.waybill.document.Executed;
import dev.waybill.engine.access.Access;
import dev.waybill.engine.script.Context;
import dev.waybill.engine.system.Activity;
import dev.waybill.engine.system.Metadata;
import dev.waybill.engine.system.Request;
import dev.waybill.exec.Cancellation;
import dev.waybill.io.Stores;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.Return;
import dev.waybill.planner.Planner;
import dev.waybill.planner.bind.Caller;
import dev.waybill.planner.cache.ParseCache;
import dev.waybill.planner.lint.NotOnSynapse;
import dev.waybill.planner.statement.Action;
import dev.waybill.planner.statement.Locations;
import dev.waybill.planner.statement.PointInTime;
import dev.waybill.planner.statement.StatementKind;
import dev.waybill.sql.Batch;
import dev.waybill.sql.tree.Control;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.QueryBody;
import dev.waybill.sql.tree.Security;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.Versioning;
import dev.waybill.storage.Branch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Plans statements and has them carried out, in the user's transaction or in their own. */
final class Execution implements ScriptRun.Handler {
  private static final Pattern RUNS_A_PLAN =
      Pattern.compile("(?i)(SELECT|WITH|INSERT|DELETE|COPY|LOAD)\\b");

  private final Backing backing;
  private final Transactions transactions;
  private final Cancellation cancellation;
  private final Actions actions;
  private boolean keepsPlans = true;

  /** For statements that will not come again, and would only crowd out those that will. */
  static Execution once(Backing backing, Transactions transactions, Cancellation cancellation) {
    Execution execution = new Execution(backing, transactions, cancellation);
    execution.keepsPlans = false;
    return execution;
  }

  Execution(Backing backing, Transactions transactions, Cancellation cancellation) {
    this.backing = backing;
    this.transactions = transactions;
    this.cancellation = cancellation;
    this.actions = new Actions(transactions, cancellation);
  }

  /** DuckDB takes as long to open as the parser and planner take to load, so it starts first. */
  @Override
  public List<Batch.Result> read(Batch batch) {
    String text = batch.span().source().text();
    if (RUNS_A_PLAN.matcher(text).region(batch.span().start(), batch.span().end()).lookingAt()) {
      backing.warmUp();
    }
    List<Batch.Result> results = parses().results(batch);
    for (Batch.Result result : results) {
      // Synapse would refuse a branch that is not taken, too.
      if (result instanceof Batch.Parsed parsed && parsed.statement() instanceof Procedural flow) {
        admit(flow);
      }
    }
    if (results.stream()
        .anyMatch(
            result ->
                result instanceof Batch.Parsed parsed
                    && (parsed.statement() instanceof Procedural
                        || StatementKind.of(parsed.statement()).hasPlan()))) {
      backing.warmUp();
    }
    return results;
  }

  @Override
  public int runs(Batch batch) {
    return batch.runs();
  }

  @Override
  public Catalog catalog() {
    return transactions.catalog();
  }

  @Override
  public ParseCache parses() {
    return backing.caches().parses();
  }

  @Override
  public Access access() {
    return transactions.access();
  }

  @Override
  public void beginTransaction() {
    transactions.begin();
  }

  /**
   * A failed transaction allows no reading, but a script can still work out what to do about it.
   */
  @Override
  public ScriptRun.Outcome evaluate(Statement.SelectQuery query, Context context) {
    admit(query);
    return transactions.evaluate(
        cancellation,
        transaction ->
            withSources(
                transaction,
                locations -> {
                  Plan plan = ((Action.Query) plan(query, context, transaction, locations)).plan();
                  if (!plan.reads().isEmpty()) {
                    transactions.requireSound();
                  }
                  if (!plan.reads().isEmpty() || plan.readsMetadata()) {
                    transactions.writeHeld();
                  }
                  return new RowStream(plan, transaction, cancellation);
                }));
  }

  @Override
  public Plan plan(Statement statement, Context context) {
    admit(statement);
    return transactions.look(
        cancellation,
        transaction -> {
          try (Stores stores = transactions.sources.stores()) {
            Locations locations = transactions.sources.locations(access(), stores);
            // Its caller may be listening to the binder, so no kept plan will do.
            Action action = plan(statement, context, transaction, locations, planner -> planner);
            return ((Action.Planned) action).plan();
          } catch (StatementException e) {
            throw access().shown(e, transaction.catalog());
          }
        });
  }

  @Override
  public <T> T inspect(Function<Metadata, T> reader) {
    return transactions.look(
        cancellation,
        transaction ->
            reader.apply(
                access()
                    .metadata(
                        transaction.catalog(),
                        new Activity(
                            backing.requests(),
                            transactions.branch(),
                            transaction::files,
                            transaction::census))));
  }

  @Override
  public ScriptRun.Outcome handle(Statement statement, Context context) {
    Request request = transactions.request(statement, context);
    return Recorded.of(request, () -> handle(statement, context, request));
  }

  private ScriptRun.Outcome handle(Statement statement, Context context, Request request) {
    admit(statement);
    if (transactions.planners().options().strict() && transactions.isOpen()) {
      NotOnSynapse.refuseInTransaction(statement);
    }
    if (transactions.readOnly) {
      ReadOnly.admit(statement);
    }
    WrittenSecrets.refuse(statement);
    if (statement instanceof Security security) {
      return administer(security);
    }
    Optional<SessionSources> set = transactions.sources.after(statement);
    if (set.isPresent()) {
      authorise(statement);
      transactions.sources = set.get();
      return ScriptRun.Outcome.of(Result.Done.NOTHING);
    }
    if (statement instanceof Control.Commit) {
      authorise(statement);
      return commit();
    }
    if (statement instanceof Control.Begin) {
      authorise(statement);
      transactions.begin();
      return ScriptRun.Outcome.of(Result.Done.NOTHING);
    }
    if (statement instanceof Control.Rollback) {
      // Even a session whose user has been dropped can let go of its work.
      transactions.rollback();
      return ScriptRun.Outcome.of(Result.Done.NOTHING);
    }
    if (statement instanceof Versioning versioning && !(statement instanceof Versioning.Rebuild)) {
      authorise(statement);
      return new VersionStatements(backing, transactions, cancellation).run(versioning);
    }
    if (statement instanceof Statement.Explain) {
      transactions.requireNone("EXPLAIN cannot run");
    }
    if (transactions.isOpen()
        && statement instanceof Statement.Insert insert
        && insert.source().body() instanceof QueryBody.Values) {
      Optional<Result> held = hold(insert, context, request);
      if (held.isPresent()) {
        return ScriptRun.Outcome.of(held.get());
      }
    }
    return inTransaction(
        StatementKind.of(statement).toString(),
        transaction -> {
          ScriptRun.Outcome outcome = attempt(statement, context, transaction, request::planned);
          request.measured(transaction.measurements());
          return outcome;
        });
  }

  @Override
  public void admit(Statement statement) {
    if (transactions.planners().options().strict()) {
      NotOnSynapse.refuse(statement);
    }
  }

  private Optional<Result> hold(Statement.Insert insert, Context context, Request request) {
    Deque<Action.Write> planned = new ArrayDeque<>();
    OptionalInt rows;
    try (Stores stores = transactions.sources.stores()) {
      Locations locations = transactions.sources.locations(access(), stores);
      rows =
          transactions.hold(
              cancellation,
              transaction -> {
                planned.add((Action.Write) plan(insert, context, transaction, locations));
                return planned.getLast();
              });
    } catch (StatementException e) {
      throw access().shown(e, catalog());
    }
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    request.planned(planned.getLast());
    return Optional.of(
        actions.done(
            planned.getLast(), new Executed(rows.getAsInt(), OptionalLong.empty(), List.of())));
  }

  private ScriptRun.Outcome inTransaction(
      String kind, Function<Transaction, ScriptRun.Outcome> work) {
    return transactions.run(
        kind,
        cancellation,
        transaction -> {
          try {
            return work.apply(transaction);
          } catch (StatementException e) {
            throw transactions.access().shown(e, transaction.catalog());
          }
        });
  }

  @Override
  public void failed() {
    transactions.doom();
  }

  private ScriptRun.Outcome commit() {
    Catalog catalog = transactions.catalog();
    try {
      return transactions.commit(cancellation);
    } catch (StatementException e) {
      throw transactions.access().shown(e, catalog);
    }
  }

  /** For a statement that names no object, and must work even if the session's branch is gone. */
  private void authorise(Statement statement) {
    transactions.access().authorise(statement, backing.catalog(Branch.MAIN), transactions.branch());
  }

  /** Principals and grants stand outside the commits, so ROLLBACK could not take a change back. */
  private ScriptRun.Outcome administer(Security statement) {
    if (!(statement instanceof Security.ExecuteAs || statement instanceof Security.Revert)) {
      transactions.requireNone(StatementKind.of(statement) + " cannot run");
    }
    transactions.access().carryOut(statement, transactions.catalog(), transactions.branch());
    return ScriptRun.Outcome.of(Result.Done.NOTHING);
  }

  ScriptRun.Outcome attempt(
      Statement statement, Context context, Transaction transaction, Consumer<Action> planned) {
    return withSources(
        transaction,
        locations -> {
          Action action = plan(statement, context, transaction, locations);
          if (transactions.readOnly) {
            ReadOnly.admit(statement, action);
          }
          planned.accept(action);
          return actions.carryOut(action, transaction);
        });
  }

  private ScriptRun.Outcome withSources(
      Transaction transaction, Function<Locations, ScriptRun.Outcome> work) {
    SessionSources sources = transactions.sources;
    try (Stores stores = sources.stores()) {
      transaction.readThrough(sources.intake(stores));
      return work.apply(sources.locations(transactions.access(), stores));
    }
  }

  private Action plan(
      Statement statement, Context context, Transaction transaction, Locations locations) {
    return plan(
        statement,
        context,
        transaction,
        locations,
        keepsPlans ? planner -> planner.remembering(backing.caches().plans()) : planner -> planner);
  }

  private Action plan(
      Statement statement,
      Context context,
      Transaction transaction,
      Locations locations,
      UnaryOperator<Planner> memory) {
    Catalog catalog = catalog(PointInTime.of(statement), transaction);
    Optional<Catalog> source =
        PointInTime.ofSource(statement).map(point -> catalog(Optional.of(point), transaction));
    Action action =
        transactions
            .access()
            .plan(
                statement,
                context,
                catalog,
                transactions.branch(),
                transactions
                    .planners()
                    .finding(locations)
                    .at(context.now())
                    .over(catalog)
                    .andThen(planner -> memory.apply(planner.readingFrom(source))));
    transactions.identityInsert = transactions.identityInsert.after(statement, catalog);
    cancellation.check();
    return action;
  }

  private static Catalog catalog(Optional<PointInTime> past, Transaction transaction) {
    return past.map(
            point -> transaction.past(point).catalog().with(transaction.catalog().temporaries()))
        .orElseGet(transaction::catalog);
  }

  /** Runs a plan that was made earlier, if it is right for the warehouse as it is now. */
  boolean run(Plan plan, Consumer<Result> receiver) {
    ScriptRun.Outcome outcome;
    try {
      outcome = Failures.guarded(() -> start(plan));
    } catch (StatementException e) {
      outcome = unused -> Optional.of(e);
    }
    Optional<StatementException> failure = outcome.handTo(receiver);
    failure.ifPresent(unused -> failed());
    failure.map(Result.Failed::new).ifPresent(receiver);
    return failure.isEmpty();
  }

  private ScriptRun.Outcome start(Plan plan) {
    if (transactions.readOnly && !(plan.last().sink() instanceof Return)) {
      throw ReadOnly.refusal("the plan");
    }
    return inTransaction(
        "a saved plan", transaction -> actions.carryOut(resolve(plan, transaction), transaction));
  }

  private Action resolve(Plan plan, Transaction transaction) {
    Catalog catalog = catalog(PointInTime.of(plan), transaction);
    Function<Caller, Planner> planner = transactions.planners().over(catalog, plan.topology());
    Caller caller = transactions.access().authorise(plan, catalog, transactions.branch(), planner);
    return new Resolver(catalog, planner.apply(caller)).resolve(plan);
  }
}
