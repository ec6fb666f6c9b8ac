package dev.waybill.explain.check;

import static java.util.stream.Collectors.groupingBy;

import dev.waybill.document.Finding;
import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import dev.waybill.document.PlanTerms;
import dev.waybill.explain.findings.Findings;
import dev.waybill.explain.findings.MissingStatistics;
import dev.waybill.explain.findings.Thresholds;
import dev.waybill.explain.shape.Fingerprint;
import dev.waybill.explain.shape.Movement;
import dev.waybill.explain.shape.Outline;
import dev.waybill.explain.shape.Site;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a check needs of one statement, so that its plan need not be kept.
 *
 * @param moves its shuffles and broadcasts
 * @param uncounted what lacks statistics
 */
public record Examined(
    Origin origin, Digest digest, List<Finding> findings, List<Move> moves, Set<String> uncounted) {

  /** The finding to raise if a move is new, and the tables whose rows it carries. */
  public record Move(Finding finding, Set<String> tables) {}

  /** Applies the rules to a plan. */
  public static Examined of(Origin origin, PlanDocument document, Thresholds limits) {
    Outline plan = new Outline(document);
    List<Finding> findings = Findings.in(plan, limits);
    List<Movement> all = Movement.in(plan);
    // A gather ends most aggregates, and matters only if it is large.
    List<Movement> moves = all.stream().filter(m -> m.kind() != Movement.Kind.GATHER).toList();
    Digest digest =
        new Digest(
            origin.file(),
            origin.object(),
            fingerprint(document.statement()),
            plan.root().shape(),
            List.copyOf(plan.root().tables()),
            titles(moves, Movement.Kind.SHUFFLE),
            titles(moves, Movement.Kind.BROADCAST),
            operators(plan),
            sizes(plan, all),
            findings.stream()
                .filter(finding -> !finding.rule().equals(MissingStatistics.NAME))
                .map(Digest::entry)
                .sorted()
                .toList());
    return new Examined(
        origin,
        digest,
        findings,
        moves.stream()
            .map(move -> new Move(Regressions.newMove(move), move.site().tables()))
            .toList(),
        MissingStatistics.names(plan.running()));
  }

  /** A statement or file that gave an error in place of a plan. */
  public static Examined failed(Origin origin, String text, String error, String hint) {
    return unplanned(origin, text, List.of(CheckRule.NOT_PLANNED.finding(error, hint, error)));
  }

  /** A statement that only a run could plan. */
  public static Examined skipped(Origin origin, String text, String reason) {
    return unplanned(origin, text, List.of(CheckRule.SKIPPED.finding(reason, "", reason)));
  }

  /** A statement that has findings and no plan. */
  public static Examined unplanned(Origin origin, String text, List<Finding> findings) {
    Digest digest =
        new Digest(
            origin.file(),
            origin.object(),
            fingerprint(text),
            "",
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            Map.of(),
            findings.stream().map(Digest::entry).sorted().toList());
    return new Examined(origin, digest, findings, List.of(), Set.of());
  }

  boolean has(CheckRule rule) {
    return findings.stream().anyMatch(finding -> finding.rule().equals(rule.label()));
  }

  private static String fingerprint(String statement) {
    return statement.isBlank() ? "" : Fingerprint.of(statement.strip().replaceAll("\\s+", " "));
  }

  private static List<String> titles(List<Movement> moves, Movement.Kind kind) {
    return moves.stream().filter(m -> m.kind() == kind).map(Movement::title).sorted().toList();
  }

  private static Map<String, Long> operators(Outline plan) {
    if (plan.running().anyMatch(site -> !site.node().metrics().isEmpty())) {
      return Map.of();
    }
    return plan.running()
        .filter(site -> site.node().role() == PlanNode.Role.OPERATOR)
        .collect(groupingBy(Site::word, TreeMap::new, Collectors.counting()));
  }

  private static Map<String, Double> sizes(Outline plan, List<Movement> moves) {
    Map<String, Double> sizes = new TreeMap<>();
    if (moves.stream().noneMatch(Movement::guessed)) {
      Movement.bytes(moves).ifPresent(bytes -> sizes.put(bytes.name(), Math.rint(bytes.value())));
    }
    plan.root().node().metric(PlanTerms.TOTAL_COST).ifPresent(c -> sizes.put(c.name(), c.value()));
    return sizes;
  }
}
