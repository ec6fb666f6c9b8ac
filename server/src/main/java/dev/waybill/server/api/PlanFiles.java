package dev.waybill.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.document.PlanDocument;
import dev.waybill.engine.SavedPlan;
import java.io.ByteArrayInputStream;
import java.util.List;

/** Reads and compares the plans that a request brings. */
final class PlanFiles {
  private final Calls calls;

  PlanFiles(Calls calls) {
    this.calls = calls;
  }

  void read(Client client, Input input, JsonGenerator json) {
    PlanForms forms = new PlanForms(input.only("plan", "formats"));
    SavedPlan file = file(input, "plan");
    calls.read(
        client,
        input,
        (session, job) -> {
          List<PlanDocument> plans = file.documents();
          Walk.requireFew(plans.size());
          forms.plans(plans, json);
          return true;
        });
  }

  void diff(Client client, Input input, JsonGenerator json) {
    PlanForms forms = new PlanForms(input.only("before", "after", "formats")).ofDiffs();
    SavedPlan before = file(input, "before");
    SavedPlan after = file(input, "after");
    calls.read(
        client,
        input,
        (session, job) -> {
          forms.diff("before", before.document(), "after", after.document(), json);
          return true;
        });
  }

  private static SavedPlan file(Input input, String field) {
    return SavedPlan.read(
        "'" + field + "'", new ByteArrayInputStream(input.required(field).getBytes(UTF_8)));
  }
}
