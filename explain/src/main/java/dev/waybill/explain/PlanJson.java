package dev.waybill.explain;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import dev.waybill.document.Finding;
import dev.waybill.document.Metric;
import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes a document, or a part of one, as JSON on one line. */
public final class PlanJson {
  /** The planner limits how deep a plan is. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  /** Writes the fields of an object. */
  public interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  /** Writes the fields of one element of an array. */
  public interface Element<T> {
    void write(T element, JsonGenerator json) throws IOException;
  }

  private PlanJson() {}

  static String render(PlanDocument document) {
    return object(
        json -> {
          heading(document, json);
          json.writeFieldName("root");
          node(document.root(), json);
          objects("findings", document.findings(), PlanJson::finding, json);
        });
  }

  public static String object(Fields fields) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Writes a field that is an array of objects. */
  public static <T> void objects(
      String name, List<T> elements, Element<T> fields, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart(name);
    for (T element : elements) {
      json.writeStartObject();
      fields.write(element, json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  static void heading(PlanDocument document, JsonGenerator json) throws IOException {
    json.writeNumberField("format", PlanDocument.FORMAT);
    json.writeStringField("engine", document.engine());
    json.writeStringField("statement", document.statement());
  }

  public static void finding(Finding finding, JsonGenerator json) throws IOException {
    json.writeStringField("rule", finding.rule());
    json.writeStringField("severity", word(finding.severity()));
    json.writeStringField("message", finding.message());
    json.writeStringField("fix", finding.fix());
    json.writeStringField("subject", finding.subject());
    json.writeArrayFieldStart("nodes");
    for (int node : finding.nodes()) {
      json.writeNumber(node);
    }
    json.writeEndArray();
  }

  /** A node's fields, short of its label and children. */
  static void facts(PlanNode node, JsonGenerator json) throws IOException {
    json.writeStringField("role", word(node.role()));
    json.writeObjectFieldStart("details");
    for (Map.Entry<String, String> detail : node.details().entrySet()) {
      json.writeStringField(detail.getKey(), detail.getValue());
    }
    json.writeEndObject();
    objects("metrics", node.metrics(), PlanJson::metric, json);
  }

  private static void metric(Metric metric, JsonGenerator json) throws IOException {
    json.writeStringField("name", metric.name());
    number("value", metric.value(), json);
    json.writeStringField("unit", metric.unit());
    json.writeStringField("kind", word(metric.kind()));
  }

  /** Writes a field with a number in full, and no exponent. */
  public static void number(String name, double value, JsonGenerator json) throws IOException {
    json.writeFieldName(name);
    json.writeNumber(Figures.full(value));
  }

  private static void node(PlanNode node, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("label", node.label());
    facts(node, json);
    json.writeArrayFieldStart("children");
    for (PlanNode child : node.children()) {
      node(child, json);
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
