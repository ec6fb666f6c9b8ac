package dev.waybill.server.api;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.catalog.Layout;
import dev.waybill.document.PlanDocument;
import dev.waybill.engine.Session;
import dev.waybill.plan.op.SqlWriter;
import dev.waybill.sql.Script;
import java.util.List;

/** Compares a script's plans with those that it would have under other distributions or nodes. */
final class WhatIf {
  private final Calls calls;

  WhatIf(Calls calls) {
    this.calls = calls;
  }

  void compare(Client client, Input input, Input whatIf, PlanForms forms, JsonGenerator json) {
    String sql = input.required("sql");
    String changes = whatIf.objects("tables").stream().map(WhatIf::alter).collect(joining("\n"));
    Script changed = Script.of("what_if", changes + "\nGO\n" + sql);
    Session.Options other = Calls.withNodes(whatIf, calls.options(client, input));
    calls.read(
        client,
        input,
        (session, job) -> {
          Walk real = new Walk().through(Script.of(Calls.SOURCE, sql), session);
          List<PlanDocument> before = real.plans();
          List<PlanDocument> after =
              calls
                  .readAgain(
                      client, other, job, (again, same) -> new Walk().through(changed, again))
                  .plans();
          json.writeStringField("what_if_sql", changes);
          real.skipped(json);
          // The changes may have plans of their own, which come first.
          forms.compared(before, after.subList(after.size() - before.size(), after.size()), json);
          return true;
        });
  }

  private static String alter(Input table) {
    table.only("schema", "table", "distribution", "columns");
    Layout.Distribution kind =
        Input.choice(
            "distribution", table.required("distribution"), List.of(Layout.Distribution.values()));
    List<String> columns = table.texts("columns");
    if (columns.isEmpty() == (kind == Layout.Distribution.HASH)) {
      throw Refusal.bad("a HASH has 'columns', and no other distribution does");
    }
    return "ALTER TABLE %s.%s SET (DISTRIBUTION = %s%s);"
        .formatted(
            SqlWriter.quote(table.required("schema")),
            SqlWriter.quote(table.required("table")),
            kind,
            columns.isEmpty()
                ? ""
                : columns.stream().map(SqlWriter::quote).collect(joining(", ", "(", ")")));
  }
}
