package dev.waybill.planner.statement;

import dev.waybill.catalog.Table;
import dev.waybill.sql.tree.Versioning;

/** ALTER INDEX … REBUILD and REORGANIZE. */
final class Rebuilds {
  private final Planning planning;

  Rebuilds(Planning planning) {
    this.planning = planning;
  }

  Action.Rebuild rebuild(Versioning.Rebuild statement) {
    Table table = planning.names.table(statement.table());
    if (statement.index() != null) {
      Indexes.require(table, statement.index());
    }
    statement.options().forEach(Indexes::requirePhysical);
    if (statement.partition() != null) {
      // Partitions may share files, so the whole table is rebuilt.
      var unused = Switches.partition(planning, table, statement.partition());
    }
    return new Action.Rebuild(
        table,
        planning.compaction(statement.text(), table),
        statement.reorganize() ? Action.Rebuild.Extent.SMALL_FILES : Action.Rebuild.Extent.ALL);
  }
}
