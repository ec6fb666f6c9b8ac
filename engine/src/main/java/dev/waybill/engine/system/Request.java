package dev.waybill.engine.system;

import dev.waybill.exec.Measurement;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.statement.Action;
import dev.waybill.sql.tree.Dml;
import dev.waybill.sql.tree.External;
import dev.waybill.sql.tree.Option;
import dev.waybill.sql.tree.RoutineStatement;
import dev.waybill.sql.tree.Secrets;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import java.lang.ref.SoftReference;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One statement that a session has run or is running. Other threads read it at any time. */
public final class Request {
  /** What the views show of a text, as on Synapse. */
  static final int SHOWN = 4_000;

  /** How it ended. */
  record End(Instant time, String status, OptionalLong rows) {}

  final long id;
  final long session;
  final int user;

  /** Whether it is part of a procedure, whose caller need not be allowed to read it. */
  final boolean inProcedure;

  final Instant submitted = Instant.now();
  final Optional<String> label;

  /** More than is shown, so that a secret that straddles the cut is still recognised. */
  private final String text;

  private volatile Optional<Instant> compiled = Optional.empty();
  private volatile SoftReference<@Nullable Plan> plan = new SoftReference<>(null);
  private volatile boolean governed;
  private volatile Optional<End> end = Optional.empty();
  private volatile List<Measurement> measurements = List.of();

  Request(long id, long session, int user, boolean inProcedure, Statement statement) {
    this.id = id;
    this.session = session;
    this.user = user;
    this.inProcedure = inProcedure;
    this.label = label(statement);
    Span span = statement.span();
    // A routine's body may build a password in ways that no pattern would find.
    int last =
        statement instanceof RoutineStatement.Create routine
            ? routine.name().span().end()
            : Math.min(span.end(), span.start() + 2 * SHOWN);
    this.text = new Span(span.source(), span.start(), last).text();
  }

  /** Its OPTION (LABEL = …). */
  public static Optional<String> label(Statement statement) {
    List<Option> hints = List.of();
    if (statement instanceof Statement.SelectQuery select) {
      hints = select.hints();
    } else if (statement instanceof Statement.Insert insert) {
      hints = insert.hints();
    } else if (statement instanceof Dml dml) {
      hints = dml.hints();
    } else if (statement instanceof Statement.CreateTableAs create) {
      hints = create.hints();
    } else if (statement instanceof Statement.CopyInto copy) {
      hints = copy.hints();
    } else if (statement instanceof Statement.CreateRemoteTable create) {
      hints = create.hints();
    } else if (statement instanceof External.CreateAs create) {
      hints = create.hints();
    }
    return hints.stream()
        .filter(hint -> hint.name().equals("LABEL"))
        .flatMap(hint -> Stream.ofNullable(hint.value()))
        .map(value -> value.text())
        .findFirst();
  }

  /** Planning is over. A plan is kept only while there is memory to spare. */
  public void planned(Action action) {
    governed =
        action instanceof Action.Planned work
            && !(action instanceof Action.Explain)
            && !(action instanceof Action.Query && work.plan().reads().isEmpty());
    compiled = Optional.of(Instant.now());
    if (action instanceof Action.Planned planned && !(action instanceof Action.Explain)) {
      plan = new SoftReference<>(planned.plan());
    }
  }

  public void measured(List<Measurement> steps) {
    measurements = steps;
  }

  /** That of the step at this place in the plan, counted from 1. */
  Optional<Measurement> measurement(int step) {
    return measurements.stream().filter(each -> each.step() == step).findFirst();
  }

  public void succeeded(OptionalLong rows) {
    end = Optional.of(new End(Instant.now(), "Completed", rows));
  }

  public void failed(Throwable failure) {
    boolean cancelled =
        failure instanceof StatementException known && known.code() == ErrorCode.CANCELLED;
    end =
        Optional.of(
            new End(Instant.now(), cancelled ? "Cancelled" : "Failed", OptionalLong.empty()));
  }

  void forgetPlan() {
    plan.clear();
    measurements = List.of();
  }

  Optional<Plan> plan() {
    return Optional.ofNullable(plan.get());
  }

  /** Whether it reads or writes a table's rows, for which a pool would give it resources. */
  boolean isGoverned() {
    return governed;
  }

  Optional<Instant> compiled() {
    return compiled;
  }

  Optional<End> end() {
    return end;
  }

  String command() {
    return shown(text, SHOWN);
  }

  /** The start of a text, with stars in place of its secrets. */
  static String shown(String text, int length) {
    String masked = Secrets.mask(text.substring(0, Math.min(text.length(), length + SHOWN)));
    if (masked.length() <= length) {
      return masked;
    }
    return masked.substring(0, length - (Character.isLowSurrogate(masked.charAt(length)) ? 1 : 0));
  }
}
