package dev.waybill.explain.picture;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Places a tree of cards of any sizes. Each subtree is pushed against its elder siblings until
 * their outlines meet, and a parent is centred on its children. Depth runs away from the root and
 * breadth across. A step with several readers lies beyond them all.
 */
enum Layout {
  /** The root is at the top. */
  UPWARD(54, 22),
  /** The root is at the right, so steps read in the order that they run. */
  RIGHTWARD(88, 24);

  private final double depthGap;
  final double breadthGap;

  /** A stretch of one side of a subtree, which ends at a depth. */
  private record Stretch(double end, double at) {}

  /** A subtree, with breadths from its root's near side. */
  private record Shape(
      Card card,
      double depth,
      List<Stretch> near,
      List<Stretch> far,
      List<Shape> inputs,
      List<Double> offsets) {}

  Layout(double depthGap, double breadthGap) {
    this.depthGap = depthGap;
    this.breadthGap = breadthGap;
  }

  /** Sets each card's position, with the root's near the origin. */
  void place(Card root) {
    Deque<Card> readersFirst = new ArrayDeque<>();
    order(root, new HashSet<>(), readersFirst);
    for (Card reader : readersFirst) {
      for (Card source : reader.sources()) {
        source.leastDepth =
            Math.max(source.leastDepth, reader.leastDepth + length(reader) + depthGap);
      }
    }
    settle(shape(root, 0), 0);
  }

  private static void order(Card card, Set<Card> seen, Deque<Card> readersFirst) {
    if (seen.add(card)) {
      for (Card source : card.sources()) {
        order(source, seen, readersFirst);
      }
      readersFirst.addFirst(card);
    }
  }

  private Shape shape(Card card, double depth) {
    double end = depth + length(card) + depthGap;
    List<Shape> inputs = new ArrayList<>();
    double[] offsets = new double[card.inputs.size()];
    List<Stretch> near = List.of();
    List<Stretch> far = List.of();
    for (int i = 0; i < offsets.length; i++) {
      Shape input = shape(card.inputs.get(i), Math.max(end, card.inputs.get(i).leastDepth));
      offsets[i] = i == 0 ? 0 : overlap(far, input.near) + breadthGap;
      near = continued(near, 0, input.near, offsets[i]);
      far = continued(input.far, offsets[i], far, 0);
      // Outlines are dropped once merged, or a deep plan would keep one for each level.
      inputs.add(
          new Shape(input.card, input.depth, List.of(), List.of(), input.inputs, input.offsets));
    }
    int last = offsets.length - 1;
    double shift =
        last < 0
            ? 0
            : Math.rint((breadth(card) - offsets[last] - breadth(card.inputs.get(last))) / 2);

    return new Shape(
        card,
        depth,
        continued(List.of(new Stretch(end, 0)), 0, near, shift),
        continued(List.of(new Stretch(end, breadth(card))), 0, far, shift),
        inputs,
        Arrays.stream(offsets).mapToObj(offset -> offset + shift).toList());
  }

  /** How far one side reaches past the side that faces it. */
  private static double overlap(List<Stretch> far, List<Stretch> near) {
    double most = Double.NEGATIVE_INFINITY;
    int i = 0;
    int j = 0;
    while (i < far.size() && j < near.size()) {
      most = Math.max(most, far.get(i).at - near.get(j).at);
      double ahead = far.get(i).end - near.get(j).end;
      i += ahead <= 0 ? 1 : 0;
      j += ahead >= 0 ? 1 : 0;
    }
    return most;
  }

  /** One side, and then as much of another as goes deeper. Each is shifted. */
  private static List<Stretch> continued(
      List<Stretch> first, double firstShift, List<Stretch> second, double secondShift) {
    List<Stretch> side = new ArrayList<>();
    first.forEach(stretch -> extend(side, stretch, firstShift));
    second.forEach(stretch -> extend(side, stretch, secondShift));
    return side;
  }

  private static void extend(List<Stretch> side, Stretch stretch, double shift) {
    int last = side.size() - 1;
    Stretch shifted = new Stretch(stretch.end, stretch.at + shift);
    if (last < 0 || side.get(last).end < shifted.end) {
      if (last >= 0 && side.get(last).at == shifted.at) {
        side.remove(last);
      }
      side.add(shifted);
    }
  }

  private void settle(Shape shape, double breadth) {
    Card card = shape.card;
    card.x = this == UPWARD ? breadth : -shape.depth - card.width;
    card.y = this == UPWARD ? shape.depth : breadth;
    for (int i = 0; i < shape.inputs.size(); i++) {
      settle(shape.inputs.get(i), breadth + shape.offsets.get(i));
    }
  }

  private double length(Card card) {
    return this == UPWARD ? card.height : card.width;
  }

  private double breadth(Card card) {
    return this == UPWARD ? card.width : card.height;
  }
}
