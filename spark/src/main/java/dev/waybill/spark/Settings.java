package dev.waybill.spark;

import dev.waybill.io.Disk;
import dev.waybill.io.FileCache;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.serializer.JavaSerializer;

/** Spark's configuration, from where {@code spark-submit} would take it, over our defaults. */
final class Settings {
  static final String MASTER = "spark.master";
  static final String TASKS = "spark.waybill.tasks";
  static final String TIMEOUT = "spark.waybill.timeout";
  static final String EXECUTOR_JARS = "spark.waybill.executorJars";
  private static final String MEMORY = "spark.waybill.memory";
  private static final String CACHE = "spark.waybill.cache";
  private static final String OVERHEAD = "spark.executor.memoryOverhead";
  private static final Set<String> OURS = Set.of(TASKS, TIMEOUT, EXECUTOR_JARS, MEMORY, CACHE);

  /** The rest of the overhead is the JVM's own, and what DuckDB does not count. */
  private static final double DUCKDB_SHARE = 0.75;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "spark.app.name",
          "Waybill",
          // DuckDB's memory is outside the heap.
          OVERHEAD,
          "2g",
          // Spark has an older protobuf.
          "spark.executor.userClassPathFirst",
          "true",
          // Plans and their SQL nest deeply.
          "spark.executor.defaultJavaOptions",
          "-Xss16m",
          // Moved rows are compressed already.
          "spark.shuffle.compress",
          "false",
          "spark.broadcast.compress",
          "false",
          // Larger blocks of a shuffle are fetched to disk.
          "spark.network.maxRemoteBlockSizeFetchToMem",
          "32m",
          // A task reads from all executors alike.
          "spark.locality.wait",
          "0",
          // The page would show statements to anyone who can reach this machine.
          "spark.ui.enabled",
          "false");

  /** A cluster's defaults may say otherwise, for the sake of its other applications. */
  private static final Map<String, String> FIXED =
      Map.of(
          // Kryo cannot read records.
          "spark.serializer",
          JavaSerializer.class.getName(),
          // This process is the driver.
          "spark.submit.deployMode",
          "client",
          // Each statement has the cleaner free its shuffles.
          "spark.cleaner.referenceTracking",
          "true");

  private Settings() {}

  /** In rising order of rank: defaults, spark-defaults.conf, system properties, what is given. */
  static SparkConf resolve(Map<String, String> given, Map<String, String> environment) {
    SparkConf conf = new SparkConf();
    for (String key : given.keySet()) {
      if (!key.startsWith("spark.")) {
        throw invalid("'" + key + "' is not a setting of Spark's, which all start with spark.");
      }
      if (FIXED.containsKey(key) && !FIXED.get(key).equals(given.get(key))) {
        throw invalid("the spark runner needs " + key + " to be " + FIXED.get(key));
      }
    }
    given.forEach(conf::set);
    defaultsFile(environment).forEach(conf::setIfMissing);
    DEFAULTS.forEach(conf::setIfMissing);
    FIXED.forEach(conf::set);
    for (var setting : conf.getAllWithPrefix("spark.waybill.")) {
      if (!OURS.contains("spark.waybill." + setting._1())) {
        throw invalid("there is no setting spark.waybill." + setting._1())
            .withHint("there are " + String.join(", ", new TreeSet<>(OURS)));
      }
    }
    if (!conf.contains(MASTER)) {
      throw invalid("the spark runner needs a master")
          .withHint("give --master spark://HOST:7077, or --master 'local[*]' to try it here");
    }
    memory(conf);
    cache(conf);
    return conf;
  }

  private static Map<String, String> defaultsFile(Map<String, String> environment) {
    Optional<Path> file =
        Optional.ofNullable(environment.get("SPARK_CONF_DIR"))
            .map(Path::of)
            .or(
                () ->
                    Optional.ofNullable(environment.get("SPARK_HOME")).map(h -> Path.of(h, "conf")))
            .map(folder -> folder.resolve("spark-defaults.conf"))
            .filter(Files::exists);
    Properties read = new Properties();
    if (file.isPresent()) {
      try (Reader text = Files.newBufferedReader(file.get())) {
        read.load(text);
      } catch (IOException | IllegalArgumentException e) {
        throw new StatementException(
            ErrorCode.IO, "cannot read " + file.get() + ": " + Disk.reason(e));
      }
    }
    return read.stringPropertyNames().stream()
        .filter(key -> key.startsWith("spark."))
        .collect(Collectors.toMap(key -> key, key -> read.getProperty(key).strip()));
  }

  /** DuckDB's limit on each executor, in bytes. */
  static long memory(SparkConf conf) {
    return conf.contains(MEMORY)
        ? bytes(conf, MEMORY, "")
        : (long) (DUCKDB_SHARE * bytes(conf, OVERHEAD, "2g"));
  }

  /** The limit of each executor's copies of files in S3, in bytes. */
  static long cache(SparkConf conf) {
    return bytes(conf, CACHE, FileCache.DEFAULT_LIMIT + "b");
  }

  private static long bytes(SparkConf conf, String key, String otherwise) {
    return positive(key, conf.get(key, otherwise), "a size such as 2g", JavaUtils::byteStringAsMb)
        << 20;
  }

  static Duration timeout(SparkConf conf) {
    return Duration.ofSeconds(
        positive(
            TIMEOUT, conf.get(TIMEOUT, "60s"), "a time such as 60s", JavaUtils::timeStringAsSec));
  }

  static OptionalInt tasks(Optional<String> value) {
    return value.stream()
        .mapToInt(v -> (int) positive(TASKS, v, "a count", Integer::parseInt))
        .findFirst();
  }

  private static long positive(
      String key, String text, String kind, ToLongFunction<String> parser) {
    long value;
    try {
      value = parser.applyAsLong(text);
    } catch (IllegalArgumentException e) {
      value = 0;
    }
    if (value <= 0) {
      throw invalid(key + " must be " + kind + ", above zero, and not '" + text + "'");
    }
    return value;
  }

  static StatementException invalid(String message) {
    return new StatementException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
