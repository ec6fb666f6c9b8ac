package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.op.Keep;
import dev.waybill.plan.op.Leaf;
import dev.waybill.plan.op.MetadataScan;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.SortKey;
import dev.waybill.plan.op.Sources;
import dev.waybill.plan.op.SqlWriter;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.Hashing;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.Spelling;
import dev.waybill.plan.type.SqlType;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;

/** Writes the SQL of one job's steps. They must be written in order, for bounds to carry over. */
final class StepSql implements Sources {
  private static final List<LeafReader<?>> READERS =
      ServiceLoader.load(LeafReader.class, LeafReader.class.getClassLoader()).stream()
          .<LeafReader<?>>map(ServiceLoader.Provider::get)
          .toList();

  /** How a runner hands the rows of one step to a later one. */
  interface Exchange {
    /** Something that can stand in FROM, with a share of an earlier step's rows. */
    String rowsOf(Step step, Share share);

    /** As {@link Sources#allRows}. */
    boolean allRows();

    /** Whether {@link #rowsOf} can give every row of a step that has run. */
    default boolean holdsAll(Step step) {
      return true;
    }

    /** The rows of a scan, if the runner has chosen them by something other than the share. */
    default Optional<String> rowsOf(Scan scan) {
      return Optional.empty();
    }

    /** As {@link Sources#range}, for what was learnt in another process. */
    default Optional<Range> range(Leaf leaf, Column column) {
      return Optional.empty();
    }
  }

  final Job job;
  private final Workspace workspace;
  private final Exchange exchange;
  private final SqlWriter out = SqlWriter.forEngine(this);
  private final Share all;
  private final Probes probes;
  private final Map<Step, String> standIns = new HashMap<>();
  private Share current;

  StepSql(Job job, Workspace workspace, Exchange exchange) {
    this.job = job;
    this.workspace = workspace;
    this.exchange = exchange;
    this.all = Share.all(job.plan().topology().distributions());
    this.current = all;
    this.probes = new Probes(job, workspace, this, exchange);
  }

  Probes probes() {
    return probes;
  }

  /** A SELECT list, which cannot be empty. */
  static String list(List<String> items) {
    return items.isEmpty() ? "1 AS filler" : String.join(", ", items);
  }

  static String distribution(List<Column> keys, Function<Column, String> sql, int distributions) {
    return Hashing.distribution(
        keys.stream().map(Column::type).toList(), keys.stream().map(sql).toList(), distributions);
  }

  /** SQL for a value's bytes, if its type does not fix their number. */
  static Optional<String> length(SqlType type, String sql) {
    return type.isString() || type.isBinary()
        ? Optional.of((type.isString() ? "strlen(" : "octet_length(") + sql + ")")
        : Optional.empty();
  }

  Share all() {
    return all;
  }

  String name(Column column) {
    return out.names(List.of(column)).get(0);
  }

  /** The query that gives a step's rows over a share of the distributions. */
  String query(Step step, Share share) {
    current = share;
    String query = out.query(step.root());
    workspace.need(out.functions());
    return query;
  }

  /** A leaf with an operator's columns, for which some SQL is to stand in FROM. */
  Receive standIn(Operator rows, String from) {
    Step step = new Step(rows, new Keep());
    standIns.put(step, from);
    return new Receive(step);
  }

  /** The query that gives a result, from something that has its step's columns. */
  String result(Return sink, Fetching fetching, String from) {
    List<String> values =
        sink.columns().stream().map(column -> fetching.item(column.type(), name(column))).toList();
    return "SELECT " + list(values) + " FROM " + from + orderAndLimit(sink);
  }

  String orderAndLimit(Return sink) {
    Set<EngineFunction> functions = new LinkedHashSet<>();
    String order =
        SortKey.sql(
            sink.order(),
            new ExprWriter(Dialect.DUCKDB, this::name, column -> Optional.empty(), functions));
    workspace.need(functions);
    return (order.isEmpty() ? "" : " ORDER BY " + order)
        + (sink.limit().isPresent() ? " LIMIT " + sink.limit().getAsLong() : "");
  }

  @Override
  public String read(Leaf leaf, SqlWriter writer) {
    if (leaf instanceof MetadataScan scan) {
      return "(" + writer.query(job.rows(scan)) + ")";
    }
    if (leaf instanceof Receive receive && standIns.containsKey(receive.source())) {
      return requireNonNull(standIns.get(receive.source()));
    }
    Share share =
        current.isAll() || leaf.place(List.of()).orElseThrow().isDistributed() ? current : all;
    if (leaf instanceof Receive receive) {
      return exchange.rowsOf(receive.source(), share);
    }
    Optional<String> probed =
        leaf instanceof Scan scan
            ? exchange.rowsOf(scan).or(() -> probes.read(scan, share))
            : Optional.empty();
    return probed.orElseGet(() -> read(reader(leaf), leaf, share));
  }

  private <L extends Leaf> String read(LeafReader<L> reader, Leaf leaf, Share share) {
    return reader.read(reader.kind().cast(leaf), share, job, workspace);
  }

  @Override
  public Optional<Range> range(Leaf leaf, Column column) {
    boolean standsIn = leaf instanceof Receive receive && standIns.containsKey(receive.source());
    Optional<Range> told = standsIn ? Optional.empty() : exchange.range(leaf, column);
    return told.isPresent() || leaf instanceof Receive || leaf instanceof MetadataScan
        ? told
        : range(reader(leaf), leaf, column);
  }

  /** What is known of the columns of a step whose query has been written, by their ids. */
  Map<Integer, Range> bounds(Step step) {
    Map<Integer, Range> bounds = new HashMap<>();
    step.columns().forEach(c -> out.range(c).ifPresent(range -> bounds.put(c.id(), range)));
    return bounds;
  }

  private <L extends Leaf> Optional<Range> range(LeafReader<L> reader, Leaf leaf, Column column) {
    return reader.range(reader.kind().cast(leaf), column, job);
  }

  private static LeafReader<?> reader(Leaf leaf) {
    return READERS.stream()
        .filter(reader -> reader.kind().isInstance(leaf))
        .findFirst()
        .orElseThrow(
            () ->
                new StatementException(
                    ErrorCode.UNSUPPORTED,
                    "nothing is installed that reads a " + leaf.getClass().getSimpleName()));
  }

  @Override
  public Spelling spelling(Column column) {
    return workspace.decoded().map(visit -> visit.spelling(column)).orElse(Spelling.UNKNOWN);
  }

  @Override
  public boolean allRows() {
    return exchange.allRows();
  }
}
