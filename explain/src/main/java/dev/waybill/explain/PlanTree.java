package dev.waybill.explain;

import static dev.waybill.explain.Steps.detail;
import static dev.waybill.explain.Steps.estimate;
import static java.util.function.UnaryOperator.identity;
import static java.util.stream.Collectors.joining;

import dev.waybill.document.Engines;
import dev.waybill.document.Finding;
import dev.waybill.document.Metric;
import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import dev.waybill.document.PlanTerms;
import dev.waybill.document.StepTerms;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Draws a plan for people. A plan of steps leads with what it moves, then gives each step with its
 * reason and operators. Any other plan is an {@link OperatorTree}.
 */
final class PlanTree {

  private static final int MOST_LINES = 6;

  private final Palette palette;
  private final Page page;

  /** Whether no table has a row count. The scans then say so, and all above them follows. */
  private boolean allGuessed;

  private PlanTree(Palette palette, int mostLines) {
    this.palette = palette;
    this.page = new Page(palette, mostLines);
  }

  static String render(PlanDocument document, Palette palette) {
    PlanTree tree;
    if (Steps.in(document)) {
      tree = new PlanTree(palette, MOST_LINES);
      tree.steps(document);
    } else {
      tree = new PlanTree(palette, Integer.MAX_VALUE);
      new OperatorTree(document, palette, tree.page).draw();
    }
    tree.findings(document.findings());
    return tree.page.text();
  }

  private void steps(PlanDocument document) {
    List<PlanNode> steps = Steps.of(document);
    List<PlanNode> scans =
        document.root().preOrder().filter(node -> node.label().startsWith("Scan ")).toList();
    allGuessed =
        !scans.isEmpty()
            && scans.stream()
                .allMatch(scan -> detail(scan, StepTerms.GUESSED).contains(" has no row count"));
    page.add("", "", headline(document.root(), steps), palette::strong, "");
    int margin = Integer.toString(steps.size()).length() + 2;
    String indent = " ".repeat(margin);
    double totalCost = Steps.total(steps, StepTerms.COST).orElse(0.0);
    for (PlanNode step : steps) {
      page.blank();
      page.add(
          padded(detail(step, StepTerms.STEP), margin),
          indent + "  ",
          Steps.title(step),
          palette::strong,
          size(step, totalCost));
      step.detail(StepTerms.REASON)
          .ifPresent(why -> page.add(indent, indent + "     ", "why: " + why, identity(), ""));
      measurements(step)
          .ifPresent(line -> page.add(indent, indent + "     ", line, palette::accent, ""));
      if (document.engine().equals(Engines.SYNAPSE)) {
        addStatement(step, indent);
      }
      Branches.draw(Steps.operators(step), indent, this::operator);
    }
  }

  private static Optional<String> measurements(PlanNode step) {
    Optional<String> spread =
        measured(step, StepTerms.FULLEST_DISTRIBUTION)
            .flatMap(
                fullest ->
                    measured(step, StepTerms.DISTRIBUTIONS_FILLED)
                        .map(
                            filled ->
                                "on "
                                    + Figures.count(filled.longValue(), "distribution")
                                    + ", the fullest with "
                                    + Figures.rows(fullest)));
    String line =
        Stream.of(
                measured(step, StepTerms.ROWS).map(Figures::rows),
                measured(step, StepTerms.BYTES_MOVED).map(bytes -> Figures.bytes(bytes) + " moved"),
                measured(step, PlanTerms.OWN_TIME).map(Figures::milliseconds),
                spread)
            .flatMap(Optional::stream)
            .collect(joining(", "));
    return Optional.of("measured: " + line).filter(unused -> !line.isEmpty());
  }

  private static Optional<Double> measured(PlanNode step, String name) {
    return step.metric(name, Metric.Kind.MEASURED).map(Metric::value);
  }

  /** Synapse says what a step does only in its SQL. */
  private void addStatement(PlanNode step, String indent) {
    step.detail(StepTerms.SQL)
        .map(sql -> sql.replaceAll("\\s+", " "))
        .ifPresent(sql -> page.add(indent, indent + "  ", sql, palette::faint, ""));
  }

  private static String headline(PlanNode root, List<PlanNode> steps) {
    long moves = steps.stream().filter(Steps::isMove).count();
    StringBuilder line = new StringBuilder(moves == 0 ? "No moves" : Figures.count(moves, "move"));
    if (moves > 0) {
      Steps.total(steps, StepTerms.BYTES_MOVED)
          .ifPresent(bytes -> line.append(", ").append(Figures.bytes(bytes)));
      Steps.total(steps, StepTerms.COST)
          .ifPresent(cost -> line.append(", cost ").append(Figures.milliseconds(cost)));
    }
    if (root.detail(StepTerms.NODES).isEmpty() || root.detail(StepTerms.DISTRIBUTIONS).isEmpty()) {
      return line + " (estimated)";
    }
    return "%s (estimated for %s, %s)"
        .formatted(
            line,
            Figures.count(Steps.number(root, StepTerms.NODES), "node"),
            Figures.count(Steps.number(root, StepTerms.DISTRIBUTIONS), "distribution"));
  }

  private String size(PlanNode step, double totalCost) {
    String rows = rows(step);
    if (rows.isEmpty()) {
      // PDW does not say how many nodes there are.
      rows =
          estimate(step, StepTerms.ROWS_PER_NODE).map(n -> Figures.rows(n) + " a node").orElse("");
    }
    Optional<Double> width = estimate(step, StepTerms.ROW_SIZE);
    if (rows.isEmpty() || width.isEmpty()) {
      return rows;
    }
    String size = " × " + Figures.bytes(width.get());
    Optional<Double> cost = estimate(step, StepTerms.COST);
    if (cost.isEmpty() || totalCost == 0) {
      return rows + size;
    }
    return rows + padded(size, 11) + Branches.bar(cost.get() / totalCost, palette);
  }

  private static String rows(PlanNode node) {
    return estimate(node, StepTerms.ROWS)
        .map(Figures::rows)
        .map(rows -> rows.endsWith("s") ? "%13s".formatted(rows) : "%12s ".formatted(rows))
        .orElse("");
  }

  private void operator(PlanNode node, String first, String rest) {
    List<PlanNode> inputs = Steps.operators(node);
    String under = Branches.under(rest, inputs);
    page.add(
        first, under, Steps.title(node), identity(), palette.faint(rows(node).stripTrailing()));
    node.detail(StepTerms.GUESSED)
        .filter(guess -> inputs.isEmpty() || !allGuessed)
        .ifPresent(
            guess -> page.add(under, under + "  ", "guessed: " + guess, palette::caution, ""));
    node.detail(StepTerms.DYNAMIC_FILTERS)
        .ifPresent(note -> page.add(under, under + "  ", note, palette::faint, ""));
    Branches.draw(inputs, rest, this::operator);
  }

  private void findings(List<Finding> findings) {
    if (!findings.isEmpty()) {
      page.blank();
    }
    for (Finding finding : findings) {

      boolean note = finding.severity() == Finding.Severity.NOTE;
      page.add("", "  ", finding.headline(), note ? identity() : palette::caution, "");
      page.add("  ", "       ", "fix: " + finding.fix(), palette::faint, "");
    }
  }

  private static String padded(String text, int width) {
    return text + " ".repeat(Math.max(1, width - text.length()));
  }
}
