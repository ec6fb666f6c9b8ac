package dev.waybill.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.catalog.access.Identity;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.server.Gateway;
import dev.waybill.server.api.Api;
import dev.waybill.server.api.Client;
import dev.waybill.server.api.Input;
import dev.waybill.server.api.OpenApi;
import dev.waybill.server.api.Operation;
import dev.waybill.server.api.Refusal;
import dev.waybill.server.format.ResultCsv;
import dev.waybill.server.mcp.McpRoute;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Which route answers which method and path. */
final class Routes {
  private final Gateway gateway;
  private final Api api;
  private final Map<String, Map<String, Route>> exact = new HashMap<>();

  /** Routes that take every method and path below a prefix, and authenticate for themselves. */
  private final Map<String, Route> mounted = new LinkedHashMap<>();

  Routes(Gateway gateway, Api api) {
    this.gateway = gateway;
    this.api = api;
    add("POST", "/query", this::query);
    add("POST", "/mutate", operation("mutate"));
    add("POST", "/explain", operation("explain"));
    add("POST", "/advise", operation("advise"));
    add("POST", "/plans/read", operation("read_plan"));
    add("POST", "/plans/diff", operation("diff_plans"));
    add("POST", "/cancel", operation("cancel"));
    add("GET", "/schema", operation("schema"));
    add("GET", "/space", operation("space"));
    add("GET", "/branches", operation("branches"));
    add("GET", "/commits", operation("commits"));
    add("GET", "/session", operation("session"));
    add("POST", "/uploads", this::upload);
    add("DELETE", "/uploads", operation("delete_upload"));
    add("POST", "/tokens", this::token);
    add("POST", McpRoute.PATH, new McpRoute(api, gateway.limits()));
    add("GET", "/metrics", this::metrics);
    add("GET", "/health", this::health);
    add("GET", "/openapi.json", Routes::openApi);
    mounted.put(IcebergRoute.PREFIX, new IcebergRoute(gateway));
  }

  private void add(String method, String path, Route route) {
    exact.computeIfAbsent(path, unused -> new TreeMap<>()).put(method, route);
  }

  Route find(Exchange exchange) {
    String path = exchange.request().getRequestURI();
    for (Map.Entry<String, Route> mount : mounted.entrySet()) {
      if (path.startsWith(mount.getKey())) {
        return mount.getValue();
      }
    }
    Map<String, Route> methods =
        Optional.ofNullable(exact.get(path))
            .or(() -> StaticFiles.at(path).map(file -> Map.of("GET", file)))
            .orElseThrow(
                () ->
                    new Refusal(
                        Refusal.Kind.NOT_FOUND, "there is no such path; see /openapi.json"));
    String method = exchange.request().getMethod();
    Route route = methods.get(method.equals("HEAD") ? "GET" : method);
    if (route == null) {
      String allowed = String.join(", ", methods.keySet());
      exchange.response().setHeader("Allow", allowed);
      throw new Refusal(Refusal.Kind.METHOD_NOT_ALLOWED, path + " takes " + allowed);
    }
    return route;
  }

  private Route operation(String name) {
    Operation operation = api.operation(name);
    return exchange -> {
      Client client = exchange.client();
      Input input = exchange.input();
      exchange.json(json -> operation.call(client, input, json));
    };
  }

  private void query(Exchange exchange) throws IOException {
    Client client = exchange.client();
    Input input = exchange.input();
    String format = input.text("format").orElse("json");
    if (!format.equals("csv") && !format.equals("spreadsheet")) {
      exchange.json(json -> api.operation("query").call(client, input, json));
      return;
    }
    exchange.response().setContentType("text/csv; charset=utf-8");
    exchange.response().setHeader("Content-Disposition", "attachment; filename=\"result.csv\"");
    Writer out =
        new BufferedWriter(new OutputStreamWriter(exchange.response().getOutputStream(), UTF_8));
    ResultCsv style = format.equals("csv") ? ResultCsv.EXACT : ResultCsv.SPREADSHEET;
    if (style == ResultCsv.SPREADSHEET) {
      // Without a byte-order mark, Excel reads the system's code page.
      out.write('\uFEFF');
    }
    api.csv(client, input, style, out);
    out.close();
  }

  private void upload(Exchange exchange) throws IOException {
    Client client = exchange.client();
    exchange.json(
        json -> api.upload(client, exchange.query(), exchange.request().getInputStream(), json));
  }

  /** A token that could get its own successor would never end. */
  private void token(Exchange exchange) throws IOException {
    if (!exchange.identity().equals(Identity.OWNER) && !exchange.hasPassword()) {
      throw new StatementException(
          ErrorCode.OWNER_ONLY, "only a login's password or the owner's token can get a token");
    }
    operation("token").serve(exchange);
  }

  private void metrics(Exchange exchange) throws IOException {
    exchange.send(
        "text/plain; version=0.0.4; charset=utf-8", api.metrics(exchange.client()).getBytes(UTF_8));
  }

  private void health(Exchange exchange) throws IOException {
    if (gateway.isDraining()) {
      throw new StatementException(ErrorCode.BUSY, "the server is shutting down");
    }
    exchange.json(json -> json.writeStringField("status", "ok"));
  }

  private static void openApi(Exchange exchange) throws IOException {
    exchange.send(Exchange.JSON, OpenApi.read().toString().getBytes(UTF_8));
  }
}
