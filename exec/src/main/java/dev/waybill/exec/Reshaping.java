package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.file.Bucket;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Estimate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Keep;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Phase;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Sink;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.UnionAll;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts a step's operators in the shape in which one DuckDB query runs them soonest. */
final class Reshaping {
  /** A hash table of about this many rows stays within a processor's caches. */
  static final double ROWS_A_PART = 250_000;

  /** How many times more rows than a join builds on or gives a scan must have, to be narrowed. */
  private static final double MUCH = 10;

  private final Job job;
  private final Share share;
  private final StepSql sql;
  private final IdentityHashMap<Operator, Double> rows = new IdentityHashMap<>();
  private final List<String> ctes = new ArrayList<>();

  private Reshaping(Step step, Share share, StepSql sql) {
    this.job = sql.job;
    this.share = share;
    this.sql = sql;
    List<Operator> operators = step.root().preOrder();
    for (int i = 0; i < operators.size(); i++) {
      rows.put(operators.get(i), step.estimates().get(i).rows());
    }
  }

  /** As {@link StepSql#query}. A step with no estimates keeps its shape. */
  static String query(Step step, Share share, StepSql sql) {
    if (step.estimates().isEmpty()) {
      return sql.query(step, share);
    }
    Reshaping reshaping = new Reshaping(step, share, sql);
    String query = reshaping.query(reshaping.reshape(step.root()), share);
    return reshaping.ctes.isEmpty()
        ? query
        : "WITH " + String.join(",\n", reshaping.ctes) + " FROM (" + query + ")";
  }

  /** Gives what a runner has made of a step, or of a part of it, that step's estimates. */
  static Step estimated(Operator root, Sink sink, Step whole) {
    Map<List<Column>, Estimate> byColumns = new HashMap<>();
    List<Operator> planned = whole.root().preOrder();
    for (int i = 0; i < whole.estimates().size(); i++) {
      byColumns.putIfAbsent(planned.get(i).columns(), whole.estimates().get(i));
    }
    return new Step(
        root,
        sink,
        whole.estimates().isEmpty()
            ? List.of()
            : root.preOrder().stream()
                .map(op -> byColumns.getOrDefault(op.columns(), whole.estimates().get(0)))
                .toList());
  }

  private String query(Operator operator, Share over) {
    return sql.query(new Step(operator, new Keep()), over);
  }

  private Operator reshape(Operator operator) {
    int parts = parts(operator);
    List<Share> shares =
        IntStream.range(0, parts > 1 ? parts : 0)
            .mapToObj(i -> Share.of(new Bucket(i, parts), share.distributions()).within(share))
            .filter(part -> !part.members().isEmpty())
            .toList();
    if (shares.size() > 1) {
      return sql.standIn(
          operator,
          "("
              + UnionAll.balanced(shares.stream().map(part -> query(operator, part)).toList())
              + ")");
    }
    if (operator instanceof Join join) {
      Optional<Join.Key> key = narrowingKey(join);
      if (key.isPresent()) {
        return narrowed(join, key.get());
      }
    }
    return operator.mapInputs(this::reshape);
  }

  private double rows(Operator operator) {
    return requireNonNull(rows.get(operator));
  }

  /** Into how many parts to cut a large hash table over tables whose buckets line up. */
  private int parts(Operator operator) {
    double hashed =
        operator instanceof Join join
            ? rows(join.buildInput())
            : operator instanceof Aggregate ? rows(operator) : 0;
    if (hashed < 2 * ROWS_A_PART
        || !operator.preOrder().stream().allMatch(Reshaping::staysInItsBucket)) {
      return 1;
    }
    int[] counts =
        operator.preOrder().stream()
            .flatMap(
                op ->
                    op instanceof Scan scan
                        ? job.files(scan.table()).files().stream()
                        : Stream.empty())
            .mapToInt(file -> file.bucket().count())
            .distinct()
            .toArray();
    int distributions = job.plan().topology().distributions();
    return IntStream.rangeClosed(
            1, counts.length == 0 ? 1 : (int) Math.min(distributions, hashed / ROWS_A_PART + 1))
        .filter(
            parts ->
                distributions % parts == 0
                    && IntStream.of(counts).allMatch(count -> count % parts == 0))
        .max()
        .orElseThrow();
  }

  /** A partial aggregate does not, since one query takes it for the whole. */
  private static boolean staysInItsBucket(Operator operator) {
    return operator instanceof Filter
        || operator instanceof Project
        || operator instanceof Join
        || (operator instanceof Aggregate aggregate && aggregate.phase() == Phase.WHOLE)
        || (operator instanceof Scan scan && !scan.placement().hashes().isEmpty());
  }

  /**
   * DuckDB narrows a scan by a join's keys only if there is just one. Of several, the one with the
   * widest range is taken to leave the fewest rows, if the build side cannot fill that range.
   */
  private Optional<Join.Key> narrowingKey(Join join) {
    boolean dropsUnmatched =
        join.kind() == Join.Kind.INNER
            || join.kind() == Join.Kind.SEMI
            || (join.kind() != Join.Kind.FULL && join.build() == Join.Side.LEFT);
    return join.keys().size() < 2 || !dropsUnmatched
        ? Optional.empty()
        : join.keys().stream()
            .filter(key -> width(join, key).doubleValue() > 2 * rows(join.buildInput()))
            .max(Comparator.comparing(key -> width(join, key)));
  }

  /** Of the values in a large scan's column that a key probes with, or else zero. */
  private BigDecimal width(Join join, Join.Key key) {
    Column column = join.probeKey(key);
    return join.probeInput().preOrder().stream()
        .flatMap(
            op ->
                op instanceof Scan scan
                        && scan.columns().contains(column)
                        && job.files(scan.table()).rows()
                            > MUCH * Math.max(rows(join), rows(join.buildInput()))
                    ? new ScanReader().range(scan, column, job).stream()
                    : Stream.empty())
        .map(range -> range.max().subtract(range.min()))
        .findFirst()
        .orElse(BigDecimal.ZERO);
  }

  private Operator narrowed(Join join, Join.Key key) {
    String query = query(reshape(join.buildInput()), share);
    String name = "build_" + (ctes.size() + 1);
    ctes.add(name + " AS MATERIALIZED (" + query + ")");
    Operator build = sql.standIn(join.buildInput(), name);
    Column built = join.buildKey(key);
    Operator probe =
        new Join(
            Join.Kind.SEMI,
            reshape(join.probeInput()),
            Project.keep(build, List.of(built)),
            List.of(new Join.Key(join.probeKey(key), built, key.nullsMatch())),
            Literal.TRUE,
            Join.Side.RIGHT);
    return join.withSides(build, probe);
  }
}
