package dev.waybill.engine;

import dev.waybill.exec.Cancellation;
import dev.waybill.io.Disk;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.planner.bind.Variables;
import dev.waybill.planner.error.ParseFailures;
import dev.waybill.sql.Script;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads a caller's rows as COPY INTO loads a file: they are spooled to a private one. */
final class BulkLoad {
  /** Stands for the spool's folder while the load runs, and so is what errors call it. */
  private static final String PLACE = "bulk://copy/";

  private static final String FILE = "rows";

  private final Transactions transactions;
  private final DirectStatement direct;
  private final Cancellation cancellation;

  BulkLoad(Transactions transactions, DirectStatement direct, Cancellation cancellation) {
    this.transactions = transactions;
    this.direct = direct;
    this.cancellation = cancellation;
  }

  long run(BulkRows given) {
    SessionSources sources = transactions.sources;
    Statement.CopyInto statement = ParseFailures.translated(() -> statement(given));
    transactions.requireSound();
    // Whoever may not load may not fill the disk either.
    transactions.access().authorise(statement, transactions.catalog(), transactions.branch());
    try {
      Path folder = Files.createTempDirectory("waybill-bulk-");
      try {
        spool(given.rows(), folder.resolve(FILE), sources.options().maxBytes());
        SourceOptions options =
            sources.options().allowing(folder.toString()).mapping(PLACE, folder + "/");
        transactions.sources = new SessionSources(options, sources.backing());
        return direct.write(statement, Variables.NONE);
      } finally {
        transactions.sources = sources;
        Disk.discardFolder(folder);
      }
    } catch (IOException e) {
      throw new StatementException(ErrorCode.IO, "cannot spool a bulk copy: " + Disk.reason(e), e);
    }
  }

  private static Statement.CopyInto statement(BulkRows given) {
    String table = Script.objectName("table", given.table()).span().text();
    String text =
        "COPY INTO "
            + table
            + " FROM '"
            + PLACE
            + FILE
            + "' WITH (FIRSTROW = 1, IDENTITY_INSERT = 'ON')";
    Statement.CopyInto copy = (Statement.CopyInto) Script.of("bulk copy", text).statements().get(0);
    Span span = copy.table().span();
    Expression fallback =
        given.nulls() == BulkRows.Nulls.KEPT ? null : new Expression.Default(span);
    List<Statement.CopyInto.Column> columns = new ArrayList<>();
    for (Rows.Column column : given.rows().columns()) {
      columns.add(
          new Statement.CopyInto.Column(
              new Identifier(column.name(), span),
              fallback,
              Spool.FIRST_FIELD + columns.size(),
              span));
    }
    return new Statement.CopyInto(
        copy.table(), columns, copy.locations(), copy.options(), copy.hints(), copy.span());
  }

  private void spool(Rows rows, Path file, long maxBytes) throws IOException {
    try (Spool spool = new Spool(Files.newOutputStream(file), rows.columns())) {
      for (List<@Nullable Object> row : rows) {
        cancellation.check();
        spool.add(row);
        if (spool.bytes() > maxBytes) {
          throw new StatementException(
              ErrorCode.CSV_SOURCE_BYTES,
              "the rows are more than the " + maxBytes + " bytes of load_source_max_bytes");
        }
      }
    }
  }
}
