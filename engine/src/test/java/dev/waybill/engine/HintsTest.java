package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.document.StepTerms;
import dev.waybill.plan.Plan;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What hints.test cannot see from a plan's list of moves. */
class HintsTest {
  private static final Warehouse WAREHOUSE = Warehouse.temporary();
  private static final String TABLES =
      """
      CREATE TABLE big (k int); CREATE TABLE small (k int); CREATE TABLE other (k int);
      UPDATE STATISTICS big WITH ROWCOUNT = 1000000; UPDATE STATISTICS small WITH ROWCOUNT = 10;
      UPDATE STATISTICS other WITH ROWCOUNT = 1000000;
      """;

  @AfterAll
  static void close() {
    WAREHOUSE.close();
  }

  private static Result.Planned explain(String sql) {
    return WAREHOUSE.session().explain(TABLES + sql);
  }

  @Test
  void replicateBroadcastsTheRightSideHoweverLarge() {
    assertThat(moves("SELECT 1 FROM small JOIN big ON small.k = big.k"))
        .singleElement()
        .asString()
        .startsWith("small: ");
    assertThat(moves("SELECT 1 FROM small INNER REPLICATE JOIN big ON small.k = big.k"))
        .containsExactly("big: the join's REPLICATE hint asks for it");
  }

  @Test
  void forceOrderAndAnyJoinHintKeepTheWrittenOrder() {
    String query =
        "SELECT 1 FROM big JOIN other ON big.k = other.k INNER %s JOIN small ON small.k = big.k %s";
    assertThat(order(query.formatted("", ""))).doesNotContain("(big other)");
    assertThat(order(query.formatted("", "OPTION (FORCE ORDER)"))).contains("(big other)");
    assertThat(order(query.formatted("HASH", ""))).contains("(big other)");
  }

  @Test
  void aPlanCarriesItsLabel() {
    for (String sql :
        List.of("SELECT k FROM big", "DELETE big", "INSERT big SELECT k FROM small")) {
      Result.Planned planned = explain(sql + " OPTION (LABEL = 'it''s nightly')");
      assertThat(Plan.fromBytes(planned.plan().toBytes()).label()).isEqualTo("it's nightly");
      assertThat(planned.document().root().details())
          .containsEntry(StepTerms.LABEL, "it's nightly");
    }
  }

  private static List<String> moves(String sql) {
    return explain(sql).plan().steps().stream()
        .filter(step -> step.sink() instanceof Move)
        .map(step -> tables(step.root()) + ": " + ((Move) step.sink()).reason())
        .toList();
  }

  private static String order(String sql) {
    return tables(explain(sql).plan().last().root());
  }

  /** The tables beneath an operator, with each join's in parentheses and in alphabetical order. */
  private static String tables(Operator operator) {
    if (operator instanceof Scan scan) {
      return scan.table().name();
    }
    if (operator instanceof Receive receive) {
      return tables(receive.source().root());
    }
    String below =
        operator.inputs().stream().map(HintsTest::tables).sorted().collect(Collectors.joining(" "));
    return operator instanceof Join ? "(" + below + ")" : below;
  }
}
