package dev.waybill.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartupTest {
  private static void connect(Map<String, String> settings) {
    Startup.connect(Settings.resolve(settings, Map.of()));
  }

  @Test
  void aMasterThatIsNotThereIsNamed() throws IOException {
    // The port stays ours, and nothing listens on it.
    try (Socket bound = new Socket()) {
      bound.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String master = "spark://127.0.0.1:" + bound.getLocalPort();

      assertThatThrownBy(() -> connect(Map.of("spark.master", master)))
          .hasMessageStartingWith("the Spark master " + master + " cannot be reached: ");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spark.master         | spark://me:hush@127.0.0.1:1 | a standalone master is written spark://HOST:PORT
          spark.master         | spark://127.0.0.1           | a standalone master is written spark://HOST:PORT
          executor.memory      | 1g   | 'executor.memory' is not a setting of Spark's, which all start with spark.
          spark.submit.deployMode | cluster | the spark runner needs spark.submit.deployMode to be client
          spark.waybill.memry  | 1g   | there is no setting spark.waybill.memry
          spark.waybill.memory | lots | spark.waybill.memory must be a size such as 2g, above zero, and not 'lots'
          """,
      quoteCharacter = '"')
  void aBadSettingIsRefused(String key, String value, String message) {
    Map<String, String> settings = new HashMap<>(Map.of("spark.master", "local"));
    settings.put(key, value);

    assertThatThrownBy(() -> connect(settings)).hasMessage(message);
  }

  @Test
  void whatIsGivenOutranksTheDefaultsFileWhichOutranksOurs(@TempDir Path folder)
      throws IOException {
    Files.writeString(
        folder.resolve("spark-defaults.conf"),
        "spark.master  yarn \nspark.executor.memoryOverhead 4g\nspark.app.name file\n");

    SparkConf conf =
        Settings.resolve(
            Map.of("spark.app.name", "given"), Map.of("SPARK_CONF_DIR", folder.toString()));

    assertThat(conf.get("spark.master")).isEqualTo("yarn");
    assertThat(conf.get("spark.app.name")).isEqualTo("given");
    assertThat(Settings.memory(conf)).isEqualTo(3L << 30);
  }

  @Test
  void aClustersOwnChoiceOfSerializerDoesNotApply(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("spark-defaults.conf"),
        "spark.master yarn\nspark.serializer " + KryoSerializer.class.getName());
    assertThat(
            Settings.resolve(Map.of(), Map.of("SPARK_CONF_DIR", folder.toString()))
                .get("spark.serializer"))
        .isEqualTo(JavaSerializer.class.getName());
  }

  @Test
  void aReasonHasNoSecret() {
    SparkConf conf = new SparkConf().set("spark.authenticate.secret", "hush");

    assertThat(SparkFailures.reason(new IOException("hush is wrong\n\tat somewhere"), conf))
        .isEqualTo("*** is wrong");
  }
}
