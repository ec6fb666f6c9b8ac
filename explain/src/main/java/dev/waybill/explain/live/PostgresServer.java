package dev.waybill.explain.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.document.Engines;
import dev.waybill.document.PlanDocument;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;

/** A PostgreSQL. Each statement is explained in a read-only transaction, which is rolled back. */
final class PostgresServer implements LiveEngine {
  private static final String CANCELLED = "57014";
  private static final String READ_ONLY = "25006";

  /** The driver logs a bad URL or setting, and only its errors are masked. */
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

  private final Address address;
  private final LiveOptions options;

  PostgresServer(Address address, LiveOptions options) {
    String mode = address.settings().getOrDefault("sslmode", "verify-full");
    if (options.certificates().isPresent() && !mode.startsWith("verify-")) {
      throw new IllegalArgumentException(
          "with this sslmode no certificate is checked, so --ca-cert would do nothing; leave sslmode out, or use verify-ca");
    }
    this.address = address;
    this.options = options;
    DRIVER_LOG.setUseParentHandlers(false);
  }

  @Override
  public List<String> statements(String script) {
    return Statements.POSTGRESQL.split(script);
  }

  @Override
  public PlanDocument explain(String statement, LiveCall call) {
    // A second statement could end the transaction.
    if (statements(statement).size() != 1) {
      throw new LiveException("explain one statement at a time", "");
    }
    byte[] plan = call.await(() -> ask(statement, call), address, options.timeout());
    return address.read(plan, Engines.POSTGRESQL, statement);
  }

  private byte[] ask(String statement, LiveCall call) {
    try (Connection connection = connect();
        Statement query = connection.createStatement()) {
      call.stopsBy(() -> stop(query, connection));
      connection.setAutoCommit(false);
      query.setEscapeProcessing(false);
      query.execute("SET TRANSACTION READ ONLY");
      for (Map.Entry<String, String> setting : options.context().entrySet()) {
        set(connection, setting.getKey(), setting.getValue());
      }
      set(connection, "statement_timeout", Long.toString(options.timeout().toMillis()));
      // The script was split by these rules.
      set(connection, "standard_conforming_strings", "on");
      String explain =
          options.analyze()
              ? "EXPLAIN (ANALYZE, BUFFERS, VERBOSE, FORMAT JSON) "
              : "EXPLAIN (VERBOSE, FORMAT JSON) ";
      try (ResultSet reply = query.executeQuery(explain + statement)) {
        byte[] plan = reply.next() ? reply.getString(1).getBytes(UTF_8) : new byte[0];
        connection.rollback();
        return plan;
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** A server that is at work does not notice that its client has gone, so it is told first. */
  private static void stop(Statement query, Connection connection) {
    try {
      query.cancel();
      connection.abort(Runnable::run);
    } catch (SQLException ended) {
      // There is nothing left to stop.
    }
  }

  /** The settings go apart from the URL, which the driver quotes in its messages. */
  private Connection connect() throws SQLException {
    Properties settings = new Properties();
    long seconds = options.timeout().toSeconds();
    settings.put("ApplicationName", "waybill");
    settings.put("loginTimeout", Long.toString(seconds));
    settings.put("socketTimeout", Long.toString(seconds + 2));
    options
        .certificates()
        .ifPresent(
            file -> {
              settings.put("sslmode", "verify-full");
              settings.put("sslrootcert", file.toString());
            });
    settings.putAll(address.settings());
    // In this mode the server itself refuses a second statement that the driver did not see.
    settings.put("preferQueryMode", "extended");
    if (!address.user().isEmpty()) {
      settings.put("user", address.user());
    }
    if (!address.password().isEmpty()) {
      settings.put("password", address.password());
    }
    return DriverManager.getConnection(
        "jdbc:postgresql://" + address.server() + (address.path().isEmpty() ? "/" : address.path()),
        settings);
  }

  private static void set(Connection connection, String name, String value) throws SQLException {
    try (PreparedStatement set = connection.prepareStatement("SELECT set_config(?, ?, true)")) {
      set.setString(1, name);
      set.setString(2, value);
      set.execute();
    }
  }

  private LiveException failure(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    // The position counts the EXPLAIN that was put in front.
    String message =
        String.valueOf(e.getMessage())
            .lines()
            .map(String::strip)
            .filter(line -> !line.startsWith("Position:"))
            .collect(joining(" "));
    if (state.equals(CANCELLED) || e.getCause() instanceof SocketTimeoutException) {
      return address.timedOut(options.timeout());
    }
    if (state.startsWith("08")) {
      return address.failure("cannot connect to " + address + ": " + message, "");
    }
    return address.failure(
        "PostgreSQL says: " + message.replaceFirst("^(ERROR|FATAL): ", ""),
        state.equals(READ_ONLY)
            ? "--analyze runs the statement, and only in a read-only transaction; leave it out to see a write's plan"
            : "");
  }
}
