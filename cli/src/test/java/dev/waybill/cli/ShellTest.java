package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jline.reader.Parser.ParseContext.ACCEPT_LINE;
import static org.jline.reader.Parser.ParseContext.COMPLETE;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jline.reader.EOFError;
import org.jline.reader.History;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellTest {
  private final ShellParser parser = new ShellParser();

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 1", "SELECT ';", "SELECT 1 -- ;", "/* ;", "SELECT\nexit"})
  void anUnfinishedStatementTakesAnotherLine(String text) {
    assertThatThrownBy(() -> parser.parse(text, text.length(), ACCEPT_LINE))
        .isInstanceOf(EOFError.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 1;", "SELECT 1\nGO", "", "-- note", "exit", " Help; "})
  void aFinishedOneIsAccepted(String text) {
    assertThat(parser.parse(text, text.length(), ACCEPT_LINE).line()).isEqualTo(text);
  }

  @Test
  void completesKeywordsFunctionsAndNames() {
    assertThat(complete("sele")).containsExactly("select");
    assertThat(complete("SELECT 1+ROW_N")).containsExactly("ROW_NUMBER");
    assertThat(complete("SELECT o.ord"))
        .containsExactlyInAnyOrder("[Order]", "[Order Date]", "Orders");
    assertThat(complete("SELECT [orders")).containsExactly("[Orders]");
  }

  @Test
  void historyKeepsNoCredential() {
    ShellHistory history = new ShellHistory();
    history.add("COPY INTO t FROM 'f'\nWITH (credential = (IDENTITY = 'a', SECRET = 'b'));");
    history.add("COPY INTO t FROM 'https://me:pw@host/f';");
    history.add("COPY INTO t FROM 'https://host/f?sv=1&sig=abc';");
    history.add("CREATE LOGIN a WITH PASSWORD = 'b'");
    history.add("CREAT LOGIN a WITH PASWORD = 'b'");
    history.add("CREATE REMOT TABLE t AT ('b') AS SELECT 1");
    history.add("COPY INTO t FROM 'https://host/a file?sv=b';");
    history.add("SELECT 1;");

    assertThat(history).extracting(History.Entry::line).containsExactly("SELECT 1;");
  }

  @Test
  void onlyItsOwnerCanReadTheHistory(@TempDir Path home) throws IOException {
    Streams plain = Run.streams("", new StringWriter(), new StringWriter());
    Streams streams =
        new Streams(
            plain.in(),
            plain.out(),
            plain.binaryOut(),
            plain.err(),
            "",
            Map.of("HOME", home.toString()));
    Path file = ShellHistory.file(streams).orElseThrow();

    assertThat(file).hasParent(home);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  private Set<String> complete(String text) {
    return new ShellCompleter(() -> List.of("Order", "Order Date", "Orders"))
        .words(parser.parse(text, text.length(), COMPLETE));
  }
}
