package dev.waybill.explain.diff;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.explain.PlanJson;
import dev.waybill.explain.shape.Site;
import java.io.IOException;
import java.util.Optional;

/** Writes a comparison for programs. Unchanged nodes are left out. */
final class DiffJson {
  private DiffJson() {}

  static String write(PlanDiff diff) {
    return PlanJson.object(
        json -> {
          json.writeNumberField("format", 1);
          json.writeBooleanField("same", diff.same());
          PlanJson.objects("totals", Total.of(diff.before, diff.after), DiffJson::total, json);
          if (diff.clocks().isPresent()) {
            json.writeObjectFieldStart("current_timestamp");
            json.writeStringField("before", diff.clocks().get().get(0).toString());
            json.writeStringField("after", diff.clocks().get().get(1).toString());
            json.writeEndObject();
          }
          PlanJson.objects(
              "changes",
              diff.changes().stream().filter(change -> change.kind() != Change.Kind.SAME).toList(),
              DiffJson::change,
              json);
          PlanJson.objects(
              "new_findings", PlanDiff.only(diff.after, diff.before), PlanJson::finding, json);
          PlanJson.objects(
              "gone_findings", PlanDiff.only(diff.before, diff.after), PlanJson::finding, json);
        });
  }

  private static void total(Total total, JsonGenerator json) throws IOException {

    json.writeStringField("name", total.after().name());
    PlanJson.number("before", total.before().value(), json);
    PlanJson.number("after", total.after().value(), json);
    if (!total.counted()) {
      json.writeStringField("unit", total.after().unit());
      json.writeStringField("kind", PlanJson.word(total.after().kind()));
    }
  }

  private static void change(Change change, JsonGenerator json) throws IOException {

    json.writeStringField("change", PlanJson.word(change.kind()));
    side("before", change.before(), json);
    side("after", change.after(), json);
    PlanJson.objects("details", change.facts(), DiffJson::fact, json);
  }

  private static void fact(Change.Fact fact, JsonGenerator json) throws IOException {
    json.writeStringField("name", fact.name());
    json.writeStringField("before", fact.before());
    json.writeStringField("after", fact.after());
  }

  private static void side(String name, Optional<Site> site, JsonGenerator json)
      throws IOException {
    if (site.isPresent()) {
      json.writeObjectFieldStart(name);
      json.writeNumberField("node", site.get().index());
      json.writeStringField("label", site.get().node().label());
      json.writeEndObject();
    }
  }
}
