package dev.waybill.plan.expr;

import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.Spelling;
import java.util.Optional;

/** What is certain of the values in columns. It lets SQL leave out work, and changes no result. */
public interface Known {
  Optional<Range> range(Column column);

  default Spelling spelling(Column column) {
    return Spelling.UNKNOWN;
  }
}
