package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.waybill.exec.LoadObserver;
import dev.waybill.io.S3Settings;
import dev.waybill.io.Stores;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Which local files a load may reach, and what happens to it while it reads them. */
class LocalSourceTest {
  private static final String AZURE = "https://account.blob.core.windows.net/data";

  @TempDir Path folder;
  private Warehouse warehouse;
  private Session owner;

  @BeforeEach
  void open() throws IOException {
    warehouse = Warehouse.open(folder.resolve("w"));
    owner = warehouse.session();
    owner.execute("CREATE TABLE t (id int)");
    write("open/a.csv", "1\n");
  }

  @AfterEach
  void close() {
    warehouse.close();
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private static Session.Options with(SourceOptions sources) {
    return Session.Options.DEFAULT.withSources(sources);
  }

  private String copy(String name) {
    return "COPY INTO t FROM '" + folder + "/" + name + "'";
  }

  private static StatementException failure(Session session, String sql) {
    return catchThrowableOfType(StatementException.class, () -> session.execute(sql));
  }

  private Session watched(Executable onRead) {
    LoadObserver observer =
        new LoadObserver() {
          @Override
          public void progress(long bytes, long total) {
            try {
              onRead.execute();
            } catch (Throwable e) {
              throw new IllegalStateException(e);
            }
          }
        };
    return warehouse.session(with(SourceOptions.DEFAULT.withObserver(observer)));
  }

  private void assertNothingPublished(int commits) throws IOException {
    assertThat(warehouse.history("main")).hasSize(commits);
    assertThat(owner.query("SELECT 1 FROM t").toList()).isEmpty();
    try (Stream<Path> files = Files.walk(folder.resolve("w"))) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".parquet"));
    }
  }

  @Test
  void othersReachOnlyWhatIsAllowedOnceLinksAreResolved() throws IOException {
    Path closed = write("opener/b.csv", "2\n");
    Files.createDirectories(folder.resolve("open/links"));
    Files.createSymbolicLink(folder.resolve("open/links/file.csv"), closed);
    Files.createSymbolicLink(folder.resolve("open/out"), closed.getParent());
    owner.execute(
        "CREATE USER ann WITHOUT LOGIN; GRANT INSERT, CHANGE, ADMINISTER DATABASE BULK OPERATIONS TO ann");
    var options =
        with(SourceOptions.DEFAULT.allowing(folder + "/open").mapping(AZURE, folder + ""));
    Session ann = warehouse.sessionAs("ann", options);
    List<String> refused =
        List.of(
            copy("opener/b.csv"),
            copy("opener/absent.csv"),
            copy("open*/a.csv"),
            copy("open/../opener/b.csv"),
            copy("open/links/file.csv"),
            copy("open/links"),
            copy("open/out/absent.csv"),
            copy("open/*/b.csv"),
            copy("open/a.csv") + " WITH (ERRORFILE = '" + folder + "')",
            "COPY INTO t FROM '" + AZURE + "/opener/b.csv'",
            "COPY INTO t FROM '" + AZURE + "/open/*.csv'");
    for (String sql : refused) {
      assertThat(failure(ann, sql).code()).as(sql).isEqualTo(ErrorCode.SOURCE_DENIED);
    }
    assertThat(ann.execute(copy("open/*.csv"))).isEqualTo(1);
    assertThat(failure(warehouse.sessionAs("dbo", options), copy("opener/b.csv")).code())
        .isEqualTo(ErrorCode.SOURCE_DENIED);
  }

  @Test
  void aScriptThatNamesAzureRunsUnchanged() throws IOException {
    write("open/2024/b.csv", "2\nx\n");
    write("open/2024/_hidden/c.csv", "3\n");
    write("open/2024/d.txt", "4\n");
    write("star/*.csv", "5\n");
    write("star/e.csv", "6\n7\n");
    String lake = "abfss://data@account.dfs.core.windows.net";
    Session session =
        warehouse.session(
            with(SourceOptions.DEFAULT.mapping(AZURE, folder + "").mapping(lake, folder + "")));
    assertThat(
            session.execute(
                """
                COPY INTO t FROM 'https://Account.blob.core.windows.net/data/open/*.csv?sig=hunter2'
                WITH (CREDENTIAL = (IDENTITY = 'Shared Access Signature', SECRET = 'hunter2'),
                      MAXERRORS = 10, ERRORFILE = '/errors/', ERRORFILE_CREDENTIAL = (IDENTITY = 'Managed Identity'))
                """))
        .isEqualTo(2);
    try (Stream<Path> files = Files.walk(folder.resolve("errors/_rejectedrows"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".Error.Txt")).toList().get(0))
          .hasContent(
              "conversion_failed: "
                  + AZURE
                  + "/open/2024/b.csv, line 2: dbo.t.id: 'x' cannot be read exactly as int");
    }
    assertThat(session.execute("COPY INTO t FROM '" + lake + "/star/\\*.csv'")).isEqualTo(1);
    assertThat(failure(session, "COPY INTO t FROM '" + AZURE + "/../x'"))
        .hasMessageContaining("..");
    StatementException unmapped =
        failure(session, "COPY INTO t FROM 'https://me:hunter2@example.invalid/c/f?sig=hunter2'");
    assertThat(
            unmapped.getMessage() + unmapped.hint() + unmapped.position().orElseThrow().lineText())
        .contains("--map-source https://example.invalid/c/=FOLDER")
        .doesNotContain("hunter2");
    assertThat(failure(session, "COPY INTO t FROM '" + AZURE + "base/a.csv'").code())
        .isEqualTo(ErrorCode.UNSUPPORTED);
  }

  @Test
  void aFileThatChangesIsRefused() throws IOException {
    int commits = warehouse.history("main").size();
    Path next = write("open/b.csv", "2\n");
    List<Executable> changes =
        List.of(
            () -> write("open/a.csv", "1\n2\n"),
            () ->
                Files.move(write("new", "3\n"), next, java.nio.file.StandardCopyOption.ATOMIC_MOVE),
            () -> write("open/b.csv", "not a number"),
            () -> Files.deleteIfExists(next));
    for (Executable change : changes) {
      assertThat(failure(watched(change), copy("open")).code()).isEqualTo(ErrorCode.SOURCE_CHANGED);
    }
    assertNothingPublished(commits);
  }

  @Test
  void aCancelledLoadPublishesNothing() throws IOException {
    int commits = warehouse.history("main").size();
    write("big.csv", "123456789\n".repeat(2_000_000));
    for (String options : List.of("", " WITH (MAXERRORS = 1)")) {
      AtomicReference<Session> session = new AtomicReference<>();
      session.set(watched(() -> session.get().cancel()));
      assertThat(failure(session.get(), copy("big.csv") + options).code())
          .isEqualTo(ErrorCode.CANCELLED);
    }
    assertNothingPublished(commits);
  }

  @Test
  void manyStarsDoNotHoldALoadUp() throws IOException {
    write("stars/" + "a".repeat(200), "1\n");
    write("stars/" + "a".repeat(40) + "bab", "2\n3\n");

    assertThat(owner.execute("COPY INTO t FROM '" + folder + "/stars/" + "a*".repeat(30) + "b'"))
        .isEqualTo(2);
  }

  @Test
  void anExportedFileNeverHasItsNameBeforeItsContent() throws Exception {
    Path content = write("content", "1\n".repeat(4_000_000));
    Path exported = folder.resolve("out/part.csv");
    try (Stores stores = new Stores(S3Settings.DEFAULT)) {
      FutureTask<Boolean> export =
          new FutureTask<>(
              () -> {
                stores.of(exported.toString()).put(exported.toString(), content);
                return true;
              });
      new Thread(export).start();
      while (!Files.exists(exported) && !export.isDone()) {
        Thread.onSpinWait();
      }

      assertThat(exported).hasSize(Files.size(content));
      assertThat(export.get()).isTrue();
      assertThat(folder.resolve("out").toFile().list()).containsExactly("part.csv");
    }
  }
}
