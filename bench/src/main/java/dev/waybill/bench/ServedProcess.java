package dev.waybill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/** {@code waybill serve} in a process of its own with a small heap, and a client of it. */
final class ServedProcess implements MixedClients.Connection, AutoCloseable {
  static final int HEAP_MB = 256;
  static final ObjectMapper JSON = new ObjectMapper();
  private static final Path TOOLS = Path.of(System.getProperty("java.home"), "bin");

  final String jdbcUrl;
  private final Process process;
  private final URI link;

  ServedProcess(String... options) throws IOException {
    // Each client keeps its connection, and no failure is hidden by a second try.
    System.setProperty("http.maxConnections", "" + MixedClients.CLIENTS);
    System.setProperty("sun.net.http.retryPost", "false");
    List<String> command = new ArrayList<>();
    command.add(TOOLS.resolve("java").toString());
    command.addAll(List.of("-XX:+UseSerialGC", "-Xmx" + HEAP_MB + "m"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of("dev.waybill.cli.Main", "serve", "--port=0", "--tds-port=0"));
    command.addAll(List.of(options));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    link = URI.create(announced("Workbench"));
    jdbcUrl = announced("JDBC");
  }

  private String announced(String label) throws IOException {
    String line;
    do {
      line = requireNonNull(process.inputReader().readLine(), "the server did not start");
    } while (!line.startsWith(label));
    return line.substring(label.length()).strip();
  }

  /** The clients share the server's cores, and Java's older client takes far less of them. */
  private HttpURLConnection request(String path) throws IOException {
    HttpURLConnection request = (HttpURLConnection) link.resolve(path).toURL().openConnection();
    request.setRequestProperty(
        "Authorization", "Bearer " + link.getFragment().substring("token=".length()));
    return request;
  }

  InputStream post(String path, Map<String, ?> fields) throws IOException {
    HttpURLConnection request = request(path);
    request.setDoOutput(true);
    request.getOutputStream().write(JSON.writeValueAsBytes(fields));
    return request.getResponseCode() == HttpURLConnection.HTTP_OK
        ? request.getInputStream()
        : request.getErrorStream();
  }

  private static byte[] whole(InputStream body) throws IOException {
    try (body) {
      return body.readAllBytes();
    }
  }

  private OptionalLong ask(String path, Map<String, ?> fields, ToLongFunction<JsonNode> figure)
      throws IOException {
    JsonNode answer = JSON.readTree(whole(post(path, fields)));
    if (answer.at("/error/code").asText().equals("busy")) {
      return OptionalLong.empty();
    }
    if (answer.has("error")) {
      throw new IllegalStateException(answer.get("error").toString());
    }
    return OptionalLong.of(figure.applyAsLong(answer));
  }

  @Override
  public OptionalLong read(String sql, Map<String, Integer> parameters) throws IOException {
    return ask(
        "query",
        Map.of("sql", sql, "parameters", parameters),
        answer -> answer.at("/rows/0/0").asLong(-1));
  }

  @Override
  public OptionalLong write(String sql, Map<String, Integer> parameters) throws IOException {
    return ask(
        "mutate",
        Map.of("sql", sql, "parameters", parameters),
        answer -> answer.get("rows_affected").asLong());
  }

  @Override
  public OptionalLong explain(String sql) throws IOException {
    return ask(
        "explain",
        Map.of("sql", sql),
        answer ->
            answer.findValuesAsText("label").stream()
                .filter(label -> label.startsWith("SHUFFLE_MOVE"))
                .count());
  }

  /** The heap after a full collection, and the resident size, in MB. */
  String memory() throws IOException {
    String pid = "" + process.pid();
    output(TOOLS.resolve("jcmd").toString(), pid, "GC.run");
    String metrics = new String(whole(request("metrics").getInputStream()), UTF_8);
    long heap =
        Long.parseLong(metrics.replaceFirst("(?s).*\nwaybill_heap_used_bytes (\\d+).*", "$1"));
    long resident = Long.parseLong(output("ps", "-o", "rss=", "-p", pid).strip());
    return "live heap " + (heap >> 20) + " MB, resident " + (resident >> 10) + " MB";
  }

  private static String output(String... command) throws IOException {
    return new String(whole(new ProcessBuilder(command).start().getInputStream()), UTF_8);
  }

  @Override
  public void close() {
    process.toHandle().destroy();
    process.onExit().join();
  }
}
