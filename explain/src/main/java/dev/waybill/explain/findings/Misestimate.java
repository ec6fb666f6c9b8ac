package dev.waybill.explain.findings;

import dev.waybill.document.Engines;
import dev.waybill.document.Finding;
import dev.waybill.document.Metric;
import dev.waybill.document.PlanNode;
import dev.waybill.document.PlanTerms;
import dev.waybill.document.StepTerms;
import dev.waybill.explain.Figures;
import dev.waybill.explain.shape.Outline;
import dev.waybill.explain.shape.Site;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An error carries upward, so only the node at which it begins is reported. */
final class Misestimate extends Rule {
  Misestimate() {
    super("misestimate", "A node gave far more or fewer rows than was estimated.");
  }

  @Override
  Stream<Finding> find(Outline plan, Thresholds limits) {
    List<Site> sites = plan.running().toList();
    BitSet wrongBelow = new BitSet();
    Deque<Finding> findings = new ArrayDeque<>();
    for (int i = sites.size() - 1; i >= 0; i--) {
      Site site = sites.get(i);
      Optional<Finding> finding =
          wrongBelow.get(site.index()) ? Optional.empty() : judge(site, limits);
      finding.ifPresent(findings::addFirst);
      if (finding.isPresent() || wrongBelow.get(site.index())) {
        site.parent().ifPresent(parent -> wrongBelow.set(parent.index()));
      }
    }
    return findings.stream();
  }

  private Optional<Finding> judge(Site site, Thresholds limits) {
    PlanNode node = site.node();
    Optional<Metric> estimate = node.metric(PlanTerms.ROWS, Metric.Kind.ESTIMATED);
    Optional<Metric> measurement = node.metric(PlanTerms.ROWS, Metric.Kind.MEASURED);
    if (estimate.isEmpty() || measurement.isEmpty()) {
      return Optional.empty();
    }
    double expected = estimate.get().value();
    double actual = measurement.get().value();
    // A row or less is as near to none as an estimate gets, and that is so for each loop.
    double loops = node.metric(PlanTerms.LOOPS).map(Metric::value).orElse(1.0);
    double factor = Math.max(expected, actual) / Math.max(loops, Math.min(expected, actual));
    if (loops == 0
        || factor < limits.misestimateFactor()
        || Math.abs(expected - actual) < limits.misestimateRows()
        || (actual < expected && mayStopEarly(site))) {
      return Optional.empty();
    }
    String subject = site.title();
    return Optional.of(
        finding(
            site.guessed() ? Finding.Severity.NOTE : Finding.Severity.WARNING,
            "%s gave %s, but %s was the estimate"
                .formatted(subject, Figures.rows(actual), Figures.rows(expected)),
            remedy(site),
            subject,
            List.of(site)));
  }

  /** Only some engines estimate a filter from statistics on several columns. */
  private static String remedy(Site site) {
    String together = " its tables, or CREATE STATISTICS on the columns that are tested together";
    String store =
        "store these rows in a temporary table, so that what reads them is planned from their true number";
    return switch (site.plan().engine()) {
      case Engines.POSTGRESQL -> "ANALYZE" + together;
      case Engines.SQL_SERVER -> "UPDATE STATISTICS on" + together;
      case Engines.WAYBILL -> "UPDATE STATISTICS on its tables; if that does not help, " + store;
      default -> "analyse its tables; if that does not help, " + store;
    };
  }

  /** Under these, or narrowed by a join's filter, a node is not asked for all its rows. */
  private static boolean mayStopEarly(Site site) {
    return !site.detail(StepTerms.DYNAMIC_FILTERS).isEmpty()
        || (site.plan().engine().equals(Engines.DUCKDB) && site.inputs().isEmpty())
        || Stream.iterate(site.parent(), Optional::isPresent, up -> up.orElseThrow().parent())
            .map(up -> up.orElseThrow().node().label())
            .anyMatch(
                label ->
                    label.matches(
                        "(?is)((streaming_)?limit|top|merge .*join|nested loops? \\(?(left )?(semi|anti)).*"));
  }
}
