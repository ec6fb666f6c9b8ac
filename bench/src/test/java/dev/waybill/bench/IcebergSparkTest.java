package dev.waybill.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.Warehouse;
import dev.waybill.server.Server;
import dev.waybill.server.ServerOptions;
import dev.waybill.storage.StorageOptions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark's own Iceberg reader, in another process, on the REST catalog. Under {@code
 * scripts/test-spark} the files are in S3 and the log is in PostgreSQL.
 */
class IcebergSparkTest {
  private static final boolean IN_S3 = System.getenv("WAYBILL_TEST_S3") != null;
  private static final String SETUP =
      """
      CREATE TABLE kinds (a bit, b tinyint, c smallint, d int, e bigint, f real, g float, h decimal(38,10),
        i money, j smallmoney, k char(4), l varchar(9), m nchar(4), n nvarchar(max), o binary(2), p varbinary(9),
        q uniqueidentifier, r date, s smalldatetime, t datetime, u datetime2(6), v datetime2(7), w time, x datetimeoffset);
      INSERT kinds VALUES (1, 255, -2, 3, 9007199254740993, 1.5, -2.25, 12345678901234567890.5, 1.2345, -2, 'ab', 'c ', N'é', N'日本',
        0x4142, 0x43, '01234567-89ab-cdef-0123-456789abcdef', '9999-12-31', '2020-01-02 03:04', '2020-01-02 03:04:05.120',
        '0001-01-01 00:00:00.000001', '1970-01-01 00:00:01.0000001', '00:00:02', '1970-01-01 00:00:00 +00:00');
      INSERT kinds (d) VALUES (4);
      CREATE TABLE [Sales Lines] (id int NOT NULL, gone int, amount int) WITH (DISTRIBUTION = HASH(id));
      INSERT [Sales Lines] VALUES (1, 0, 10), (2, 0, 20), (3, 0, 30);
      CREATE TABLE nothing (n int);
      CREATE BRANCH trial;
      USE BRANCH trial;
      UPDATE [Sales Lines] SET amount += 1 WHERE id = 2;
      DELETE [Sales Lines] WHERE id = 3;
      ALTER TABLE [Sales Lines] DROP COLUMN gone;
      ALTER TABLE [Sales Lines] ADD note varchar(9);
      RENAME OBJECT [Sales Lines] COLUMN amount TO price;
      INSERT [Sales Lines] VALUES (4, 40, 'new');
      """;

  @TempDir Path directory;

  @Test
  void itReadsEveryTypeAndEachBranch() throws Exception {
    try (Warehouse warehouse =
            Warehouse.open(
                directory.resolve("w"), Warehouse.Options.DEFAULT.withStorage(storage()));
        Server server = Server.start(warehouse, new ServerOptions().httpPort(0).tdsPort(0))) {
      warehouse.session().execute(SETUP);
      assertThat(
              spark(
                  server,
                  "SHOW TABLES IN main.dbo",
                  "SELECT * FROM main.dbo.kinds",
                  "SELECT * FROM main.dbo.nothing",
                  "SELECT * FROM main.dbo.`Sales Lines`",
                  "SELECT * FROM trial.dbo.`Sales Lines`",
                  "SELECT price FROM trial.dbo.`Sales Lines` WHERE id = 2"))
          .containsExactly(
              "dbo,Sales Lines,false; dbo,kinds,false; dbo,nothing,false",
              "null,null,null,4"
                  + ",null".repeat(20)
                  + "; true,255,-2,3,9007199254740993,1.5,-2.25,12345678901234567890.5000000000,1.2345,-2.0000,"
                  + "ab,c ,é,日本,AB,C,01234567-89ab-cdef-0123-456789abcdef,9999-12-31,2020-01-02 03:04:00,"
                  + "2020-01-02 03:04:05.12,0001-01-01 00:00:00.000001,10000001,20000000,1024",
              "",
              "1,0,10; 2,0,20; 3,0,30",
              "1,10,null; 2,21,null; 4,40,new",
              "21");
    }
  }

  private static StorageOptions storage() {
    return IN_S3 ? TpcOnSparkTest.lake("iceberg") : StorageOptions.DEFAULT;
  }

  private static String jar(String name) {
    Path jar = Path.of(System.getProperty("waybill.checkout"), "bench/target", name + ".jar");
    assertThat(jar).as("a jar that Maven copies").exists();
    return jar + File.pathSeparator;
  }

  private List<String> spark(Server server, String... queries) throws Exception {
    Path answers = directory.resolve("answers");
    Path log = directory.resolve("log");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-Dio.netty.tryReflectionSetAccessible=true",
                "-cp",
                jar("iceberg-spark-runtime")
                    + (IN_S3 ? jar("iceberg-aws-bundle") : "")
                    + System.getProperty("java.class.path"),
                Client.class.getName(),
                server.uri().resolve("/iceberg").toString(),
                server.token(),
                answers.toString()));
    command.addAll(List.of(queries));
    ProcessBuilder reader =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // The catalog is to tell it where S3 is, and this server is not S3.
    reader.environment().put("AWS_ENDPOINT_URL", server.uri().resolve("/").toString());
    Process process = reader.start();
    try {
      assertThat(process.waitFor(10, TimeUnit.MINUTES) && process.exitValue() == 0)
          .as(Files.readString(log))
          .isTrue();
      return Files.readAllLines(answers);
    } finally {
      process.destroyForcibly();
    }
  }

  /** Takes the catalog's URL, a token, a file for the answers, and queries. */
  static final class Client {
    private Client() {}

    public static void main(String[] args) throws IOException {
      SparkSession.Builder builder =
          SparkSession.builder()
              .master("local[1]")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.driver.bindAddress", "127.0.0.1")
              .config("spark.ui.enabled", false);
      for (String branch : List.of("main", "trial")) {
        String catalog = "spark.sql.catalog." + branch;
        builder
            .config(catalog, "org.apache.iceberg.spark.SparkCatalog")
            .config(catalog + ".type", "rest")
            .config(catalog + ".uri", args[0])
            .config(catalog + ".token", args[1])
            .config(catalog + ".warehouse", branch);
      }
      try (SparkSession spark = builder.getOrCreate()) {
        Files.write(
            Path.of(args[2]), Stream.of(args).skip(3).map(query -> rows(spark, query)).toList());
      }
    }

    private static String rows(SparkSession spark, String query) {
      var result = spark.sql(query);
      return result
          .selectExpr(
              Stream.of(result.columns())
                  .map(name -> "string(" + name + ")")
                  .toArray(String[]::new))
          .collectAsList()
          .stream()
          .map(row -> row.mkString(","))
          .sorted()
          .collect(Collectors.joining("; "));
    }
  }
}
