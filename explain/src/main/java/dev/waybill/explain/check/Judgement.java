package dev.waybill.explain.check;

import dev.waybill.document.Finding;
import dev.waybill.explain.Figures;
import dev.waybill.explain.findings.MissingStatistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reaches a {@link Verdict}: drops what is known or waived, and gathers the rest by cause. */
final class Judgement {
  private final List<Examined> statements;
  private final Map<String, String> redistributed;
  private final Config config;
  private final Map<List<String>, Verdict.Cause> causes = new LinkedHashMap<>();
  private final Set<String> uncounted = new TreeSet<>();
  private final Set<Waiver> used = new HashSet<>();
  private long known;
  private long waived;
  private long fresh;

  Judgement(
      List<Examined> statements,
      Optional<List<Digest>> baseline,
      Map<String, String> redistributed,
      Config config) {
    this.redistributed = redistributed;
    this.statements = statements;
    this.config = config;
    List<Digest> olds = baseline.orElse(List.of());
    Counterparts counterparts =
        new Counterparts(olds, statements.stream().map(Examined::digest).toList());
    Map<String, Set<String>> byObject = new HashMap<>();
    olds.forEach(
        old -> byObject.computeIfAbsent(old.object(), o -> new HashSet<>()).addAll(old.findings()));
    for (int i = 0; i < statements.size(); i++) {
      Examined now = statements.get(i);
      Optional<Digest> old = counterparts.of(i);
      fresh += baseline.isPresent() && old.isEmpty() ? 1 : 0;
      judge(now, old, byObject.getOrDefault(now.origin().object(), Set.of()));
    }
  }

  private void judge(Examined now, Optional<Digest> old, Set<String> ofItsObject) {
    // A new finding says more than the move or the change of shape that comes with it.
    Set<String> failing = new HashSet<>();
    for (Finding finding : now.findings()) {
      String entry = Digest.entry(finding);
      if (ofItsObject.contains(entry)
          || old.filter(d -> d.findings().contains(entry)).isPresent()) {
        known++;
        config.waiver(finding, now.origin()).ifPresent(used::add);
      } else if (raise(finding, now)) {
        failing.add(finding.subject());
      }
    }
    for (Finding finding :
        old.map(d -> Regressions.of(d, now, redistributed, config.thresholds()))
            .orElse(List.of())) {
      boolean move = finding.rule().equals(CheckRule.NEW_MOVE.label());
      if (move ? !failing.contains(finding.subject()) : failing.isEmpty()) {
        raise(finding, now);
      }
    }
  }

  /** Records a finding unless the configuration excuses it, and says whether it fails the check. */
  private boolean raise(Finding found, Examined in) {
    Optional<Finding> graded = config.grade(found);
    if (graded.isEmpty()) {
      return false;
    }
    Optional<Waiver> waiver = config.waiver(found, in.origin());
    if (waiver.isPresent()) {
      used.add(waiver.get());
      waived++;
      return false;
    }
    Finding finding = graded.get();
    if (finding.rule().equals(MissingStatistics.NAME)) {
      uncounted.addAll(in.uncounted());
    }
    Verdict.Cause cause =
        causes.computeIfAbsent(
            List.of(Digest.entry(finding), finding.severity().name()),
            unused -> new Verdict.Cause(finding, new ArrayList<>()));
    cause.places().add(in.origin());
    return cause.fails();
  }

  Verdict verdict() {
    return new Verdict(
        statements.stream().map(Examined::origin).toList(),
        causes.values().stream()
            .map(this::summarised)
            .sorted(
                Comparator.comparing(
                    cause -> cause.finding().severity(), Comparator.reverseOrder()))
            .toList(),
        known,
        waived,
        fresh,
        count(CheckRule.SKIPPED),
        notices());
  }

  private long count(CheckRule rule) {
    return statements.stream().filter(statement -> statement.has(rule)).count();
  }

  private List<String> notices() {
    List<String> notices = new ArrayList<>();
    config.waivers().stream()
        .filter(w -> !used.contains(w))
        .forEach(w -> notices.add(w.idleness()));
    long unplanned = count(CheckRule.NOT_PLANNED);
    if (unplanned > 0) {
      notices.add(
          Figures.count(unplanned, "statement") + " could not be planned, and went unchecked");
    }
    if (statements.isEmpty()) {
      notices.add(
          "nothing to check: these files hold no plan, and no statement that reads or writes rows");
    }
    return notices;
  }

  /** Missing statistics are one line for the whole project. */
  private Verdict.Cause summarised(Verdict.Cause cause) {
    Finding first = cause.finding();
    if (!first.rule().equals(MissingStatistics.NAME)) {
      return cause;
    }
    String message =
        "sizes are guessed in %s: there are no statistics for %s"
            .formatted(Figures.count(cause.places().size(), "statement"), Figures.list(uncounted));
    return new Verdict.Cause(
        new Finding(
            first.rule(), first.severity(), message, first.fix(), first.subject(), List.of()),
        cause.places().subList(0, 1));
  }
}
