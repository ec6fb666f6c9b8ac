package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.plan.op.Topology;
import java.io.Writer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sqll                                   | waybill sql
          sql --lenient                           | '--lenient'
          sql --format xml                       | choose from table, csv, json
          sql --master local                     | --master and --conf need --runner spark
          sql --temporary -c x f.sql             | -c or files
          sql --temporary -w here -c x           | -w or --temporary
          sql --temporary --collation Klingon    | 'Klingon' is not supported
          explain --analyze --schema d -c x      | '--analyze'
          explain --schema a --temporary -c x    | --schema takes the place
          explain --nodes 0 -c x                 | at least one node
          explain --nodes many -c x              | 'many'
          explain --dwu DW700c -c x              | DW500c, DW1000c
          explain --dwu DW100c --nodes 2 -c x    | --dwu sets
          serve --port 65536                     | from 0 to 65535
          serve --tls-cert a.pem                 | --tls-key together
          serve --allow-host http://a            | no scheme or port
          serve --allow-remote a                 | a host, ':' and a port
          serve --engine druid                   | a name, '=' and a URL
          serve --max-running 0                  | --max-running takes
          mcp --temporary --user ann             | no user 'ann'
          sample tpce --scale 1                  | choose from tpch, tpcds
          sample tpch                            | --scale
          sample tpch --scale NaN                | from 0.001
          sample tpch --scale 1 --layout diagonal | hashed, round-robin, replicated
          """)
  void wrongUsageIsNamedAndExitsWithTwo(String args, String message) {
    Run run = Run.of(args.split(" "));

    assertThat(run.err()).startsWith("error: ").contains(message);
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void helpIsAResultOnlyWhenAskedFor() {
    assertThat(Run.of("--help").out()).contains("sql", "explain", "sample");
    assertThat(Run.of("sample", "--help").out()).contains("--layout");
    assertThat(Run.of()).isEqualTo(new Run(2, "", Run.of("--help").out()));
  }

  @Test
  void helpIsTheSameAsIfEverySubcommandWereBuilt() {
    CommandLine whole =
        Main.commandLine(
            Run.streams("", Writer.nullWriter(), Writer.nullWriter()), Subcommands::addAll);

    assertThat(Run.of("--help").out()).isEqualTo(whole.getUsageMessage());
    whole
        .getSubcommands()
        .forEach(
            (name, command) -> {
              assertThat(Run.of(name, "--help").out()).isEqualTo(command.getUsageMessage());
              assertThat(Run.of("--extension", "show", name, "--help").out())
                  .isEqualTo(command.getUsageMessage());
            });
  }

  @ParameterizedTest
  @CsvSource({"DW100c,1", "DW500c,1", "dw1000C,2", "DW2500c,5", "DW7500c,15", "DW30000c,60"})
  void aServiceLevelHasItsComputeNodes(String level, int nodes) {
    TopologyOptions options = new TopologyOptions();
    options.dwu = level;

    assertThat(options.topology()).isEqualTo(new Topology(nodes, 60));
  }
}
