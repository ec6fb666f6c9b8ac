package dev.waybill.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.catalog.access.Permission;
import dev.waybill.document.PlanDocument;
import dev.waybill.engine.LivePlans;
import dev.waybill.engine.OnFailure;
import dev.waybill.engine.Result;
import dev.waybill.engine.Session;
import dev.waybill.engine.Workload;
import dev.waybill.explain.live.LiveEngine;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.advise.Advisor;
import dev.waybill.server.format.AdviceReport;
import dev.waybill.sql.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans a request's script: as things are, as they might be, or on another engine. */
final class Explains {

  private final Calls calls;
  private final Map<String, LiveEngine> engines;

  Explains(Calls calls, Map<String, LiveEngine> engines) {
    this.calls = calls;
    this.engines = engines;
  }

  void explain(Client client, Input input, JsonGenerator json) {
    if (input.text("engine").isPresent()) {
      elsewhere(client, input.only("sql", "engine", "formats", "timeout", "id"), json);
      return;
    }
    input.only(
        "sql", "analyze", "what_if", "engine", "formats", "branch", "nodes", "timeout", "id");
    String sql = input.required("sql");
    PlanForms forms = new PlanForms(input);
    boolean analyze = input.flag("analyze");
    Optional<Input> whatIf = input.object("what_if");
    if (whatIf.isPresent()) {
      if (analyze) {
        throw Refusal.bad(
            "'what_if' cannot be analysed, since the rows are not where it puts them");
      }
      new WhatIf(calls).compare(client, input, whatIf.get().only("nodes", "tables"), forms, json);
      return;
    }
    calls.read(
        client,
        input,
        (session, job) -> {
          Walk walk = new Walk();
          try {
            walk.through(Script.of(Calls.SOURCE, sql), session);
            if (analyze) {
              walk.measure(session, job);
            }
          } finally {
            walk.skipped(json);
            forms.plans(walk.plans(), json);
          }
          return true;
        });
  }

  /** A request names an engine and never a host, so it can reach only what was configured. */
  private void elsewhere(Client client, Input input, JsonGenerator json) {
    LiveEngine engine = engines.get(input.required("engine"));
    if (engine == null) {
      throw new StatementException(ErrorCode.SOURCE_DENIED, "no engine of that name is configured")
          .withHint("the server's owner can add one with --engine NAME=URL");
    }
    PlanForms forms = new PlanForms(input);
    String sql = input.required("sql");
    calls.read(
        client,
        input,
        (session, job) -> {
          List<PlanDocument> plans = new ArrayList<>();
          try {
            List<String> statements = LivePlans.statements(engine, sql);
            Walk.requireFew(statements.size());
            for (String statement : statements) {
              job.check();
              plans.add(session.explainOn(engine, statement));
            }
          } finally {
            forms.plans(plans, json);
          }
          return true;
        });
  }

  void advise(Client client, Input input, JsonGenerator json) {
    input.only("sql", "branch", "nodes", "timeout", "id");
    Script script = Script.of(Calls.SOURCE, input.required("sql"));
    calls.read(
        client,
        input,
        (session, job) -> {
          session.require(Permission.CONTROL);
          Workload workload = new Workload();
          Walk walk = new Walk();
          session.collect(
              workload,
              script,
              OnFailure.STOP,
              Session.throwing(
                  result -> {
                    if (result instanceof Result.Skipped) {
                      walk.accept(result);
                    }
                  }));
          if (workload.isEmpty()) {
            throw Refusal.bad("there is nothing to advise on: no statement reads or writes rows");
          }
          job.check();
          AdviceReport report = new AdviceReport(session.advise(workload, Advisor.DEFAULT));
          json.writeFieldName("advice");
          json.writeRawValue(report.json());
          json.writeStringField("sql", report.withAlters());
          walk.skipped(json);
          return true;
        });
  }
}
