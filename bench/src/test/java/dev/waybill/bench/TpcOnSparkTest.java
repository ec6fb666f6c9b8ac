package dev.waybill.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.sample.Sample;
import dev.waybill.engine.Session;
import dev.waybill.engine.Warehouse;
import dev.waybill.plan.op.Topology;
import dev.waybill.plan.type.Collation;
import dev.waybill.storage.StorageOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/**
 * On a real cluster, with files in S3 and the log in PostgreSQL. See {@code scripts/test-spark}.
 */
@EnabledIfEnvironmentVariable(named = "WAYBILL_TEST_SPARK", matches = ".+")
class TpcOnSparkTest {
  private static final Session.Options ON_SPARK =
      Session.Options.DEFAULT.withTopology(new Topology(8, 60));

  @TempDir Path lake;

  private Warehouse inTheLake(String name) {
    return Warehouse.open(
        lake, Warehouse.Options.DEFAULT.withCollation(Collation.BINARY).withStorage(lake(name)));
  }

  static StorageOptions lake(String name) {
    return StorageOptions.DEFAULT
        .withFiles(System.getenv("WAYBILL_TEST_S3") + "/" + name)
        .withLog(System.getenv("WAYBILL_TEST_POSTGRES") + "&schema=" + name);
  }

  private static Session loaded(Warehouse warehouse, Sample.DataSet data) {
    Session session =
        warehouse.session(
            ON_SPARK.withRunner(SparkBenchmark.runner(Map.of("spark.waybill.tasks", "2"))));
    new Sample(data, Tpch.ANSWER_SCALE, Sample.Layout.HASHED, Optional.empty())
        .load(session, line -> {});
    return session;
  }

  @Test
  void tpchGivesTheReferenceAnswers() throws IOException {
    try (Warehouse warehouse = inTheLake("tpch")) {
      Session session = loaded(warehouse, Sample.DataSet.TPCH);
      for (int query = 1; query <= Tpch.QUERIES; query++) {
        assertThat(Answers.difference(session.query(Tpch.tsql(query)).toList(), Tpch.answer(query)))
            .as("query %d", query)
            .isEmpty();
      }
    }
  }

  @Test
  void tpcdsGivesDuckDbsAnswers(@TempDir Path folder) throws Exception {
    Samples.open(folder, Sample.DataSet.TPCDS, Tpch.ANSWER_SCALE, Collation.BINARY).close();
    try (Warehouse warehouse = inTheLake("tpcds");
        DuckDbPeer duckdb = new DuckDbPeer(folder)) {
      Session session = loaded(warehouse, Sample.DataSet.TPCDS);
      TpcdsAnswers answers = new TpcdsAnswers(duckdb);
      for (String query : Tpcds.QUERIES) {
        assertThat(answers.difference(session, query)).as("query %s", query).isEmpty();
      }
    }
  }
}
