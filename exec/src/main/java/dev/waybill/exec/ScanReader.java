package dev.waybill.exec;

import com.google.auto.service.AutoService;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.TableFiles;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Range;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads a stored table's Parquet files, by field id. */
@AutoService(LeafReader.class)
@SuppressWarnings("rawtypes") // A service is named without its type argument.
public final class ScanReader implements LeafReader<Scan> {
  @Override
  public Class<Scan> kind() {
    return Scan.class;
  }

  @Override
  public String read(Scan scan, Share share, Job job, Workspace workspace) {
    return read(scan, files(scan, job, workspace), share, job, workspace);
  }

  static String read(Scan scan, Slicing.Slice slice, Job job, Workspace workspace) {
    return select(scan, job, workspace, files(scan, job, workspace), slice.where());
  }

  /** A share of the rows in some of the table's files. */
  static String read(Scan scan, List<DataFile> files, Share share, Job job, Workspace workspace) {
    if (share.isAll()) {
      return select(scan, job, workspace, files, "");
    }
    if (scan.placement().hashes().isEmpty()) {
      return select(
          scan,
          job,
          workspace,
          files,
          share.where("(file_index + file_row_number) % " + share.distributions()));
    }
    List<DataFile> relevant =
        files.stream().filter(file -> distributions(file, share).anyMatch(share::has)).toList();
    if (relevant.stream().allMatch(file -> distributions(file, share).allMatch(share::has))) {
      return select(scan, job, workspace, relevant, "");
    }
    List<Column> keys = scan.placement().hashes().get(0).columns();
    String distribution =
        StepSql.distribution(
            keys, key -> value(scan, job, relevant, field(scan, key)), share.distributions());
    return select(scan, job, workspace, relevant, share.where(distribution));
  }

  @Override
  public Optional<Range> range(Scan scan, Column column, Job job) {
    return job.files(scan.table()).range(field(scan, column).id(), column.type());
  }

  static List<DataFile> files(Scan scan, Job job, Workspace workspace) {
    List<DataFile> files = workspace.narrowed().getOrDefault(scan, job.files(scan.table()).files());
    return scan.partitions().isEmpty() ? files : files.stream().filter(scan::needs).toList();
  }

  private static IntStream distributions(DataFile file, Share share) {
    return file.bucket().distributions(share.distributions());
  }

  static Scan.Field field(Scan scan, Column column) {
    return scan.fields().stream()
        .filter(field -> field.column().equals(column))
        .findFirst()
        .orElseThrow(
            () ->
                new StatementException(
                    ErrorCode.BAD_PLAN, "the scan of " + scan.table() + " lacks " + column.name()));
  }

  private static String value(Scan scan, Job job, List<DataFile> files, Scan.Field field) {
    return field.isPosition()
        ? new Positions(job.files(scan.table())).sql(files)
        : field.column().type().fromFile(Parquet.name(field));
  }

  /** Decoded columns are for scans that skip no file, and do not know a row's number. */
  private static String source(
      Scan scan, Job job, Workspace workspace, List<DataFile> files, String where) {
    TableFiles all = job.files(scan.table());
    boolean whole = where.isEmpty() && files(scan, job, workspace).size() == all.files().size();
    return workspace
        .decoded()
        .filter(unused -> whole && !scan.fields().isEmpty() && scan.position().isEmpty())
        .flatMap(decoded -> decoded.find(scan, all))
        .map(table -> table.rows(files))
        .orElseGet(() -> Parquet.read(workspace, files, scan.fields()));
  }

  private static String select(
      Scan scan, Job job, Workspace workspace, List<DataFile> files, String where) {
    Function<Scan.Field, String> item =
        files.isEmpty()
            ? field -> EngineSql.cast("NULL", field.column().type().engineType())
            : field -> value(scan, job, files, field);
    return "(SELECT "
        + StepSql.list(scan.fields().stream().map(item).toList())
        + (files.isEmpty()
            ? " WHERE FALSE"
            : " FROM " + source(scan, job, workspace, files, where) + where)
        + ")";
  }
}
