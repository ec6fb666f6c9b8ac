package dev.waybill.explain.picture;

import static dev.waybill.document.Metric.estimated;
import static dev.waybill.document.Metric.measured;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.document.Finding;
import dev.waybill.document.Metric;
import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import dev.waybill.document.PlanNode.Role;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

class PictureTest {
  private static PlanNode node(String label, List<Metric> metrics, List<PlanNode> children) {
    return new PlanNode(label, Role.OPERATOR, Map.of(), metrics, children);
  }

  private static PlanNode leaf(String label, Metric... metrics) {
    return node(label, List.of(metrics), List.of());
  }

  private static PlanNode over(String label, PlanNode... children) {
    return node(label, List.of(), List.of(children));
  }

  private static PlanNode step(int number, List<PlanNode> children) {
    Map<String, String> details = Map.of("step", "" + number, "distributions", "60");
    return new PlanNode("SHUFFLE_MOVE", Role.OPERATOR, details, List.of(), children);
  }

  private static PlanNode receive(int step, PlanNode... source) {
    return new PlanNode(
        "Receive", Role.OPERATOR, Map.of("from_step", "" + step), List.of(), List.of(source));
  }

  private static PlanDocument plan(PlanNode root, Finding... findings) {
    return new PlanDocument("test", "", root, List.of(findings));
  }

  private static List<String> select(Picture picture, String path) throws Exception {
    var svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(picture.svg().getBytes(UTF_8)));
    var found =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(path, svg, XPathConstants.NODESET);
    return IntStream.range(0, found.getLength())
        .mapToObj(i -> found.item(i).getTextContent())
        .toList();
  }

  @Test
  void aPlanWithoutMetricsShowsNoNumberAndNoColour() throws Exception {
    PlanNode filter =
        new PlanNode("filter: range on qty", Role.ATTRIBUTE, Map.of(), List.of(), List.of());
    Picture picture = Picture.of(plan(over("groupBy", leaf("table wiki"), filter)));
    assertThat(select(picture, "//text"))
        .containsExactly("test · 2 operators", "groupBy", "filter: range on qty", "table", "wiki");
    assertThat(select(picture, "//g[@class='card']")).hasSize(2);
    assertThat(select(picture, "//g[contains(@class,'heat')] | //rect[@class='track']")).isEmpty();
  }

  @Test
  void measuredTimeColoursBeforeCostAndEstimatesStandApart() throws Exception {
    PlanNode slow =
        leaf(
            "Slow",
            measured("own_time", 99, "ms"),
            estimated("own_cost", 1, "cost"),
            measured("rows", 400, "rows"),
            estimated("rows", 7, "rows"));
    PlanNode dear =
        leaf(
            "Dear",
            measured("own_time", 1, "ms"),
            estimated("own_cost", 99, "cost"),
            estimated("rows", 100, "rows"));
    Picture picture = Picture.of(plan(over("Join", slow, dear)));
    assertThat(select(picture, "//g[contains(@class,'heat')]/text[@class='title']"))
        .containsExactly("Slow");
    assertThat(select(picture, "//text[contains(@class,'measured')]"))
        .containsExactly("400 rows", "99 ms", "99%", "1 ms", "1%");
    assertThat(select(picture, "//text[contains(@class,'estimated')]"))
        .containsExactly("≈7 rows", "≈100 rows");
    assertThat(select(picture, "//path[@class='flow measured']/@stroke-width"))
        .containsExactly("15");
    assertThat(select(picture, "//path[@class='flow estimated']/@stroke-width"))
        .containsExactly("8.3");
  }

  @Test
  void aShareIsOfTheWholeEvenWhereSomePartsAreUnknown() throws Exception {
    PlanNode root =
        node(
            "Join",
            List.of(measured("total_time", 100, "ms")),
            List.of(leaf("Known", measured("own_time", 2, "ms")), leaf("Open")));
    assertThat(select(Picture.of(plan(root)), "//text[contains(@class,'measured')]"))
        .containsExactly("2 ms", "2%");
  }

  @Test
  void aCardSaysWhatTellsItFromOthers() throws Exception {
    PlanNode join =
        new PlanNode(
            "HashJoinExec",
            Role.OPERATOR,
            Map.of("Arguments", "[(a, b)]", "filter", "[]"),
            List.of(),
            List.of());
    PlanNode group = new PlanNode("2 plans", Role.GROUP, Map.of(), List.of(), List.of(join));
    assertThat(select(Picture.of(plan(group)), "//text"))
        .containsExactly("test · 1 operator", "2 plans", "HashJoinExec", "[(a, b)]");
  }

  @Test
  void ofACrowdTheHeaviestAndTheNotableAreDrawnAndTheRestAreCounted() throws Exception {
    List<PlanNode> scans =
        IntStream.range(0, 10_000)
            .mapToObj(
                i ->
                    leaf(
                        "Seq Scan on p" + i,
                        measured("own_time", i, "ms"),
                        measured("rows", 2, "rows")))
            .toList();
    Finding finding =
        new Finding("spill", Finding.Severity.WARNING, "it spilled", "", "", List.of(6));
    Picture picture = Picture.of(plan(node("Append", List.of(), scans), finding));
    assertThat(select(picture, "//text[starts-with(.,'on ')]"))
        .containsExactly("on p5", "on p9998", "on p9999");
    assertThat(select(picture, "//text"))
        .contains(
            "9,997 more Seq Scan", "19,994 rows", "0.02%", "<0.01%", "warning[spill]: it spilled");
    assertThat(picture.html()).contains("\"Seq Scan on p4242\"");
  }

  @Test
  void aStepThatIsReadTwiceFlowsToBothReaders() throws Exception {
    PlanNode shared = step(1, List.of(leaf("Scan t")));
    PlanNode second = step(2, List.of(receive(1)));
    Picture picture =
        Picture.of(plan(step(3, List.of(over("Join", receive(1, shared), receive(2, second))))));
    assertThat(select(picture, "//g[@class='card']")).hasSize(3);
    assertThat(select(picture, "//path[@data-from='3']/@data-to")).containsExactly("0", "6");
  }

  @Test
  void aCardShowsItsConditionAndThatItNeverRan() throws Exception {
    Map<String, String> details =
        Map.of("Hash Cond", "(a = b)", "Rows Removed by Join Filter", "4");
    PlanNode join =
        new PlanNode(
            "Hash Join (Left)",
            Role.OPERATOR,
            details,
            List.of(measured("loops", 0, "loops")),
            List.of());
    assertThat(select(Picture.of(plan(join)), "//g/text"))
        .containsExactly("Hash Join (Left)", "Hash Cond: (a = b)", "never ran");
  }

  @Test
  void marksAreDrawnWithSigns() throws Exception {
    Picture picture =
        Picture.of(
            plan(over("Join", leaf("Scan a"), leaf("Scan b"))),
            Map.of(0, Mark.CHANGED, 2, Mark.ADDED));
    assertThat(select(picture, "//g[@class='head added']/text")).containsExactly("Scan", "b", "+");
    assertThat(select(picture, "//g[@class='head changed']/text")).containsExactly("Join", "Δ");
  }

  @Test
  void anyTextMakesAWellFormedFile() throws Exception {
    String text = "<b a=\"&amp;\">\0\u001b\ud800\uffff</b>";
    Picture picture =
        Picture.of(new PlanDocument(text, text, over("", leaf(text), leaf(" ")), List.of()));
    assertThat(select(picture, "//text")).contains("<b");
    assertThat(select(picture, "//b")).isEmpty();
    assertThat(picture.html()).doesNotContain("<b ", "</b>", "\0", "\u001b");
  }

  @Test
  void textIsWrappedAtSpacesAndEndsInAnEllipsis() {
    assertThat(Font.BODY.wrap("one two\n three", 45, 3)).containsExactly("one two", "three");
    assertThat(Font.BODY.wrap("0123456789".repeat(500), 34, 2)).containsExactly("01234", "567…");
  }

  @Test
  void cardsNeverOverlap() {
    for (int seed = 0; seed < 300; seed++) {
      PlanNode root = random(new Random(seed), 5, seed % 2 == 0);
      List<Card> cards = new Drawing(new Outline(plan(root), Map.of())).cards();
      for (Card a : cards) {
        assertThat(cards.stream().filter(b -> overlap(a, b)))
            .as("seed %d", seed)
            .containsExactly(a);
      }
    }
  }

  @Test
  void aStepLiesLeftOfAllItsReaders() {
    PlanNode shared = step(2, List.of(receive(1, step(1, List.of(leaf("Scan t"))))));
    PlanNode later = step(4, List.of(receive(3, step(3, List.of(receive(2))))));
    PlanNode root = step(5, List.of(over("Join", receive(2, shared), receive(4, later))));
    List<Card> cards = new Drawing(new Outline(plan(root), Map.of())).cards();
    assertThat(cards.stream().mapToInt(card -> card.feeds.size()).sum()).isEqualTo(5);
    for (Card reader : cards) {
      assertThat(reader.sources()).allMatch(source -> source.x + source.width < reader.x);
    }
  }

  private static boolean overlap(Card a, Card b) {
    return a.x < b.x + b.width
        && b.x < a.x + a.width
        && a.y < b.y + b.height
        && b.y < a.y + a.height;
  }

  private static PlanNode random(Random random, int depth, boolean steps) {
    List<PlanNode> children = new ArrayList<>();
    for (int i = depth == 0 ? 0 : random.nextInt(4); i > 0; i--) {
      children.add(random(random, depth - 1, steps));
    }
    return steps && (depth == 5 || random.nextBoolean())
        ? step(
            random.nextInt(20),
            Stream.concat(children.stream(), Stream.of(receive(random.nextInt(40)))).toList())
        : node("Scan" + " word".repeat(random.nextInt(30)), List.of(), children);
  }
}
