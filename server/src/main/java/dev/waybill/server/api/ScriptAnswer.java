package dev.waybill.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.engine.Parameter;
import dev.waybill.engine.Receipt;
import dev.waybill.engine.Result;
import dev.waybill.engine.Rows;
import dev.waybill.explain.ReceiptJson;
import dev.waybill.plan.error.StatementException;
import dev.waybill.server.format.ResultJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes a script's rows as they come, and keeps a bounded account of the rest for the end. */
final class ScriptAnswer implements Consumer<Result> {
  private static final int MOST_KEPT = 1_000;

  private record Written(long rows, Optional<String> commit) {}

  private final JsonGenerator json;
  private final long mostRows;
  private final boolean bounded;
  private final List<String> messages = new ArrayList<>();
  private final List<Written> statements = new ArrayList<>();
  private List<Parameter> returned = List.of();
  private long results;
  private long room;
  private long omitted;
  private long rowsAffected;
  private Optional<String> commit = Optional.empty();
  private Optional<Receipt> receipt = Optional.empty();

  ScriptAnswer(JsonGenerator json, Client.Bounds bounds, long mostRows) {
    this.json = json;
    this.mostRows = Math.min(mostRows, bounds.rows());
    this.bounded = !bounds.equals(Client.Bounds.NONE);
    this.room = bounds.characters();
  }

  @Override
  public void accept(Result result) {
    if (result instanceof Rows rows) {
      try {
        result(rows);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    } else if (result instanceof Result.Done done) {
      note(done);
    } else if (result instanceof Result.Message message) {
      if (messages.size() < MOST_KEPT && fits(List.of(message.text()))) {
        messages.add(message.text());
      } else {
        omitted++;
      }
    } else if (result instanceof Result.Returned last) {
      returned = last.parameters();
    }
  }

  private void result(Rows rows) throws IOException {
    if (!fits(rows.columns()) && results > 0) {
      omitted++;
      return;
    }
    if (++results == 1) {
      rows(rows);
      return;
    }
    if (results == 2) {
      json.writeArrayFieldStart("more_results");
    }
    json.writeStartObject();
    rows(rows);
    json.writeEndObject();
  }

  private void rows(Rows rows) throws IOException {
    ResultJson.columns(rows.columns(), json);
    Iterator<List<@Nullable Object>> source = rows.iterator();
    json.writeArrayFieldStart("rows");
    boolean whole = copy(rows.columns(), source);
    json.writeEndArray();
    if (!whole) {
      json.writeBooleanField("truncated", true);
    }
  }

  /** Whether that was all of them. */
  private boolean copy(List<Rows.Column> columns, Iterator<List<@Nullable Object>> source)
      throws IOException {
    try {
      for (long count = 0; source.hasNext(); count++) {
        List<@Nullable Object> row = source.next();
        if (count == mostRows || !fits(row)) {
          return false;
        }
        ResultJson.row(columns, row, json);
      }
      return true;
    } catch (StatementException e) {
      // The session reports it, unless the script catches it and goes on.
      return false;
    }
  }

  /** Takes the room that some values need, if there is that much. */
  private boolean fits(List<? extends @Nullable Object> values) {
    if (bounded) {
      for (Object value : values) {
        room -=
            1
                + (value instanceof byte[] bytes
                    ? 2L * bytes.length
                    : String.valueOf(value).length());
      }
    }
    return room >= 0;
  }

  private void note(Result.Done done) {
    // SET NOCOUNT hides the count, but not the receipt.
    long rows =
        done.rowsAffected().orElse(done.receipt().map(kept -> kept.executed().rows()).orElse(0L));
    rowsAffected += rows;
    commit = done.commit().or(() -> commit);
    receipt = done.receipt().or(() -> receipt);
    if ((done.rowsAffected().isPresent() || done.commit().isPresent())
        && statements.size() < MOST_KEPT) {
      statements.add(new Written(rows, done.commit()));
    }
  }

  /** Writes what follows the rows. */
  void end() throws IOException {
    Answer.unwind(json);
    if (!messages.isEmpty()) {
      ResultJson.strings("messages", messages, json);
    }
    if (omitted > 0) {
      json.writeNumberField("omitted", omitted);
    }
    if (!returned.isEmpty() && !bounded) {
      json.writeObjectFieldStart("parameters");
      for (Parameter parameter : returned) {
        json.writeFieldName(parameter.name().substring(1));
        ResultJson.value(parameter.type(), parameter.value(), json);
      }
      json.writeEndObject();
    }
  }

  /** Writes what the script changed. */
  void writes() throws IOException {
    ResultJson.done(
        new Result.Done(OptionalLong.of(rowsAffected), commit, receipt.filter(unused -> !bounded)),
        json);
    if (receipt.isPresent()) {
      ReceiptJson.field(receipt.get().executed(), json);
    }
    json.writeArrayFieldStart("statements");
    for (Written each : statements) {
      json.writeStartObject();
      ResultJson.done(
          new Result.Done(OptionalLong.of(each.rows), each.commit, Optional.empty()), json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
