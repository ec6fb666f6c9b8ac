package dev.waybill.spark;

import static java.util.stream.Collectors.joining;

import dev.waybill.io.Disk;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.function.FunctionLibrary;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.wire.NodeCodec;
import dev.waybill.plan.wire.NodeDecoder;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;

/** What executors are sent: the jars of the folder {@code executor}, and any extensions. */
final class ExecutorJars {
  private static final String JARS = "spark.jars";
  private static final String OURS = "waybill-executor.jar";
  private static final String WHERE =
      "set " + Settings.EXECUTOR_JARS + " to the folder executor that came with waybill-spark.jar";
  private static final List<Class<?>> EXTENSIBLE =
      List.of(
          FunctionLibrary.class, EngineFunction.Library.class, NodeDecoder.class, NodeCodec.class);

  private ExecutorJars() {}

  static void addTo(SparkConf conf) {
    Stream<String> theirs = Stream.of(conf.get(JARS, "")).filter(list -> !list.isEmpty());
    Optional<String> version =
        Optional.ofNullable(ExecutorJars.class.getPackage().getImplementationVersion());
    Stream<String> ours =
        Stream.concat(own(conf, version).stream(), extensions()).map(jar -> jar.toUri().toString());
    conf.set(JARS, Stream.concat(ours, theirs).collect(joining(",")));
  }

  /**
   * @param version of the control node, unless it runs from a folder of classes
   */
  static List<Path> own(SparkConf conf, Optional<String> version) {
    Path beside = home(ExecutorJars.class).resolveSibling("executor");
    Path folder = Path.of(conf.get(Settings.EXECUTOR_JARS, beside.toString())).toAbsolutePath();
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> jars = files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
      if (jars.isEmpty()) {
        throw new IOException("there are none");
      }
      if (version.isPresent()) {
        requireVersion(folder.resolve(OURS), version.get());
      }
      return jars;
    } catch (IOException e) {
      throw new StatementException(
              ErrorCode.IO, "cannot read the executors' jars in " + folder + ": " + Disk.reason(e))
          .withHint(WHERE);
    }
  }

  /** Java would read another version's stages without complaint, and leave out what it lacks. */
  private static void requireVersion(Path jar, String ours) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      String theirs =
          Optional.ofNullable(file.getManifest())
              .map(Manifest::getMainAttributes)
              .map(all -> all.getValue(Attributes.Name.IMPLEMENTATION_VERSION))
              .orElse("unknown");
      if (!theirs.equals(ours)) {
        throw new StatementException(
                ErrorCode.UNSUPPORTED,
                jar + " is of version " + theirs + ", and this Waybill is " + ours)
            .withHint(WHERE);
      }
    }
  }

  /** Those on the class path that have a service, and all that were added to it, libraries too. */
  static Stream<Path> extensions() {
    Stream<Path> added =
        Stream.iterate(
                Thread.currentThread().getContextClassLoader(),
                loader -> loader instanceof URLClassLoader && loader != Plan.class.getClassLoader(),
                ClassLoader::getParent)
            .flatMap(loader -> Stream.of(((URLClassLoader) loader).getURLs()))
            .filter(url -> url.getProtocol().equals("file"))
            .map(ExecutorJars::path);
    Stream<Path> serving =
        EXTENSIBLE.stream()
            .flatMap(service -> ServiceLoader.load(service).stream())
            .map(found -> home(found.type()));
    return Stream.concat(added, serving)
        .distinct()
        .filter(jar -> Files.isRegularFile(jar) && !jar.equals(home(Plan.class)));
  }

  private static Path home(Class<?> type) {
    return path(type.getProtectionDomain().getCodeSource().getLocation());
  }

  private static Path path(URL url) {
    try {
      return Path.of(url.toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
