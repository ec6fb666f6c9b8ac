package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.document.Finding;
import dev.waybill.document.PlanDocument;
import dev.waybill.explain.Format;
import dev.waybill.explain.shape.Outline;
import dev.waybill.explain.shape.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Findings in Waybill's own plans. */
class FindingsTest {
  private static final String TABLES =
      """
      CREATE TABLE a (k int, v varchar(20), n nvarchar(20)) WITH (DISTRIBUTION = HASH(k));
      CREATE TABLE b (k bigint, v varchar(20)) WITH (DISTRIBUTION = HASH(v));
      """;
  private static final String LARGE =
      "UPDATE STATISTICS a WITH ROWCOUNT = 900000000; UPDATE STATISTICS b WITH ROWCOUNT = 900000000;";

  @TempDir Path folder;

  private PlanDocument plan(String statistics, String query) throws IOException {
    Path ddl = Files.writeString(folder.resolve("tables.sql"), TABLES + statistics);
    try (Warehouse warehouse = Warehouse.ofSchema(List.of(ddl), Warehouse.Options.DEFAULT);
        Session session = warehouse.session(Session.Options.DEFAULT)) {
      return session.explain(query).document();
    }
  }

  private List<String> warnings(String statistics, String query) throws IOException {
    return plan(statistics, query).findings().stream()
        .filter(finding -> finding.severity() == Finding.Severity.WARNING)
        .map(finding -> finding.rule() + ": " + finding.subject())
        .toList();
  }

  @Test
  void largeMovesNeedKnownSizes() throws IOException {
    String shuffle = "SELECT 1 FROM a JOIN b ON a.k = b.k";
    assertThat(warnings(LARGE, shuffle)).containsExactly("large-move: SHUFFLE_MOVE of dbo.b on k");
    assertThat(warnings("", shuffle)).isEmpty();
    assertThat(warnings(LARGE, "SELECT 1 FROM a JOIN b ON a.k < b.k"))
        .containsExactly("large-broadcast: BROADCAST_MOVE of dbo.a");
  }

  @Test
  void aMoveIsRepeatedWhateverItsAliasButNotWithAnotherFilter() throws IOException {
    // A move of the very same columns would be made only once.
    String twice = "SELECT x.v FROM b x JOIN b y ON x.k = y.k";
    assertThat(warnings(LARGE, twice)).contains("repeated-move: SHUFFLE_MOVE of dbo.b on k");
    assertThat(plan("", twice + " WHERE x.v = 'x.#1' AND y.v = 'y.#2'").findings())
        .extracting(Finding::rule)
        .doesNotContain("repeated-move");
  }

  @Test
  void twoReadersOfOneStepAreToldApartButKeepTheirShape() throws IOException {
    Outline plan =
        new Outline(
            plan(
                LARGE,
                "WITH c AS (SELECT k, MAX(v) m FROM b GROUP BY k) SELECT 1 FROM c x JOIN c y ON x.m = y.m AND x.k < y.k"));
    Site join = plan.running().filter(site -> site.word().equals("Join")).findFirst().orElseThrow();
    assertThat(join.node().label()).isEqualTo("Join (inner) on m = m#2 AND k < k#2");
    assertThat(join.inputs())
        .extracting(site -> site.node().label())
        .containsExactly("Receive from step 3", "Receive from step 3 as k#2, m#2");
    // A baseline holds these.
    assertThat(join.label()).isEqualTo("Join (inner) on m = m AND k < k");
    assertThat(join.inputs()).extracting(Site::label).containsOnly("Receive from step");
  }

  @Test
  void keysMismatchOnlyIfTheyHashApart() throws IOException {
    for (String on : List.of("a.k = b.v", "b.v = a.k", "a.k = CAST(b.v AS int)")) {
      assertThat(warnings("", "SELECT 1 FROM a LEFT JOIN b ON " + on))
          .containsExactly("key-type-mismatch: dbo.a.k (int) = dbo.b.v (varchar(20))");
    }
    assertThat(warnings("", "SELECT 1 FROM a JOIN b ON a.k = b.k AND a.n = b.v")).isEmpty();
  }

  @Test
  void aJoinWithOneRowIsNoCrossJoin() throws IOException {
    assertThat(warnings("", "SELECT a.k FROM a, b"))
        .containsExactly("cross-join: dbo.a with dbo.b");
    for (String single :
        List.of("SELECT MAX(k) m FROM b", "SELECT TOP 1 k m FROM b ORDER BY k", "SELECT 1 m")) {
      assertThat(warnings("", "SELECT k, m FROM a, (" + single + ") s")).isEmpty();
    }
    assertThat(
            warnings(
                "",
                "SELECT k FROM a WHERE k NOT IN (SELECT k FROM b) AND EXISTS (SELECT 1 FROM b)"))
        .isEmpty();
  }

  @Test
  void findingsAreInEveryFormatAndNameTheirNodes() throws IOException {
    PlanDocument plan = plan("", "SELECT a.k FROM a, b");
    assertThat(plan.findings())
        .extracting(Finding::rule)
        .containsExactly("cross-join", "missing-statistics");
    assertThat(plan.root().preOrder().toList().get(plan.findings().get(0).nodes().get(0)).label())
        .startsWith("Join (cross");
    for (Format format : Format.values()) {
      assertThat(format.render(plan))
          .as(format.name())
          .contains("cross-join", "missing-statistics");
    }
  }
}
