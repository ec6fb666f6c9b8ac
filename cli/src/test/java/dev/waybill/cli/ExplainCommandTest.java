package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
  private static final String QUERY = "SELECT shop, COUNT(*) FROM sale GROUP BY shop";

  @TempDir Path folder;

  @BeforeEach
  void writeSchema() throws IOException {
    Files.writeString(
        folder.resolve("table.sql"),
        "CREATE TABLE sale (id int, shop int) WITH (DISTRIBUTION = HASH(id))");
    Files.writeString(
        folder.resolve("size.sql"), "UPDATE STATISTICS sale WITH ROWCOUNT = 100000000");
  }

  @Test
  void drawsATreeFromDdlAlone() {
    Run run = explain("--dwu", "DW1000c", "-c", QUERY);

    assertThat(run.out())
        .startsWith("1 move, ")
        .contains("2 nodes, 60 distributions", "SHUFFLE_MOVE on shop", "100M rows", "guessed: ");
    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isZero();
  }

  @Test
  void theSameStatementGivesTheSameXml() {
    Run run = explain("--format", "xml", "--nodes", "4", "--distributions", "8", "-c", QUERY);

    assertThat(run.out())
        .contains("number_distributions_per_node=\"2\"", "<shuffle_columns>shop;<");
    assertThat(explain("--format", "xml", "--nodes", "4", "--distributions", "8", "-c", QUERY))
        .isEqualTo(run);
  }

  @Test
  void jsonHasALineForEachPlanOrError() {
    Run run = explain("--format", "json", "--continue", "-c", "SELECT nope FROM sale; " + QUERY);

    assertThat(run.out().lines().map(line -> line.substring(0, 9)))
        .containsExactly("{\"error\":", "{\"format\"");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void severalTreesEachNameTheirStatement() {
    assertThat(explain("-c", "SELECT id\nFROM sale; " + QUERY).out())
        .startsWith("-- SELECT id FROM sale\nNo moves")
        .contains("\n\n-- " + QUERY + "\n1 move");
  }

  private Run explain(String... args) {
    Stream<String> command =
        Stream.of(
            "explain",
            "--schema",
            folder.resolve("size.sql").toString(),
            "--schema",
            folder.resolve("table.sql").toString());
    return Run.of(Stream.concat(command, Stream.of(args)).toArray(String[]::new));
  }

  @Test
  void analyzingRefusesAStatementThatWouldRunWithoutWhatPrecedesIt() {
    Run run =
        Run.of(
            "explain",
            "--temporary",
            "--analyze",
            "-c",
            "SET DATEFORMAT dmy; SELECT CAST('01/02/03' AS date)");

    assertThat(run.err()).contains("plan 1 cannot be measured: it follows a statement");
    assertThat(run.status()).isEqualTo(1);
  }
}
