package dev.waybill.explain.picture;

import static dev.waybill.explain.picture.Markup.joined;
import static java.util.stream.Collectors.joining;

import dev.waybill.document.Finding;
import dev.waybill.document.Metric;
import dev.waybill.document.PlanNode;
import dev.waybill.document.StepTerms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A plan's cards in their places, and the flows between them, as SVG elements. */
final class Drawing {
  private static final double BORDER = 20;
  private static final double NARROWEST = 440;

  /** How far down a step's side its rows leave. */
  private static final double OUTLET = 34;

  private final Outline outline;
  private final Layout layout;
  private final List<Card> cards = new ArrayList<>();
  private final Map<String, Card> steps = new HashMap<>();
  private final Markup elements = new Markup();
  private final double width;
  private final double height;

  Drawing(Outline outline) {
    this.outline = outline;
    this.layout = outline.root().holdsStep ? Layout.RIGHTWARD : Layout.UPWARD;
    Card root = Cards.of(outline);
    collect(root);
    cards.forEach(this::connect);
    layout.place(root);
    double left = cards.stream().mapToDouble(card -> card.x).min().orElseThrow();
    double top = cards.stream().mapToDouble(card -> card.y).min().orElseThrow();
    for (Card card : cards) {
      card.x -= left;
      card.y -= top;
    }
    width = cards.stream().mapToDouble(card -> card.x + card.width).max().orElseThrow();
    height = cards.stream().mapToDouble(card -> card.y + card.height).max().orElseThrow();
    cards.forEach(this::flows);
    cards.forEach(this::card);
  }

  List<Card> cards() {
    return cards;
  }

  private void collect(Card card) {
    cards.add(card);
    if (card.item.step) {
      card.item.node.detail(StepTerms.STEP).ifPresent(number -> steps.put(number, card));
    }
    card.inputs.forEach(this::collect);
  }

  private void connect(Card reader) {
    for (Card.Port port : reader.ports) {
      port.reader()
          .node
          .detail(StepTerms.FROM_STEP)
          .map(steps::get)
          .ifPresent(step -> reader.feeds.put(port, step));
    }
  }

  /** The element for a page that has the picture's style sheets. */
  String embedded() {
    return new Markup()
        .open(
            "svg",
            "class",
            "waybill-plan",
            "data-across",
            layout == Layout.UPWARD ? "x" : "y",
            "data-gap",
            layout.breadthGap)
        .open("g")
        .trusted(elements)
        .close("g")
        .close("svg")
        .toString();
  }

  /** A file of its own, which also has the headline, the findings and the legend. */
  String file() {
    double inner = Math.max(width, NARROWEST);
    Markup notes = new Markup();
    double y = height + 12;
    for (Finding finding : outline.document.findings()) {
      String text =
          Markup.word(finding.severity()) + "[" + finding.rule() + "]: " + finding.message();
      for (String line : Font.BODY.wrap(text, inner, 4)) {
        y += Font.BODY.lineHeight;
        notes.text("text", line, "class", "guess", "y", y);
      }
      y += 4;
    }
    for (String line : Font.BODY.wrap(String.join(" · ", outline.legend()), inner, 2)) {
      y += Font.BODY.lineHeight;
      notes.text("text", line, "class", "faint", "y", y);
    }
    double top = -BORDER - 32;
    double wide = inner + 2 * BORDER;
    double tall = y + BORDER - top;
    return new Markup()
        .open(
            "svg",
            "xmlns",
            "http://www.w3.org/2000/svg",
            "class",
            "waybill-plan",
            "role",
            "img",
            "width",
            wide,
            "height",
            tall,
            "viewBox",
            joined(-BORDER, top, wide, tall))
        .text("title", outline.title())
        .open("style")
        .trusted(Markup.resource("picture.css"))
        .trusted(
            "@media (prefers-color-scheme: dark) {\n" + Markup.resource("picture-dark.css") + "}")
        .close("style")
        .shape(
            "rect", "class", "paper", "x", -BORDER, "y", top, "width", wide, "height", tall, "rx",
            8)
        .text("text", outline.headline(), "class", "title", "y", -20)
        .trusted(elements)
        .trusted(notes)
        .close("svg")
        .toString()
        .strip();
  }

  /** Draws what flows into a card. A step that is read twice flows to each of its readers. */
  private void flows(Card to) {
    List<Card> unported = new ArrayList<>(to.inputs);
    to.feeds.forEach((port, from) -> flow(from, to, port.y()));
    unported.removeAll(to.feeds.values());
    double side = layout == Layout.UPWARD ? to.width : to.headHeight;
    double pitch = Math.min(28, (side - 24) / Math.max(1, unported.size()));
    for (int i = 0; i < unported.size(); i++) {
      flow(unported.get(i), to, side / 2 + (i - (unported.size() - 1) / 2.0) * pitch);
    }
  }

  /** The path's first two points belong to one card, and its last two to the other. */
  private void flow(Card from, Card to, double inlet) {
    Optional<Metric> rows = from.crowd.isEmpty() ? from.item.rows() : Cards.rows(from.crowd);
    String path;
    if (layout == Layout.UPWARD) {
      double x = from.x + from.width / 2;
      double middle = (from.y + to.y + to.height) / 2;
      path =
          joined(
              "M", x, from.y, "C", x, middle, to.x + inlet, middle, to.x + inlet, to.y + to.height);
    } else {
      double x = from.x + from.width;
      double y = from.y + Math.min(OUTLET, from.headHeight / 2);
      path = joined("M", x, y, "C", x + 56, y, to.x - 56, to.y + inlet, to.x, to.y + inlet);
    }
    elements.shape(
        "path",
        "class",
        joined("flow", rows.map(Pen::style).orElse("")),
        "data-from",
        from.item.id,
        "data-to",
        to.item.id,
        "stroke-width",
        outline.flowWidth(rows),
        "d",
        path);
  }

  private void card(Card card) {
    Item item = card.item;
    boolean added = item.node.role() == PlanNode.Role.GROUP || !card.crowd.isEmpty();
    elements.open("g", "class", "card", "transform", "translate(" + joined(card.x, card.y) + ")");
    elements.shape(
        "rect",
        "class",
        joined("box", added ? "synthetic" : ""),
        "width",
        card.width,
        "height",
        card.height,
        "rx",
        8);
    elements.open(
        "g", identity(item, card.crowd, joined("head", card.heat > 0 ? "heat" + card.heat : "")));
    elements.shape(
        "rect", "class", "band", "width", card.width, "height", card.headHeight, "rx", 8);
    elements.trusted(card.head);
    if (card.crowd.isEmpty()) {
      flags(item, card.width - 14, 0, -18, elements);
    }
    if (item.step && item.parent != null) {
      item.node
          .metric(StepTerms.BYTES_MOVED)
          .ifPresent(
              bytes ->
                  elements.text(
                      "text",
                      Pen.figure(bytes),
                      "class",
                      Pen.style(bytes),
                      "x",
                      card.width + 7,
                      "y",
                      18));
    }
    elements.close("g");
    if (card.folds()) {
      elements.open("g", "class", "rows");
      if (card.height > card.headHeight && card.heat == 0) {
        elements.shape(
            "path", "class", "rule", "d", joined("M 1", card.headHeight, "H", card.width - 1));
      }
      elements.trusted(card.rows);
      for (Card.Port port : card.ports) {
        elements.shape("path", "class", "inlet", "d", joined("M 0", port.y() - 5, "l 7 5 -7 5 z"));
      }
      elements.close("g");
    }
    elements.close("g");
  }

  /** The attributes by which the page's script knows what an element shows. */
  static Object[] identity(Item item, List<Item> crowd, String style) {
    String mark = item.mark == null || !crowd.isEmpty() ? "" : Markup.word(item.mark);
    String members =
        crowd.stream().map(member -> Integer.toString(member.id)).collect(joining(" "));
    return new Object[] {"class", joined(style, mark), "data-node", item.id, "data-crowd", members};
  }

  /** Draws a node's finding and its mark as signs, so that neither rests on colour alone. */
  static void flags(Item item, double x, double y, double pitch, Markup out) {
    if (item.severity != null) {
      flag(item.severity == Finding.Severity.NOTE ? "i" : "!", item.severity, x, y, out);
    }
    if (item.mark != null) {
      String sign =
          switch (item.mark) {
            case ADDED -> "+";
            case REMOVED -> "−";
            case CHANGED -> "Δ";
          };
      flag(sign, item.mark, item.severity == null ? x : x + pitch, y, out);
    }
  }

  private static void flag(String sign, Enum<?> kind, double x, double y, Markup out) {
    out.shape("circle", "class", joined("flag", Markup.word(kind)), "cx", x, "cy", y, "r", 8);
    out.text("text", sign, "class", "sign", "x", x, "y", y + 4);
  }
}
