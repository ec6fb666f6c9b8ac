package dev.waybill.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.catalog.access.Identity;
import dev.waybill.engine.Session;
import dev.waybill.engine.SourceOptions;
import dev.waybill.engine.Warehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may call, from where, and which files and hosts a request may name. */
class GuardsTest {
  private static final int MOST_BYTES = 2_000;

  @TempDir static Path folder;
  private static Path open;
  private static Path closed;
  private static Warehouse warehouse;
  private static Server server;
  private static Http http;

  @BeforeAll
  static void start() throws IOException {
    open = Files.createDirectory(folder.resolve("open"));
    closed = Files.createDirectory(folder.resolve("closed"));
    Files.writeString(open.resolve("t.csv"), "1\n");
    Files.writeString(closed.resolve("t.csv"), "1\n");
    Files.createSymbolicLink(open.resolve("link"), closed);
    warehouse = Warehouse.temporary();
    server =
        Server.start(
            warehouse,
            new ServerOptions()
                .host("warehouse.test")
                .limits(Limits.DEFAULT.withSizes(MOST_BYTES, MOST_BYTES))
                .sessions(
                    Session.Options.DEFAULT.withSources(
                        SourceOptions.DEFAULT.allowing(open.toString()))));
    http = Http.ofOwner(server);
    http.mutate(
            """
            CREATE TABLE t (n int); CREATE TABLE hidden (n int);
            CREATE USER nobody WITHOUT LOGIN; CREATE USER reader WITHOUT LOGIN; CREATE USER loader WITHOUT LOGIN;
            GRANT SELECT, INSERT ON t TO reader, loader;
            GRANT SHOWPLAN, ADMINISTER DATABASE BULK OPERATIONS TO reader, loader;
            GRANT CHANGE TO loader;
            CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT);
            """)
        .ok();
  }

  @Test
  void theIcebergCatalogNeedsATokenAndAGrant() {
    String table = "iceberg/v1/main/namespaces/dbo/tables/t";
    assertThat(http.with("Bearer wrong").get("iceberg/v1/config").outcome()).isEqualTo("401 401");
    assertThat(http.as("nobody").get(table).outcome()).isEqualTo("404 404");
    assertThat(http.as("reader").get(table).ok().at("/metadata/format-version").asInt())
        .isEqualTo(2);
    assertThat(http.get(table + "?a=1&a=2").outcome()).isEqualTo("400 400");
    assertThat(http.send("DELETE", table, "").outcome()).isEqualTo("406 406");
  }

  @AfterAll
  static void stop() {
    server.close();
    warehouse.close();
  }

  @Test
  void everyDescribedOperationIsServedAndAsksWhoCalls() {
    JsonNode paths = http.get("openapi.json").ok().get("paths");
    assertThat(paths.size()).isGreaterThan(10);
    paths.forEachEntry(
        (path, methods) ->
            methods.forEachEntry(
                (method, operation) ->
                    assertThat(
                            http.with("none")
                                .send(method.toUpperCase(Locale.ROOT), path, "")
                                .outcome())
                        .as(path)
                        .isEqualTo(operation.has("security") ? "200" : "401 login_failed")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Bearer",
        "Bearer x",
        "Bearer a.1.b",
        "Bearer ZGJv.99999999999.AAAA",
        "Basic !",
        "Basic eA=="
      })
  void wrongCredentialsAreRefused(String header) {
    assertThat(http.with(header).query("SELECT 1").outcome()).isEqualTo("401 login_failed");
  }

  private static Http login(String name, String password) {
    return http.with(
        "Basic " + Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8)));
  }

  @Test
  void aNewPasswordEndsTheOldOneAndItsTokens() {
    http.mutate("CREATE LOGIN bo WITH PASSWORD = 'p:ß'; CREATE USER bob FOR LOGIN bo").ok();
    Http password = login("bo", "p:ß");
    Http token = password.as("bob");
    assertThat(token.rows("SELECT USER_NAME()")).isEqualTo("[[\"bob\"]]");
    assertThat(token.post("tokens", Map.of()).outcome()).isEqualTo("403 owner_only");
    assertThat(password.post("tokens", Map.of("user", "dbo")).outcome())
        .isEqualTo("403 owner_only");
    http.mutate("ALTER LOGIN bo WITH PASSWORD = 'new'").ok();
    assertThat(password.get("session").status()).isEqualTo(401);
    assertThat(token.get("session").status()).isEqualTo(401);
    assertThat(login(Credentials.OWNER_LOGIN, server.token()).rows("SELECT USER_NAME()"))
        .isEqualTo("[[\"dbo\"]]");
  }

  @Test
  void aTokenEndsWithItsTimeOrItsUser() {
    http.mutate("CREATE USER brief WITHOUT LOGIN").ok();
    Identity user = warehouse.identify("brief").orElseThrow();
    String old = server.gateway().credentials().issue(user, Instant.now().minusSeconds(1));
    assertThat(http.with("Bearer " + old).get("session").status()).isEqualTo(401);
    Http current = http.as("brief");
    current.get("session").ok();
    http.mutate("DROP USER brief; CREATE USER brief WITHOUT LOGIN").ok();
    assertThat(current.get("session").status()).isEqualTo(401);
  }

  @Test
  void aUserSeesAndDoesOnlyWhatItMay() {
    Http reader = http.as("reader");
    assertThat(
            reader.get("schema").ok().get("objects").valueStream().map(o -> o.get("name").asText()))
        .containsExactly("t");
    assertThat(reader.query("SELECT * FROM hidden").outcome()).isEqualTo("400 unknown_object");
    assertThat(reader.mutate("INSERT t VALUES (1)").status()).isEqualTo(403);
    assertThat(reader.rows("REVERT; SELECT USER_NAME()")).isEqualTo("[[\"reader\"]]");
    assertThat(reader.get("space?schema=dbo&table=t").status()).isEqualTo(403);
    assertThat(reader.get("metrics").status()).isEqualTo(403);
    assertThat(reader.post("advise", Map.of("sql", "SELECT * FROM t")).status()).isEqualTo(403);
    assertThat(http.as("nobody").send("POST", "uploads?name=a", "1").status()).isEqualTo(403);
  }

  @ParameterizedTest
  @ValueSource(strings = {"query", "explain"})
  void explainLoadNeedsChangeThenAnAllowedSourceThenTheFile(String path) {
    BiFunction<String, Path, Http.Reply> explain =
        (user, file) ->
            http.as(user)
                .post(path, Map.of("sql", "EXPLAIN LOAD CSV '" + file + "' INTO t MODE append"));
    for (Path file :
        List.of(open.resolve("t.csv"), open.resolve("absent"), closed.resolve("t.csv"))) {
      assertThat(explain.apply("reader", file).json().at("/error/message").asText())
          .contains("CHANGE permission");
    }
    assertThat(explain.apply("loader", closed.resolve("t.csv")).outcome())
        .isEqualTo("403 source_denied");
    assertThat(explain.apply("loader", closed.resolve("absent")).outcome())
        .isEqualTo("403 source_denied");
    assertThat(explain.apply("loader", open.resolve("absent")).outcome())
        .isEqualTo("400 bad_source");
    explain.apply("loader", open.resolve("t.csv")).ok();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LOAD CSV '$closed/t.csv' INTO t MODE append",
        "LOAD CSV '$open/link/t.csv' INTO t MODE append",
        "LOAD CSV '$open/../closed/t.csv' INTO t MODE append",
        "COPY INTO t FROM '$closed/*.csv'",
        "COPY INTO t FROM '$open/t.csv' WITH (MAXERRORS = 1, ERRORFILE = '$closed')",
        "EXEC ('COPY INTO t FROM ''$closed/t.csv''')",
        """
        BEGIN TRANSACTION; CREATE EXTERNAL DATA SOURCE a WITH (LOCATION = '$closed');
        CREATE EXTERNAL TABLE e (n int) WITH (LOCATION = 't.csv', DATA_SOURCE = a, FILE_FORMAT = csv);
        SELECT * FROM e""",
        """
        CREATE EXTERNAL DATA SOURCE b WITH (LOCATION = '$closed');
        CREATE EXTERNAL TABLE e WITH (LOCATION = 'out', DATA_SOURCE = b, FILE_FORMAT = csv) AS SELECT * FROM t"""
      })
  void evenTheOwnerNamesOnlyAllowedPaths(String sql) {
    Http.Reply reply =
        http.mutate(sql.replace("$open", open.toString()).replace("$closed", closed.toString()));
    assertThat(reply.outcome()).as(reply.text()).isEqualTo("403 source_denied");
    assertThat(closed.toFile().list()).containsExactly("t.csv");
  }

  @Test
  void anAllowedFolderOpensNeitherTheWarehouseNorWhatIsWithheld(@TempDir Path around)
      throws IOException {
    Path data = around.resolve("data");
    Path token = Files.writeString(around.resolve("token"), "1\n");
    Path rows = Files.writeString(around.resolve("t.csv"), "1\n");
    SourceOptions sources =
        SourceOptions.DEFAULT.allowing(around.toString()).withholding(token.toString());
    try (Warehouse inside = Warehouse.open(data);
        Server other =
            Server.start(
                inside,
                new ServerOptions().sessions(Session.Options.DEFAULT.withSources(sources)))) {
      Http owner = Http.ofOwner(other);
      owner.mutate("CREATE TABLE t (n int); COPY INTO t FROM '" + rows + "'").ok();
      for (String source :
          List.of(
              "'" + data + "/tables/' WITH (FILE_TYPE = 'PARQUET')",
              "'" + around + "/*/waybill.db'",
              "'" + token + "'",
              "'" + rows + "' WITH (MAXERRORS = 1, ERRORFILE = '" + data + "')")) {
        assertThat(owner.mutate("COPY INTO t FROM " + source).outcome())
            .as(source)
            .isEqualTo("403 source_denied");
      }
    }
  }

  @Test
  void theTemporaryFolderOpensNoOtherSessionsFiles(@TempDir Path plain) throws Exception {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    Path rows = Files.writeString(plain.resolve("t.csv"), "1\n");
    Session.Options options =
        Session.Options.DEFAULT.withSources(SourceOptions.DEFAULT.allowing(temporary.toString()));
    try (Warehouse inside = Warehouse.temporary();
        Server other = Server.start(inside, new ServerOptions().sessions(options));
        Connection tds = DriverManager.getConnection(other.jdbcUrl());
        Statement sql = tds.createStatement()) {
      Http owner = Http.ofOwner(other);
      String source = owner.send("POST", "uploads?name=t.csv", "2\n").ok().get("source").asText();
      owner.mutate("CREATE TABLE t (n int); COPY INTO t FROM '" + source + "'").ok();

      assertThat(sql.executeUpdate("COPY INTO t FROM '" + rows + "'")).isEqualTo(1);
      String upload = source.replace("upload://files", "waybill-uploads-*/*");
      for (String closed : List.of(upload, "way*" + upload.substring("waybill".length()))) {
        assertThatThrownBy(() -> sql.execute("COPY INTO t FROM '" + temporary + "/" + closed + "'"))
            .hasMessageContaining("not among the allowed sources");
      }
    }
  }

  @Test
  void evenTheOwnerNamesOnlyAllowedServers() throws IOException {
    try (ServerSocket remote = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + remote.getLocalPort();
      String sql =
          "CREATE REMOTE TABLE db.[public].r AT ('jdbc:postgresql://"
              + address
              + "/db?user=u&password=p&loginTimeout=1&socketTimeout=1') AS SELECT * FROM t";
      assertThat(http.mutate(sql).outcome()).isEqualTo("403 source_denied");
      assertThat(
              http.post("explain", Map.of("sql", "SELECT 1", "engine", "http://" + address))
                  .outcome())
          .isEqualTo("403 source_denied");
      remote.setSoTimeout(1);
      assertThatThrownBy(remote::accept).isInstanceOf(SocketTimeoutException.class);

      Session.Options allowed =
          Session.Options.DEFAULT.withSources(SourceOptions.DEFAULT.allowingRemote(address));
      try (Server other = Server.start(warehouse, new ServerOptions().sessions(allowed))) {
        assertThat(Http.ofOwner(other).mutate(sql).outcome()).isEqualTo("502 remote");
      }
    }
  }

  @Test
  void anUploadIsItsUsersAloneAndBounded() {
    Http loader = http.as("loader");
    String source =
        loader.send("POST", "uploads?name=../_it's*.csv", "7\n8\n").ok().get("source").asText();
    assertThat(source).endsWith("/it_s_.csv");
    String load = "LOAD CSV '" + source + "' INTO t MODE append";
    assertThat(http.mutate(load).status()).isEqualTo(400);
    assertThat(http.send("DELETE", "uploads?source=" + source, "").text()).contains("false");
    assertThat(loader.mutate(load).ok().at("/executed/source_bytes").asInt()).isEqualTo(4);
    String beside = "COPY INTO t FROM '" + source + "' WITH (MAXERRORS = 1, ERRORFILE = 'errors')";
    assertThat(loader.mutate(beside).outcome()).isEqualTo("403 source_denied");
    String full = "1".repeat(MOST_BYTES);
    assertThat(loader.send("POST", "uploads?name=a", full).outcome()).isEqualTo("413 too_large");
    assertThat(loader.send("DELETE", "uploads?source=" + source, "").text()).contains("true");
    loader.send("POST", "uploads?name=a", full).ok();
  }

  private static String raw(String request) throws IOException {
    try (Socket socket = new Socket(server.uri().getHost(), server.uri().getPort())) {
      socket.getOutputStream().write((request + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1, 200",
    "WAREHOUSE.test, 200",
    "[::1]:1, 200",
    "other.test, 403",
    "localhost.other.test, 403"
  })
  void theHostMustBeOneOfTheServers(String host, int status) throws IOException {
    assertThat(raw("GET /health HTTP/1.1\r\nHost: " + host)).startsWith("HTTP/1.1 " + status);
  }

  @Test
  void theOriginMustBeTheServerItself() {
    String own = "http://" + server.uri().getAuthority();
    http.send("GET", "session", "", "Origin", own).ok();
    for (String origin : List.of("null", "http://other.test", own + "0")) {
      assertThat(http.send("POST", "mcp", "{}", "Origin", origin).outcome())
          .isEqualTo("403 forbidden_origin");
    }
  }

  @Test
  void whatIsNotARequestGetsACodeAndAMessage() throws IOException {
    assertThat(http.query("-".repeat(MOST_BYTES)).outcome()).isEqualTo("413 too_large");
    assertThat(http.send("POST", "mcp", " ".repeat(MOST_BYTES + 1)).outcome())
        .isEqualTo("413 too_large");
    assertThat(http.get("query").outcome()).isEqualTo("405 method_not_allowed");
    assertThat(http.get("dev/waybill/server/openapi.yaml").outcome()).isEqualTo("404 not_found");
    assertThat(http.get("schema?name=a&name=b").outcome()).isEqualTo("400 bad_request");
    assertThat(http.send("GET", "health", "", "Long", "x".repeat(10_000)).outcome())
        .isEqualTo("431 request_header_fields_too_large");
    assertThat(raw("GET /../index.html HTTP/1.1\r\nHost: localhost"))
        .contains("\"code\":\"bad_request\"");
    assertThat(
            raw(
                "POST /query HTTP/1.1\r\nHost: localhost\r\nAuthorization: "
                    + http.authorization()
                    + "\r\nTransfer-Encoding: chunked\r\n\r\nzz"))
        .startsWith("HTTP/1.1 400")
        .contains("\"code\":\"bad_request\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {                                                                           | -32700
          {"jsonrpc": "2.0", "id": 1, "method": "ping", "a": 1e99999999999}           | -32700
          null                                                                        | -32600
          []                                                                          | -32600
          {}                                                                          | -32600
          {"jsonrpc": "2.0", "id": {}, "method": "ping"}                              | -32600
          {"jsonrpc": "2.0", "id": 1, "method": "initialize"}                         | -32602
          {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}                         | -32602
          {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": {}}} | -32602
          {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "query", "arguments": "secret"}} | -32602
          """)
  void aMalformedMcpMessageIsRefusedAndNotQuoted(String body, int code) {
    for (String revision : List.of("2025-11-25", "2026-07-28")) {
      Http.Reply reply =
          http.send(
              "POST",
              "mcp",
              body,
              "MCP-Protocol-Version",
              revision,
              "Content-Type",
              "application/json",
              "Accept",
              "application/json, text/event-stream");
      assertThat(reply.outcome()).as(reply.text()).isEqualTo("400 " + code);
      assertThat(reply.text()).doesNotContain("secret", "java");
    }
  }

  @Test
  void thePageRunsOnlyItsOwnScripts() {
    assertThat(
            http.with("none").get("").headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContainPattern("script-src[^;]*unsafe");
  }
}
