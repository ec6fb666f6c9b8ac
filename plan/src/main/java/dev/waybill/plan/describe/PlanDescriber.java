package dev.waybill.plan.describe;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.document.Metric;
import dev.waybill.document.PlanDocument;
import dev.waybill.document.PlanNode;
import dev.waybill.document.StepTerms;
import dev.waybill.plan.Plan;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.op.Estimate;
import dev.waybill.plan.op.Export;
import dev.waybill.plan.op.Filter;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.MetadataScan;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Pinned;
import dev.waybill.plan.op.Placement;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Refuse;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.SortKey;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Validate;
import dev.waybill.plan.op.Write;
import dev.waybill.plan.remote.RemoteTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Describes a plan as one tree. The root is the last step; a step holds its operators, and the
 * first operator to receive a step's rows holds that step.
 */
public final class PlanDescriber {
  private final Plan plan;
  private final Map<Step, Integer> numbers = new HashMap<>();
  private final Set<Step> described = new HashSet<>();
  private final ColumnLabels labels;
  private final ExprWriter exprs;
  private final StepSql sql;
  private final JoinFacts joins;
  private final Optional<LoadNodes> load;

  private PlanDescriber(Plan plan) {
    this.plan = plan;
    this.load = LoadNodes.of(plan);
    List<Step> steps = plan.steps();
    steps.forEach(step -> numbers.put(step, numbers.size() + 1));
    this.labels = new ColumnLabels(steps);
    this.exprs = labels.writer();
    this.sql = new StepSql(this::number);
    this.joins = new JoinFacts(steps);
  }

  public static PlanDocument describe(Plan plan) {
    PlanNode root = new PlanDescriber(plan).step(plan.last());
    return new PlanDocument("waybill", plan.statement(), root, List.of());
  }

  private int number(Step step) {
    return requireNonNull(numbers.get(step));
  }

  private PlanNode step(Step step) {
    Map<String, String> details = new LinkedHashMap<>();
    details.put(StepTerms.STEP, Integer.toString(number(step)));
    if (step.equals(plan.last())) {
      details.put(StepTerms.NODES, Integer.toString(plan.topology().nodes()));
      details.put(StepTerms.DISTRIBUTIONS, Integer.toString(plan.topology().distributions()));
      details.put(StepTerms.LABEL, plan.label());
    }
    details.put(StepTerms.LOCATION, location(step));
    String label = "ON";
    if (step.sink() instanceof Move move) {
      label = move.kind().name();
      details.put(StepTerms.SUMMARY, summary(move));
      details.put(StepTerms.REASON, move.reason());
      details.put(StepTerms.COLUMNS, exprs.list(move.keys()));
      details.put(StepTerms.SHUFFLE_COLUMNS, sql.shuffleColumns(step, move));
      addTemporaryTable(step, details);
    } else if (step.sink() instanceof Return result) {
      label = "RETURN";
      details.put(StepTerms.SUMMARY, summary(result));
    } else if (step.sink() instanceof Export export) {
      label = "COPY";
      addRemoteTable(export, details);
    } else if (step.sink() instanceof Write write) {
      details.put(StepTerms.SUMMARY, WriteText.summary(write));
      details.put(StepTerms.TABLE, write.target().table().toString());
    } else if (step.sink() instanceof Refuse refuse) {
      details.put(StepTerms.SUMMARY, "validate " + refuse.check().title());
      details.put(StepTerms.REASON, "any row found here refuses the statement");
    } else {
      details.put(StepTerms.SUMMARY, "keep in place");
      details.put(StepTerms.REASON, "the rows are computed once, however often they are read");
      addTemporaryTable(step, details);
    }
    details.put(StepTerms.SQL, sql.statement(step));
    details.values().removeIf(String::isEmpty);
    PlanNode operators = operator(step.root(), step.estimates().iterator());
    if (step.equals(plan.last()) && load.isPresent()) {
      operators = load.get().write(operators);
    }
    return new PlanNode(
        label,
        PlanNode.Role.OPERATOR,
        details,
        StepMetrics.of(step, plan.topology()),
        List.of(operators));
  }

  private static void addRemoteTable(Export export, Map<String, String> details) {
    RemoteTable table = export.table();
    details.put(StepTerms.SUMMARY, "to the new table " + table);
    details.put(StepTerms.REMOTE_SERVER, table.server());
    details.put(StepTerms.REMOTE_DATABASE, table.database());
    details.put(StepTerms.REMOTE_SCHEMA, table.schema());
    details.put(StepTerms.REMOTE_TABLE, table.name());
    details.put(StepTerms.REMOTE_TABLE_SQL, table.quotedName());
    details.put(StepTerms.BATCH_SIZE, Integer.toString(export.batchSize()));
    details.put(StepTerms.CREATE, table.create());
  }

  private void addTemporaryTable(Step step, Map<String, String> details) {
    details.put(StepTerms.TEMPORARY_TABLE, sql.name(step));
    details.put(StepTerms.DESTINATION, location(step.destination().kind()));
    details.put(StepTerms.CREATE, sql.create(step));
    details.put(StepTerms.DROP, sql.drop(step));
  }

  private String summary(Move move) {
    return switch (move.kind()) {
      case SHUFFLE_MOVE, TRIM_MOVE ->
          move.keys().isEmpty() ? "round-robin" : "on " + exprs.list(move.keys());
      case BROADCAST_MOVE, MASTER_TABLE_MOVE -> "to every node";
      case DISTRIBUTE_REPLICATED_TABLE_MOVE -> "to the other nodes";
      case PARTITION_MOVE -> "to the control node";
    };
  }

  private String summary(Return result) {
    String top = result.limit().isPresent() ? "the first " + result.limit().getAsLong() : "";
    String order =
        result.order().isEmpty() ? "" : " ordered by " + SortKey.sql(result.order(), exprs);
    return (top + order).strip();
  }

  /** Rows that are everywhere need only be read in one place, if they are bound for one place. */
  private static String location(Step step) {
    Placement.Kind kind = step.location().kind();
    if (step.location().everywhere() && step.destination().kind() == Placement.Kind.CONTROL) {
      return location(
          kind == Placement.Kind.CONSTANT ? Placement.Kind.CONTROL : Placement.Kind.ONE_NODE);
    }
    return location(kind);
  }

  private static String location(Placement.Kind kind) {
    return switch (kind) {
      case DISTRIBUTED -> "AllDistributions";
      case REPLICATED, CONSTANT -> "AllComputeNodes";
      case ONE_NODE -> "ComputeNode";
      case CONTROL -> "Control";
    };
  }

  /** Takes one estimate for each operator, parents first, while there are any. */
  private PlanNode operator(Operator top, Iterator<Estimate> estimates) {
    List<Estimate> merged = new ArrayList<>();
    Operator operator = skipProjects(top, estimates, merged);
    String label = operator.describe(exprs);
    if (operator instanceof Filter filter && belowProjects(filter.input()) instanceof Scan) {
      operator = skipProjects(filter.input(), estimates, merged);
      label = operator.describe(exprs) + " where " + exprs.sql(filter.condition());
      label += Pinned.of(filter).isPresent() ? ", on one distribution" : "";
    }

    Map<String, String> details = new LinkedHashMap<>();
    String filters = dynamicFilters(operator);
    if (!filters.isEmpty()) {
      details.put(StepTerms.DYNAMIC_FILTERS, filters);
    }
    List<PlanNode> children = new ArrayList<>();
    if (operator instanceof Scan scan) {
      details.put(StepTerms.TABLE, scan.table().toString());
    } else if (operator instanceof Join join) {
      joins.addTo(details, join);
    } else if (operator instanceof MetadataScan scan) {
      details.put(StepTerms.SOURCE_TABLE, scan.view());
      details.put(StepTerms.DESTINATION_TABLE, scan.landingTable());
    } else if (operator instanceof Receive receive) {
      String renamed = exprs.list(labels.renamedBy(receive));
      label +=
          " from step " + number(receive.source()) + (renamed.isEmpty() ? "" : " as " + renamed);
      details.put(StepTerms.FROM_STEP, Integer.toString(number(receive.source())));
      if (described.add(receive.source())) {
        children.add(step(receive.source()));
      }
    }
    for (Operator input : operator.inputs()) {
      children.add(operator(input, estimates));
    }
    if (operator instanceof Validate validate) {
      details.put(StepTerms.TABLE, validate.table());
      children = CheckNodes.of(validate, children);
    }
    String guessed =
        merged.stream().flatMap(e -> e.guesses().stream()).distinct().collect(joining("; "));
    if (!guessed.isEmpty()) {
      details.put(StepTerms.GUESSED, guessed);
    }
    List<Metric> metrics = merged.stream().limit(1).map(e -> StepMetrics.rows(e.rows())).toList();
    PlanNode node = new PlanNode(label, PlanNode.Role.OPERATOR, details, metrics, children);
    return load.isPresent() ? load.get().extend(operator, node) : node;
  }

  private String dynamicFilters(Operator operator) {
    boolean fills = operator instanceof Join;
    StringJoiner note =
        new StringJoiner(", ", fills ? "fills " : "narrowed by ", "").setEmptyValue("");
    if (operator instanceof Join join) {
      for (Join.Key key : join.keys()) {
        key.filter()
            .ifPresent(
                f -> note.add("filter " + f.number() + " from " + exprs.sql(join.buildKey(key))));
      }
    } else if (operator instanceof Scan scan) {
      scan.filters().forEach(f -> note.add("filter " + f.number() + " on " + exprs.sql(f.key())));
    }
    return note.toString();
  }

  /**
   * The first operator that does more than rename and drop, collecting the estimates down to it.
   */
  private static Operator skipProjects(
      Operator operator, Iterator<Estimate> estimates, List<Estimate> merged) {
    if (estimates.hasNext()) {
      merged.add(estimates.next());
    }
    return operator instanceof Project project && project.computesNothing()
        ? skipProjects(project.input(), estimates, merged)
        : operator;
  }

  private static Operator belowProjects(Operator operator) {
    return skipProjects(operator, Collections.emptyIterator(), new ArrayList<>());
  }
}
