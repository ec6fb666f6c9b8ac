package dev.waybill.exec;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Write;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** The SQL of one step over one set of distributions, for every runner that really moves rows. */
final class Delivery {
  private final Workspace workspace;
  private final StepSql sql;

  Delivery(Workspace workspace, StepSql sql) {
    this.workspace = workspace;
    this.sql = sql;
  }

  /** A query for the step's columns, and then the {@code distribution} that each row goes to. */
  String rows(Step step, Share share) {
    return "SELECT %s%s AS distribution FROM (FROM (%s)%s)"
        .formatted(
            step.columns().stream()
                .map(column -> typed(column) + " AS " + sql.name(column) + ", ")
                .collect(joining()),
            destination(step, share),
            Reshaping.query(step, share, sql),
            cut(step));
  }

  /** A bare NULL has no type in the engine. */
  private String typed(Column column) {
    return EngineSql.cast(sql.name(column), column.type().engineType());
  }

  /** Unless a row is dealt out, it stays in the set that made it. */
  private String destination(Step step, Share share) {
    String first = share.members().first().toString();
    if (step.sink() instanceof Write write && write.edit().isPresent()) {
      // A file is written again as a whole, so all its changes must meet.
      String position = EngineSql.cast(sql.name(write.edit().get().position()), "BIGINT");
      return "COALESCE(%s %% %s, %s)"
          .formatted(Positions.place(position), share.distributions(), first);
    }
    if (!(step.sink() instanceof Move move) || !move.kind().distributes()) {
      return first;
    }
    return move.keys().isEmpty()
        ? "(row_number() OVER () + " + first + ") % " + share.distributions()
        : StepSql.distribution(move.keys(), this::typed, share.distributions());
  }

  /** No set sends the control node more rows than the whole result may have. */
  private String cut(Step step) {
    return step.sink() instanceof Return sink && sink.limit().isPresent()
        ? sql.orderAndLimit(sink)
        : "";
  }

  /** A step's rows as files, with their size if it was measured. */
  record Packed(List<Batches.Batch> batches, Tally tally) {}

  /** Runs a step into files, by its readers' sets, or else all for partition 0. */
  Packed pack(Step step, Share share, Optional<Sets> readers, boolean measured, Batches batches) {
    String from = measured ? workspace.keep(rows(step, share)) : "(" + rows(step, share) + ")";
    boolean dealt =
        step.sink() instanceof Move
            || (step.sink() instanceof Write write && write.edit().isPresent());
    List<Batches.Batch> files =
        batches.write(
            workspace,
            step.columns(),
            sql,
            from,
            readers.filter(sets -> dealt && sets.count() > 1).map(Sets::sql),
            readers.map(sets -> sets.of(share.members().first())).orElse(0));
    if (!measured) {
      return new Packed(files, Tally.NONE);
    }
    Tally tally = tally(step, from);
    workspace.drop(from);
    return new Packed(files, tally);
  }

  /** Counts a table of a step's {@link #rows}. */
  Tally tally(Step step, String table) {
    return workspace
        .all(
            "SELECT distribution, count(*), " + bytes(step) + " FROM " + table + " GROUP BY 1",
            row -> new Tally(Map.of(row.getInt(1), row.getLong(2)), row.getLong(3)))
        .stream()
        .reduce(Tally.NONE, Tally::plus);
  }

  private String bytes(Step step) {
    StringJoiner sum =
        new StringJoiner(", ", "CAST(list_sum([0, ", "]) AS BIGINT)").setEmptyValue("0");
    for (Column column : step.columns()) {
      SqlType type = column.type();
      String name = sql.name(column);
      sum.add(
          StepSql.length(type, name)
              .map(length -> "sum(" + length + ")")
              .orElse("count(" + name + ") * " + type.width()));
    }
    return sum.toString();
  }
}
