package dev.waybill.server.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.access.Identity;
import dev.waybill.catalog.access.Permission;
import dev.waybill.engine.Session;
import dev.waybill.explain.Figures;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.server.Gateway;
import dev.waybill.server.format.ResultCsv;
import dev.waybill.server.format.ResultJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Every operation, under the name that the OpenAPI description gives it. */
public final class Api implements AutoCloseable {
  private static final Duration TOKEN_LIFE = Duration.ofDays(1);
  private static final Duration LONGEST_TOKEN_LIFE = Duration.ofDays(366);

  private final Gateway gateway;
  private final Uploads uploads;
  private final Calls calls;
  private final Scripts scripts;
  private final Map<String, Operation> operations;

  public Api(Gateway gateway) {
    this.gateway = gateway;
    this.uploads = new Uploads(gateway.limits().uploadBytes());
    this.calls = new Calls(gateway, uploads);
    this.scripts = new Scripts(calls);
    Explains explains = new Explains(calls, gateway.engines());
    PlanFiles files = new PlanFiles(calls);
    Schema schema = new Schema(calls);
    History history = new History(gateway.warehouse(), calls);
    this.operations =
        Map.<String, Operation>ofEntries(
            Map.entry("query", scripts::query),
            Map.entry("mutate", scripts::mutate),
            Map.entry("explain", explains::explain),
            Map.entry("advise", explains::advise),
            Map.entry("read_plan", files::read),
            Map.entry("diff_plans", files::diff),
            Map.entry("schema", schema::list),
            Map.entry("space", schema::space),
            Map.entry("branches", history::branches),
            Map.entry("commits", history::commits),
            Map.entry("cancel", calls::cancel),
            Map.entry("delete_upload", uploads::delete),
            Map.entry("session", this::session),
            Map.entry("token", this::token));
  }

  public Operation operation(String name) {
    return requireNonNull(operations.get(name), name);
  }

  /** A query's one result as CSV. */
  public void csv(Client client, Input input, ResultCsv style, Writer out) {
    scripts.csv(client, input, style, out);
  }

  public void upload(Client client, Input input, InputStream content, JsonGenerator json)
      throws IOException {
    String name = input.only("name").required("name");
    calls.require(client, Permission.ADMINISTER_DATABASE_BULK_OPERATIONS);
    uploads.add(client.identity(), name, content, json);
  }

  public String metrics(Client client) {
    calls.require(client, Permission.VIEW_DATABASE_STATE);
    return gateway.metrics().text();
  }

  private void session(Client client, Input input, JsonGenerator json) throws IOException {
    input.only();
    try (Session session = gateway.open(client.identity(), gateway.sessions())) {
      json.writeStringField("user", session.user());
      json.writeStringField("database", session.database());
      json.writeStringField("branch", session.branch());
      json.writeNumberField("nodes", gateway.sessions().topology().nodes());
      json.writeNumberField("distributions", gateway.sessions().topology().distributions());
      json.writeBooleanField("schema_only", session.project().isPresent());
      ResultJson.strings("engines", gateway.engines().keySet(), json);
    }
  }

  private void token(Client client, Input input, JsonGenerator json) throws IOException {
    Identity own = client.identity();
    String name = input.only("user", "seconds").text("user").orElse(own.user());
    if (!own.equals(Identity.OWNER) && !Name.same(name, own.user())) {
      throw new StatementException(
          ErrorCode.OWNER_ONLY, "only the warehouse's owner can get another user's token");
    }
    Identity user =
        gateway
            .warehouse()
            .identify(name)
            .orElseThrow(() -> Refusal.bad("there is no user '" + Figures.start(name) + "'"));
    long seconds =
        input.whole("seconds", 1, LONGEST_TOKEN_LIFE.toSeconds()).orElse(TOKEN_LIFE.toSeconds());
    Instant expires = Instant.now().plusSeconds(seconds).truncatedTo(ChronoUnit.SECONDS);
    json.writeStringField("token", gateway.credentials().issue(user, expires));
    json.writeStringField("user", user.user());
    json.writeStringField("expires", expires.toString());
  }

  @Override
  public void close() {
    uploads.close();
  }
}
