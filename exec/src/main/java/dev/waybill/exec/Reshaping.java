package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.file.Bucket;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Phase;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts a step's operators in the shape in which one DuckDB query runs them soonest. */
final class Reshaping {
  /** A hash table of about this many rows stays within a processor's caches. */
  private static final double ROWS_A_PART = 250_000;

  /** How many times larger than its build side a probe side must be, to be worth narrowing. */
  private static final double MUCH = 10;

  /** Ways to run a subtree apart. Each gives a leaf that stands for its rows. */
  interface Apart {
    /** Over each share in turn. */
    Operator inParts(Operator rows, List<Share> shares);

    /** Once, however often the leaf is read. */
    Operator once(Operator rows);
  }

  private final Job job;
  private final Apart apart;
  private final IdentityHashMap<Operator, Double> rows = new IdentityHashMap<>();

  private Reshaping(Step step, Job job, Apart apart) {
    this.job = job;
    this.apart = apart;
    List<Operator> operators = step.root().preOrder();
    for (int i = 0; i < operators.size(); i++) {
      rows.put(operators.get(i), step.estimates().get(i).rows());
    }
  }

  static Step of(Step step, Job job, Apart apart) {
    return step.estimates().isEmpty()
        ? step
        : new Step(new Reshaping(step, job, apart).reshape(step.root()), step.sink());
  }

  private Operator reshape(Operator operator) {
    int parts = parts(operator);
    if (parts > 1) {
      int distributions = job.plan().topology().distributions();
      return apart.inParts(
          operator,
          IntStream.range(0, parts)
              .mapToObj(i -> Share.of(new Bucket(i, parts), distributions))
              .toList());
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
   * DuckDB narrows a scan by a join's keys only if there is just one. Of several that the plan
   * would narrow by, the one with the widest range is taken to leave the fewest rows.
   */
  private Optional<Join.Key> narrowingKey(Join join) {
    return join.keys().size() < 2
        ? Optional.empty()
        : join.keys().stream()
            .filter(key -> key.filter().isPresent() && width(join, key).signum() > 0)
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
                        && job.files(scan.table()).rows() > MUCH * rows(join.buildInput())
                    ? new ScanReader().range(scan, column, job).stream()
                    : Stream.empty())
        .map(range -> range.max().subtract(range.min()))
        .findFirst()
        .orElse(BigDecimal.ZERO);
  }

  private Operator narrowed(Join join, Join.Key key) {
    Operator build = apart.once(reshape(join.buildInput()));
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
