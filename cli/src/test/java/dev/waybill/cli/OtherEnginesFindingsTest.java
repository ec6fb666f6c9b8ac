package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherEnginesFindingsTest {
  private static final Path PLANS =
      Path.of(System.getProperty("waybill.checkout"), "../shared/data/plans");

  @TempDir Path folder;

  private static List<String> findings(String plan) throws IOException {
    Run run = Run.withInput(plan, "show", "--format", "json");
    assertThat(run.err()).isEmpty();
    return new ObjectMapper()
        .readTree(run.out())
        .required("findings")
        .valueStream()
        .map(finding -> finding.path("rule").asText() + ": " + finding.path("subject").asText())
        .toList();
  }

  private static String saved(String name) throws IOException {
    assumeTrue(Files.isDirectory(PLANS), "other engines' plans are not beside the checkout");
    return Files.readString(PLANS.resolve(name));
  }

  @Test
  void druid() throws IOException {
    assertThat(findings(saved("druid/join_cross.json")))
        .containsExactly(
            "cross-join: orders with sales_rollup",
            "unbounded-scan: orders",
            "whole-table-join: sales_rollup");
    assertThat(findings(saved("druid/topn.json"))).contains("approximate: topN over orders");
    assertThat(findings(saved("druid/count_distinct_approx.json")))
        .contains("approximate: cardinality over orders");
    for (String name :
        List.of("scan_time_filter_not_pruned", "unnest", "window", "topn_exact", "join_lookup")) {
      assertThat(findings(saved("druid/" + name + ".json")))
          .as(name)
          .containsExactly("unbounded-scan: orders");
    }
    for (String name :
        List.of(
            "scan_time_bounded", "scan_relative_time", "time_boundary", "select_1", "sys_table")) {
      assertThat(findings(saved("druid/" + name + ".json"))).as(name).isEmpty();
    }
  }

  @Test
  void druidsCalciteTextHasTheSameFindings() throws IOException {
    String plan = saved("druid/legacy_calcite_text.json");
    assertThat(findings(plan))
        .containsExactly("unbounded-scan: orders", "unbounded-scan: sales_rollup");
    assertThat(findings(plan.replace("=($2, $8)", "true").replace("groupBy", "scan")))
        .containsExactly(
            "cross-join: orders with sales_rollup",
            "unbounded-scan: orders",
            "whole-table-join: sales_rollup");
  }

  private String diffOfWindows(String before, String after) throws IOException {
    String plan =
        "[{\"query\": {\"queryType\": \"scan\", \"dataSource\": \"t\", \"intervals\": [\"%s\"]}}]";
    return Run.of(
            "diff",
            Files.writeString(folder.resolve("a.json"), plan.formatted(before)).toString(),
            Files.writeString(folder.resolve("b.json"), plan.formatted(after)).toString())
        .out();
  }

  @Test
  void aDruidWindowMayMoveWithTheClockButNotGrow() throws IOException {
    String day = "2030-03-01T10:00:00.123Z/2030-03-02T10:00:00.124Z";
    assertThat(diffOfWindows(day, "2030-05-04T11:00:07.456Z/2030-05-05T11:00:07.457Z"))
        .isEqualTo(
            """
          The plans have the same structure
          taken for CURRENT_TIMESTAMP, and not compared: 2030-03-02T10:00:00.124Z → 2030-05-05T11:00:07.457Z
          """);
    assertThat(diffOfWindows(day, day.replace("03-01", "02-23"))).contains("changed");
    String month = "2030-02-02T10:00:00.123Z/2030-03-02T10:00:00.123Z";
    assertThat(diffOfWindows(month, "2030-03-02T10:00:00.456Z/2030-04-02T10:00:00.456Z"))
        .contains("same structure");
    assertThat(diffOfWindows(month, month.replace("02-02", "01-02"))).contains("changed");
    // No one clock gives both of these.
    String written = "2030-03-01T10:00:00.250Z/2030-03-01T10:00:00.750Z";
    assertThat(diffOfWindows(written, written.replace("03-01", "03-02"))).contains("changed");
  }

  @Test
  void synapsesProductsAreFoundInItsSql() throws IOException {
    String plan =
        """
      <dsql_query><dsql_operations><dsql_operation operation_type="BROADCAST_MOVE">
      <operation_cost output_rows="%d"/><destination_table>[TEMP_ID_7]</destination_table>
      <source_statement>SELECT [T1_1].[k] AS [k] FROM [d].[dbo].[a] AS T1_1</source_statement></dsql_operation>
      <dsql_operation operation_type="RETURN"><select>SELECT 1, 2 FROM (SELECT %s AS [col]
      FROM [d].[dbo].[b] AS T2_1 %s) AS T1_1 INNER JOIN [tempdb].[dbo].[TEMP_ID_7] AS T1_2
      ON (0 = 0) ORDER BY x, y</select></dsql_operation></dsql_operations></dsql_query>""";
    String total = "ISNULL(SUM([T2_1].[v]), 0)";
    for (String product :
        List.of(
            plan.formatted(9, "[sum]", ""), plan.formatted(9, total, "GROUP BY [T2_1].[k], z"))) {
      assertThat(findings(product)).containsExactly("cross-join: d.dbo.a with d.dbo.b");
      assertThat(findings(product.replace("(0 = 0)", "([T1_1].[col] = [T1_2].[k])"))).isEmpty();
    }
    assertThat(findings(plan.formatted(9, total, ""))).isEmpty();
    assertThat(findings(plan.formatted(9, "TOP (CAST ((1) AS BIGINT)) [v]", ""))).isEmpty();
    assertThat(findings(plan.formatted(1, "[v]", ""))).isEmpty();
  }

  @Test
  void trinosJsonShowsAMovesKindByWhatTakesItsRows() throws IOException {
    String source =
        """
      {"id": "r", "name": "RemoteSource", "descriptor": {"sourceFragmentIds": "[%d]"}, "children": []}""";
    String scan =
        """
      {"id": "s", "name": "TableScan", "descriptor": {"table": "%s"}, "children": [],
       "estimates": [{"outputRowCount": 9e7, "outputSizeInBytes": 2e9}]}""";
    String plan =
        """
      {"0": {"id": "j", "name": "InnerJoin", "descriptor": {"distribution": "PARTITIONED"}, "children": [%s,
        {"id": "l", "name": "LocalExchange", "descriptor": {"partitioning": "SINGLE"}, "children": [%s]}]},
       "1": %s, "2": %s}"""
            .formatted(
                source.formatted(1), source.formatted(2), scan.formatted("a"), scan.formatted("b"));
    assertThat(findings(plan))
        .containsExactly("large-move: Fragment of a", "large-move: Fragment of b");
    assertThat(findings(plan.replace("PARTITIONED", "REPLICATED")))
        .containsExactly("large-move: Fragment of a", "large-broadcast: Fragment of b");
  }

  @Test
  void aCostlessPlanIsComparedByShapeWithoutItsGeneratedNames() throws IOException {
    String plan = saved("druid/scan_relative_time.json");
    Path file = Files.writeString(folder.resolve("plan.json"), plan);
    String[] check = {"check", file.toString(), "--baseline", folder.resolve("base").toString()};
    assertThat(Run.of(check[0], check[1], check[2], check[3], "--update").status()).isZero();

    String again =
        plan.replaceAll("\\p{XDigit}{8}-(?=\\p{XDigit}{4}-)", "00000000-")
            .replaceAll("\"20\\d\\d-\\d\\d-\\d\\dT[\\d:.]+Z/", "\"2031-02-03T04:05:06.789Z/");
    assertThat(again).contains("2031-02-03", "00000000-");
    Files.writeString(file, again);
    assertThat(Run.of(check).out()).isEqualTo("Passed: 1 statement\n");

    Files.writeString(file, saved("druid/time_boundary.json"));
    assertThat(Run.of(check).out())
        .contains("warning[plan-changed]", "adds timeBoundary and drops scan");
  }

  @Test
  void postgresql() throws IOException {
    assertThat(
            findings(
                """
                Sort  (cost=90.00..91.00 rows=100 width=8) (actual time=8.0..9.0 rows=50000 loops=1)
                  Sort Key: a.k
                  Sort Method: external merge  Disk: 900kB
                  ->  Hash Join  (cost=1.00..80.00 rows=100 width=8) (actual time=1.0..5.0 rows=50000 loops=1)
                        Hash Cond: ((a.k)::numeric = b.k)
                        ->  Seq Scan on a  (cost=0.00..9.00 rows=100 width=4) (actual time=0.1..1.0 rows=50000 loops=1)
                        ->  Hash  (cost=1.00..1.00 rows=1 width=4) (actual time=0.1..0.1 rows=90 loops=1)
                              ->  Seq Scan on b  (cost=0.00..1.00 rows=1 width=4) (actual time=0.1..0.1 rows=90 loops=1)
                """))
        .containsExactly(
            "key-type-mismatch: a.k as numeric",
            "misestimate: Seq Scan on a",
            "spill: Sort of a, b");
    String loop =
        """
        Limit  (cost=0.00..1.00 rows=5 width=8) (actual time=0.1..0.2 rows=5 loops=1)
          ->  Nested Loop  (cost=0.00..900.00 rows=90000 width=8) (actual time=0.1..0.2 rows=5 loops=1)
                ->  Seq Scan on a  (cost=0.00..9.00 rows=300 width=4) (actual time=0.1..0.1 rows=1 loops=1)
                ->  Materialize  (cost=0.00..9.00 rows=300 width=4) (actual time=0.1..0.1 rows=5 loops=1)
                      ->  Seq Scan on b  (cost=0.00..8.00 rows=300 width=4) (actual time=0.1..0.1 rows=5 loops=1)
        """;
    assertThat(findings(loop)).containsExactly("cross-join: a with b");
    // A semi join stops at its first match, whichever way its label is written.
    assertThat(
            findings(
                """
    [{"Plan": {"Node Type": "Nested Loop", "Join Type": "Semi", "Plans": [
      {"Node Type": "Seq Scan", "Plan Rows": 90000, "Actual Rows": 1, "Actual Loops": 1}]}}]"""))
        .isEmpty();
    assertThat(
            findings(
                loop.replace(
                    "        ->  Seq Scan on a",
                    "        Join Filter: (a.k < b.k)\n        ->  Seq Scan on a")))
        .isEmpty();
  }

  @Test
  void spark() throws IOException {
    String plan =
        """
        == Physical Plan ==
        *(3) BroadcastNestedLoopJoin BuildRight, Inner%s
        :- FileScan parquet default.a[k#1] Batched: true
        +- BroadcastExchange IdentityBroadcastMode, [plan_id=9]
           +- %s
              +- FileScan parquet default.b[k#2] Batched: true
        """;
    assertThat(findings(plan.formatted("", "Project [k#2]")))
        .containsExactly("cross-join: default.a with default.b");
    assertThat(findings(plan.formatted(", (k#1 < k#2)", "Project [k#2]"))).isEmpty();
    assertThat(findings(plan.formatted("", "HashAggregate(keys=[], functions=[max(k#2)])")))
        .isEmpty();
    assertThat(
            findings(
                "== Physical Plan ==\nSortMergeJoin [cast(a#1 as double)], [b#2], Inner, (cast(x#3 as date) > y#4)\n:- Range\n+- Range\n"))
        .containsExactly("key-type-mismatch: a as double");
    assertThat(findings(saved("spark/formatted_aqe_final.txt")))
        .isNotEmpty()
        .allMatch(found -> found.startsWith("large-move"));
  }

  @Test
  void synapse() throws IOException {
    String plan = saved("synapse/adventureworks.xml");
    assertThat(findings(plan)).isEmpty();
    assertThat(findings(plan.replaceAll("output_rows=\"[\\d.]+\"", "output_rows=\"90000000\"")))
        .hasSize(2)
        .contains("large-broadcast: BROADCAST_MOVE of AdventureWorksPDW2012.dbo.DimCustomer");
  }

  @Test
  void sqlServer() throws IOException {
    String plan =
        """
        <ShowPlanXML xmlns="http://schemas.microsoft.com/sqlserver/2004/07/showplan"><BatchSequence><Batch><Statements>
        <StmtSimple StatementText="q" StatementType="SELECT"><QueryPlan>
        <RelOp NodeId="0" PhysicalOp="Nested Loops" LogicalOp="Inner Join" EstimateRows="81">%s<NestedLoops>%s
        <RelOp NodeId="1" PhysicalOp="Table Scan" LogicalOp="Table Scan" EstimateRows="9">%s
        <TableScan><Object Schema="[dbo]" Table="[a]"/></TableScan></RelOp>
        <RelOp NodeId="2" PhysicalOp="Table Scan" LogicalOp="Table Scan" EstimateRows="9">
        <TableScan><Object Schema="[dbo]" Table="[b]"/></TableScan></RelOp>
        </NestedLoops></RelOp></QueryPlan></StmtSimple></Statements></Batch></BatchSequence></ShowPlanXML>
        """;
    assertThat(findings(plan.formatted("<Warnings NoJoinPredicate=\"true\"/>", "", "")))
        .containsExactly("cross-join: dbo.a with dbo.b");
    assertThat(
            findings(
                plan.formatted(
                    "",
                    "<Predicate><ScalarOperator ScalarString=\"CONVERT_IMPLICIT(int,[d].[dbo].[a].[v],0)=[d].[dbo].[b].[k]\"/></Predicate>",
                    "<Warnings><ColumnsWithNoStatistics><ColumnReference Table=\"[a]\" Column=\"v\"/></ColumnsWithNoStatistics></Warnings>")))
        .containsExactly(
            "key-type-mismatch: [d].[dbo].[a].[v] as int", "missing-statistics: statistics");
  }

  @Test
  void duckDb() throws IOException {
    String plan =
        """
        [{"name": "%s", "extra_info": {"Conditions": "CAST(v AS DOUBLE) = k"}, "children": [
          {"name": "SEQ_SCAN ", "extra_info": {"Table": "a"}, "children": []},
          {"name": "SEQ_SCAN ", "extra_info": {"Table": "b"}, "children": []}]}]
        """;
    assertThat(Run.withInput(plan, "show", "--format", "proto-json").err())
        .contains("only describes a plan");
    assertThat(findings(plan.formatted("HASH_JOIN")))
        .containsExactly("key-type-mismatch: v as DOUBLE");
    assertThat(findings(plan.formatted("CROSS_PRODUCT"))).contains("cross-join: a with b");
  }

  @Test
  void trino() throws IOException {
    String plan =
        """
        {"0": {"id": "1", "name": "CrossJoin", "descriptor": {}, "outputs": [], "details": [], "estimates": [], "children": [%s, %s]}}
        """;
    String scan =
        """
        {"id": "%d", "name": "TableScan", "descriptor": {"table": "%s"}, "outputs": [], "details": [],
         "estimates": [{"outputRowCount": "NaN"}], "children": []}
        """;
    assertThat(findings(plan.formatted(scan.formatted(2, "a"), scan.formatted(3, "b"))))
        .containsExactly("cross-join: a with b", "missing-statistics: statistics");
  }

  private String druidScan(String name, String filter) throws IOException {
    String plan =
        """
        {"queryType": "scan", "dataSource": "t", "filter": {"type": "equals", %s},
         "intervals": ["-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z"],
         "virtualColumns": [{"type": "expression", "name": "v0",
                             "expression": "timestamp_format(\\"__time\\",'MM')"}]}
        """;
    return Files.writeString(folder.resolve(name), plan.formatted(filter)).toString();
  }

  @Test
  void aFilterOnAFunctionOfTimeIsNamedAsTheCauseOfAnUnboundedScan() throws IOException {
    String onTime = druidScan("a.json", "\"column\": \"v0\", \"matchValue\": \"02\"");
    String onOther = druidScan("b.json", "\"column\": \"id\", \"matchValue\": \"02\"");
    assertThat(Run.of("show", onTime).out()).contains("compare __time itself");
    assertThat(Run.of("show", onOther).out()).contains("add a range of __time");
    assertThat(Run.of("diff", onTime, onOther).out())
        .contains("filter: equals on id", "was: filter: equals on v0")
        .doesNotContain("{");
  }

  @Test
  void explainSendsAPlanToShowButTakesSqlOfAnyName() throws IOException {
    assertThat(Run.of("explain", druidScan("a.json", "\"column\": \"id\"")).err())
        .contains("a.json is a plan, not SQL; read it with waybill show");
    Path sql = Files.writeString(folder.resolve("q.txt"), "SELECT 1");
    assertThat(Run.of("explain", "--temporary", sql.toString()).out()).contains("RETURN");
  }
}
