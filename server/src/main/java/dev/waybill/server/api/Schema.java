package dev.waybill.server.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.catalog.Name;
import dev.waybill.engine.Overview;
import dev.waybill.engine.Rows;
import dev.waybill.plan.op.SqlWriter;
import dev.waybill.server.format.ResultJson;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;

/** Describes the objects that a user sees. */
final class Schema {
  private static final int COLUMN_CHARACTERS = 64;

  private final Calls calls;

  Schema(Calls calls) {
    this.calls = calls;
  }

  void list(Client client, Input input, JsonGenerator json) {
    String wanted = Name.fold(input.only("branch", "name").text("name").orElse(""));
    calls.read(
        client,
        input,
        (session, job) -> {
          Overview all =
              session.overview(
                  name -> Name.fold(name.schema() + "." + name.name()).contains(wanted));
          json.writeStringField("database", session.database());
          json.writeStringField("branch", session.branch());
          ResultJson.strings("schemas", all.schemas(), json);
          json.writeArrayFieldStart("objects");
          List<Overview.Entry> shown = within(client.bounds(), all.entries());
          for (Overview.Entry entry : shown) {
            object(entry, json);
          }
          json.writeEndArray();
          if (!shown.equals(all.entries())) {
            json.writeBooleanField("truncated", true);
          }
          return true;
        });
  }

  /** Columns are the first to go, so that the names of many objects still show. */
  private static List<Overview.Entry> within(Client.Bounds bounds, List<Overview.Entry> all) {
    long columns = all.stream().mapToLong(entry -> entry.columns().size()).sum();
    boolean fit = all.size() == 1 || columns <= bounds.characters() / COLUMN_CHARACTERS;
    return all.stream()
        .limit(bounds.rows())
        .map(
            entry ->
                fit
                    ? entry
                    : new Overview.Entry(entry.name(), entry.type(), List.of(), entry.storage()))
        .toList();
  }

  private static void object(Overview.Entry entry, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("schema", entry.name().schema());
    json.writeStringField("name", entry.name().name());
    json.writeStringField("type", entry.type().name());
    json.writeArrayFieldStart("columns");
    for (Overview.Column column : entry.columns()) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.type().toString());
      json.writeBooleanField("nullable", column.nullable());
      json.writeEndObject();
    }
    json.writeEndArray();
    if (entry.storage().isPresent()) {
      Overview.Storage storage = entry.storage().get();
      json.writeStringField("distribution", storage.distribution().name());
      ResultJson.strings("distribution_columns", storage.hashColumns(), json);
      if (storage.rows().isPresent()) {
        json.writeNumberField("rows", storage.rows().getAsLong());
        json.writeStringField("rows_kind", storage.counted() ? "measured" : "estimated");
      }
    }
    json.writeEndObject();
  }

  void space(Client client, Input input, JsonGenerator json) {
    input.only("schema", "table", "branch");
    String name =
        SqlWriter.quote(input.required("schema")) + "." + SqlWriter.quote(input.required("table"));
    String sql = "DBCC PDW_SHOWSPACEUSED (N'" + name.replace("'", "''") + "')";
    calls.read(
        client,
        input,
        (session, job) -> {
          Rows all = session.query(sql);
          boolean replicated = column(all, "DISTRIBUTION_ID").anyMatch(id -> id < 0);
          long copies = replicated ? all.toList().size() : 1;
          long[] rows = column(all, "ROWS").toArray();
          long total = LongStream.of(rows).sum() / copies;
          long most = LongStream.of(rows).max().orElse(0);
          json.writeNumberField("rows", total);
          json.writeNumberField("bytes", column(all, "DATA_SPACE").sum() * 1024 / copies);
          json.writeNumberField(
              "skew", replicated || total == 0 ? 1 : (double) most * rows.length / total);
          json.writeFieldName("distributions");
          json.writeArray(rows, 0, replicated ? 0 : rows.length);
          return true;
        });
  }

  private static LongStream column(Rows rows, String name) {
    int place = rows.columns().stream().map(Rows.Column::name).toList().indexOf(name);
    return rows.toList().stream()
        .mapToLong(row -> ((Number) requireNonNull(row.get(place))).longValue());
  }
}
