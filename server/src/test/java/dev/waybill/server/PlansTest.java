package dev.waybill.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.engine.Warehouse;
import dev.waybill.explain.live.LiveEngine;
import dev.waybill.explain.live.LiveOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The schema, explaining, advice and the plan readers. */
class PlansTest {
  private static final String GROUPED = "SELECT [b]]'], COUNT(*) FROM [t]]'] GROUP BY [b]]']";
  private static final String DDL =
      "CREATE TABLE [t]]'] (a int NOT NULL, [b]]'] int) WITH (DISTRIBUTION = HASH(a));";
  private static final Warehouse WAREHOUSE = Warehouse.temporary();
  private static final Server SERVER = Server.start(WAREHOUSE);
  private static final Http HTTP = Http.ofOwner(SERVER);

  @BeforeAll
  static void fill() {
    HTTP.mutate(
            DDL
                + "INSERT [t]]'] VALUES (1, 1), (1, 2), (1, 3)\nGO\nCREATE VIEW v AS SELECT a FROM [t]]']")
        .ok();
  }

  @AfterAll
  static void stop() {
    SERVER.close();
    WAREHOUSE.close();
  }

  @Test
  void theSchemaHasColumnsLayoutsSizesAndSkew() {
    assertThat(HTTP.get("schema").ok().get("objects"))
        .hasToString(
            """
            [{"schema":"dbo","name":"t]'","type":"USER_TABLE","columns":[{"name":"a","type":"int","nullable":false},\
            {"name":"b]'","type":"int","nullable":true}],"distribution":"HASH","distribution_columns":["a"],\
            "rows":3,"rows_kind":"measured"},\
            {"schema":"dbo","name":"v","type":"VIEW","columns":[{"name":"a","type":"int","nullable":false}]}]""");
    assertThat(HTTP.get("schema?name=DBO.V").ok().get("objects")).hasSize(1);
    JsonNode space = HTTP.get("space?schema=dbo&table=t%5D'").ok();
    assertThat(space.get("rows").asInt()).isEqualTo(3);
    assertThat(space.get("skew").asDouble()).isEqualTo(60);
    assertThat(space.get("distributions")).hasSize(60);
  }

  @Test
  void aPlanComesInTheFormsAskedForAndChangesNothing() {
    String sql = "DROP VIEW v; " + GROUPED;
    JsonNode plan =
        HTTP.post("explain", Map.of("sql", sql, "formats", List.of("json", "svg")))
            .ok()
            .at("/plans/0");
    assertThat(plan.fieldNames()).toIterable().containsExactly("document", "svg");
    assertThat(plan.get("document").findValuesAsText("kind")).containsOnly("estimated");
    assertThat(HTTP.rows("SELECT COUNT(*) FROM v")).isEqualTo("[[3]]");
  }

  @Test
  void analysingMeasuresAndPublishesNothing() {
    JsonNode answer =
        HTTP.post("explain", Map.of("sql", "DELETE [t]]'] WHERE a = 1", "analyze", true)).ok();
    assertThat(answer.findValuesAsText("kind")).contains("measured");
    assertThat(HTTP.rows("SELECT COUNT(*) FROM v")).isEqualTo("[[3]]");
  }

  @Test
  void whatDependsOnTheScriptIsNotMeasuredAsIfItDidNot() {
    String sql = "SELECT a FROM v; ALTER TABLE [t]]'] SET (DISTRIBUTION = REPLICATE); " + GROUPED;
    Http.Reply reply = HTTP.post("explain", Map.of("sql", sql, "analyze", true));
    assertThat(reply.outcome()).isEqualTo("400 unsupported");
    assertThat(reply.json().at("/plans/0").findValuesAsText("kind")).contains("measured");
    assertThat(reply.json().at("/plans/1").findValuesAsText("kind")).containsOnly("estimated");

    sql = "PRINT 1; SELECT a FROM v;\nSELECT 1 / (a - 1) FROM v";
    JsonNode error = HTTP.post("explain", Map.of("sql", sql, "analyze", true)).json().get("error");
    assertThat(error.get("message").asText())
        .isEqualTo("plan 2 cannot be measured: division by zero");
    assertThat(error.has("line")).isFalse();
  }

  @Test
  void aFailureComesWithThePlansBeforeIt() {
    Http.Reply reply = HTTP.post("explain", Map.of("sql", "SELECT a FROM v;\nSELECT zz FROM v"));
    assertThat(reply.outcome()).isEqualTo("400 unknown_column");
    assertThat(reply.json().get("plans")).hasSize(1);
    assertThat(reply.text()).contains("\"line\":2,\"column\":8,\"length\":2");
  }

  private static JsonNode whatIf(Http http) {
    var table =
        Map.of("schema", "dbo", "table", "t]'", "distribution", "HASH", "columns", List.of("b]'"));
    var changes = Map.of("nodes", 4, "tables", List.of(table));
    return http.post(
            "explain", Map.of("sql", GROUPED, "formats", List.of("tree"), "what_if", changes))
        .ok()
        .get("plans");
  }

  @Test
  void whatIfIsOneRequestWithOneTurnAndOneTimeOut() {
    try (Server server = Server.start(WAREHOUSE)) {
      whatIf(Http.ofOwner(server));
      assertThat(server.gateway().metrics().text().lines())
          .contains("waybill_request_duration_seconds_count 1");
    }
  }

  @Test
  void whatIfComparesWithTheRealPlan() {
    JsonNode plans = whatIf(HTTP);
    assertThat(plans).hasSize(1);
    assertThat(plans.at("/0/tree").asText()).startsWith("No moves (estimated for 4 nodes");
    assertThat(plans.at("/0/diff/tree").asText()).contains("moves: 1 → 0");
    assertThat(HTTP.get("schema").ok().at("/objects/0/distribution_columns/0").asText())
        .isEqualTo("a");
  }

  @Test
  void ddlFilesAreExplainedAndAdvisedOn(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("t.sql"), DDL + "UPDATE STATISTICS [t]]'] WITH ROWCOUNT = 1000000000");
    try (Warehouse files = Warehouse.ofSchema(List.of(folder));
        Server server = Server.start(files)) {
      Http http = Http.ofOwner(server);
      assertThat(http.get("session").ok().get("schema_only").asBoolean()).isTrue();
      assertThat(http.get("schema").ok().at("/objects/0/rows_kind").asText())
          .isEqualTo("estimated");
      assertThat(http.get("commits").ok().get("commits")).isEmpty();
      assertThat(whatIf(http)).hasSize(1);
      assertThat(
              http.post("advise", Map.of("sql", GROUPED, "nodes", 8))
                  .ok()
                  .at("/advice/nodes")
                  .asInt())
          .isEqualTo(8);
      assertThat(http.query(GROUPED).outcome()).isEqualTo("400 unsupported");
      assertThat(http.get("iceberg/v1/config").outcome()).isEqualTo("404 404");
    }
  }

  @Test
  void pastedPlansAreReadAndCompared() {
    String scan = "Seq Scan on orders  (cost=0.00..35.50 rows=2550 width=4)";
    assertThat(
            HTTP.post("plans/read", Map.of("plan", scan))
                .ok()
                .at("/plans/0/document/engine")
                .asText())
        .isEqualTo("postgresql");
    assertThat(HTTP.post("plans/read", Map.of("plan", "hello")).outcome())
        .isEqualTo("400 bad_plan");
    JsonNode diff =
        HTTP.post("plans/diff", Map.of("before", scan, "after", scan.replace("orders", "lines")))
            .ok();
    assertThat(diff.at("/document/same")).hasToString("false");
  }

  @Test
  void aConfiguredEngineIsAskedByName() throws IOException {
    HttpServer druid =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    druid.createContext(
        "/druid/v2/sql",
        exchange -> {
          String plan =
              "[{\"query\":{\"queryType\":\"scan\",\"dataSource\":{\"type\":\"table\",\"name\":\"wiki\"}},\"signature\":[]}]";
          byte[] answer = Http.JSON.writeValueAsBytes(List.of(Map.of("PLAN", plan)));
          exchange.sendResponseHeaders(200, answer.length);
          exchange.getResponseBody().write(answer);
          exchange.close();
        });
    druid.start();
    LiveEngine engine =
        LiveEngine.at(
            "http://127.0.0.1:" + druid.getAddress().getPort(),
            new LiveOptions("", "", Map.of(), Duration.ofMinutes(1), Optional.empty(), false));
    try (Server server = Server.start(WAREHOUSE, new ServerOptions().engine("events", engine))) {
      Http http = Http.ofOwner(server);
      Map<String, String> request =
          Map.of("sql", "SELECT * FROM wiki", "engine", "events", "id", "a");
      assertThat(http.get("session").ok().get("engines")).hasToString("[\"events\"]");
      assertThat(http.post("explain", request).ok().at("/plans/0/document/engine").asText())
          .isEqualTo("druid");
      http.mutate("CREATE USER ann WITHOUT LOGIN").ok();
      assertThat(http.as("ann").post("explain", request).status()).isEqualTo(403);
    } finally {
      druid.stop(0);
    }
  }

  @Test
  void cancellingHangsUpOnAnEngineThatDoesNotAnswer() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      LiveEngine engine =
          LiveEngine.at(
              "http://127.0.0.1:" + silent.getLocalPort(),
              new LiveOptions("", "", Map.of(), Duration.ofHours(1), Optional.empty(), false));
      try (Server server = Server.start(WAREHOUSE, new ServerOptions().engine("slow", engine))) {
        Http http = Http.ofOwner(server);
        Map<String, String> request = Map.of("sql", "SELECT 1", "engine", "slow", "id", "a");
        var reply = CompletableFuture.supplyAsync(() -> http.post("explain", request));
        silent.setSoTimeout(60_000);
        try (Socket call = silent.accept()) {
          call.setSoTimeout(60_000);
          assertThat(call.getInputStream().readNBytes(4)).asString().isEqualTo("POST");

          http.post("cancel", Map.of("id", "a")).ok();

          assertThat(reply.get(1, TimeUnit.MINUTES).outcome()).isEqualTo("499 cancelled");
          assertThat(call.getInputStream().readAllBytes()).asString().contains("/druid/v2/sql");
        }
      }
    }
  }
}
