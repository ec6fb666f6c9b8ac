package dev.waybill.explain.live;

import dev.waybill.document.PlanDocument;
import java.util.List;

/** A server that explains statements. Every failure is a {@link LiveException}. */
public sealed interface LiveEngine permits DruidServer, PostgresServer {
  /**
   * The server at a URL, which is not yet contacted.
   *
   * @throws IllegalArgumentException if the URL or an option makes no sense; the message has no
   *     password
   */
  static LiveEngine at(String url, LiveOptions options) {
    Address address = Address.of(url, options);
    return switch (address.scheme()) {
      case "http", "https" -> new DruidServer(address, options);
      case "postgres", "postgresql" -> new PostgresServer(address, options);
      default -> throw Address.malformed();
    };
  }

  /** The statements of a script in the server's own dialect. */
  List<String> statements(String script);

  /** The plan of one of those, unless the call is cancelled first. */
  PlanDocument explain(String statement, LiveCall call);
}
