package dev.waybill.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.engine.RunnerChoice;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.storage.StorageOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** An S3 that the control node has reached, and executors cannot. */
@EnabledIfEnvironmentVariable(named = TestCluster.VARIABLE, matches = ".+")
@EnabledIfEnvironmentVariable(named = "WAYBILL_TEST_S3", matches = ".+")
class ClusterStorageTest {
  private static final String QUERY = "SELECT SUM(n) FROM numbers";
  private static final String WRONG_KEY = "not-the-secret-key";

  @TempDir Path folder;

  private static void fails(Session spark, String sql, String reason) {
    StatementException failure =
        catchThrowableOfType(StatementException.class, () -> spark.execute(sql));
    assertThat(failure).hasMessageEndingWith(reason);
    assertThat(failure.code()).isEqualTo(ErrorCode.IO);
    assertThat(failure.hint().orElseThrow()).startsWith("this failed on an executor");
    StringWriter all = new StringWriter();
    failure.printStackTrace(new PrintWriter(all));
    assertThat(all.toString()).doesNotContain(WRONG_KEY, System.getenv("AWS_SECRET_ACCESS_KEY"));
  }

  /** To be denied, they must also have put the control node's endpoint before their own. */
  @Test
  void executorsWithTheWrongKeyNeitherReadNorWrite() throws IOException {
    SparkRunner.stop();
    try (Warehouse warehouse = TestCluster.newWarehouse(folder);
        Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Session local = warehouse.session();
      TestCluster.numbers(local, 2);
      Session spark =
          TestCluster.session(
              warehouse,
              RunnerChoice.named(
                  "spark",
                  Map.of(
                      Settings.MASTER,
                      TestCluster.MASTER,
                      "spark.executorEnv.AWS_SECRET_ACCESS_KEY",
                      WRONG_KEY,
                      "spark.executorEnv.AWS_ENDPOINT_URL",
                      "http://127.0.0.1:" + deaf.getLocalPort())));
      String denied = "S3 denied access: check the credentials and their permissions";
      fails(spark, QUERY, denied);
      fails(spark, "INSERT numbers VALUES (100, 0), (101, 0)", denied);
      assertThat(local.query(QUERY).toList()).containsExactly(List.of(4950));
    } finally {
      SparkRunner.stop();
    }
  }

  @Test
  void aBucketThatHasGoneIsNamedAsTheCause() {
    String bucket = "fleeting";
    try (S3Client s3 =
            S3Client.builder()
                .endpointOverride(URI.create(System.getenv("AWS_ENDPOINT_URL")))
                .build();
        Warehouse warehouse = open(s3, bucket)) {
      TestCluster.numbers(warehouse.session(), 2);
      warehouse.session().execute(QUERY);
      s3.listObjectsV2Paginator(ask -> ask.bucket(bucket)).contents().stream()
          .filter(object -> !object.key().endsWith("/"))
          .toList()
          .forEach(object -> s3.deleteObject(ask -> ask.bucket(bucket).key(object.key())));
      s3.deleteBucket(ask -> ask.bucket(bucket));
      fails(
          TestCluster.session(warehouse, TestCluster.withTasks(2)),
          QUERY,
          "there is no such bucket");
    }
  }

  private Warehouse open(S3Client s3, String bucket) {
    s3.createBucket(ask -> ask.bucket(bucket));
    return Warehouse.open(
        folder,
        Warehouse.Options.DEFAULT.withStorage(StorageOptions.DEFAULT.withFiles("s3://" + bucket)));
  }
}
