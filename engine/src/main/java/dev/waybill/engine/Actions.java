package dev.waybill.engine;

import dev.waybill.catalog.Table;
import dev.waybill.catalog.access.Permission;
import dev.waybill.catalog.access.Securable;
import dev.waybill.document.Executed;
import dev.waybill.exec.Cancellation;
import dev.waybill.exec.RemoteCopy;
import dev.waybill.plan.Plan;
import dev.waybill.plan.describe.PlanDescriber;
import dev.waybill.planner.statement.Action;
import dev.waybill.planner.statement.Survey;
import java.util.Optional;

/** Carries out in a transaction what the planner has made of a statement. */
final class Actions {
  private final Transactions transactions;
  private final Cancellation cancellation;

  Actions(Transactions transactions, Cancellation cancellation) {
    this.transactions = transactions;
    this.cancellation = cancellation;
  }

  ScriptRun.Outcome carryOut(Action action, Transaction transaction) {
    if (action instanceof Action.Query query) {
      return new RowStream(query.plan(), transaction, cancellation);
    }
    return ScriptRun.Outcome.of(finish(action, transaction));
  }

  private Result finish(Action action, Transaction transaction) {
    if (action instanceof Action.Explain explain) {
      return ExplainRows.of(
          PlanDescriber.describe(explain.plan()),
          explain.advice(),
          explain.format(),
          transaction.catalog().collation());
    }
    if (action instanceof Action.Analyze analyze) {
      return ExplainRows.of(
          Analysis.of(analyze.plan(), transaction.measure(analyze.measured())),
          analyze.advice(),
          analyze.format(),
          transaction.catalog().collation());
    }
    if (action instanceof Action.Write write) {
      return done(write, transaction.write(write.table(), write.plan()));
    }
    if (action instanceof Action.Rebuild rebuild) {
      Compaction.run(rebuild, transaction);
      return Result.Done.NOTHING;
    }
    if (action instanceof Action.Export export) {
      transactions.requireNone("CREATE REMOTE TABLE cannot run");
      transactions.sources.requireAllowed(transactions.access(), export.login());
      return Result.Done.rows(
          RemoteCopy.run(export.plan(), export.login(), transaction::query, cancellation));
    }
    if (action instanceof Action.Unload unload) {
      transactions.requireNone("CREATE EXTERNAL TABLE AS SELECT cannot run");
      transaction.define(unload.withoutRunning(transaction.catalog()));
      return Result.Done.rows(transaction.unload(unload));
    }
    if (action instanceof Action.Switch switched) {
      new Switching(switched, transaction).run();
      switched.check().ifPresent(plan -> check(plan, transaction));
      return Result.Done.NOTHING;
    }
    if (action instanceof Action.Split split) {
      Switching.split(split, transaction);
      return Result.Done.NOTHING;
    }
    if (action instanceof Action.SpaceUsed asked) {
      SpaceUsed space = new SpaceUsed(transaction, asked.topology());
      return asked
          .table()
          .map(space::of)
          .orElseGet(() -> space.of(transaction.catalog().withoutTemporaries().tables()));
    }
    if (action instanceof Action.Truncate truncate) {
      transaction.truncate(truncate.table());
      truncate.check().ifPresent(plan -> check(plan, transaction));
      return Result.Done.NOTHING;
    }
    if (action instanceof Action.Alter alter) {
      alter(alter, transaction);
      return Result.Done.NOTHING;
    }
    if (action instanceof Action.Measure measure) {
      Table table = measure.table();
      for (Survey survey : measure.surveys()) {
        try (RowStream rows = new RowStream(survey.plan(), transaction, cancellation)) {
          table = survey.record(table, rows.next());
        }
      }
      transaction.define(transaction.catalog().with(table));
      transaction.sketch(table);
      return Result.Done.NOTHING;
    }
    transaction.define(((Action.Define) action).catalog());
    return Result.Done.NOTHING;
  }

  /** A check that fails ends the transaction, and so takes the change back. */
  private void alter(Action.Alter alter, Transaction transaction) {
    alter
        .rewrite()
        .ifPresentOrElse(
            plan -> transaction.rewrite(alter.table(), plan),
            () -> transaction.define(transaction.catalog().with(alter.table())));
    alter.check().ifPresent(plan -> check(plan, transaction));
  }

  private void check(Plan plan, Transaction transaction) {
    transaction.relyOn(plan);
    new RowStream(plan, transaction, cancellation).close();
  }

  Result done(Action.Write write, Executed executed) {
    boolean shown = transactions.access().rights().holds(Permission.SHOWPLAN, Securable.DATABASE);
    return Result.Done.of(new Receipt(Optional.of(write.plan()).filter(plan -> shown), executed));
  }
}
