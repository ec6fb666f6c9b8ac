package dev.waybill.explain;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.document.Executed;
import dev.waybill.document.LoadTerms;
import dev.waybill.document.PlanDocument;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Writes a receipt as JSON on one line. */
public final class ReceiptJson {
  private ReceiptJson() {}

  public static String render(Optional<PlanDocument> plan, Executed executed) {
    return PlanJson.object(
        json -> {
          if (plan.isPresent()) {
            json.writeFieldName("plan");
            json.writeRawValue(PlanJson.render(plan.get()));
          }
          Optional<LoadRows> load = plan.flatMap(LoadRows::of);
          if (load.isPresent()) {
            PlanJson.objects("explain", load.get().rows(), ReceiptJson::row, json);
          }
          field(executed, json);
        });
  }

  /** Writes the field {@code executed}. */
  public static void field(Executed executed, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("executed");
    executed(executed, json);
    json.writeEndObject();
  }

  private static void row(PlanRow row, JsonGenerator json) throws IOException {
    json.writeStringField("tree", row.tree());
    if (row.depth().isPresent()) {
      json.writeNumberField("depth", row.depth().getAsInt());
    } else {
      json.writeNullField("depth");
    }
    json.writeStringField("node", row.node());
    json.writeFieldName("detail");
    json.writeRawValue(row.detail());
  }

  private static void executed(Executed executed, JsonGenerator json) throws IOException {
    json.writeNumberField("partitions", executed.partitions());
    json.writeNumberField("rows", executed.rows());
    if (executed.sourceBytes().isPresent()) {
      json.writeNumberField("source_bytes", executed.sourceBytes().getAsLong());
    }
    List<Executed.Operator> operators = executed.operators();
    PlanJson.objects(
        "operators",
        operators,
        (operator, out) -> operator(operators.indexOf(operator), operator, out),
        json);
  }

  private static void operator(int id, Executed.Operator operator, JsonGenerator json)
      throws IOException {
    json.writeNumberField("id", id);
    json.writeStringField("node", operator.node());
    json.writeStringField("operator", operator.operator());
    json.writeNumberField("rows", operator.rows());
    time(operator.time(), json);
    json.writeNumberField("partitions", operator.partitions());
    if (operator.node().equals(LoadTerms.CSV_SOURCE)) {
      PlanJson.objects("slices", operator.slices(), ReceiptJson::slice, json);
    }
    if (!operator.checks().isEmpty()) {
      PlanJson.objects("checks", operator.checks(), ReceiptJson::check, json);
    }
  }

  private static void slice(Executed.Slice slice, JsonGenerator json) throws IOException {
    json.writeNumberField("slice", slice.number());
    json.writeNumberField("partition", slice.partition());
    json.writeNumberField("rows", slice.rows());
    json.writeNumberField("elapsed_compute_ns", slice.compute());
    json.writeNumberField("start_ns", slice.start());
    json.writeNumberField("end_ns", slice.end());
  }

  private static void check(Executed.Check check, JsonGenerator json) throws IOException {
    json.writeStringField("check", check.category());
    json.writeStringField("constraint", check.constraint());
    time(check.time(), json);
    if (check.probe().isPresent()) {
      Executed.Probe probe = check.probe().get();
      json.writeNumberField("chunks", probe.chunks());
      json.writeNumberField("files", probe.files());
      json.writeNumberField("files_read", probe.filesRead());
    }
  }

  private static void time(Executed.Time time, JsonGenerator json) throws IOException {
    json.writeNumberField("elapsed_compute_ns", time.compute());
    json.writeNumberField("wall_ns", time.wall());
  }
}
