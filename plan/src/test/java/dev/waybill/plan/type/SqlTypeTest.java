package dev.waybill.plan.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.wire.Forged;
import dev.waybill.plan.wire.NodeTable;
import dev.waybill.proto.LiteralNode;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqlTypeTest {
  private static SqlType declared(String name, Integer... arguments) {
    return SqlType.declared(name, List.of(arguments), Collation.DEFAULT);
  }

  @Test
  void timesHaveAllTheirDigits() {
    OffsetDateTime when = OffsetDateTime.parse("0033-02-03T04:05:06.0070809-00:30");
    assertThat(SqlType.DATE.format(when.toLocalDate())).isEqualTo("0033-02-03");
    assertThat(SqlType.time(0).format(LocalTime.MIDNIGHT)).isEqualTo("00:00:00");
    assertThat(SqlType.DATETIME.format(when.toLocalDateTime()))
        .isEqualTo("0033-02-03 04:05:06.007");
    assertThat(SqlType.datetimeoffset(7).format(when))
        .isEqualTo("0033-02-03 04:05:06.0070809 -00:30");
    assertThat(SqlType.datetimeoffset(1).format(when.withOffsetSameLocal(ZoneOffset.UTC)))
        .isEqualTo("0033-02-03 04:05:06.0 +00:00");
  }

  @Test
  void namesHaveSynonymsAndDefaults() {
    assertThat(
            Stream.of(
                    declared("NUMERIC"),
                    declared("dec", 9),
                    declared("float", 24),
                    declared("character varying"),
                    declared("nvarchar", SqlType.MAX),
                    declared("datetime2"),
                    declared("sysname"))
                .map(SqlType::toString))
        .containsExactly(
            "decimal(18,0)",
            "decimal(9,0)",
            "real",
            "varchar(1)",
            "nvarchar(max)",
            "datetime2(7)",
            "nvarchar(128)");
    assertThat(declared("nchar", 3).declaration())
        .isEqualTo("NCHAR(3) COLLATE SQL_Latin1_General_CP1_CI_AS");
  }

  @Test
  void badDeclarationsAreRefusedByName() {
    assertThatThrownBy(() -> declared("decimal", 5, 6))
        .hasMessage("the scale of decimal must be from 0 to 5, not 6");
    assertThatThrownBy(() -> declared("char", SqlType.MAX))
        .hasMessage("the length of char must be from 1 to 8000, not max");
    assertThatThrownBy(() -> declared("int", 4)).hasMessage("int takes no arguments");
    assertThatThrownBy(() -> declared("xml")).hasMessage("the type xml is not supported");
    assertThatThrownBy(() -> Collation.named("Turkish_CI_AS"))
        .hasMessageContaining("'Turkish_CI_AS' is not supported");
  }

  @Test
  void widthsAreSynapses() {
    assertThat(
            Stream.of(
                    SqlType.INT,
                    SqlType.MONEY,
                    SqlType.DATE,
                    declared("nvarchar", 50),
                    declared("decimal", 15, 2),
                    declared("datetime2"))
                .map(SqlType::width))
        .containsExactly(4, 8, 3, 100, 9, 8);
  }

  @Test
  void onlyAPaddedBinaryStringHasExactEquality() {
    assertThat(Stream.of(SqlType.character(5, Collation.BINARY), SqlType.MONEY, SqlType.DATETIME))
        .allMatch(SqlType::exactEquality);
    assertThat(
            Stream.of(
                SqlType.varchar(5, Collation.BINARY),
                declared("char", 5),
                SqlType.FLOAT,
                SqlType.datetimeoffset(0),
                SqlType.varbinary(2)))
        .noneMatch(SqlType::exactEquality);
  }

  @Test
  void fileBoundsAreSecondsFrom1970() {
    BigDecimal day = BigDecimal.valueOf(-86_400);
    assertThat(SqlType.DATE.fromFileBound(-1).orElseThrow()).isEqualByComparingTo(day);
    assertThat(SqlType.DATETIME.fromFileBound(-86_400_000_000L).orElseThrow())
        .isEqualByComparingTo(day);
    assertThat(SqlType.datetime2(7).fromFileBound(-Ticks.DAY).orElseThrow())
        .isEqualByComparingTo(day);
    assertThat(
            SqlType.datetimeoffset(7)
                .fromFileBound(BigDecimal.valueOf(-Ticks.DAY * 2048 + 1084))
                .orElseThrow())
        .isEqualByComparingTo(day);
    assertThat(SqlType.FLOAT.fromFileBound(Double.NaN)).isEmpty();
  }

  @Test
  void aLiteralFromBytesCannotCarrySql() {
    for (SqlType type :
        List.of(
            SqlType.INT,
            SqlType.MONEY,
            SqlType.FLOAT,
            SqlType.BIT,
            SqlType.DATE,
            SqlType.varbinary(99),
            SqlType.UNIQUEIDENTIFIER)) {
      Forged forged =
          out -> LiteralNode.newBuilder().setType(out.child(type)).setValue("1') OR ('1").build();
      assertThatThrownBy(() -> NodeTable.decode(NodeTable.encode(forged), Expr.class))
          .hasMessageContaining("a LiteralNode, is not valid");
    }
  }
}
