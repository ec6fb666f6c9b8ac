package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Lineage;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Refuse;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.op.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Nests each step's query in that of its reader. */
final class Chain extends Run {
  /**
   * How many operators one query may nest. DuckDB refuses 1,000 levels, of which an operator takes
   * several, and expressions need their part. Its planning time also grows faster than the depth.
   */
  private static final int DEEPEST = 100;

  /** What stands for a step in FROM, and how many operators are nested in that. */
  private record Link(String from, int depth) {}

  private final Map<Step, Link> links = new HashMap<>();
  private final Map<Step, String> kept = new HashMap<>();

  Chain(Job job, Workspace workspace) {
    super(job, workspace);
  }

  @Override
  String lastRows() {
    List<Step> steps = plan.steps();
    Readers readers = new Readers(steps);
    // A CTE is computed once only within one query, and each one adds to that query's depth.
    // A check is always a query of its own.
    boolean oneQuery =
        steps.stream().mapToInt(step -> step.root().preOrder().size()).sum() <= 2 * DEEPEST
            && steps.stream().noneMatch(step -> step.sink() instanceof Refuse);
    List<String> ctes = new ArrayList<>();
    for (Step step : steps.subList(0, steps.size() - 1)) {
      meter.begin(step);
      String query = query(step, oneQuery);
      boolean once = (readers.of(step) > 1 && !onlyScans(step)) || !step.repeatable();
      int depth = depth(step.root());
      if (Distinctness.proves(step, sql, workspace)) {
        links.put(step, new Link("", 0));
      } else if (step.sink() instanceof Refuse refuse) {
        String violations = workspace.keep(query);
        Violations.requireNone(refuse, violations, this);
        links.put(step, new Link(violations, 0));
      } else if (oneQuery && once) {
        String name = "step_" + (ctes.size() + 1);
        ctes.add(name + " AS MATERIALIZED (" + query + ")");
        links.put(step, new Link(name, 0));
      } else if (!oneQuery && (once || depth > DEEPEST)) {
        String table = workspace.keep(query);
        kept.put(step, table);
        links.put(step, new Link(table, 0));
      } else {
        links.put(step, new Link("(" + query + ")", depth));
      }
    }
    meter.begin(plan.last());
    String last = query(plan.last(), oneQuery);
    return ctes.isEmpty()
        ? "(" + last + ")"
        : "(WITH " + String.join(",\n", ctes) + " FROM (" + last + "))";
  }

  private String query(Step step, boolean oneQuery) {
    return oneQuery ? Reshaping.query(step, sql.all(), sql) : sql.query(step, sql.all());
  }

  @Override
  List<DataFile> add(TableWriter writer, Write sink, WriteTarget target) {
    OptionalInt buckets = Alignment.buckets(job, sink, target);
    if (buckets.isPresent()) {
      return writer.add(
          buckets.getAsInt(),
          share -> "(" + sql.query(plan.last(), share) + ")",
          Alignment.unchecked(plan.last(), sink));
    }
    String rows = lastRows();
    if (Lineage.source(plan.last().root()) instanceof Values values) {
      return writer.add(rows, values.rows().size());
    }
    return KeptRows.of(plan.last(), kept, sql)
        .map(writer::addKept)
        .orElseGet(() -> writer.add(rows));
  }

  /** Such a step is read again sooner than it is kept, and each reader's joins can narrow it. */
  private static boolean onlyScans(Step step) {
    return step.sink() instanceof Move
        && step.root().preOrder().stream()
            .allMatch(o -> o instanceof Scan || o instanceof Filter || o instanceof Project);
  }

  private int depth(Operator operator) {
    return operator instanceof Receive receive
        ? 1 + link(receive.source()).depth
        : 1 + operator.inputs().stream().mapToInt(this::depth).max().orElse(0);
  }

  private Link link(Step step) {
    return requireNonNull(links.get(step));
  }

  @Override
  public String rowsOf(Step step, Share share) {
    return link(step).from;
  }

  @Override
  public boolean allRows() {
    return true;
  }

  @Override
  List<Measurement> measurements() {
    return List.of();
  }
}
