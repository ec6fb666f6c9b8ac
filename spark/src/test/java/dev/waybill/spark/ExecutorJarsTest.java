package dev.waybill.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecutorJarsTest {
  @TempDir Path folder;

  static Path jar(Path file, String version) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_VERSION, version);
    new JarOutputStream(Files.newOutputStream(file), manifest).close();
    return file;
  }

  private List<Path> own(String version) {
    return ExecutorJars.own(
        new SparkConf(false).set(Settings.EXECUTOR_JARS, folder.toString()), Optional.of(version));
  }

  @Test
  void theyMustBeThereAndOfThisVersion() throws IOException {
    assertThatThrownBy(() -> own("1.2"))
        .hasMessage("cannot read the executors' jars in " + folder + ": there are none");
    Path jar = jar(folder.resolve("waybill-executor.jar"), "1.2");
    assertThat(own("1.2")).containsExactly(jar);
    assertThatThrownBy(() -> own("1.3"))
        .hasMessage(jar + " is of version 1.2, and this Waybill is 1.3");
  }

  @Test
  void aLibraryThatWasGivenAsAnExtensionIsSentThoughItHasNoService() throws IOException {
    Path library = jar(folder.resolve("a library.jar"), "1");
    ClassLoader usual = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {library.toUri().toURL()}, usual)) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThat(ExecutorJars.extensions()).containsExactly(library);
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
  }
}
