package dev.waybill.spark;

import dev.waybill.engine.SqlFilesTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The engine's SQL files: a few on a local master, and those about moving rows on a real one. */
class SqlOnSparkTest {
  @TempDir static Path folder;

  @TestFactory
  Stream<DynamicNode> files() throws IOException {
    return SqlFilesTest.on(
        "spark",
        TestCluster.withTasks(3),
        () -> TestCluster.newWarehouse(folder),
        TestCluster.REAL
            ? "placement,moves,joins,dynamic_filters,insert,update,merge,constraints,temporary"
            : "placement");
  }
}
