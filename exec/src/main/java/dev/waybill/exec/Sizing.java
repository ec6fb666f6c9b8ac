package dev.waybill.exec;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.file.DataFile;
import dev.waybill.plan.file.WriteTarget;
import dev.waybill.plan.op.Aggregate;
import dev.waybill.plan.op.Join;
import dev.waybill.plan.op.Keep;
import dev.waybill.plan.op.Leaf;
import dev.waybill.plan.op.Move;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.op.Window;
import dev.waybill.plan.op.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Chooses each step's {@link Sets} by the rows that it reads and the buckets that they are in. A
 * task has a fixed cost, so little data gets few tasks. No choice changes a result.
 */
final class Sizing {
  // Costs, in rows scanned, of which each takes about 20 ns.
  private static final double TO_SCHEDULE = 50_000;
  private static final double TO_START = 2_000_000;
  private static final double TO_FILTER_BY_HASH = 0.5;
  private static final double TO_MOVE = 2;
  private static final double BYTES_A_ROW = 32;
  private static final double TO_HASH = 3;
  private static final double TO_WRITE = 20;

  /** What each doubling adds to hashing a row, once the table has outgrown a processor's caches. */
  private static final double TO_MISS = 0.3;

  /** A task of this many rows costs twice as much for each, since others will wait on its end. */
  private static final double UNWIELDY = 1_000_000_000;

  /** An estimate may be far too low, so a move is taken to keep this much of what it scans. */
  private static final double LEAST_KEPT = 0.01;

  /** The control node is through with this many moved rows before a job would have started. */
  private static final double FEW_ROWS = 100_000;

  /**
   * * Rows that one step works on.
   *
   * @param buckets how many they are stored in, or 0 if they can be cut in any way
   */
  private record Load(double rows, int buckets) {}

  /**
   * What one step does.
   *
   * @param hashed the rows of the hash tables that its tasks divide between them
   * @param repeated the cost of what each task does for itself with rows that all have
   */
  private record Work(List<Load> loads, double hashed, double repeated) {}

  private final Job job;
  private final int distributions;
  private final int slots;
  private final Optional<WriteTarget> target;
  private final Map<Step, Sets> running = new HashMap<>();
  private final Map<Step, Sets> receiving = new HashMap<>();
  private final Set<Step> slight = new HashSet<>();
  private final Set<Step> gathered = new HashSet<>();

  /**
   * @param tasks overrides the choice
   */
  Sizing(Job job, Optional<WriteTarget> target, int slots, OptionalInt tasks) {
    this.job = job;
    this.distributions = job.plan().topology().distributions();
    this.slots = slots;
    this.target = target;
    for (Set<Step> group : groups(job.plan().steps())) {
      Sets sets =
          tasks.isPresent()
              ? new Sets(Math.min(tasks.getAsInt(), distributions), distributions, distributions)
              : cheapest(group.stream().map(this::work).toList());
      for (Step step : group) {
        running.put(step, sets);
        dealt(step).forEach(source -> receiving.put(source, sets));
      }
    }
    if (tasks.isEmpty() && target.isEmpty()) {
      Readers readers = new Readers(job.plan().steps());
      for (Step step : job.plan().steps()) {
        if (onlyMergesFewRows(step, readers)) {
          slight.add(step);
          gathered.addAll(dealt(step));
        }
      }
    }
  }

  private boolean onlyMergesFewRows(Step step, Readers readers) {
    List<Step> sources = dealt(step);
    return !sources.isEmpty()
        && (step.sink() instanceof Move || step.sink() instanceof Return)
        && sources.stream()
            .allMatch(source -> source.sink() instanceof Move && readers.of(source) == 1)
        && sources.stream().mapToDouble(this::rows).sum() <= FEW_ROWS
        && step.root().preOrder().stream()
            .allMatch(op -> op instanceof Receive || !(op instanceof Leaf || op instanceof Join));
  }

  /** Whether a step has too little to do for any task, and runs on the control node. */
  boolean isSlight(Step step) {
    return slight.contains(step);
  }

  /** Whether a step's rows go to the control node, since their reader {@link #isSlight}. */
  boolean isGathered(Step step) {
    return gathered.contains(step);
  }

  /** The sets over which a step of the plan runs. */
  Sets running(Step step) {
    return requireNonNull(running.get(step));
  }

  /** The sets of those who read a step's distributed rows. */
  Sets receiving(Step step) {
    return receiving.getOrDefault(step, running(step));
  }

  private static List<Step> dealt(Step step) {
    return step.sources().stream().filter(source -> source.destination().isDistributed()).toList();
  }

  /** Steps that read the same distributed rows need the same sets, as does one that kept them. */
  private static Set<Set<Step>> groups(List<Step> steps) {
    Map<Step, Set<Step>> groups = new LinkedHashMap<>();
    Map<Step, Step> peers = new HashMap<>();
    for (Step step : steps) {
      Set<Step> group = new LinkedHashSet<>(List.of(step));
      for (Step source : dealt(step)) {
        Step peer = source.sink() instanceof Keep ? source : peers.putIfAbsent(source, step);
        group.addAll(peer == null ? Set.of() : groups.getOrDefault(peer, Set.of()));
      }
      group.forEach(member -> groups.put(member, group));
    }
    return new LinkedHashSet<>(groups.values());
  }

  private Work work(Step step) {
    double hashed = 0;
    double repeated = 0;
    List<Operator> operators = step.root().preOrder();
    for (int i = 0; i < step.estimates().size(); i++) {
      Operator operator = operators.get(i);
      double rows = step.estimates().get(i).rows();
      if (!new Step(operator, new Keep()).location().isDistributed()) {
        repeated += operator instanceof Leaf ? rows * (TO_MOVE + TO_HASH) : 0;
      } else if (operator instanceof Aggregate
          || operator instanceof Window
          || isBuilt(operator, operators)) {
        hashed += rows;
      }
    }
    return new Work(loads(step), hashed, repeated);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing whole trees would take quadratic time.
  private static boolean isBuilt(Operator operator, List<Operator> all) {
    return all.stream()
        .anyMatch(other -> other instanceof Join join && join.buildInput() == operator);
  }

  private static double moving(double rows, Step step) {
    return rows * TO_MOVE * (1 + step.width() / BYTES_A_ROW);
  }

  private List<Load> loads(Step step) {
    List<Load> loads = new ArrayList<>();
    Set<Scan> free = Slicing.free(step);
    for (Operator operator : step.root().preOrder()) {
      if (operator instanceof Scan scan && scan.placement().isDistributed()) {
        job.files(scan.table()).files().stream()
            .collect(
                Collectors.groupingBy(
                    file -> free.contains(scan) ? 0 : file.bucket().count(),
                    Collectors.summingLong(DataFile::rows)))
            .forEach((buckets, rows) -> loads.add(new Load(rows, buckets)));
      }
    }
    dealt(step).forEach(source -> loads.add(new Load(moving(rows(source), source), distributions)));
    if (step.sink() instanceof Write write && target.isPresent()) {
      long rows = (long) rows(step);
      int buckets = target.get().buckets(rows, distributions);
      // Rows that justify one file should not be spread over many.
      loads.add(new Load(TO_WRITE * rows, write.keys().isEmpty() && buckets > 1 ? 0 : buckets));
    }
    return loads;
  }

  private double rows(Step step) {
    double scanned =
        step.root().preOrder().stream()
            .mapToDouble(op -> op instanceof Scan scan ? job.files(scan.table()).rows() : 0)
            .sum();
    return step.estimates().isEmpty()
        ? scanned
        : Math.max(step.estimates().get(0).rows(), LEAST_KEPT * scanned);
  }

  private Sets cheapest(List<Work> steps) {
    Sets best = new Sets(1, 1, distributions);
    double least = cost(steps, best);
    for (int grain = 2; grain <= distributions; grain++) {
      for (int count = 2; distributions % grain == 0 && count <= grain; count++) {
        if (grain % count != 0 && count > 2 * slots) {
          continue;
        }
        Sets sets = new Sets(count, grain, distributions);
        double cost = cost(steps, sets);
        if (cost < least) {
          best = sets;
          least = cost;
        }
      }
    }
    return best;
  }

  private double cost(List<Work> steps, Sets sets) {
    int waves = (sets.count() + slots - 1) / slots;
    double cost = 0;
    for (Work work : steps) {
      double hashed = work.hashed * part(new Load(0, distributions), sets);
      double doublings = Math.log(Math.max(1, hashed / Reshaping.ROWS_A_PART)) / Math.log(2);
      double rows =
          work.repeated
              + hashed * (TO_HASH + TO_MISS * doublings)
              + work.loads.stream().mapToDouble(load -> load.rows * part(load, sets)).sum();
      cost += sets.count() * TO_SCHEDULE + waves * (TO_START + rows * (1 + rows / UNWIELDY));
    }
    return cost;
  }

  /** The part of a load that falls to the first task, which has the most. */
  private static double part(Load load, Sets sets) {
    if (load.buckets == 0 || sets.count() == 1) {
      return 1.0 / sets.count();
    }
    int common = gcd(load.buckets, sets.grain());
    int classes = (sets.grain() + sets.count() - 1) / sets.count();
    // Its classes step by the count, so they meet the buckets' classes in a cycle.
    int opened = Math.min(classes, common / gcd(common, sets.count()));
    boolean aligned = opened * sets.grain() == classes * common;
    return (double) opened / common * (aligned ? 1 : 1 + TO_FILTER_BY_HASH);
  }

  private static int gcd(int a, int b) {
    return b == 0 ? a : gcd(b, a % b);
  }
}
