package dev.waybill.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyCsvTest {
  private static final String PAIR = "id int, name nvarchar(20)";
  private static final String TEXTS = "id varchar(20), name varchar(20)";
  private static Loader load;

  @BeforeAll
  static void open(@TempDir Path folder) {
    load = new Loader(folder);
  }

  @AfterAll
  static void close() {
    load.close();
  }

  private static List<String> rows(String text, String options) {
    return load.rows(PAIR, load.from(text, options));
  }

  private static String refusal(String text, String options) {
    return load.refusal(PAIR, load.from(text, options));
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.rangeClosed(1, count).mapToObj(line).collect(joining("\n", "", "\n"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"HASH(id)", "HASH(name)", "ROUND_ROBIN", "REPLICATE"})
  void everyDistributionLoadsAndNamesTheLine(String distribution) {
    String table = "(id int NOT NULL, name varchar(9)) WITH (DISTRIBUTION = " + distribution + ")";
    assertThat(load.rows(table, load.from("1,a\n2,\n3,\"\"", "")))
        .containsExactly("1|a", "2|NULL", "3|");
    assertThat(load.refusal(table, load.from("1,a\n,b\n", "")))
        .isEqualTo("null_violation: f.csv, line 2: dbo.t.id cannot be NULL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"HASH(id)", "ROUND_ROBIN", "REPLICATE"})
  void constraintsHoldAndBadCellsComeFirst(String distribution) {
    String table =
        "(id int PRIMARY KEY CHECK (id > 0), boss int REFERENCES t) WITH (DISTRIBUTION = "
            + distribution
            + ")";
    assertThat(load.rows(table, load.from("1,2\n2,\n", ""))).containsExactly("1|2", "2|NULL");
    assertThat(load.refusal(table, load.from("1,\n01,\n", "")))
        .isEqualTo(
            "key_conflict: f.csv, line 1: unique check: PRIMARY KEY PK_t on dbo.t: id = '1' is also at f.csv, line 2"
                + " / load a table without constraints, and INSERT the row to keep for each key from there");
    assertThat(load.refusal(table, load.from("1,3\n", "")))
        .endsWith(
            "boss = '3' is not in dbo.t / load a table without constraints, and INSERT the rows that match from there");
    assertThat(load.refusal(table, load.from("0,\n0,\n,1\n", "")))
        .isEqualTo("null_violation: f.csv, line 3: dbo.t.id cannot be NULL");
    assertThat(load.refusal(table, load.from("0,\n1,x\n", "")))
        .startsWith("conversion_failed: f.csv, line 2: dbo.t.boss");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,é\n2,b\n",
        "\uFEFFid,name\r\n1,é\r\n2,b",
        "id,name\r1,é\r2,b\r",
        "id,name\r\n1,é\n2,b\r\n",
        "\n\n iD ,Name\n\n1,é\n  \n,\n2,b\n\n\n",
        "\"id\",\"name\"\n\"1\",\"é\"\n\"2\",\"b\"\n",
        "id,name,\n1,é,\n2,b,\n"
      })
  void filesAsPeopleSaveThemGiveOneResult(String text) {
    assertThat(rows(text, "FIRSTROW = 2")).containsExactly("1|é", "2|b");
  }

  @Test
  void firstRowCountsBlankRowsAndWholeRecords() {
    assertThat(rows("Title\n\nid,\"na\nme\"\n1,a\n", "FIRSTROW = 4")).containsExactly("1|a");
    assertThat(rows("id,name\n", "FIRSTROW = 2")).isEmpty();
    assertThat(rows("", "")).isEmpty();
  }

  @Test
  void quotes() {
    assertThat(rows(lines(2047, i -> "1,a") + "9,\"\"\",\"\n", "")).hasSize(2048).endsWith("9|\",");
    assertThat(load.rows(TEXTS, load.from("\"D:\\\",\"z\"\n5\" pipe,\"a\r\nb\n\"\n", "")))
        .containsExactly("5\" pipe|a\r\nb\n", "D:\\|z");
    assertThat(rows(lines(30_000, i -> "1,a") + "2,\"x,y\"\n", "")).endsWith("2|x,y");
    assertThat(load.rows("tag varchar(9)", load.from("tag\nred\nx;y", "FIRSTROW = 2")))
        .containsExactly("red", "x;y");
    assertThat(rows("1,'a,''b'\n", "FIELDQUOTE = '0x27'")).containsExactly("1|a,'b");
    assertThat(rows("1,\"a\n", "FIELDQUOTE = ''")).containsExactly("1|\"a");
  }

  @Test
  void terminators() {
    for (String rowEnd : List.of("\\n", "0x0A", "\\r\\n", "0x0D0A")) {
      assertThat(rows("1,a\r\n2,b\r\n", "ROWTERMINATOR = '" + rowEnd + "'"))
          .containsExactly("1|a", "2|b");
    }
    assertThat(rows("1\ta,b\n", "FIELDTERMINATOR = '\\t'")).containsExactly("1|a,b");
    assertThat(rows("1\001a\n", "FIELDTERMINATOR = '0x01'")).containsExactly("1|a");
    assertThat(rows("1|~|a|b\nc##2|~|d##\n", "FIELDTERMINATOR = '|~|', ROWTERMINATOR = '##'"))
        .containsExactly("1|a|b\nc", "2|d");
    assertThat(rows("1|a|\r\n2||\n", "FIELDTERMINATOR = '|', ROWTERMINATOR = '|\\n'"))
        .containsExactly("1|a", "2|NULL");
  }

  @Test
  void encodingsAndCompression() throws IOException {
    String text = "1,é𝄞\r\n";
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(text.getBytes(UTF_8));
    }
    byte[] gzip = zipped.toByteArray();
    for (String source :
        List.of(
            load.file("le", text.getBytes(UTF_16LE)) + " WITH (ENCODING = 'UTF16')",
            load.file("be", ("\uFEFF" + text).getBytes(UTF_16BE)),
            load.file("f.csv.gz", gzip),
            load.file("zipped", gzip) + " WITH (COMPRESSION = 'gzip')")) {
      assertThat(load.rows(PAIR, "FROM " + source)).as(source).containsExactly("1|é𝄞");
    }
    assertThat(load.refusal(PAIR, "FROM " + load.location("le")))
        .endsWith("add ENCODING = 'UTF16'");
    assertThat(load.refusal(PAIR, "FROM " + load.location("zipped")))
        .endsWith("add COMPRESSION = 'GZIP'");
    assertThat(
            load.refusal(PAIR, "FROM " + load.file("cut.gz", Arrays.copyOf(gzip, gzip.length - 3))))
        .isEqualTo("bad_source: cannot read cut.gz as gzip: it ends too soon");
    assertThat(
            load.refusal(
                PAIR,
                "FROM "
                    + load.file("odd", "\uFEFF1,a".getBytes(UTF_16LE))
                    + ", "
                    + load.file("half", new byte[] {-1, -2, '1', 0, 0, -40, 'a', 0})))
        .isEqualTo("bad_source: cannot read half: it is not valid UTF-16");
    assertThat(
            load.refusal(PAIR, "FROM " + load.file("latin", "1,a\n2,café\n".getBytes(ISO_8859_1))))
        .startsWith(
            "bad_source: latin, line 2: field 2, 'caf\uFFFD', is not valid UTF-8: it has the byte 0xE9");
  }

  @Test
  void columnListsPickFieldsAndFillNulls() {
    String table = "id int NOT NULL, name varchar(9) NOT NULL, born date";
    assertThat(
            load.rows(
                table,
                "(name DEFAULT 'none' 1, id DEFAULT -1 3) "
                    + load.from("a,x,1,y\n,x,,y\n\"\",x,2,y\n", "")))
        .containsExactly("-1|none|NULL", "1|a|NULL", "2||NULL");
    assertThat(load.rows(table, "(name, id) " + load.from("a,1\n", "")))
        .containsExactly("1|a|NULL");
    assertThat(load.refusal(table, "(id) " + load.from("1\n", "")))
        .contains("dbo.t.name cannot be NULL, and is given no value");
    assertThat(load.refusal(table, "(id 0, name) " + load.from("1\n", "")))
        .contains("numbered from 1");
    assertThat(load.refusal(table, "(id 1, name 3) " + load.from("1,a\n", "")))
        .contains("has 2 fields and should have at least 3");
  }

  @Test
  void foldersAndWildcards() {
    load.file("in/a.csv", "id,name\n1,a\n");
    load.file("in/b[1].csv", "id,name\n2,b\n");
    load.file("in/deep/c.txt", "id,name\n3,c\n");
    load.file("in/_SUCCESS", "not\ndata\n");
    load.file("in/.hidden/d.csv", "not\ndata\n");
    String with = " WITH (FIRSTROW = 2)";
    assertThat(load.rows(PAIR, "FROM " + load.location("in") + with))
        .containsExactly("1|a", "2|b", "3|c");
    assertThat(
            load.rows(
                PAIR,
                "FROM "
                    + load.location("in/*.csv")
                    + ", "
                    + load.location("in/deep/../a.csv")
                    + with))
        .containsExactly("1|a", "2|b");
    assertThat(load.rows(PAIR, "FROM " + load.location("i*/*/c.*") + with)).containsExactly("3|c");
    assertThat(load.refusal(PAIR, "FROM " + load.location("in/*.CSV")))
        .isEqualTo("bad_source: no file matches 'in/*.CSV'");
    assertThat(load.refusal(PAIR, "FROM 'absent.csv'"))
        .isEqualTo(
            "bad_source: there is no file 'absent.csv' / a relative path starts from "
                + Path.of("").toAbsolutePath());
  }

  @Test
  void whatIsAmbiguousNamesTheOptionThatSettlesIt() {
    assertThat(refusal("1;a\n", ""))
        .isEqualTo(
            "bad_source: f.csv, line 1: the record has 1 field and should have 2: '1;a' / the fields fit with FIELDTERMINATOR = ';'");
    assertThat(refusal("\"1\"\t\"a\"\n", "")).endsWith("FIELDTERMINATOR = '\\t'");
    assertThat(refusal("key,label\n1,a\n", ""))
        .contains("line 1: dbo.t.id: 'key'")
        .endsWith("FIRSTROW = 2");
    assertThat(refusal("Sales\n\nid,name\n1,a\n", "")).endsWith("FIRSTROW = 4");
    assertThat(load.refusal(TEXTS, load.from("Name, iD\n1,a\n", "")))
        .contains("the names of the columns")
        .endsWith("FIRSTROW = 2");
    assertThat(load.rows(TEXTS, load.from("id,name\n", "FIRSTROW = 1"))).containsExactly("id|name");
    assertThat(refusal("1,\"a\nb\"\n2,b,c\n", ""))
        .startsWith("bad_source: f.csv, line 3: the record has 3 fields and should have 2");
    assertThat(refusal("1,a,\n2,b,c\n", "")).contains("line 2: the record has 3 fields");
    assertThat(refusal("1,a\n2,\"b\n3,c\n", ""))
        .contains("line 2: a quote is opened and never closed");
    assertThat(refusal("1,a\n2,\"b\"c\n", "")).contains("line 2: a quoted value goes on");
    assertThat(load.refusal("d date", load.from("01/02/2024\n", "")))
        .contains("'01/02/2024'")
        .endsWith("DATEFORMAT");
    assertThat(load.rows("d date", load.from("01/02/2024\n", "DATEFORMAT = 'dmy'")))
        .containsExactly("2024-02-01");
    assertThat(load.rows("d date", load.from("2024-01-02\n", "DATEFORMAT = 'ydm'")))
        .containsExactly("2024-02-01");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int          | 1.5
          int          | 0x10
          int          | 2147483648
          int          | -
          tinyint      | -1
          bigint       | 18446744073709551617
          decimal(4,2) | 1.234
          decimal(4,2) | 100
          smallmoney   | 214748.3648
          float        | 1e999
          date         | 2023-02-29
          date         | 2024-01-02 10:30
          datetime2    | 2024-01-02T10:30:00+0500
          varchar(3)   | abcd
          """)
  void noValueIsRoundedCutOrShifted(String type, String value) {
    assertThat(load.refusal("id int, v " + type, load.from("1,\n2," + value + "\n", "")))
        .contains("f.csv, line 2: dbo.t.v: '" + value + "'");
  }

  /** A space before a cell sends it through the plan's conversion, in place of the reader's. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tinyint        | 0 255 007 -0
          smallint       | -32768 32767
          int            | -2147483648 2147483647 +1 12.0
          bigint         | -9223372036854775808 9223372036854775807 999999999999999999
          decimal(4,2)   | -99.99 0.5 .5 5. 1.500 12
          decimal(9,0)   | -999999999 1.0
          decimal(18,4)  | 99999999999999.9999 -0.0001
          decimal(38,10) | -1.5 12345678.0123456789 1234567890123456789012345678
          decimal(38,38) | 0 0.5
          smallmoney     | -214748.3648 214748.3647
          money          | -1.25 922337203685477.5807
          date           | 0001-01-01 1800-01-01 2199-12-31 1969-12-31 2024-02-29 9999-12-31
          """)
  void plainValuesAreWhatTheConversionGives(String type, String values) {
    List<String> cells = List.of(values.split(" "));
    String text = cells.stream().map(cell -> cell + ", " + cell).collect(joining("\n"));
    assertThat(
            load.answer(
                "a " + type + ", b " + type,
                load.from(text, ""),
                "SELECT COUNT(*) FROM t WHERE a = b"))
        .containsExactly(String.valueOf(cells.size()));
  }

  @Test
  void aWholeNumberMayHaveAPoint() {
    assertThat(load.rows("n bigint", load.from("9007199254740993.00\n", "")))
        .containsExactly("9007199254740993");
  }

  @Test
  void aFaultyFirstRecordIsNotCalledAHeader() {
    assertThat(load.refusal("a int, b int", load.from("1,n/a\n2,3\n", "")))
        .doesNotContain("FIRSTROW");
    assertThat(refusal("1,a,b\n2,c\n", "")).doesNotContain("FIRSTROW");
  }

  @Test
  void aHeaderInAnotherOrderIsRefusedUntilFieldsAreNumbered() {
    String from = load.from("Name,ID\na,1\n", "FIRSTROW = 2");
    assertThat(load.refusal(TEXTS, from))
        .contains("line 1: the header has the columns in another order")
        .endsWith("([id] 2, [name] 1)");
    assertThat(load.rows(TEXTS, "([id] 2, [name] 1) " + from)).containsExactly("1|a");
  }

  @Test
  void shortOffsetsAreKept() {
    assertThat(
            load.rows(
                "t datetimeoffset(0)",
                load.from("2024-01-02T10:30:00+0530\n2024-01-03 10:30:00-08\n", "")))
        .containsExactly("2024-01-02 10:30:00 +05:30", "2024-01-03 10:30:00 -08:00");
  }

  @Test
  void theLowestRecordIsRefused() {
    String tooLong = "x".repeat(21);
    assertThat(refusal("1,a\n2," + tooLong + "\nx,b\n4\n", ""))
        .startsWith("string_truncated: f.csv, line 2: dbo.t.name");
    assertThat(refusal("1,a\n2\nx,b\n", "")).startsWith("bad_source: f.csv, line 2");
    load.file(
        "many/1.csv", lines(5000, i -> i == 4500 ? "1," + tooLong : i > 4500 ? "x,a" : "1,a"));
    load.file("many/2.csv", "unfit\n");
    assertThat(load.refusal(PAIR, "FROM " + load.location("many")))
        .startsWith("string_truncated: many/1.csv, line 4500: ");
  }

  @Test
  void recordsWithLineBreaksCrossSlices() {
    String table = "(id int, body varchar(300)) WITH (DISTRIBUTION = HASH(id))";
    String body = ",\"" + "7,\"\"x\"\"\r\n".repeat(25) + "\"";
    int count = 90_000;
    assertThat(
            load.answer(
                table,
                load.from(lines(count, i -> i + body), ""),
                "SELECT COUNT(DISTINCT id), COUNT(*), MIN(LEN(body)), MAX(LEN(body)) FROM t"))
        .containsExactly("90000|90000|175|175");
    assertThat(
            load.refusal(
                table, load.from(lines(count, i -> (i < 70_000 ? i : "x" + i) + body), "")))
        .startsWith("conversion_failed: f.csv, line " + (69_999 * 26 + 1) + ": dbo.t.id: 'x70000'");
  }

  @Test
  void aQuoteThatIsNeverClosedDoesNotFillMemory() {
    assertThat(refusal("1,a\n2,\"" + "3,c\n".repeat(17 << 20), ""))
        .startsWith("limit_exceeded: f.csv, line 2: the record is longer than 64 MiB");
  }
}
