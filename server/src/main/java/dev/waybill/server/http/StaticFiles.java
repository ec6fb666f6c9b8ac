package dev.waybill.server.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.plan.function.Functions;
import dev.waybill.server.format.ResultJson;
import dev.waybill.sql.Keywords;
import dev.waybill.sql.tree.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** The workbench's files. They hold no data, so they need no token. */
final class StaticFiles {
  /** Nothing inline, nothing from elsewhere, and no markup from a string but a plan's picture. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types picture";

  private static final Pattern PATH = Pattern.compile("(?:/[\\w-]{1,64}){1,8}\\.(\\w+)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private static final String EDITOR = "/codemirror/";
  private static final String EDITOR_FILES = webJar("codemirror");

  private StaticFiles() {}

  static Optional<Route> at(String path) {
    if (path.equals("/words.json")) {
      return Optional.of(exchange -> exchange.json(StaticFiles::words));
    }
    Matcher file = PATH.matcher(path.equals("/") ? "/index.html" : path);
    String type = file.matches() ? TYPES.get(file.group(1)) : null;
    if (type == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(StaticFiles.class.getResource(resource(file.group())))
        .map(
            resource ->
                exchange -> {
                  exchange.response().setHeader("Content-Security-Policy", POLICY);
                  exchange.response().setHeader("Referrer-Policy", "same-origin");
                  exchange.send(type, IOUtils.toByteArray(resource));
                });
  }

  private static String resource(String path) {
    if (path.startsWith(EDITOR)) {
      return EDITOR_FILES + path.substring(EDITOR.length());
    }
    return (path.startsWith("/picture/") ? "/dev/waybill/explain" : "/workbench") + path;
  }

  /** A WebJar's files are under its version, which only the pom should name. */
  private static String webJar(String name) {
    String facts = "/META-INF/maven/org.webjars.npm/" + name + "/pom.properties";
    try (InputStream in = requireNonNull(StaticFiles.class.getResourceAsStream(facts), facts)) {
      Properties properties = new Properties();
      properties.load(in);
      return "/META-INF/resources/webjars/" + name + "/" + properties.getProperty("version") + "/";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What the editor colours and completes, and what it keeps out of the browser's storage. */
  private static void words(JsonGenerator json) throws IOException {
    ResultJson.strings("keywords", Keywords.all(), json);
    ResultJson.strings("reserved", Keywords.reserved(), json);
    ResultJson.strings("functions", Functions.names(), json);
    json.writeStringField("secret", Secrets.MENTION.pattern());
  }
}
