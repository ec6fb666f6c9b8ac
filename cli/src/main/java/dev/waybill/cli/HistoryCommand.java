package dev.waybill.cli;

import dev.waybill.engine.Rows;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.SqlType;
import dev.waybill.storage.Commit;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code waybill history}. */
@Command(
    name = "history",
    description = "List a branch's commits, the newest first.",
    sortOptions = false)
final class HistoryCommand implements Subcommand {
  @Mixin FolderOption warehouse = new FolderOption();
  @Mixin BranchOption branch = new BranchOption();

  @Mixin StyleOption format = new StyleOption();

  @Override
  public int run(Streams streams) {
    ResultPrinter printer = format.style().printer(streams);
    SqlType text = SqlType.nvarchar(SqlType.MAX, Collation.BINARY);
    List<Rows.Column> columns =
        List.of(
            new Rows.Column("commit", text),
            new Rows.Column("time_utc", SqlType.datetime2(3)),
            new Rows.Column("branch", text),
            new Rows.Column("summary", text),
            new Rows.Column("expired", SqlType.BIT));
    return warehouse.use(
        streams,
        opened -> {
          printer.accept(
              new Rows(
                  columns, opened.history(branch.name).stream().map(HistoryCommand::row).toList()));
          return Main.DONE;
        });
  }

  private static List<@Nullable Object> row(Commit commit) {
    return Arrays.asList(
        Long.toString(commit.id()),
        LocalDateTime.ofInstant(commit.time(), ZoneOffset.UTC),
        commit.branch(),
        commit.summary(),
        commit.expired());
  }
}
