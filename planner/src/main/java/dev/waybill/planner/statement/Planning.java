package dev.waybill.planner.statement;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableConstraint;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Values;
import dev.waybill.planner.Optimizer;
import dev.waybill.planner.bind.BoundQuery;
import dev.waybill.planner.bind.Caller;
import dev.waybill.planner.bind.DateFormat;
import dev.waybill.planner.bind.Hints;
import dev.waybill.planner.bind.Names;
import dev.waybill.planner.bind.QueryBinder;
import dev.waybill.planner.error.Errors;
import dev.waybill.planner.estimate.Estimator;
import dev.waybill.planner.place.Costs;
import dev.waybill.sql.tree.Control;
import dev.waybill.sql.tree.Dml;
import dev.waybill.sql.tree.External;
import dev.waybill.sql.tree.LoadCsv;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Option;
import dev.waybill.sql.tree.Query;
import dev.waybill.sql.tree.RoutineStatement;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableChange;
import dev.waybill.sql.tree.Versioning;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** The planning of one statement: what its parts share, and which of them takes it. */
public final class Planning {
  final Catalog catalog;
  final Columns ids = new Columns();
  final QueryBinder binder;
  final Names names;
  final Environment environment;
  final Caller caller;
  final DateFormat dateFormat;
  final Function<Name, UUID> tableIds;
  private Hints hints = Hints.NONE;
  private Optional<Catalog> past = Optional.empty();

  public Planning(Catalog catalog, Environment environment, Caller caller) {
    this(catalog, environment, caller, name -> UUID.randomUUID());
  }

  Planning(Catalog catalog, Environment environment, Caller caller, Function<Name, UUID> tableIds) {
    this.catalog = catalog;
    this.environment = environment;
    this.caller = caller;
    this.dateFormat = DateFormat.of(caller);
    this.tableIds = tableIds;
    this.binder =
        new QueryBinder(catalog, ids, environment.occasion(), caller)
            .finding(environment.locations());
    this.names = binder.names();
  }

  /** Has a write's query read an old state. */
  public void readFrom(Catalog source) {
    past = Optional.of(source);
  }

  /** Binds the query of an INSERT, a CTAS or a SELECT INTO. */
  QueryBinder source() {
    return past.map(
            old ->
                new QueryBinder(old, ids, environment.occasion(), caller)
                    .finding(environment.locations()))
        .orElse(binder);
  }

  Estimator estimator(Catalog over) {
    return new Estimator(over, past);
  }

  public Action action(Statement statement) {
    StatementKind kind = StatementKind.of(statement);
    if (kind == StatementKind.CREATE_VIEW
        || kind == StatementKind.CREATE_TABLE
        || kind == StatementKind.ALTER_TABLE) {
      Lifetimes.refuseVariables(statement);
    }
    Action action = action(kind, statement);
    if (action instanceof Action.Planned planned) {
      dateFormat.require(planned.plan(), statement.span());
    }
    if (kind == StatementKind.CREATE_TABLE || kind == StatementKind.ALTER_TABLE) {
      ObjectName name =
          statement instanceof TableChange change
              ? change.table()
              : ((Statement.CreateTable) statement).name();
      Catalog after = action.withoutRunning(catalog);
      after
          .table(names.qualify(name))
          .ifPresent(table -> Lifetimes.refuseForeignKeys(name, table, after));
    }
    return action;
  }

  private Action action(StatementKind kind, Statement statement) {
    return switch (kind) {
      case CREATE_PROCEDURE, CREATE_FUNCTION ->
          new Action.Define(new Routines(this).create((RoutineStatement.Create) statement));
      case DROP_ROUTINE ->
          new Action.Define(new Routines(this).drop((RoutineStatement.Drop) statement));
      case SELECT -> select((Statement.SelectQuery) statement);
      case INSERT -> new Writes(this).insert((Statement.Insert) statement);
      case UPDATE, DELETE, MERGE -> Edits.plan(this, (Dml) statement);
      case SELECT_INTO -> new Writes(this).selectInto((Dml.SelectInto) statement);
      case CREATE_TABLE_AS_SELECT ->
          new Writes(this).createTableAs((Statement.CreateTableAs) statement);
      case COPY_INTO -> new Loads(this).copy((Statement.CopyInto) statement);
      case LOAD_CSV -> new Loads(this).load((LoadCsv) statement);
      case CREATE_REMOTE_TABLE ->
          new RemoteTables(this).create((Statement.CreateRemoteTable) statement);
      case CREATE_SCHEMA ->
          new Action.Define(new Schemas(this).create((Statement.CreateSchema) statement));
      case CREATE_TABLE ->
          new Action.Define(
              catalog.with(new Tables(this).define((Statement.CreateTable) statement)));
      case TRUNCATE_TABLE, RENAME_OBJECT, ALTER_SCHEMA, ALTER_TABLE, CREATE_INDEX, DROP_INDEX ->
          new TableChanges(this, (TableChange) statement).action();
      case SWITCH -> new Switches(this, (TableChange.Switch) statement).action();
      case CREATE_EXTERNAL_RESOURCE ->
          new Action.Define(
              new ExternalResources(this).create((External.CreateResource) statement));
      case DROP_EXTERNAL_RESOURCE ->
          new Action.Define(new ExternalResources(this).drop((External.DropResource) statement));
      case CREATE_EXTERNAL_TABLE ->
          new Action.Define(
              catalog.with(new ExternalTables(this).create((External.Create) statement)));
      case CREATE_EXTERNAL_TABLE_AS_SELECT ->
          new ExternalTables(this).createAs((External.CreateAs) statement);
      case DROP_EXTERNAL_TABLE ->
          new Action.Define(new Relations(this).drop((External.Drop) statement));
      case ALTER_MATERIALIZED_VIEW ->
          new Action.Define(new Relations(this).alter((Statement.AlterMaterializedView) statement));
      case DBCC ->
          new Action.SpaceUsed(
              Optional.ofNullable(((Statement.ShowSpaceUsed) statement).table()).map(names::table),
              environment.topology());
      case CREATE_VIEW ->
          new Action.Define(new Relations(this).createView((Statement.CreateView) statement));
      case CREATE_STATISTICS ->
          new StatisticsStatements(this).create((Statement.CreateStatistics) statement);
      case UPDATE_STATISTICS ->
          new StatisticsStatements(this).update((Statement.UpdateStatistics) statement);
      // The engine carries these out, and they leave a scratch catalog as it is.
      case BEGIN_TRANSACTION, COMMIT, CREATE_BRANCH, DROP_BRANCH, VACUUM ->
          new Action.Define(catalog);
      case DROP_SCHEMA ->
          new Action.Define(new Schemas(this).drop((Statement.DropSchema) statement));
      case DROP_TABLE ->
          new Action.Define(new Relations(this).drop((Statement.DropTable) statement));
      case SET ->
          throw Errors.unsupported(
              statement.span(),
              "SET " + ((Control.SetOption) statement).name().text().toUpperCase(Locale.ROOT));
      // A script that runs has put the value in its place. One that is only planned has no value.
      case SET_FROM_VARIABLE -> {
        var unused = binder.constant(((Control.SetOptionFrom) statement).value());
        yield new Action.Define(catalog);
      }
      // The setting is the session's: see IdentityInsert.
      case SET_IDENTITY_INSERT -> new Action.Define(catalog);
      case DROP_VIEW -> new Action.Define(new Relations(this).drop((Statement.DropView) statement));
      case DROP_STATISTICS ->
          new Action.Define(
              new StatisticsStatements(this).drop((Statement.DropStatistics) statement));
      case ROLLBACK, USE_BRANCH, MERGE_BRANCH, RESTORE_BRANCH ->
          throw Errors.unsupported(
              statement.span(), StatementKind.of(statement) + " in a script that is only planned");
      case REBUILD -> new Rebuilds(this).rebuild((Versioning.Rebuild) statement);
      case USE -> new Action.Define(new Schemas(this).use((Statement.Use) statement));
      case PROCEDURAL,
          CREATE_LOGIN,
          ALTER_LOGIN,
          DROP_LOGIN,
          CREATE_USER,
          DROP_USER,
          CREATE_ROLE,
          DROP_ROLE,
          ALTER_ROLE,
          GRANT,
          DENY,
          REVOKE,
          EXECUTE_AS,
          REVERT ->
          throw unsupported(statement);
      case EXPLAIN -> new Explains(this).plan((Statement.Explain) statement);
    };
  }

  private static StatementException unsupported(Statement statement) {
    return Errors.unsupported(statement.span(), StatementKind.of(statement).toString());
  }

  private Action select(Statement.SelectQuery select) {
    obeyBesidesTime(select.hints());
    return new Action.Query(query(select.text(), select.query()));
  }

  /** Takes a write's OPTION clause. */
  void obey(List<Option> options) {
    if (past.isEmpty()) {
      PointInTime.refuse(options);
    }
    obeyBesidesTime(options);
  }

  private void obeyBesidesTime(List<Option> options) {
    hints = Hints.ofQuery(options.stream().filter(hint -> !PointInTime.isHint(hint)).toList());
  }

  Plan optimize(String text, Step logical) {
    return optimizer(catalog).plan(text, hints, logical);
  }

  Plan query(String text, Query query) {
    BoundQuery bound = binder.bind(query);
    return optimize(
        text,
        new Step(
            bound.root(),
            new Return(bound.columns(), bound.names(), bound.order(), bound.limit())));
  }

  /**
   * The plan that makes these changes, to a table that may be new. Every write comes through here.
   */
  Action.Write write(String text, Changes changes) {
    Table table = changes.table();
    Step logical = new Validation(this).of(changes).step(catalog.database());
    return new Action.Write(table, plan(text, table, logical));
  }

  /** As {@link dev.waybill.planner.Planner#validation}. */
  public Optional<Plan> validation(String text, Table table, List<TableConstraint> constraints) {
    return new Validation(this).ofStored(text, table, List.of(), constraints);
  }

  /** As {@link dev.waybill.planner.Planner#compaction}. */
  public Plan compaction(String text, Table table) {
    return unchecked(text, table, scan(table));
  }

  /** As {@link dev.waybill.planner.Planner#insertion}. */
  public Plan insertion(Table table, List<List<Expr>> rows) {
    List<Column> columns = scan(table).columns();
    return unchecked("INSERT", table, new Values(columns, rows));
  }

  /** A scan of all of a table, under its own name. */
  Scan scan(Table table) {
    return table.scan(catalog.database(), table.name().name(), ids);
  }

  /** Adds rows that have exactly a table's columns, and tests none of its constraints. */
  Plan unchecked(String text, Table table, Operator rows) {
    return optimize(text, Changes.inserting(table, rows).step(catalog.database()));
  }

  /** Plans a step that uses a table which may be new, or newly defined. */
  Plan plan(String text, Table table, Step logical) {
    return optimizer(catalog.with(table)).plan(text, hints, logical);
  }

  private Optimizer optimizer(Catalog over) {
    return new Optimizer(
        over,
        estimator(over),
        new Costs(environment.topology(), environment.costs()),
        environment.filters(),
        ids);
  }

  /** A fresh start for the same statement, whose query still reads any old state. */
  Planning again(Catalog other) {
    Planning planning = over(other);
    planning.past = past;
    return planning;
  }

  /** A fresh start, for another plan or over another catalog. */
  Planning over(Catalog other) {
    return new Planning(other, environment, caller, tableIds);
  }
}
