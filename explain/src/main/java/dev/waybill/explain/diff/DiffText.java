package dev.waybill.explain.diff;

import static java.util.stream.Collectors.joining;

import dev.waybill.document.Finding;
import dev.waybill.document.PlanNode;
import dev.waybill.document.StepTerms;
import dev.waybill.explain.Figures;
import dev.waybill.explain.Palette;
import dev.waybill.explain.PlanJson;
import dev.waybill.explain.Printable;
import dev.waybill.explain.Steps;
import dev.waybill.explain.shape.Site;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes a comparison for people: the totals, then each change among its neighbours. */
final class DiffText {
  private static final int CONTEXT = 2;

  /** Deeper nodes are drawn at this depth, so that the text grows no faster than the plan. */
  private static final int MOST_INDENTS = 40;

  private final PlanDiff diff;
  private final Palette palette;
  private final StringJoiner lines = new StringJoiner("\n");

  DiffText(PlanDiff diff, Palette palette) {
    this.diff = diff;
    this.palette = palette;
  }

  String write() {
    lines.add(palette.strong(headline()));
    for (Total total : Total.of(diff.before, diff.after)) {
      lines.add(total.text());
    }
    diff.clocks()
        .ifPresent(
            times ->
                lines.add(
                    "taken for CURRENT_TIMESTAMP, and not compared: "
                        + times.get(0)
                        + " → "
                        + times.get(1)));
    if (!diff.same()) {
      lines.add("");
      tree();
    }
    findings("new ", PlanDiff.only(diff.after, diff.before));
    findings("gone ", PlanDiff.only(diff.before, diff.after));
    return lines.toString();
  }

  private String headline() {
    return diff.same()
        ? "The plans have the same structure"
        : Stream.of(Change.Kind.values())
            .filter(kind -> kind != Change.Kind.SAME && diff.count(kind) > 0)
            .map(kind -> Figures.count(diff.count(kind), "node") + " " + PlanJson.word(kind))
            .collect(joining(", "));
  }

  private void tree() {
    List<Change> changes = diff.changes();
    BitSet shown = new BitSet();
    for (int i = 0; i < changes.size(); i++) {
      if (changes.get(i).kind() != Change.Kind.SAME) {
        shown.set(Math.max(0, i - CONTEXT), i + CONTEXT + 1);
      }
    }
    int at = 0;
    while (at < changes.size()) {
      int next = shown.nextSetBit(at) < 0 ? changes.size() : shown.nextSetBit(at);
      if (next - at > CONTEXT) {
        lines.add(palette.faint("  … " + Figures.count(next - at, "node") + " unchanged"));
        at = next;
      } else {
        change(changes.get(at++));
      }
    }
  }

  private void change(Change change) {
    Site site = change.site();
    String indent = "  ".repeat(Math.min(site.depth(), MOST_INDENTS));
    String line = indent + Printable.line(Steps.title(site.node()));
    lines.add(
        switch (change.kind()) {
          case SAME -> palette.faint("  " + line);
          case ADDED -> palette.accent("+ " + line);
          case REMOVED -> palette.alarm("- " + line);
          case CHANGED -> palette.caution("~ " + line);
          case MOVED -> palette.caution("> " + line);
        });
    Consumer<String> note = text -> lines.add("    " + indent + "· " + Printable.line(text));
    if (change.kind() == Change.Kind.ADDED) {
      site.node().detail(StepTerms.REASON).ifPresent(why -> note.accept("why: " + why));
    }
    change
        .before()
        .filter(old -> !old.label().equals(site.label()))
        .ifPresent(old -> note.accept("was: " + Steps.title(old.node())));
    for (Change.Fact fact : change.facts()) {
      if (rows(change.before(), fact).equals(rows(change.after(), fact))) {
        note.accept(fact.name() + ": " + fact.text());
      }
    }
  }

  /** The rows that tell a detail in words. If they differ, they are shown in place of its JSON. */
  private static List<String> rows(Optional<Site> site, Change.Fact fact) {
    return site.stream()
        .flatMap(parent -> parent.children().stream())
        .filter(child -> child.node().role() == PlanNode.Role.ATTRIBUTE)
        .filter(child -> child.label().startsWith(fact.name() + ": "))
        .map(Site::key)
        .toList();
  }

  private void findings(String fate, List<Finding> findings) {
    if (!findings.isEmpty()) {
      lines.add("");
    }
    findings.forEach(finding -> lines.add(fate + Printable.line(finding.headline())));
  }
}
