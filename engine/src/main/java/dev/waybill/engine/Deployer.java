package dev.waybill.engine;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Relation;
import dev.waybill.catalog.access.Permission;
import dev.waybill.engine.project.SchemaFiles;
import dev.waybill.engine.script.Context;
import dev.waybill.exec.Cancellation;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.bind.Variables;
import dev.waybill.planner.error.Errors;
import dev.waybill.planner.lint.NotOnSynapse;
import dev.waybill.planner.statement.Declarations;
import dev.waybill.sql.tree.Creation;
import dev.waybill.sql.tree.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Creates a project's objects in one commit, or none of them. */
final class Deployer {
  private static final String SUMMARY = "APPLY";

  private final Transactions transactions;
  private final Execution execution;
  private final Cancellation cancellation;
  private final SchemaFiles files;
  private final Context context = new Context(Variables.NONE, OptionalInt.empty(), Instant.now());
  private final List<StatementException> failures = new ArrayList<>();
  private final List<Relation> created = new ArrayList<>();

  Deployer(
      Backing backing, Transactions transactions, Cancellation cancellation, SchemaFiles files) {
    this.transactions = transactions;
    this.execution = new Execution(backing, transactions, cancellation);
    this.cancellation = cancellation;
    this.files = files;
  }

  Deployment run() {
    transactions.requireNone("a project cannot be applied");
    transactions
        .access()
        .require(Permission.CONTROL, transactions.catalog(), transactions.branch());
    List<Result> results = new ArrayList<>();
    try {
      var unused =
          Failures.guarded(
                  () ->
                      transactions.alone(
                          transactions.branch(), SUMMARY, cancellation, this::attempt))
              .handTo(results::add);
    } catch (StatementException e) {
      if (!failures.contains(e)) {
        failures.add(e);
      }
      return new Deployment(List.of(), Optional.empty(), List.copyOf(failures));
    }
    return new Deployment(List.copyOf(created), ((Result.Done) results.get(0)).commit(), List.of());
  }

  private ScriptRun.Outcome attempt(Transaction transaction) {
    failures.clear();
    failures.addAll(files.faults());
    Catalog before = transaction.catalog();
    Declarations.Built built = files.declarations().build(before, failures::add);
    built.modules().forEach(module -> check(module, built.catalog()));
    if (transactions.planners().options().strict()) {
      files.declarations().all().forEach(each -> collect(() -> NotOnSynapse.refuse(each)));
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    transaction.define(built.catalog());
    for (Statement.Insert fill : built.fills()) {
      var unused =
          Errors.at(fill.span(), () -> execution.attempt(fill, context, transaction, action -> {}));
    }
    created.clear();
    built.catalog().relations().values().stream()
        .filter(made -> !before.relation(made.name()).equals(Optional.of(made)))
        .forEach(created::add);
    return ScriptRun.Outcome.of(Result.Done.NOTHING);
  }

  /**
   * Plans a view's or routine's definition once all else is there, so that order does not matter.
   */
  private void check(Declarations.Module module, Catalog catalog) {
    cancellation.check();
    Catalog others = module.mode() == Creation.CREATE ? catalog.without(module.name()) : catalog;
    collect(
        () -> {
          WrittenSecrets.refuse(module.statement());
          var unused =
              transactions
                  .access()
                  .plan(
                      module.statement(),
                      context,
                      others,
                      transactions.branch(),
                      transactions.planners().over(others));
        });
  }

  private void collect(Runnable work) {
    try {
      work.run();
    } catch (StatementException e) {
      failures.add(e);
    }
  }
}
