package dev.waybill.server.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.engine.Result;
import dev.waybill.engine.Rows;
import dev.waybill.plan.error.Position;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.SqlType;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a result, as JSON. */
public final class ResultJson {
  private ResultJson() {}

  /** Writes the field {@code columns}. */
  public static void columns(List<Rows.Column> columns, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("columns");
    for (Rows.Column column : columns) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.type().toString());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  public static void row(List<Rows.Column> columns, List<@Nullable Object> row, JsonGenerator json)
      throws IOException {
    json.writeStartArray();
    for (int i = 0; i < row.size(); i++) {
      value(columns.get(i).type(), row.get(i), json);
    }
    json.writeEndArray();
  }

  public static void value(SqlType type, @Nullable Object value, JsonGenerator json)
      throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Integer || value instanceof Long) {
      json.writeNumber(((Number) value).longValue());
    } else if (type.isApproximate()) {
      json.writeNumber(value.toString());
    } else if (type.isInteger() || type.kind() == SqlType.Kind.BIT) {
      json.writeNumber(type.format(value));
    } else {
      json.writeString(type.format(value));
    }
  }

  /** Writes the fields {@code rows_affected}, {@code commit} and {@code receipt}. */
  public static void done(Result.Done done, JsonGenerator json) throws IOException {
    json.writeNumberField("rows_affected", done.rowsAffected().orElse(0));
    if (done.commit().isPresent()) {
      json.writeStringField("commit", done.commit().get());
    }
    if (done.receipt().isPresent()) {
      json.writeFieldName("receipt");
      json.writeRawValue(done.receipt().get().toJson());
    }
  }

  /** Writes the field {@code error}. */
  public static void error(StatementException error, JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("error");
    json.writeStringField("code", error.code().label());
    if (error.code().number().isPresent()) {
      json.writeNumberField("number", error.signal().number());
    }
    if (error.procedure().isPresent()) {
      json.writeStringField("procedure", error.procedure().get());
    }
    json.writeStringField("message", error.getMessage());
    if (error.position().isPresent()) {
      Position place = error.position().get();
      json.writeStringField("source", place.source());
      json.writeNumberField("line", place.line());
      json.writeNumberField("column", place.column());
      json.writeNumberField("length", place.length());
    }
    if (error.hint().isPresent()) {
      json.writeStringField("hint", error.hint().get());
    }
    json.writeEndObject();
  }

  /** Writes a field that is an array of strings. */
  public static void strings(String name, Collection<String> values, JsonGenerator json)
      throws IOException {
    json.writeFieldName(name);
    json.writeArray(values.toArray(String[]::new), 0, values.size());
  }
}
