package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.plan.Plan;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Scan;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What the SQL files cannot see from a plan's rows and its list of moves. */
class PlanShapeTest {
  private static final Warehouse WAREHOUSE = Warehouse.temporary();
  private static final String TABLES =
      """
      CREATE TABLE t (k int, v int) WITH (DISTRIBUTION = HASH(k));
      CREATE TABLE r (k int, v int) WITH (DISTRIBUTION = REPLICATE);
      """;

  @AfterAll
  static void close() {
    WAREHOUSE.close();
  }

  private static Plan plan(String sql) {
    return WAREHOUSE.session().explain(TABLES + sql).plan();
  }

  private static List<Join.Kind> joins(String sql) {
    return plan(sql)
        .operators()
        .filter(Join.class::isInstance)
        .map(j -> ((Join) j).kind())
        .toList();
  }

  @Test
  void anOuterJoinWhosePaddingALaterJoinDropsIsInner() {
    String padded = "(SELECT t.k, r.v FROM t LEFT JOIN r ON t.k = r.k) x";
    assertThat(joins("SELECT 1 FROM " + padded + " JOIN t ON t.v = x.v"))
        .containsOnly(Join.Kind.INNER);
    assertThat(joins("SELECT 1 FROM t LEFT JOIN " + padded + " ON t.v = x.v"))
        .containsExactlyInAnyOrder(Join.Kind.LEFT, Join.Kind.INNER);
    assertThat(joins("SELECT 1 FROM " + padded + " JOIN t ON t.v = x.k")).contains(Join.Kind.LEFT);
  }

  @Test
  void onePassServesUpToSixteenConditions() {
    String totals =
        IntStream.range(0, 40)
            .mapToObj(i -> "(SELECT COUNT(*) FROM t WHERE v > " + i + ")")
            .collect(Collectors.joining(", "));
    assertThat(plan("SELECT " + totals).operators().filter(Scan.class::isInstance)).hasSize(3);
  }

  @Test
  void aMoveThatBringsOneRowsMatchesTogetherSaysSo() {
    assertThat(plan("UPDATE r SET v = t.k FROM r JOIN t ON t.v = r.v").steps())
        .filteredOn(step -> step.sink() instanceof Move)
        .extracting(step -> ((Move) step.sink()).reason())
        .anyMatch(reason -> reason.contains("matches several times must change only once"))
        .noneMatch(reason -> reason.contains("window"));
  }
}
