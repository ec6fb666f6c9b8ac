package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs typical commands, so that the launcher can archive the classes that they load. */
final class WarmUp {
  private static final String QUERY =
      "SELECT city, SUM(amount) FROM sale JOIN shop ON shop = shop.id WHERE sale.id > 1 GROUP BY city";

  private final StringWriter complaints = new StringWriter();
  private byte[] output = {};

  private WarmUp() {}

  /** Takes the folder that holds the scripts. */
  public static void main(String[] args) {
    System.err.print(run(Path.of(args[0])));
    System.exit(Main.DONE);
  }

  /** Returns what the commands wrote to standard error. */
  static String run(Path folder) {
    String schema = folder.resolve("schema.sql").toString();
    String queries = folder.resolve("queries.sql").toString();
    String foreign = folder.resolve("postgresql.json").toString();
    WarmUp warmUp = new WarmUp();
    warmUp.pipe("--help");
    warmUp.pipe("sql", "--help");
    warmUp.pipe("sql", "--temporary", schema, queries);
    warmUp.pipe("sql", "--temporary", "--format", "json", "-c", "SELECT 1");
    warmUp.pipe("explain", "--schema", schema, "--nodes", "4", queries);
    for (String format : List.of("proto", "json", "xml")) {
      warmUp.pipe("explain", "--schema", schema, "--nodes", "4", "--format", format, "-c", QUERY);
      warmUp.pipe("show");
    }
    warmUp.pipe("show", "--format", "html", foreign);
    warmUp.pipe("diff", foreign, foreign);
    warmUp.pipe("check", "--schema", schema, queries);
    return warmUp.complaints.toString();
  }

  /** Runs a command on the output of the one before. */
  private void pipe(String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Main.run(
        new Streams(
            new ByteArrayInputStream(output),
            new OutputStreamWriter(out, UTF_8),
            out,
            new PrintWriter(complaints),
            "",
            Map.of()),
        args);
    output = out.toByteArray();
  }
}
