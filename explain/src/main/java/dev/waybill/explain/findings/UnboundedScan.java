package dev.waybill.explain.findings;

import dev.waybill.document.Engines;
import dev.waybill.document.Finding;
import dev.waybill.explain.shape.Outline;
import dev.waybill.explain.shape.Site;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Druid skips segments only by a query's intervals. Only a query that reads a table is judged: one
 * over another query is always unbounded.
 */
final class UnboundedScan extends Rule {
  private static final String ETERNITY = "-146136543-09-08T08:23:32.096Z/146140482-04-24T";

  /** A name with its quotes, and the expression. */
  private static final Pattern VIRTUAL_COLUMN =
      Pattern.compile("\"name\":(\"\\w+\"),\"expression\":\"((?:[^\"\\\\]++|\\\\.)*+)");

  UnboundedScan() {
    super("unbounded-scan", "A Druid query reads a table over all time.");
  }

  @Override
  Stream<Finding> find(Outline plan, Thresholds limits) {
    if (!plan.engine().equals(Engines.DRUID)) {
      return Stream.empty();
    }
    return plan.running()
        // timeBoundary reads only the ends of a table.
        .filter(query -> !query.word().equals("timeBoundary"))
        .filter(query -> !WholeTableJoin.reports(query))
        .flatMap(query -> tableOverAllTime(query).map(table -> unbounded(query, table)).stream());
  }

  private Finding unbounded(Site query, String table) {
    // A filter on a function of __time names only the virtual column that computes it.
    String filter = query.detail("filter");
    boolean filtered =
        filter.contains("__time")
            || VIRTUAL_COLUMN
                .matcher(query.detail("virtualColumns"))
                .results()
                .anyMatch(v -> v.group(2).contains("__time") && filter.contains(v.group(1)));
    return warning(
        query,
        table,
        "%s reads every segment of %s: its intervals are unbounded".formatted(query.word(), table),
        filtered
            ? "compare __time itself with constants: this filter on it prunes no segment"
            : "add a range of __time to the WHERE clause");
  }

  /** The tables that a query's intervals apply to, if those are unbounded. */
  static Optional<String> tableOverAllTime(Site query) {
    if (!query.detail("intervals").contains(ETERNITY)) {
      return Optional.empty();
    }
    Site source = query;
    do {
      if (source.inputs().isEmpty()) {
        return Optional.empty();
      }
      source = source.inputs().get(0);
    } while (Set.of("join", "unnest", "filter", "restrict").contains(source.word()));

    boolean stored =
        (source.word().equals("table") && !source.tables().isEmpty())
            || (source.word().equals("union")
                && source.inputs().stream().allMatch(input -> input.word().equals("table")));
    return stored ? Optional.of(source.source()) : Optional.empty();
  }
}
