package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads, as the command runs them. */
class LoadCommandTest {
  private static final String CREATE = "CREATE TABLE t (id int); ";

  @TempDir Path folder;

  @Test
  void onlyATerminalSeesTheBarAndItIsErased() throws IOException {
    Path file = Files.writeString(folder.resolve("f.csv"), "123456789\n".repeat(1_000_000));
    String[] args = {"sql", "--temporary", "-c", CREATE + "COPY INTO t FROM '" + file + "'"};
    assertThat(Run.of(args).err()).doesNotContain("%");
    StringWriter err = new StringWriter();
    Main.run(
        new Streams(
            InputStream.nullInputStream(),
            new StringWriter(),
            OutputStream.nullOutputStream(),
            new PrintWriter(err),
            "2",
            Map.of()),
        args);
    assertThat(err.toString())
        .contains("░  83% of 10 MB read", "█ 100% of 10 MB read; checking and writing\r\033[K");
  }

  @Test
  void aMappedUrlLoadsAndRejectedRowsAreReported() throws IOException {
    Files.writeString(folder.resolve("f.csv"), "1\nx\n");
    String copy = "COPY INTO t FROM 'https://example.invalid/c/f.csv' WITH (MAXERRORS = 1)";
    String map = "https://example.invalid/c=" + folder;
    Run run = Run.of("sql", "--temporary", "--map-source", map, "-c", CREATE + copy);
    assertThat(run.status()).isZero();
    assertThat(run.err())
        .contains("rejected 1 row; the first is https://example.invalid/c/f.csv, line 2");
    assertThat(Run.of("sql", "--temporary", "--map-source", "x", "-c", copy).status()).isEqualTo(2);
  }

  @Test
  void aLocalLoadLeavesTheAwsSdkAlone() throws Exception {
    Path file = Files.writeString(folder.resolve("f.csv"), "1\n");
    String classes = java(List.of("-verbose:class"), CREATE + "COPY INTO t FROM '" + file + "'");
    assertThat(classes).contains("dev.waybill.io.Stores").doesNotContain("software.amazon.awssdk.");
  }

  @Test
  void aFileTenTimesTheMemoryLimitLoads() throws Exception {
    assumeTrue(Boolean.getBoolean("waybill.stress"), "scripts/stress runs this");
    Path file = folder.resolve("f.csv");
    int rows = 36_000_000;
    Random random = new Random(1);
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int id = 0; id < rows; id++) {
        out.write(id + ",2024-02-29," + Long.toHexString(random.nextLong()).repeat(6) + "\n");
      }
    }
    assertThat(Files.size(file)).isGreaterThan(10 * (256_000_000L + (128 << 20)));
    String sql =
        """
        CREATE TABLE t (id bigint PRIMARY KEY, d date, s varchar(100)) WITH (DISTRIBUTION = HASH(id));
        COPY INTO t FROM '%s';
        SELECT COUNT_BIG(*), SUM(id) FROM t
        """;
    assertThat(
            java(List.of("-Xmx128m"), sql.formatted(file), "--memory-limit=256MB", "--format=csv"))
        .contains(rows + "," + (long) rows * (rows - 1) / 2);
  }

  private String java(List<String> flags, String sql, String... options) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of("sql", "--temporary", "-c", sql));
    command.addAll(List.of(options));
    Path output = folder.resolve("output");
    ProcessBuilder process = new ProcessBuilder(command).redirectErrorStream(true);
    int status = process.redirectOutput(output.toFile()).start().waitFor();
    String text = Files.readString(output);
    assertThat(status).as(text).isZero();
    return text;
  }

  @Test
  void aLoadThatBreaksAKeySaysWhatToDo() throws IOException {
    assertThat(refusal("2,b\n2,c\n", "n")).contains("INSERT the row to keep for each key");
    assertThat(refusal("1,b\n", "n")).contains("MODE merge");
    assertThat(refusal("2,a\n", "n")).contains("UNIQUE").doesNotContain("MODE merge");
    assertThat(refusal("2,\n3,\n", "n")).contains("two NULLs break a UNIQUE");
    assertThat(refusal("1,9\n", "e")).contains("load dbo.n first; or");
  }

  private String refusal(String records, String table) throws IOException {
    String sql =
        """
        CREATE TABLE n (id int PRIMARY KEY, name char(1) UNIQUE) AS NODE;
        CREATE TABLE e (CONNECTION (n TO n)) AS EDGE;
        INSERT n VALUES (1, 'a');
        LOAD CSV '%s' INTO %s
        """;
    Path file = Files.writeString(folder.resolve("f.csv"), records);
    return Run.of("sql", "--temporary", "-c", sql.formatted(file, table)).err();
  }
}
