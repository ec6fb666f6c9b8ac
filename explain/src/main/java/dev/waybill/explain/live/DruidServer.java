package dev.waybill.explain.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.document.Engines;
import dev.waybill.document.PlanDocument;
import dev.waybill.explain.PlanJson;
import dev.waybill.explain.read.DruidReader;
import dev.waybill.explain.read.PlanFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;

/** A Druid Router or Broker. Its EXPLAIN never runs a query, so analyzing gives the same plan. */
final class DruidServer implements LiveEngine {
  private static final String ENDPOINT = "/druid/v2/sql";
  private static final int MOST_BYTES = 128 << 20;
  private static final String EXPLAIN = "EXPLAIN PLAN FOR ";
  private static final Pattern QUERY = Pattern.compile("(?i)[\\s(]*+(SELECT|WITH)\\b");
  private static final Pattern SET = Pattern.compile("(?i)SET\\b");

  /** A context value that is written as JSON is sent as that, and any other as a string. */
  private static final Pattern LITERAL = Pattern.compile("true|false|-?(0|[1-9]\\d*+)(\\.\\d++)?");

  private final Address address;
  private final LiveOptions options;
  private final Optional<SSLContext> tls;

  private record Reply(int status, PlanFile body) {}

  /** From the URL and then the options. */
  private final Map<String, String> context = new LinkedHashMap<>();

  DruidServer(Address address, LiveOptions options) {
    this.address = address;
    this.options = options;
    context.putAll(address.settings());
    context.putAll(options.context());
    tls = options.certificates().map(DruidServer::trusting);
  }

  /** A SET stays with the query that follows it. */
  @Override
  public List<String> statements(String script) {
    List<String> queries = new ArrayList<>();
    StringBuilder settings = new StringBuilder();
    for (String statement : Statements.DRUID.split(script)) {
      settings.append(statement);
      if (SET.matcher(statement).lookingAt()) {
        settings.append(";\n");
      } else {
        queries.add(settings.toString());
        settings.setLength(0);
      }
    }
    return queries;
  }

  @Override
  public PlanDocument explain(String statement, LiveCall call) {
    List<String> parts = new ArrayList<>(Statements.DRUID.split(statement));
    String query = parts.isEmpty() ? "" : parts.remove(parts.size() - 1);
    if (!QUERY.matcher(query).lookingAt()
        || !parts.stream().allMatch(part -> SET.matcher(part).lookingAt())) {
      throw new LiveException(
          "only a SELECT can be explained on Druid, and this starts with "
              + query.split("\\s", 2)[0],
          "give the query alone, without EXPLAIN, INSERT or REPLACE");
    }
    parts.add(EXPLAIN + query);
    Reply reply =
        call.await(() -> post(String.join(";\n", parts), call), address, options.timeout());
    Optional<String> error = DruidReader.error(reply.body());
    int status = reply.status();
    if (error.isPresent()) {
      boolean placed = error.get().contains("column");
      throw address.failure(
          "Druid says: " + error.get(),
          placed
              ? "on the query's first line, Druid counts "
                  + EXPLAIN.length()
                  + " columns for EXPLAIN PLAN FOR"
              : "");
    }
    if (status != 200) {
      throw address.failure(
          address + " answered with HTTP status " + status,
          status == 401 || status == 403
              ? "give a login that may read the data source, with --user and WAYBILL_FROM_PASSWORD"
              : "the URL should be that of a Druid Router or Broker");
    }
    return address.read(reply.body().bytes(), Engines.DRUID, statement);
  }

  /** Druid ends a reply with a trailer, which Java 17's HttpClient cannot read. */
  private Reply exchange(String sql, LiveCall call) throws IOException {
    String base = address.toString().replaceFirst("/+$", "");
    HttpURLConnection http =
        (HttpURLConnection)
            URI.create(base.endsWith(ENDPOINT) ? base : base + ENDPOINT).toURL().openConnection();
    if (http instanceof HttpsURLConnection https) {
      tls.ifPresent(trust -> https.setSSLSocketFactory(trust.getSocketFactory()));
    }
    // The login goes to no other server.
    http.setInstanceFollowRedirects(false);
    // These only end the thread, once the caller has stopped waiting.
    int patience = Math.toIntExact(options.timeout().plusSeconds(1).toMillis());
    http.setConnectTimeout(patience);
    http.setReadTimeout(patience);
    http.setRequestProperty("Content-Type", "application/json");
    http.setRequestProperty("Accept", "application/json");
    if (!address.user().isEmpty()) {
      http.setRequestProperty("Authorization", "Basic " + address.basic());
    }
    http.setDoOutput(true);
    http.connect();
    call.stopsBy(http::disconnect);
    try (OutputStream request = http.getOutputStream()) {
      request.write(body(sql).getBytes(UTF_8));
    }
    int status = http.getResponseCode();
    try (InputStream body = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      return new Reply(
          status, new PlanFile(body == null ? new byte[0] : body.readNBytes(MOST_BYTES)));
    }
  }

  private Reply post(String sql, LiveCall call) {
    try {
      return exchange(sql, call);
    } catch (ConnectException | UnknownHostException e) {
      throw address.failure("cannot connect to " + address, "check the host and port");
    } catch (SSLException e) {
      throw address.failure(
          "TLS with " + address + " failed: " + e.getMessage(),
          "to trust a private authority, give its certificate with --ca-cert");
    } catch (IOException | RuntimeException e) {
      throw address.failure("the reply of " + address + " was cut short: " + e.getMessage(), "");
    }
  }

  private String body(String sql) {
    return PlanJson.object(
        json -> {
          json.writeStringField("query", sql);
          json.writeObjectFieldStart("context");
          for (Map.Entry<String, String> setting : context.entrySet()) {
            json.writeFieldName(setting.getKey());
            if (LITERAL.matcher(setting.getValue()).matches()) {
              json.writeRawValue(setting.getValue());
            } else {
              json.writeString(setting.getValue());
            }
          }
          json.writeEndObject();
        });
  }

  private static SSLContext trusting(Path file) {
    try (InputStream pem = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry(Integer.toString(store.size()), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      return tls;
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException(file + " cannot be read as PEM certificates", e);
    }
  }
}
