package dev.waybill.plan.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.TestEngine;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine's real messages, so that a change in its wording shows here. */
class FailureTest {
  private static void assertFails(String sql, ErrorCode code) {
    assertThatThrownBy(() -> TestEngine.query(sql))
        .isInstanceOfSatisfying(
            StatementException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
        .hasMessageNotContaining("SELECT");
  }

  @Test
  void theEnginesOwnFailuresGetOurCodes(@TempDir Path empty) {
    assertFails("SELECT 1000::DECIMAL(4,2)", ErrorCode.ARITHMETIC_OVERFLOW);
    assertFails("SELECT 300::UTINYINT", ErrorCode.ARITHMETIC_OVERFLOW);
    assertFails("SELECT 'x'::DATE", ErrorCode.CONVERSION_FAILED);
    assertFails(
        "SELECT * FROM read_parquet('" + empty.resolve("gone.parquet") + "')", ErrorCode.IO);
    assertFails("SELECT nothing", ErrorCode.INTERNAL);
  }

  @Test
  void aMessageMayHoldItsOwnMarks() {
    String message = "a [waybill] b [[ waybill[IO]: [";
    assertThatThrownBy(
            () ->
                TestEngine.query(
                    "SELECT "
                        + Failure.sql(
                            ErrorCode.CONVERSION_FAILED,
                            OptionalInt.empty(),
                            EngineSql.quote(message))))
        .hasMessage(message);
    assertThatThrownBy(() -> TestEngine.query("SELECT " + Failure.saying(ErrorCode.IO, message)))
        .hasMessage(message);
    assertThat(Failure.translate(Failure.inEngine(ErrorCode.IO, message).getMessage()))
        .hasMessage(message);
  }

  @Test
  void aMessageMayHoldANul() {
    assertThatThrownBy(
            () ->
                TestEngine.query(
                    "SELECT "
                        + Failure.sql(ErrorCode.IO, OptionalInt.empty(), EngineSql.quote("a\0b"))))
        .hasMessage("a␀b");
  }

  @Test
  void anErrorThatIsOnlyCitedIsNotTakenAsRaised() {
    String unraised = Failure.saying(ErrorCode.NULL_VIOLATION, "no");
    assertFails(
        "SELECT COALESCE(i, " + unraised + ") // i FROM range(1) t(i)", ErrorCode.DIVIDE_BY_ZERO);
  }

  @Test
  void runningOutOfMemory() {
    TestEngine.query("SET memory_limit = '20MB'; SET temp_directory = ''");
    try {
      assertFails("SELECT len(list(i)) FROM range(50000000) t(i)", ErrorCode.OUT_OF_MEMORY);
    } finally {
      TestEngine.query("RESET memory_limit");
    }
  }
}
