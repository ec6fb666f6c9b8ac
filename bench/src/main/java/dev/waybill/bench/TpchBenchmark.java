package dev.waybill.bench;

import com.google.auto.service.AutoService;
import dev.waybill.cli.sample.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** TPC-H as a {@link QueryRace}. */
@AutoService(Benchmark.class)
public final class TpchBenchmark implements Benchmark {
  @Override
  public String name() {
    return "tpch";
  }

  @Override
  public Map<String, Double> run(Settings settings) throws Exception {
    List<QueryRace.Query> queries = new ArrayList<>();
    for (int n = 1; n <= Tpch.QUERIES; n++) {
      queries.add(new QueryRace.Query(Integer.toString(n), Tpch.tsql(n), Tpch.standardSql(n)));
    }
    try (QueryRace race = new QueryRace(settings, Sample.DataSet.TPCH, queries)) {
      return race.run(
          (session, query) ->
              Answers.difference(
                  session.query(query.tsql()).toList(), race.duckdb.query(query.standardSql())));
    }
  }
}
