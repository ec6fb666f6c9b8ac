package dev.waybill.server.format;

import static dev.waybill.explain.Figures.bytes;
import static dev.waybill.explain.Figures.count;
import static java.util.function.UnaryOperator.identity;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.catalog.Catalog;
import dev.waybill.explain.Figures;
import dev.waybill.explain.PlanJson;
import dev.waybill.explain.Printable;
import dev.waybill.planner.advise.Advice;
import dev.waybill.planner.advise.AdviceScript;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Advice as a script whose comments give the figures, or as JSON. */
public final class AdviceReport {
  private static final int MOST_STATEMENTS = 5;

  /** A commonest key's share of the rows, against one distribution's, that is worth a word. */
  private static final double NOTABLE_SKEW = 0.1;

  private final Advice advice;

  public AdviceReport(Advice advice) {
    this.advice = advice;
  }

  public String withAlters() {
    List<String> lines = summary();
    if (!advice.changes().isEmpty()) {
      lines.addAll(List.of("", "BEGIN TRANSACTION;"));
      advice.changes().forEach(choice -> lines.add(AdviceScript.alter(choice)));
      lines.add("COMMIT;");
    }
    return String.join("\n", lines);
  }

  public String withCopies(Catalog catalog) {
    List<String> lines = summary();
    for (Advice.Choice choice : advice.changes()) {
      lines.add("");
      lines.add(
          comment("The old " + choice.table().name() + " is renamed, and these stay with it:"));
      AdviceScript.leftBehind(choice.table(), catalog)
          .forEach(lost -> lines.add(comment("  " + lost)));
      lines.addAll(AdviceScript.copy(choice, catalog));
    }
    return String.join("\n", lines);
  }

  private List<String> summary() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Advice for %s on %s and %s. All sizes are estimates."
            .formatted(
                count(advice.statements().size(), "statement"),
                count(advice.topology().nodes(), "node"),
                count(advice.topology().distributions(), "distribution")));
    lines.add("");
    lines.addAll(
        aligned(
            List.of(
                List.of("", "now", "advised", ""),
                List.of("Bytes moved", bytes(advice.before()), bytes(advice.after()), ""),
                List.of(
                    "Replicated, on each node",
                    bytes(advice.replicasBefore()),
                    bytes(advice.replicasAfter()),
                    "budget %s, of %s of data"
                        .formatted(bytes(advice.replicaLimit()), bytes(advice.dataBytes()))))));
    section(
        lines,
        List.of("Table", "size", "now", "advised", ""),
        advice.tables().stream().map(this::row));
    List<Advice.Effect> bySaving =
        advice.statements().stream()
            .sorted(Comparator.comparingDouble(effect -> -Math.abs(effect.saved())))
            .toList();
    section(
        lines,
        List.of("Gains most", "weight", "now", "advised"),
        bySaving.stream().filter(e -> e.saved() > 0).limit(MOST_STATEMENTS).map(AdviceReport::row));
    section(
        lines,
        List.of("Loses most", "weight", "now", "advised"),
        bySaving.stream().filter(e -> e.saved() < 0).limit(MOST_STATEMENTS).map(AdviceReport::row));
    for (String note : notes()) {
      lines.addAll(List.of("", note));
    }
    lines.replaceAll(AdviceReport::comment);
    return lines;
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>();
    List<String> guesses = advice.tables().stream().flatMap(t -> t.guesses().stream()).toList();
    if (!guesses.isEmpty()) {
      notes.add("Sizes or skew are guessed: " + Figures.list(guesses) + ".");
    }
    if (advice.replicasAfter() > advice.replicaLimit()) {
      notes.add(
          "Replicas are over the budget. Tables that the workload does not use have "
              + bytes(advice.otherReplicas())
              + " of them.");
    } else if (advice.replicasBefore() > advice.replicaLimit()) {
      notes.add("The present replicas are over the budget. --replica-budget raises it.");
    }
    if (!advice.settled()) {
      notes.add(
          "The search stopped after "
              + count(advice.plans(), "plan")
              + ". More --plans may find better.");
    }
    if (advice.changes().isEmpty()) {
      notes.add("No change is advised.");
    }
    return notes;
  }

  private List<String> row(Advice.Choice choice) {
    boolean skewed = choice.largestShare() * advice.topology().distributions() > NOTABLE_SKEW;
    return List.of(
        choice.table().name().toString(),
        bytes(choice.bytes()),
        choice.current().text(choice.table(), identity()),
        choice.changes() ? choice.advised().text(choice.table(), identity()) : "the same",
        skewed
            ? String.format(
                Locale.ROOT, "one key has %.1f%% of the rows", 100 * choice.largestShare())
            : "");
  }

  private static List<String> row(Advice.Effect effect) {
    return List.of(
        effect.place(),
        Figures.full(effect.weight()),
        bytes(effect.before()),
        bytes(effect.after()));
  }

  private static void section(List<String> lines, List<String> heading, Stream<List<String>> rows) {
    List<List<String>> all = Stream.concat(Stream.of(heading), rows).toList();
    if (all.size() > 1) {
      lines.add("");
      lines.addAll(aligned(all));
    }
  }

  private static List<String> aligned(List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  /** A name cannot end the comment, since its line breaks are escaped. */
  private static String comment(String text) {
    return ("-- " + Printable.line(text)).stripTrailing();
  }

  public String json() {
    return PlanJson.object(this::fields);
  }

  private void fields(JsonGenerator json) throws IOException {
    json.writeStringField("kind", "estimated");
    json.writeNumberField("nodes", advice.topology().nodes());
    json.writeNumberField("distributions", advice.topology().distributions());
    change(json, "bytes_moved", advice.before(), advice.after());
    change(json, "replicated_bytes", advice.replicasBefore(), advice.replicasAfter());
    json.writeNumberField("replica_budget_bytes", Math.rint(advice.replicaLimit()));
    json.writeNumberField("plans", advice.plans());
    json.writeBooleanField("settled", advice.settled());
    json.writeArrayFieldStart("tables");
    for (Advice.Choice choice : advice.tables()) {
      table(json, choice);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("statements");
    for (Advice.Effect effect : advice.statements()) {
      json.writeStartObject();
      json.writeStringField("place", effect.place());
      json.writeNumberField("weight", effect.weight());
      change(json, "bytes_moved", effect.before(), effect.after());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private static void table(JsonGenerator json, Advice.Choice choice) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", choice.table().name().toString());
    json.writeNumberField("bytes", Math.rint(choice.bytes()));
    json.writeStringField("before", choice.current().text(choice.table(), identity()));
    json.writeStringField("after", choice.advised().text(choice.table(), identity()));
    ResultJson.strings("guesses", choice.guesses(), json);
    if (choice.changes()) {
      json.writeStringField("sql", AdviceScript.alter(choice));
    }
    json.writeEndObject();
  }

  private static void change(JsonGenerator json, String name, double before, double after)
      throws IOException {
    json.writeObjectFieldStart(name);
    json.writeNumberField("before", Math.rint(before));
    json.writeNumberField("after", Math.rint(after));
    json.writeEndObject();
  }
}
