package dev.waybill.bench;

import com.google.auto.service.AutoService;
import dev.waybill.cli.sample.Sample;
import dev.waybill.engine.RunnerChoice;
import dev.waybill.engine.Session;
import java.util.List;
import java.util.Map;

/** TPC-DS as a {@link QueryRace}. The staged runner's answers are checked too. */
@AutoService(Benchmark.class)
public final class TpcdsBenchmark implements Benchmark {
  @Override
  public String name() {
    return "tpcds";
  }

  @Override
  public Map<String, Double> run(Settings settings) throws Exception {
    List<QueryRace.Query> queries =
        Tpcds.QUERIES.stream()
            .map(n -> new QueryRace.Query(n, Tpcds.tsql(n), Tpcds.standardSql(n)))
            .toList();
    try (QueryRace race = new QueryRace(settings, Sample.DataSet.TPCDS, queries);
        DuckDbPeer reference = new DuckDbPeer(race.folder)) {
      TpcdsAnswers answers = new TpcdsAnswers(reference);
      QueryRace.Judge judge = (session, query) -> answers.difference(session, query.name());
      Map<String, Double> ratios = race.run(judge);
      Session staged = race.binary.session(Session.Options.DEFAULT.withRunner(RunnerChoice.STAGED));
      for (QueryRace.Query query : queries) {
        QueryRace.require(judge, staged, query);
      }
      if (!answers.byZero.isEmpty()) {
        throw new IllegalStateException("at this scale these divide by zero: " + answers.byZero);
      }
      System.out.println("Changed by T-SQL's integer division or AVG: " + answers.byIntegerRules);
      System.out.println("Compared in any order, for their ties: " + answers.withTies);
      return ratios;
    }
  }
}
