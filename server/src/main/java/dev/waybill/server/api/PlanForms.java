package dev.waybill.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.document.PlanDocument;
import dev.waybill.engine.PlanText;
import dev.waybill.explain.Format;
import dev.waybill.explain.Palette;
import dev.waybill.explain.PlanJson;
import dev.waybill.explain.diff.PlanDiff;
import java.io.IOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes plans and comparisons in the {@code formats} that a request asks for. */
final class PlanForms {
  private static final Set<Format> OF_DIFFS = EnumSet.of(Format.TREE, Format.JSON, Format.HTML);

  private final Set<Format> formats = EnumSet.noneOf(Format.class);

  PlanForms(Input input) {
    for (String word : input.texts("formats")) {
      formats.add(Input.choice("formats", word, List.of(Format.values())));
    }
    if (formats.isEmpty()) {
      formats.add(Format.JSON);
    }
  }

  /** Refuses those that a comparison does not have. */
  PlanForms ofDiffs() {
    formats.forEach(format -> Input.choice("formats", format.name(), OF_DIFFS));
    return this;
  }

  void plans(List<PlanDocument> plans, JsonGenerator json) throws IOException {
    compared(List.of(), plans, json);
  }

  /** Writes the field {@code plans}, each with how it differs from its real one, if it has one. */
  void compared(List<PlanDocument> real, List<PlanDocument> plans, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart("plans");
    for (int i = 0; i < plans.size(); i++) {
      json.writeStartObject();
      for (Format format : formats) {
        field(format, PlanText.render(List.of(plans.get(i)), format, Palette.PLAIN), json);
      }
      if (i < real.size()) {
        json.writeObjectFieldStart("diff");
        diff("as it is", real.get(i), "what if", plans.get(i), json);
        json.writeEndObject();
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  void diff(
      String first, PlanDocument before, String second, PlanDocument after, JsonGenerator json)
      throws IOException {
    Map<Format, String> texts = PlanText.compare(before, after, diff -> forms(diff, first, second));
    for (Map.Entry<Format, String> text : texts.entrySet()) {
      field(text.getKey(), text.getValue(), json);
    }
  }

  private Map<Format, String> forms(PlanDiff diff, String first, String second) {
    Map<Format, String> texts = new EnumMap<>(Format.class);
    for (Format format : formats) {
      switch (format) {
        case TREE -> texts.put(format, diff.text(Palette.PLAIN));
        case JSON -> texts.put(format, diff.json());
        case HTML -> texts.put(format, diff.html(first, second));
        default -> {}
      }
    }
    return texts;
  }

  private static void field(Format format, String text, JsonGenerator json) throws IOException {
    if (format == Format.JSON) {
      json.writeFieldName("document");
      json.writeRawValue(text);
    } else {
      json.writeStringField(PlanJson.word(format), text);
    }
  }
}
