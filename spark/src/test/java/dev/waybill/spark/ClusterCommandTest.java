package dev.waybill.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** The launcher and the packaged jars, against a real cluster. */
@EnabledIfEnvironmentVariable(named = TestCluster.VARIABLE, matches = ".+")
class ClusterCommandTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("waybill.checkout"));

  @TempDir Path folder;

  private record Ran(int status, String output) {}

  private Ran sql(String... arguments) throws Exception {
    SparkRunner.stop();
    List<String> command = new ArrayList<>(List.of(CHECKOUT.resolve("waybill").toString(), "sql"));
    command.addAll(List.of("--temporary", "--runner", "spark", "--master", TestCluster.MASTER));
    command.addAll(List.of(arguments));
    Path errors = folder.resolve("errors");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(errors.toFile())
            .start();
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    int status = process.waitFor();
    return new Ran(status, status == 0 ? out : Files.readString(errors));
  }

  /** The conditions are on a distributed table, so only tasks can evaluate them. */
  @Test
  void executorsRunAnExtensionsFunctionAndExpression() throws Exception {
    assertThat(
            sql(
                "--extension",
                CHECKOUT.resolve("examples/extension/target/example-extension.jar").toString(),
                "--conf",
                Settings.TASKS + "=2",
                "--format",
                "csv",
                "-c",
                """
                CREATE TABLE t (n int, card varchar(20)) WITH (DISTRIBUTION = HASH(n));
                INSERT t VALUES (1, '79927398713'), (6, '18'), (30, '79927398710');
                SELECT SPREAD(n) AS spread FROM t WHERE LUHN_VALID(card) = 1 AND IN_SAMPLE(n, 100) = 1"""))
        .isEqualTo(new Ran(0, "spread\n5\n"));
  }

  @Test
  void anExecutorJarOfAnotherVersionIsRefused() throws Exception {
    Path jar = ExecutorJarsTest.jar(folder.resolve("waybill-executor.jar"), "0.0.1");
    Ran ran = sql("--conf", Settings.EXECUTOR_JARS + "=" + folder, "-c", "SELECT 1");
    assertThat(ran.status).isEqualTo(1);
    assertThat(ran.output)
        .containsOnlyOnce("error")
        .contains(jar + " is of version 0.0.1, and this Waybill is ");
  }
}
