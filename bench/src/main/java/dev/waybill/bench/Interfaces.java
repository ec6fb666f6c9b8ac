package dev.waybill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.waybill.engine.OnFailure;
import dev.waybill.engine.Rows;
import dev.waybill.engine.Session;
import dev.waybill.sql.Script;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A client of each interface, all on one branch of one warehouse. */
final class Interfaces implements AutoCloseable {
  /** Does something once, and hands over the rows that came back. */
  interface Call {
    void run(Consumer<List<? extends @Nullable Object>> rows) throws Exception;
  }

  /** How an answer's bytes become rows. No value has a comma or two spaces together. */
  enum Form {
    JSON,
    CSV,
    TABLE,
    /** One row of one value. */
    TEXT;

    private static final Pattern GAP = Pattern.compile(" {2,}");

    void read(InputStream in, Consumer<List<? extends @Nullable Object>> rows) throws IOException {
      try (BufferedReader text = new BufferedReader(new InputStreamReader(in, UTF_8))) {
        switch (this) {
          case JSON -> json(ServedProcess.JSON.createParser(in), rows);
          case CSV ->
              text.lines().skip(1).forEach(line -> rows.accept(values(line.split(",", -1), "")));
          case TABLE ->
              text.lines()
                  .skip(2)
                  .filter(line -> !line.startsWith("("))
                  .forEach(line -> rows.accept(values(GAP.split(line.strip(), -1), "NULL")));
          case TEXT -> rows.accept(List.of(new String(in.readAllBytes(), UTF_8)));
        }
      }
    }

    private static List<@Nullable String> values(String[] fields, String nothing) {
      List<@Nullable String> values = Arrays.asList(fields);
      values.replaceAll(field -> nothing.equals(field) ? null : field);
      return values;
    }

    private static void json(JsonParser json, Consumer<List<? extends @Nullable Object>> rows)
        throws IOException {
      while (json.nextToken() != null) {
        if (json.currentToken() == JsonToken.START_ARRAY && "rows".equals(json.currentName())) {
          while (json.nextToken() == JsonToken.START_ARRAY) {
            List<@Nullable String> row = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
              row.add(json.getValueAsString());
            }
            rows.accept(row);
          }
        } else if (json.currentToken() == JsonToken.START_OBJECT
            && "error".equals(json.currentName())) {
          throw new IOException(json.readValueAsTree().toString());
        }
      }
    }
  }

  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  final Session session;
  private final Path warehouse;
  private final ServedProcess server;
  private final Connection jdbc;
  private double commandMegabytes;

  Interfaces(Session session, Path warehouse, ServedProcess server) throws SQLException {
    this.session = session;
    this.warehouse = warehouse;
    this.server = server;
    jdbc = DriverManager.getConnection(server.jdbcUrl);
    try (Statement statement = jdbc.createStatement()) {
      statement.execute("USE BRANCH " + session.branch());
    }
  }

  Call java(String sql) {
    return rows ->
        session.execute(
            Script.of("feature", sql),
            OnFailure.STOP,
            Session.throwing(
                result -> {
                  if (result instanceof Rows streamed) {
                    streamed.forEach(rows);
                  }
                }));
  }

  Call http(String path, Map<String, ?> fields, Form form) {
    return rows -> form.read(server.post(path, fields), rows);
  }

  Call tds(String sql) {
    return rows -> {
      try (Statement statement = jdbc.createStatement()) {
        for (boolean isQuery = statement.execute(sql);
            isQuery || statement.getUpdateCount() >= 0;
            isQuery = statement.getMoreResults()) {
          if (isQuery) {
            read(statement.getResultSet(), rows);
          }
        }
      }
    };
  }

  private static void read(ResultSet result, Consumer<List<? extends @Nullable Object>> rows)
      throws SQLException {
    int columns = result.getMetaData().getColumnCount();
    while (result.next()) {
      List<@Nullable Object> row = new ArrayList<>(columns);
      for (int column = 1; column <= columns; column++) {
        row.add(result.getObject(column));
      }
      rows.accept(row);
    }
  }

  /** As {@link #command}, on the branch. */
  Call onBranch(Form form, String... arguments) {
    Stream<String> place = Stream.of("-w", warehouse.toString(), "-b", session.branch());
    return command(form, Stream.concat(Stream.of(arguments), place).toArray(String[]::new));
  }

  /** A new process, by the checkout's launcher. */
  Call command(Form form, String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Bench.checkout().resolve("waybill").toAbsolutePath().toString());
    Path output = warehouse.resolveSibling("output");
    return rows -> {
      Process process =
          new ProcessBuilder(command)
              .redirectOutput(output.toFile())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      commandMegabytes = Double.NaN;
      while (!process.waitFor(10, TimeUnit.MILLISECONDS)) {
        notePeak(process);
      }
      if (process.exitValue() != 0) {
        throw new IOException(command + " failed: " + Files.readString(output));
      }
      form.read(Files.newInputStream(output), rows);
    };
  }

  private void notePeak(Process process) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      if (peak.find()) {
        commandMegabytes = Long.parseLong(peak.group(1)) / 1024.0;
      }
    } catch (IOException e) {
      // It has just ended, or this is not Linux.
    }
  }

  /** The most that the last command had resident, if the system says. */
  double commandMegabytes() {
    return commandMegabytes;
  }

  @Override
  public void close() throws SQLException {
    try (session) {
      jdbc.close();
    }
  }
}
