package dev.waybill.explain.check;

import static java.util.stream.Collectors.groupingBy;

import dev.waybill.document.Finding;
import dev.waybill.explain.Figures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * The outcome of a check.
 *
 * @param causes the gravest first
 * @param known how many findings were there before
 * @param fresh how many statements have no earlier self, if there was a baseline
 * @param skipped how many statements only a run could plan
 * @param notices what the user should know of the check itself
 */
public record Verdict(
    List<Origin> statements,
    List<Cause> causes,
    long known,
    long waived,
    long fresh,
    long skipped,
    List<String> notices) {

  /** One finding, and every statement that has it. */
  public record Cause(Finding finding, List<Origin> places) {
    public boolean fails() {
      return finding.severity() != Finding.Severity.NOTE;
    }

    /** The first few places. */
    String where() {
      return Figures.list(places.stream().map(Origin::toString).distinct().toList());
    }
  }

  /**
   * Judges statements by themselves, or by what has changed since a baseline.
   *
   * @param redistributed for each table whose distribution is known to have changed, how it did
   */
  public static Verdict of(
      List<Examined> statements,
      Optional<List<Digest>> baseline,
      Map<String, String> redistributed,
      Config config) {
    return new Judgement(statements, baseline, redistributed, config).verdict();
  }

  public boolean passed() {
    return failures().isEmpty();
  }

  List<Cause> failures() {
    return causes.stream().filter(Cause::fails).toList();
  }

  /** One line for each rule that has notes. */
  List<String> notes() {
    return causes.stream()
        .filter(cause -> !cause.fails())
        .collect(groupingBy(cause -> cause.finding.rule(), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            alike ->
                alike.get(0).finding.headline()
                    + (alike.size() == 1
                        ? ""
                        : " (and " + (alike.size() - 1) + " more of this rule)"))
        .toList();
  }

  /** Such as {@code Failed: 2 findings in 40 statements (3 known, 1 waived)}. */
  String summary() {
    StringJoiner rest = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (skipped > 0) {
      rest.add(skipped + " skipped");
    }
    if (known > 0) {
      rest.add(Figures.count(known, "finding") + " already in the baseline");
    }
    if (waived > 0) {
      rest.add(Figures.count(waived, "finding") + " waived");
    }
    if (fresh > 0) {
      rest.add(Figures.count(fresh, "statement") + " new");
    }
    return (passed()
            ? "Passed: "
            : "Failed: " + Figures.count(failures().size(), "finding") + " in ")
        + Figures.count(statements.size(), "statement")
        + rest;
  }
}
