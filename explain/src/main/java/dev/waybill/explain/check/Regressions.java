package dev.waybill.explain.check;

import static java.util.stream.Collectors.joining;

import dev.waybill.document.Finding;
import dev.waybill.document.StepTerms;
import dev.waybill.explain.Figures;
import dev.waybill.explain.findings.Thresholds;
import dev.waybill.explain.shape.Movement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How a statement's plan is worse than it was. The plainest cause stands for the others. */
final class Regressions {
  private Regressions() {}

  static List<Finding> of(
      Digest old, Examined now, Map<String, String> redistributed, Thresholds limits) {
    if (!old.planned() || !now.digest().planned()) {
      return List.of();
    }
    List<Examined.Move> added = newMoves(old, now);
    List<Finding> moves =
        blamed(added, redistributed)
            .filter(unused -> old.text().equals(now.digest().text()))
            .map(List::of)
            .orElseGet(() -> added.stream().map(Examined.Move::finding).toList());
    return !moves.isEmpty()
        ? moves
        : growth(old, now.digest(), limits).or(() -> reshaped(old, now.digest())).stream().toList();
  }

  static Finding newMove(Movement move) {
    String size = move.bytes().isEmpty() || move.guessed() ? "" : ", which moves " + move.size();
    return CheckRule.NEW_MOVE.finding(
        "adds a " + move.title() + size + move.reason().map(why -> ": " + why).orElse(""),
        move.remedy(),
        move.title());
  }

  /**
   * Another join order renames moves without adding any, so there must be more of them. A shuffle
   * in place of a broadcast counts too, unless sizes are known and so can judge it.
   */
  private static List<Examined.Move> newMoves(Digest old, Examined now) {
    int shuffles = now.digest().shuffles().size() - old.shuffles().size();
    int broadcasts = now.digest().broadcasts().size() - old.broadcasts().size();
    boolean sized =
        Stream.of(old, now.digest()).allMatch(d -> d.sizes().containsKey(StepTerms.BYTES_MOVED));
    if (shuffles + broadcasts <= 0 && (shuffles <= 0 || sized)) {
      return List.of();
    }
    List<String> known = new ArrayList<>(old.shuffles());
    known.addAll(old.broadcasts());
    List<Examined.Move> added = new ArrayList<>();
    for (Examined.Move move : now.moves()) {
      if (!known.remove(move.finding().subject())) {
        added.add(move);
      }
    }
    return added;
  }

  /** The move that is nearest to a table with a new distribution. The others follow from it. */
  private static Optional<Finding> blamed(
      List<Examined.Move> added, Map<String, String> redistributed) {
    return added.stream()
        .filter(move -> move.tables().stream().anyMatch(redistributed::containsKey))
        .min(Comparator.comparingInt(move -> move.tables().size()))
        .map(
            move ->
                CheckRule.NEW_MOVE.finding(
                    move.finding().message(),
                    move.tables().stream()
                        .filter(redistributed::containsKey)
                        .map(table -> table + " " + redistributed.get(table))
                        .collect(joining(", ", "", ": undo that, or waive this finding")),
                    move.finding().subject()));
  }

  private static Optional<Finding> growth(Digest old, Digest now, Thresholds limits) {
    for (Map.Entry<String, Double> size : now.sizes().entrySet()) {
      Double before = old.sizes().get(size.getKey());
      double after = size.getValue();
      boolean bytes = size.getKey().equals(StepTerms.BYTES_MOVED);
      if (before != null
          && after > before * limits.growthFactor()
          && (!bytes || after - before >= limits.growthBytes())) {
        return Optional.of(
            CheckRule.COSTLIER.finding(
                bytes
                    ? "moves %s, up from %s".formatted(Figures.bytes(after), Figures.bytes(before))
                    : "costs %s, up from %s".formatted(Figures.full(after), Figures.full(before)),
                "look for a lost filter, index or distribution key with waybill diff",
                now.object() + " reading " + Figures.list(now.tables())));
      }
    }
    return Optional.empty();
  }

  private static Optional<Finding> reshaped(Digest old, Digest now) {
    if (old.operators().isEmpty() || now.operators().isEmpty() || old.shape().equals(now.shape())) {
      return Optional.empty();
    }
    String how =
        Stream.of(excess("adds ", now, old), excess("drops ", old, now))
            .flatMap(Optional::stream)
            .collect(joining(" and "));
    return Optional.of(
        CheckRule.PLAN_CHANGED.finding(
            "the plan has no costs to compare, and "
                + (how.isEmpty() ? "its operators do something else" : "it " + how),
            "review the change with waybill diff",
            now.object()));
  }

  private static Optional<String> excess(String verb, Digest more, Digest fewer) {
    List<String> words =
        more.operators().entrySet().stream()
            .filter(word -> word.getValue() > fewer.operators().getOrDefault(word.getKey(), 0L))
            .map(Map.Entry::getKey)
            .toList();
    return words.isEmpty() ? Optional.empty() : Optional.of(verb + Figures.list(words));
  }
}
