package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

class CheckCommandTest {
  private static final String TABLES =
      """
      CREATE TABLE Orders (id int, customer int, code varchar(9)) WITH (DISTRIBUTION = HASH(id));
      CREATE TABLE Lines (id int, part int) WITH (DISTRIBUTION = HASH(id));
      CREATE TABLE Parts (part int, name varchar(20));
      """;
  private static final String LOCAL = "SELECT part FROM Orders o JOIN Lines l ON o.id = l.id";
  private static final String MOVING =
      "SELECT part FROM Orders o JOIN Lines l ON o.customer = l.id";
  private static final String PRODUCT = "SELECT id, name FROM Orders, Parts";
  private static final String COUNTED =
      """
      UPDATE STATISTICS Orders WITH ROWCOUNT = %s; UPDATE STATISTICS Lines WITH ROWCOUNT = 9000000000;
      """;

  @TempDir Path folder;

  @BeforeEach
  void tables() throws IOException {
    write("old/schema/tables.sql", TABLES);
    write("new/schema/tables.sql", TABLES);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private String at(String name) {
    return folder.resolve(name).toString();
  }

  private Run check(String checkout, String... options) {
    Stream<String> paths = Stream.of("check", at(checkout), "--schema", at(checkout + "/schema"));
    return Run.of(Stream.concat(paths, Stream.of(options)).toArray(String[]::new));
  }

  private Run change(String before, String after, String... options) throws IOException {
    write("old/q.sql", before);
    write("new/q.sql", after);
    return check(
        "new",
        Stream.concat(Stream.of("--against", at("old")), Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void anAddedShuffleFailsWithItsReason() throws IOException {
    Run run = change(LOCAL, "\n" + MOVING);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out().replace(at("new") + "/", ""))
        .isEqualTo(
            """
            warning[new-move]: adds a SHUFFLE_MOVE of dbo.Orders on customer: \
            the join is on customer, but Orders is hashed on id
              at q.sql:2
              fix: distribute the table on the columns that it is joined or grouped on, \
            or filter and aggregate before the move

            note[missing-statistics]: sizes are guessed in 1 statement: \
            there are no statistics for dbo.Lines, dbo.Orders
            Failed: 1 finding in 1 statement
            """);
    assertThat(change(MOVING, LOCAL).status()).isZero();
  }

  @Test
  void oneChangeOfDdlIsOneFindingForAllItsViewsAndQueries() throws IOException {
    for (String checkout : List.of("old", "new")) {
      write(checkout + "/schema/v.sql", "CREATE VIEW v AS " + LOCAL);
      write(
          checkout + "/schema/c.sql",
          "CREATE TABLE c WITH (DISTRIBUTION = ROUND_ROBIN) AS " + LOCAL);
    }
    write("new/schema/tables.sql", TABLES.replaceFirst("HASH\\(id\\)", "HASH(customer)"));
    assertThat(change(LOCAL, LOCAL + " OPTION (LABEL = 'daily')").out())
        .containsOnlyOnce("warning[")
        .contains(
            "v.sql:1 (dbo.v)",
            "c.sql:1 (dbo.c)",
            "q.sql:1 (daily)",
            "Failed: 1 finding in 3 statements");
  }

  @Test
  void reorderingRenamingAndAddingStatementsIsQuiet() throws IOException {
    String renamed = MOVING.replace(" o ", " x ").replace("o.", "x.");
    Run run =
        change(
            String.join(";\n", PRODUCT, LOCAL, MOVING),
            String.join(
                ";\n\n",
                "SELECT name FROM Parts GROUP BY name",
                renamed,
                LOCAL,
                PRODUCT + " WHERE id > 1"));
    assertThat(run.out())
        .endsWith("Passed: 4 statements (1 finding already in the baseline, 1 statement new)\n");
    Files.move(folder.resolve("old/q.sql"), folder.resolve("old/elsewhere.sql"));
    write("new/q.sql", PRODUCT);
    assertThat(check("new", "--against", at("old")).status()).isZero();
  }

  @Test
  void aBaselineAcceptsWhatIsThereAndForgetsWhatIsGone() throws IOException {
    write("new/q.sql", PRODUCT + ";" + LOCAL + " WHERE code = 'private'");
    write("new/gone.sql", LOCAL);
    String baseline = at("new/plans");
    assertThat(check("new").status()).isEqualTo(1);
    assertThat(check("new", "--baseline", baseline).err()).contains("write it with --update");
    assertThat(check("new", "--baseline", baseline, "--update").status()).isZero();
    assertThat(check("new", "--baseline", baseline, "--update").err()).contains("Changed 0 files");
    assertThat(folder.resolve("new/plans/q.sql.baseline.json"))
        .content()
        .doesNotContain("private", at("new"));

    Files.delete(folder.resolve("new/gone.sql"));
    write("new/q.sql", MOVING + ";" + PRODUCT);
    assertThat(check("new", "--baseline", baseline).out())
        .contains("new-move")
        .doesNotContain("cross-join");
    assertThat(check("new", "--baseline", baseline, "--update").status()).isZero();
    assertThat(folder.resolve("new/plans/gone.sql.baseline.json")).doesNotExist();

    for (String damaged :
        List.of(
            "<<<<<<< ours",
            "",
            "null",
            "{\"baseline\": 1}",
            "{\"baseline\": 1, \"statements\": [{}]}")) {
      write("new/plans/q.sql.baseline.json", damaged);
      assertThat(check("new", "--baseline", baseline).err()).contains("cannot read the baseline");
    }
  }

  @Test
  void aGuessedSizeFailsNoBuildButAKnownOneDoes() throws IOException {
    write("new/q.sql", MOVING);
    write("new/waybill.toml", "thresholds.large-move = '1 KB'\nrules.large-move = 'warning'");
    assertThat(check("new").out()).contains("note[large-move]", "(guessed)", "Passed");
    write("new/schema/sizes.sql", COUNTED.formatted(50_000_000));
    assertThat(check("new").out()).contains("warning[large-move]", "200 MB (estimated)", "Failed");
  }

  @Test
  void growthFailsWhenSizesAreKnown() throws IOException {
    write("old/schema/sizes.sql", COUNTED.formatted(10_000_000));
    write("new/schema/sizes.sql", COUNTED.formatted(50_000_000));
    assertThat(change(MOVING, MOVING).out())
        .contains("warning[costlier]: moves 200 MB, up from 40 MB");
    write("new/waybill.toml", "[thresholds]\ngrowth-factor = 6");
    assertThat(change(MOVING, MOVING).status()).isZero();
  }

  @Test
  void aWaiverExcusesOnlyWhatItNamesAndOnlyUntilItsDay() throws IOException {
    write("new/q.sql", PRODUCT);
    String waiver = "[[waivers]]\nrule = 'cross-join'\nreason = 'a price list'\n";
    write("new/waybill.toml", waiver + "file = 'Q.*'\nsubject = '*dbo.Parts'\nuntil = 2999-01-01");
    assertThat(check("new").out()).contains("Passed: 1 statement (1 finding waived)");
    write("new/waybill.toml", waiver + "object = 'dbo.v'\n" + waiver + "until = 2001-01-01");
    Run run = check("new");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err())
        .contains(
            "waiver 1, of cross-join, matched nothing", "waiver 2, of cross-join, has expired");
  }

  @Test
  void aMistakeInTheConfigurationIsNamed() throws IOException {
    Map.of(
            "[threshold]", "unknown key 'threshold'",
            "[thresholds]\nlarge-move = '1,5 GB'", "is \"1,5 GB\", but must be a number of bytes",
            "[thresholds]\ngrowth-factor = 0.5", "a number of at least 1",
            "[rules]\nmissing-statistics = 'warning'", "must be one of off, note",
            "[waivers]\nrule = 'spill'", "each headed [[waivers]]",
            "[[waivers]]\nrule = 'spill'", "needs a reason",
            "\n\nrules = ", "line 3 of")
        .forEach(
            (text, complaint) -> {
              assertThatCode(() -> write("c.toml", text)).doesNotThrowAnyException();
              Run run = check("new", "--config", at("c.toml"));
              assertThat(run.status()).isEqualTo(2);
              assertThat(run.err()).contains(complaint, "c.toml");
            });
  }

  @Test
  void anErrorFailsUnlessItWasThereBefore() throws IOException {
    String broken = "SELECT nothing FROM Orders;\n";
    assertThat(change(LOCAL, LOCAL + ";\n" + broken).out())
        .contains("error[not-planned]", "'nothing'", "q.sql:2", "Failed");
    Run run = change(broken + LOCAL, LOCAL + ";\n" + broken);
    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("1 statement could not be planned");
    assertThat(check("new", "--against", at("absent")).status()).isEqualTo(2);
  }

  @Test
  void namesStayTextInEveryFormat() throws Exception {
    write("new/schema/odd.sql", "CREATE TABLE [<b>|{0}&@all] (a int)");
    write("new/my q#1.sql", "SELECT a, name FROM [<b>|{0}&@all], Parts");
    write("new/fine.sql", LOCAL);
    assertThat(check("new", "--format", "markdown").out())
        .contains("| `cross-join` |", "dbo.\\<b\\>\\|{0}\\&@&#8203;all");

    JsonNode result =
        new ObjectMapper()
            .readTree(check("new", "--format", "sarif").out())
            .at("/runs/0/results/0");
    assertThat(result.at("/ruleId").asText()).isEqualTo("cross-join");
    assertThat(result.at("/message/text").asText()).contains("<b>|{{0}}&@all");
    assertThat(result.at("/locations/0/physicalLocation/artifactLocation/uri").asText())
        .isEqualTo("my%20q%231.sql");

    byte[] junit = check("new", "--format", "junit").out().getBytes(UTF_8);
    Document xml =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(junit));
    assertThat(xml.getElementsByTagName("testcase").getLength()).isEqualTo(2);
    assertThat(xml.getElementsByTagName("failure").getLength()).isEqualTo(1);
    assertThat(
            xml.getElementsByTagName("failure")
                .item(0)
                .getAttributes()
                .getNamedItem("message")
                .getNodeValue())
        .contains("<b>|{0}&@all");
  }

  @Test
  void planFilesAreCheckedAndCompared() throws IOException {
    for (Map.Entry<String, String> plan : Map.of("old", LOCAL, "new", MOVING).entrySet()) {
      write(
          plan.getKey() + "/q.json",
          Run.of(
                  "explain",
                  "--schema",
                  at("old/schema"),
                  "--format",
                  "proto-json",
                  "-c",
                  plan.getValue())
              .out());
    }
    write("new/package.json", "{}");
    assertThat(check("new", "--against", at("old")).out())
        .contains("new-move", "Failed: 1 finding in 1 statement\n");

    String before = at("old/q.json");
    String after = at("new/q.json");
    assertThat(Run.of("diff", before, before, "--exit-code"))
        .isEqualTo(new Run(0, "The plans have the same structure\n", ""));
    assertThat(Run.of("diff", before, after, "--exit-code").status()).isEqualTo(1);
    assertThat(Run.of("diff", before, after).out())
        .contains("moves: 0 → 1", "SHUFFLE_MOVE on customer", "why: the join is on customer");
    assertThat(
            new ObjectMapper()
                .readTree(Run.of("diff", before, after, "--format", "json").out())
                .findValuesAsText("change"))
        .containsExactly("changed", "added", "added");
    assertThat(Run.of("diff", before, after, "--format", "html").out())
        .contains("old/q.json", "new/q.json", "SHUFFLE_MOVE");
  }

  @Test
  void theMovesThatFollowFromANewDistributionAreOneFindingThatNamesIt() throws IOException {
    write("new/schema/tables.sql", TABLES.replaceFirst("HASH\\(id\\)", "ROUND_ROBIN"));
    String query =
        "SELECT RANK() OVER (PARTITION BY id ORDER BY code) FROM Orders"
            + " UNION ALL SELECT COUNT(*) FROM Orders GROUP BY id, customer";
    assertThat(change(query, query).out())
        .containsOnlyOnce("warning[")
        .contains("fix: dbo.Orders went from HASH(id) to ROUND_ROBIN: undo that");
  }

  @Test
  void aGitRevisionStandsForACheckout() throws Exception {
    write("new/q.sql", LOCAL);
    write("new/schema/grants.sql", "GRANT SELECT TO readers");
    git("init");
    git("add", "new");
    git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--no-gpg-sign", "-m.");
    byte[] index = Files.readAllBytes(folder.resolve(".git/index"));
    assertThat(check("new", "--against", "HEAD").out()).endsWith("Passed: 1 statement\n");

    write("new/q.sql", MOVING);
    Run run = check("new", "--against", "HEAD");
    assertThat(run.out()).contains("adds a SHUFFLE_MOVE of dbo.Orders on customer");
    assertThat(run.err()).containsOnlyOnce("skipped 1 statement");
    assertThat(folder.resolve(".git/index")).hasBinaryContent(index);
    for (String wrong : List.of("HEAD~1", "--empty")) {
      Run refused = check("new", "--against", wrong);
      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.err()).contains(wrong + " is neither");
    }
  }

  private void git(String... arguments) throws Exception {
    ProcessBuilder git =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList());
    git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    assertThat(git.directory(folder.toFile()).start().waitFor()).isZero();
  }
}
