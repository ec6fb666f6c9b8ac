package dev.waybill.planner.statement;

import dev.waybill.catalog.Catalog;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.planner.advise.Advice;
import dev.waybill.planner.advise.Advisor;
import dev.waybill.planner.advise.WeightedStatement;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Statement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** EXPLAIN, with its ANALYZE and WITH_RECOMMENDATIONS. */
final class Explains {
  private final Planning planning;

  Explains(Planning planning) {
    this.planning = planning;
  }

  Action plan(Statement.Explain explain) {

    Statement statement = explain.statement();
    StatementKind kind = StatementKind.of(statement);
    if (!kind.hasPlan()) {
      String name = kind == StatementKind.PROCEDURAL ? "a procedural statement" : kind.toString();
      throw Errors.error(ErrorCode.UNSUPPORTED, statement.span(), name + " has no plan to explain")
          .withHint(
              "EXPLAIN takes SELECT, INSERT, UPDATE, DELETE, MERGE, COPY INTO, LOAD CSV, CREATE TABLE AS SELECT or CREATE REMOTE TABLE");
    }
    Action.Planned planned = (Action.Planned) planning.action(statement);
    Statement.Explain.Format format =
        Objects.requireNonNullElse(
            explain.format(),
            kind == StatementKind.LOAD_CSV
                ? Statement.Explain.Format.ROWS
                : Statement.Explain.Format.XML);
    Optional<Advice> advice =
        explain.withRecommendations()
            ? Optional.of(advise(statement, planned.plan()))
            : Optional.empty();
    if (!explain.analyze()) {
      return new Action.Explain(planned.plan(), format, advice);
    }
    if (!(planned instanceof Action.Query || planned instanceof Action.Write)
        || planned.plan().fileScan().flatMap(scan -> scan.rejects().folder()).isPresent()) {
      throw Errors.error(
              ErrorCode.UNSUPPORTED,
              statement.span(),
              "EXPLAIN ANALYZE cannot run this "
                  + kind
                  + ": it writes outside the warehouse, which cannot be undone")
          .withHint("use EXPLAIN, or analyse its query alone");
    }
    return new Action.Analyze(planned, format, advice);
  }

  private Advice advise(Statement statement, Plan plan) {
    Function<Catalog, Plan> again =
        other -> ((Action.Planned) planning.again(other).action(statement)).plan();
    return Advisor.FOR_ONE_STATEMENT.advise(
        planning.catalog,
        planning.environment.topology(),
        List.of(new WeightedStatement("the statement", 1, plan, planning.catalog, again)));
  }
}
