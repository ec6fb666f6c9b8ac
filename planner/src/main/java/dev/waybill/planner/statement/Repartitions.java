package dev.waybill.planner.statement;

import dev.waybill.catalog.Layout;
import dev.waybill.catalog.Table;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.file.PartitionFunction;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.TableChange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** SPLIT RANGE and MERGE RANGE. No file depends on the boundaries, so these change no rows. */
final class Repartitions {
  private Repartitions() {}

  static Action of(Planning planning, Table table, TableChange.Repartition statement) {
    PartitionFunction old =
        table
            .partitionFunction()
            .orElseThrow(
                () -> Definitions.invalid(statement.table(), table.name() + " is not partitioned"));
    Boundaries boundaries = new Boundaries(planning, table.column(old.field()));
    Expression written = statement.boundary();
    List<Literal> values = new ArrayList<>(old.boundaries());
    int found = boundaries.search(values, written);
    if (statement.splits() == (found >= 0)) {
      throw Definitions.invalid(
          written,
          table.name()
              + (found >= 0 ? " already has the boundary " : " has no boundary ")
              + boundaries.value(written));
    }
    if (statement.splits()) {
      values.add(-found - 1, boundaries.value(written));
      Definitions.requireAtMost(
          Boundaries.MOST, Collections.nCopies(values.size(), written), "PARTITION", "boundaries");
    } else {
      values.remove(found);
    }
    Layout layout = table.layout();
    Table changed =
        table.withLayout(layout.partitionedBy(boundaries.partitioning(old.rangeRight(), values)));
    return statement.splits()
            && layout.index().kind() == Layout.Index.Kind.CLUSTERED_COLUMNSTORE
            && table.storedRows() > 0
        ? new Action.Split(table, -found, changed)
        : new Action.Define(planning.catalog.with(changed));
  }
}
