package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.engine.project.Project;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrittenSecretsTest {
  private static final Warehouse WAREHOUSE = Warehouse.temporary();
  private static final Session SESSION = WAREHOUSE.session();

  @AfterAll
  static void close() {
    WAREHOUSE.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "AS CREATE LOGIN a WITH PASSWORD = 'hunter2'",
        "AS IF 1 = 0 BEGIN ALTER LOGIN a WITH PASSWORD = 'hunter2' END",
        "AS CREATE REMOTE TABLE r AT ('hunter2') AS SELECT 1 AS a",
        "AS COPY INTO t FROM 'f' WITH (CREDENTIAL = (IDENTITY = 'a', SECRET = 'hunter2'))",
        "AS COPY INTO t FROM 'https://host/f?sv=1&sig=hunter2'",
        "AS COPY INTO t FROM 'https://me:hunter2@host/f'",
        "AS EXEC ('CREATE LOGIN a WITH PASSWORD = ''hunter2''')",
        "AS DECLARE @to varchar(99) = 'Server=s;Password=hunter2'",
        "AS DECLARE @password varchar(9) = 'hunter2'",
        "@s3_secret varchar(9) = 'hunter2' AS RETURN",
        "@pwd varchar(9) AS SET @pwd = N'hunter2'",
        "AS EXEC other @password = 'hunter2'",
        "AS COPY INTO t FROM 'f' WITH (/* SECRET = 'hunter2', */ FIRSTROW = 2)",
        "AS -- SECRET = 'hunter2'\nRETURN",
      })
  void aRoutineThatHoldsOneIsNotStored(String rest) {
    assertThatThrownBy(() -> SESSION.execute("CREATE PROCEDURE leaky " + rest))
        .isInstanceOfSatisfying(
            StatementException.class,
            e -> {
              assertThat(e.getMessage()).startsWith("leaky holds a password or secret");
              assertThat(e.position().orElseThrow().lineText()).doesNotContain("hunter2");
            });
    assertThat(SESSION.names()).doesNotContain("leaky");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "AS COPY INTO t FROM 'abfss://c@a/*.csv' WITH (CREDENTIAL = (IDENTITY = 'Managed Identity'))",
        "@password varchar(9) = '' AS UPDATE t SET password = 'hidden' WHERE secret = 'yes'",
        "@s varchar(9) AS EXEC ('COPY INTO t FROM ''a/*'' WITH (CREDENTIAL = (SECRET = ''' + @s + '''))')",
        "@s varchar(9) AS PRINT FORMATMESSAGE('SECRET = ''%s'' https://me:%s@host', @s, @s)",
        "@is_secret char(1) = 'Y' AS SELECT 1 FROM t WHERE url LIKE '%;password=%'",
      })
  void oneThatOnlySpeaksOfThemIs(String rest) {
    SESSION.execute("CREATE OR ALTER PROCEDURE sound " + rest);
    assertThat(SESSION.names()).contains("sound");
  }

  @Test
  void aParameterTakesItsPlace() {
    SESSION.execute(
        """
        CREATE PROCEDURE dbo.add_reader @password nvarchar(128) AS
          DECLARE @sql nvarchar(400) = N'CREATE LOGIN reader WITH PASSWORD = ' + QUOTENAME(@password, '''')
          EXEC (@sql)
        GO
        EXEC add_reader 'it''s me'
        CREATE USER reader""");
    assertThat(WAREHOUSE.authenticate("reader", "it's me").user()).isEqualTo("reader");
  }

  @Test
  void aProjectThatHoldsOneIsExplainedAndNotApplied(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("p.sql"), "CREATE PROC leaky AS CREATE LOGIN a WITH PASSWORD = 'hunter2'");
    try (Warehouse schema = Warehouse.ofSchema(List.of(folder))) {
      assertThat(schema.session().names()).contains("leaky");
    }
    assertThat(SESSION.apply(Warehouse.read(Project.of(List.of(folder), Map.of()))).failures())
        .singleElement()
        .satisfies(e -> assertThat(e).hasMessageContaining("holds a password"));
  }
}
