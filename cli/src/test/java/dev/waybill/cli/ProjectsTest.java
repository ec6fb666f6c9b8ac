package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectsTest {
  private static final String LISTED =
      """
      <?xml version="1.0" encoding="utf-8"?>
      <Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
        <PropertyGroup><Name>Shop</Name></PropertyGroup>
        <ItemGroup>
          <Build Include="VIEWS\\Big%20Orders.sql" />
          <Build Include="Tables\\*.sql;Security\\**" Exclude="Tables\\Old.sql" />
          <Build Include="Load.sql" />
          <PostDeploy Include="Deploy\\After.sql" />
          <SqlCmdVariable Include="Least"><DefaultValue>100</DefaultValue></SqlCmdVariable>
          <SqlCmdVariable Include="Secret"><DefaultValue></DefaultValue></SqlCmdVariable>
        </ItemGroup>
      </Project>
      """;

  @TempDir Path folder;

  @BeforeEach
  void project() throws IOException {
    write("shop/Shop.sqlproj", LISTED);
    write(
        "shop/Views/Big Orders.sql",
        "CREATE VIEW s.Big AS SELECT id FROM [$(DatabaseName)].s.Orders WHERE total > $(Least)");
    write(
        "shop/Tables/Orders.sql",
        "CREATE TABLE s.Orders (id int, total int) WITH (DISTRIBUTION = HASH(id))\r\nGO\r\n");
    write(
        "shop/Tables/A.sql",
        "CREATE TABLE s.A WITH (DISTRIBUTION = REPLICATE) AS SELECT n + 1 AS n FROM s.B");
    write("shop/Tables/B.sql", "CREATE TABLE s.B WITH (DISTRIBUTION = REPLICATE) AS SELECT 1 AS n");
    write("shop/Tables/Old.sql", "not SQL at all");
    write("shop/bin/Debug/Shop_Create.sql", "CREATE TABLE s.Orders (id int)");
    write("shop/Deploy/After.sql", ":r .\\Seed.sql\r\n");
    write("shop/Deploy/Seed.sql", "CREATE TABLE s.Seeded (id int)");
    write(
        "shop/Security/All.sql",
        """
        IF NOT EXISTS (SELECT 1 FROM sys.symmetric_keys) CREATE MASTER KEY
        CREATE WORKLOAD GROUP loads WITH (MIN_PERCENTAGE_RESOURCE = 20, CAP_PERCENTAGE_RESOURCE = 50)
        IF SCHEMA_ID('s') IS NULL EXEC ('CREATE SCHEMA s AUTHORIZATION [dbo]')
        CREATE CERTIFICATE c ENCRYPTION BY PASSWORD = 'hunter2$(Secret)' WITH SUBJECT = 'x'
        CREATE USER [etl] FROM EXTERNAL PROVIDER
        GRANT CREATE TABLE, SELECT TO etl WITH GRANT OPTION
        ALTER ROLE db_owner ADD MEMBER etl
        CREATE TABLE s.Log (note varchar(50))
        """);
    write(
        "shop/Load.sql",
        """
        CREATE PROC s.[Load] @total int, @sql nvarchar(max) AS
        INSERT s.Orders SELECT n, @total FROM s.A
        EXEC (@sql)
        """);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), "\uFEFF" + text, UTF_16LE);
  }

  private String at(String name) {
    return folder.resolve(name).toString();
  }

  @Test
  void appliesInOneCommitAndListsWhatItSkips() {
    Run run = Run.of("apply", at("shop"), "-w", at("w"));
    assertThat(run.out())
        .as(run.err())
        .startsWith("Created 4 tables, 1 view, 1 procedure in commit");
    assertThat(run.err())
        .containsPattern("skipped CREATE MASTER KEY at .*All.sql:1:50: only Azure")
        .contains(
            "skipped CREATE WORKLOAD GROUP", "skipped GRANT", "skipped ALTER ROLE", "After.sql")
        .doesNotContain("hunter2", "AUTHORIZATION");
    String use = "SET NOCOUNT ON EXEC s.[Load] 101, N'' EXEC s.[Load] 100, N'' SELECT * FROM s.Big";
    assertThat(Run.of("sql", "-w", at("w"), "--format", "csv", "-c", use).out().lines())
        .containsExactly("id", "2");
    assertThat(Run.of("history", "-w", at("w")).out()).containsOnlyOnce("APPLY");
    assertThat(Run.of("apply", at("shop"), "-w", at("w")).err())
        .contains("there is already a table", "Nothing was applied");
  }

  @Test
  void anSdkProjectHasItsFolderButForOutputAndDeploymentScripts() throws IOException {
    write(
        "shop/Shop.sqlproj",
        """
        <Project><Sdk Name="Microsoft.Build.Sql" /><ItemGroup>
          <Build Remove="tables/old.sql" /><PostDeploy Include="Deploy/After.sql" />
        </ItemGroup></Project>""");
    Run run =
        Run.of("apply", at("shop/Shop.sqlproj"), "--temporary", "-v", "Least=1", "-v", "Secret=x");
    assertThat(run.out()).as(run.err()).startsWith("Created 4 tables, 1 view, 1 procedure");
  }

  @Test
  void brokenViewsStopApplyAndNotSchema() throws IOException {
    write("shop/Tables/V1.sql", "CREATE VIEW s.One AS SELECT nope FROM s.Orders");
    write("shop/Tables/V2.sql", "CREATE VIEW s.Two AS SELECT FROM WHERE");
    write("shop/Tables/V3.sql", "CREATE VIEW nowhere.Three AS SELECT 1 AS a");
    write("shop/Tables/V4.sql", "CREATE VIEW s.Four AS SELECT '$(Secret)' AS a");
    Run applied = Run.of("apply", at("shop"), "-w", at("w"));
    assertThat(applied.status()).isOne();
    assertThat(applied.err()).contains("V1.sql:1:29", "V2.sql", "V3.sql", "V4.sql", "4 errors");
    assertThat(folder.resolve("w")).doesNotExist();

    Run explained = Run.of("explain", "--schema", at("shop"), "-c", "SELECT * FROM s.Big");
    assertThat(explained.status()).as(explained.err()).isZero();
    assertThat(explained.out()).contains("total > 100");
    assertThat(explained.err())
        .contains("skipped 3 statements that matter only in Azure", "V2.sql:1");
    assertThat(Run.of("check", at("shop/Shop.sqlproj")).out()).contains("Failed: 3 findings");
  }

  @Test
  void checksAndExplainsAProjectsOwnFiles() {
    Run checked = Run.of("check", at("shop/Shop.sqlproj"), "--verbose");
    assertThat(checked.out())
        .as(checked.err())
        .contains("note[skipped]: the text of dynamic SQL", "Load.sql:3 (s.Load)")
        .contains("Passed: 5 statements (1 skipped)");
    assertThat(Run.of("check", at("shop"), "--verbose").out()).isEqualTo(checked.out());
    Run explained = Run.of("explain", "--schema", at("shop"), at("shop/Load.sql"));
    assertThat(explained.out()).as(explained.err()).contains("@total");
    assertThat(explained.err()).contains("Load.sql:3: the text of dynamic SQL");
  }

  @Test
  void faultsOfAProjectFileNameIt() throws IOException {
    for (var fault :
        Map.of(
                LISTED.replace("Load.sql", "Gone.sql"),
                "lists Gone.sql, and there is no such file",
                LISTED.replace("Load.sql", "$(Root)\\a.sql"),
                "by an MSBuild property",
                LISTED.replace("</Project>", ""),
                "is not valid XML at line",
                "<!DOCTYPE a [<!ENTITY b 'c'>]><Project/>",
                "DOCTYPE",
                "<html/>",
                "is not a project")
            .entrySet()) {
      write("shop/Shop.sqlproj", fault.getKey());
      Run run = Run.of("apply", at("shop"), "--temporary");
      assertThat(run.status()).isOne();
      assertThat(run.err()).contains("Shop.sqlproj", fault.getValue());
    }
  }

  @Test
  void strictFailsOnWhatSynapseLacks() throws IOException {
    write("keys/t.sql", "CREATE TABLE t (id int PRIMARY KEY)");
    assertThat(Run.of("check", at("keys"), "--schema", at("keys")).out())
        .contains("note[not-on-synapse]: Synapse does not accept enforced keys", "Passed");
    assertThat(Run.of("check", at("keys"), "--schema", at("keys"), "--strict").status()).isOne();
    assertThat(Run.of("apply", at("keys"), "--temporary", "--strict").err())
        .contains("error[not_on_synapse]", "t.sql:1:24");
    assertThat(Run.of("sql", at("keys/t.sql"), "--temporary", "--strict").status()).isOne();
  }

  @Test
  void aMaskedColumnKeepsItsTableInAProjectAndIsRefusedInAScript() throws IOException {
    String table =
        "CREATE TABLE People (email varchar(90) MASKED WITH (FUNCTION = 'email()') NOT NULL)";
    write("masked/People.sql", table);
    write("masked/View.sql", "CREATE VIEW Emails AS SELECT email FROM People");
    Run checked = Run.of("check", at("masked"), "--schema", at("masked"));
    assertThat(checked.out()).endsWith("Passed: 1 statement\n");
    assertThat(checked.err()).contains("skipped 1 clause that masks data");
    assertThat(Run.of("apply", at("masked"), "--temporary").err())
        .containsPattern("skipped MASKED WITH at .*: Waybill does not mask data");
    assertThat(Run.of("sql", "--temporary", "-c", table).err())
        .contains("MASKED WITH is not supported");
  }

  @Test
  void explainAndAdviseTakeAProjectOrAFolderAsCheckDoes() {
    Run explained = Run.of("explain", at("shop"), "-v", "Least=7");
    assertThat(explained.out()).as(explained.err()).contains("total > 7", "write to s.Orders");
    assertThat(explained.status()).isZero();
    Run advised = Run.of("advise", at("shop/Shop.sqlproj"), "--format", "json");
    assertThat(advised.out()).as(advised.err()).contains("s.Orders");
    assertThat(advised.status()).isZero();
  }

  @Test
  void aFileWithoutItsSchemaIsToldOfTheOption() {
    assertThat(Run.of("explain", "-w", at("absent"), "-c", "SELECT * FROM s.Orders").err())
        .contains("the database is empty", "--schema");
  }

  @Test
  void onlyTheScansSayThatNoTableHasARowCount() {
    String query = "SELECT total FROM s.Orders GROUP BY total";
    assertThat(Run.of("explain", "--schema", at("shop"), "-c", query).out())
        .containsOnlyOnce("guessed: s.Orders has no row count")
        .doesNotContain("total has no statistics");
  }
}
