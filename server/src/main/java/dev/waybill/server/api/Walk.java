package dev.waybill.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.document.PlanDocument;
import dev.waybill.engine.Measurer;
import dev.waybill.engine.OnFailure;
import dev.waybill.engine.Result;
import dev.waybill.engine.Session;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.server.Job;
import dev.waybill.sql.Script;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What planning a request's script gave, up to its first failure. */
final class Walk implements Consumer<Result> {
  private static final int MOST_PLANS = 200;

  private final List<Result> results = new ArrayList<>();
  private int plans;

  static void requireFew(int plans) {
    if (plans > MOST_PLANS) {
      throw new StatementException(
          ErrorCode.LIMIT_EXCEEDED, "one request explains at most " + MOST_PLANS + " statements");
    }
  }

  /** A failure is thrown, and what came before it is kept. */
  Walk through(Script script, Session session) {
    session.explain(script, OnFailure.STOP, Session.throwing(this));
    return this;
  }

  @Override
  public void accept(Result result) {
    if (result instanceof Result.Planned) {
      plans++;
      requireFew(plans);
    }
    results.add(result);
  }

  void measure(Session session, Job job) {
    Measurer measurer = new Measurer(session);
    for (int i = 0; i < results.size(); i++) {
      job.check();
      results.set(i, measurer.measured(results.get(i)));
    }
  }

  List<PlanDocument> plans() {
    return all(Result.Planned.class).stream().map(Result.Planned::document).toList();
  }

  private <T> List<T> all(Class<T> kind) {
    return results.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Writes the field {@code skipped}. */
  void skipped(JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("skipped");
    for (Result.Skipped skipped : all(Result.Skipped.class)) {
      json.writeStartObject();
      json.writeNumberField("line", skipped.position().line());
      json.writeNumberField("column", skipped.position().column());
      json.writeStringField("reason", skipped.reason());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
