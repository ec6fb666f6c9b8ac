package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  /** The launcher hides its output, so a failure would only make every start slower. */
  @Test
  void everyCommandSucceeds() {
    Path scripts = Path.of(System.getProperty("waybill.checkout"), "cli/src/main/warm-up");

    assertThat(WarmUp.run(scripts)).isEmpty();
  }
}
