package dev.waybill.spark;

import static java.util.stream.Collectors.joining;

import dev.waybill.engine.RunnerChoice;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.storage.StorageOptions;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** The cluster of {@code scripts/with-spark}, or else a local master with two slots. */
final class TestCluster {
  static final String VARIABLE = "WAYBILL_TEST_SPARK";
  static final boolean REAL = System.getenv(VARIABLE) != null;
  static final String MASTER = REAL ? System.getenv(VARIABLE) : "local[2,4]";

  private TestCluster() {}

  /** Small tables would get one task a step, which hides faults of placement. */
  static RunnerChoice withTasks(int tasks) {
    return RunnerChoice.named("spark", Map.of(Settings.MASTER, MASTER, Settings.TASKS, "" + tasks));
  }

  /** Fills a table {@code numbers (n, k)} with a power of ten of rows, hashed on n. */
  static void numbers(Session session, int digits) {
    session.execute("CREATE TABLE digit (d INT) WITH (DISTRIBUTION = REPLICATE)");
    session.execute("INSERT digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)");
    session.execute(
        "CREATE TABLE numbers WITH (DISTRIBUTION = HASH(n)) AS SELECT n, n %% 1009 AS k FROM (SELECT %s AS n FROM %s) t"
            .formatted(
                IntStream.range(0, digits)
                    .mapToObj(i -> "d" + i + ".d * 1" + "0".repeat(i))
                    .collect(joining(" + ")),
                IntStream.range(0, digits).mapToObj(i -> "digit d" + i).collect(joining(", "))));
  }

  /** In S3 and PostgreSQL, where {@code scripts/test-spark} has started them. */
  static Warehouse newWarehouse(Path folder) {
    String bucket = System.getenv("WAYBILL_TEST_S3");
    String name = "w" + UUID.randomUUID().toString().replace("-", "");
    return Warehouse.open(
        folder.resolve(name),
        Warehouse.Options.DEFAULT
            .withDatabase("test")
            .withStorage(
                bucket == null
                    ? StorageOptions.DEFAULT
                    : StorageOptions.DEFAULT
                        .withFiles(bucket + "/" + name)
                        .withLog(System.getenv("WAYBILL_TEST_POSTGRES") + "&schema=" + name)));
  }

  static Session session(Warehouse warehouse, RunnerChoice runner) {
    return warehouse.session(Session.Options.DEFAULT.withRunner(runner));
  }

  static RunnerChoice sizedByData() {
    return RunnerChoice.named("spark", Map.of(Settings.MASTER, MASTER));
  }
}
