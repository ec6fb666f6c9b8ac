package dev.waybill.exec;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Assignment;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.file.FileFormat;
import dev.waybill.plan.op.Check;
import dev.waybill.plan.op.ExternalScan;
import dev.waybill.plan.op.FileScan;
import dev.waybill.plan.type.EngineSql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds every record that a load would refuse, by trying the plan's conversions without failing. A
 * run stops at whichever its threads meet first; this gives the same answer every time.
 */
final class Screening {
  private static final Pattern GROUPED = Pattern.compile(": '[^']*\\d[,\\h’]\\d[^']*' cannot be");

  /** A record that is refused, and the first thing that is wrong with it. */
  record Refused(long origin, ErrorCode code, String message, boolean numeric) {}

  /**
   * What was found.
   *
   * @param records how many were looked at
   * @param lowest the first of them, in order
   * @param obstacle what kept some records from being looked at
   */
  record Findings(
      long count, long records, List<Refused> lowest, Optional<StatementException> obstacle) {}

  private final FileScan scan;
  private final Plan plan;
  private final Workspace workspace;

  Screening(FileScan scan, Plan plan, Workspace workspace) {
    this.scan = scan;
    this.plan = plan;
    this.workspace = workspace;
  }

  /** Counts them all, and keeps the lowest {@code most}. */
  Findings run(Reading reading, long most) {
    String table = workspace.newTable();
    workspace.execute(
        "CREATE TEMP TABLE " + table + " (origin BIGINT, why VARCHAR, records BIGINT)");
    Optional<StatementException> obstacle =
        reading.survey(from -> workspace.execute("INSERT INTO " + table + " " + query(from)));
    long count = workspace.first("SELECT count(why) FROM " + table, row -> row.getLong(1));
    long records =
        workspace.first("SELECT sum(records)::BIGINT FROM " + table, row -> row.getLong(1));
    List<Refused> lowest =
        workspace.all(
            "FROM " + table + " WHERE why IS NOT NULL ORDER BY origin LIMIT " + most,
            row -> refused(row.getLong(1), row.getString(2).split(":", 3)));
    workspace.drop(table);
    return new Findings(count, records, lowest, obstacle);
  }

  private Refused refused(long origin, String[] why) {
    String message = scan.placeOf(origin) + ": " + why[2];
    return new Refused(origin, ErrorCode.valueOf(why[1]), message, Boolean.parseBoolean(why[0]));
  }

  private String query(String from) {
    List<Column> cells = scan.columns().subList(0, scan.columns().indexOf(scan.place()));
    ExprWriter out =
        new ExprWriter(
            Dialect.DUCKDB,
            column -> "c" + cells.indexOf(column),
            column -> Optional.empty(),
            new HashSet<>());
    List<Assignment> conversions =
        plan.operators()
            .map(operator -> operator instanceof ExternalScan table ? table.rows() : operator)
            .flatMap(operator -> operator.expressions().stream())
            .flatMap(Screening::conversions)
            .toList();
    List<String> reasons = new ArrayList<>(List.of("'false:' || malformed"));
    for (FileScan.Field field : scan.fields()) {
      String isText = field.plain().map(plain -> out.sql(plain) + " IS NULL").orElse("true");
      String prefix = "'" + field.target().isNumeric() + ":' || ";
      conversions.stream()
          .filter(conversion -> conversion.operand().equals(field.column()))
          .distinct()
          .forEach(
              conversion -> reasons.add(EngineSql.when(isText, prefix + conversion.refusal(out))));
    }
    // The sound records come to one row, which counts them.
    return "SELECT CASE WHEN why IS NOT NULL THEN origin END, why, count(*) FROM (SELECT origin, COALESCE(%s) AS why FROM %s AS records(%s, malformed, origin)) GROUP BY 1, 2"
        .formatted(
            String.join(", ", reasons), from, cells.stream().map(out::sql).collect(joining(", ")));
  }

  private static Stream<Assignment> conversions(Expr expr) {
    return expr instanceof Assignment assignment && assignment.place().isPresent()
        ? Stream.of(assignment)
        : expr.children().stream().flatMap(Screening::conversions);
  }

  /** A plan that lists the check of its cells has it named, as its other checks are. */
  private String withCheck(Refused record) {
    int place = scan.placeOf(record.origin).length();
    boolean listed =
        plan.validation().stream()
            .flatMap(all -> all.inPassing().stream())
            .anyMatch(check -> check.kind() == Check.Kind.VALUE);
    return listed
        ? record.message.substring(0, place) + ": value check" + record.message.substring(place)
        : record.message;
  }

  /** The failure for a record, with the option that would settle its value. */
  StatementException failure(Refused record) {
    StatementException failure = new StatementException(record.code, withCheck(record));
    return record.numeric
            && scan.format() instanceof FileFormat.Csv csv
            && csv.decimalSeparator().isEmpty()
            && GROUPED.matcher(record.message).find()
        ? failure.withHint(
            "say how numbers are written: DECIMALSEPARATOR = ',' for 1.234,5 or '.' for 1,234.5")
        : failure;
  }
}
