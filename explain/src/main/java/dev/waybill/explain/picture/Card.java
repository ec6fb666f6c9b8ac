package dev.waybill.explain.picture;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A box in the picture: an operator with its attributes, a step with its operators, or a crowd. */
final class Card {
  /** A row of a step that reads another step, at a height within its card. */
  record Port(Item reader, double y) {}

  /** The node that it shows, or the foremost of its crowd. */
  final Item item;

  /** The siblings that it counts, if it is a crowd. */
  final List<Item> crowd;

  final double width;
  final Markup head = new Markup();
  final Markup rows = new Markup();
  final List<Card> inputs = new ArrayList<>();
  final List<Port> ports = new ArrayList<>();

  /** The step that each port reads, where the picture has it. It may be another card's input. */
  final Map<Port, Card> feeds = new LinkedHashMap<>();

  /** The height when it is folded. */
  double headHeight;

  double height;
  int heat;

  /** How far from the root it must be, to lie beyond all that read it. */
  double leastDepth;

  double x;
  double y;

  Card(Item item, List<Item> crowd, double width) {
    this.item = item;
    this.crowd = crowd;
    this.width = width;
  }

  /** Every card that flows into this one. */
  List<Card> sources() {
    return Stream.concat(inputs.stream(), feeds.values().stream()).toList();
  }

  boolean folds() {
    return !inputs.isEmpty() || height > headHeight;
  }
}
