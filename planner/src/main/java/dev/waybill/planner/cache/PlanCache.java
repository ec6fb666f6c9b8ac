package dev.waybill.planner.cache;

import dev.waybill.catalog.Catalog;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.function.DateSettings;
import dev.waybill.plan.function.Occasion;
import dev.waybill.plan.type.Collation;
import dev.waybill.planner.bind.Caller;
import dev.waybill.planner.bind.DateFormat;
import dev.waybill.planner.bind.Variables;
import dev.waybill.planner.statement.Action;
import dev.waybill.planner.statement.Environment;
import dev.waybill.planner.statement.Locations;
import dev.waybill.planner.statement.StatementKind;
import dev.waybill.sql.tree.Dml;
import dev.waybill.sql.tree.Option;
import dev.waybill.sql.tree.Statement;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The plans of statements that read and write rows, for any number of threads.
 *
 * <p>A plan is first kept for its variables' values. When its statement comes with others, it is
 * planned for those, and once more with slots in their place. If the plan with slots agrees with
 * both, it serves every later value. Otherwise each new value is planned for.
 */
public final class PlanCache {
  /**
   * How the cache has done.
   *
   * @param hits the statements that took a kept plan
   * @param misses the queries, inserts, updates, deletes and merges that were planned instead
   * @param bytes an estimate of what it holds
   */
  public record Counts(long hits, long misses, long bytes) {}

  private static final Set<StatementKind> KEPT =
      EnumSet.of(
          StatementKind.SELECT,
          StatementKind.INSERT,
          StatementKind.UPDATE,
          StatementKind.DELETE,
          StatementKind.MERGE);

  /** One statement has a plan for each way that its variables are typed or NULL, up to so many. */
  private static final int VARIANTS = 16;

  private static final long BYTES_A_NODE = 400;
  private static final Occasion NEVER = () -> Instant.EPOCH;

  /** All that a plan depends on whether or not its planning looks. */
  private record Key(
      Statement statement,
      Caller caller,
      DateSettings dates,
      Environment environment,
      String database,
      Collation collation,
      List<String> schemas) {
    static Key of(Statement statement, Catalog catalog, Environment environment, Caller caller) {
      return new Key(
          statement,
          caller.with(Variables.NONE),
          caller.variables().dates(),
          environment.with(NEVER, Locations.UNSEEN),
          catalog.database(),
          catalog.collation(),
          catalog.schemas());
    }

    /** Hashing the whole tree and policy would cost more than the look-up saves. */
    @Override
    public int hashCode() {
      return Objects.hash(statement.span(), caller.own().user().id());
    }
  }

  /** The values that a kept plan is for. */
  private enum Serves {
    /** Those of its premises. No others have come yet. */
    THESE,
    /** Those of its premises. Others were found to need other plans. */
    ONLY_THESE,
    ALL
  }

  private record Kept(Plan plan, Premises premises, Serves serves) {}

  private final Lru<Key, List<Kept>> plans;
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  /** A cache of about so many bytes at most. With none it keeps nothing. */
  public PlanCache(long bytes) {
    this.plans = new Lru<>(bytes);
  }

  public Counts counts() {
    return new Counts(hits.sum(), misses.sum(), plans.bytes());
  }

  /** Whether {@link #plan} takes such a statement. */
  public static boolean takes(Statement statement) {
    return KEPT.contains(StatementKind.of(statement))
        && hints(statement).stream().noneMatch(hint -> hint.name().equals("RECOMPILE"));
  }

  private static List<Option> hints(Statement statement) {
    if (statement instanceof Statement.SelectQuery select) {
      return select.hints();
    }
    return statement instanceof Statement.Insert insert
        ? insert.hints()
        : ((Dml) statement).hints();
  }

  /** As {@link dev.waybill.planner.Planner#plan}. */
  public Action plan(Statement statement, Catalog catalog, Environment environment, Caller caller) {
    return new Request(statement, catalog, environment, caller).answer();
  }

  /** One statement's visit. */
  private final class Request {
    private final Statement statement;
    private final Catalog catalog;
    private final Environment environment;
    private final Caller caller;
    private final Key key;
    private final List<Kept> variants;

    Request(Statement statement, Catalog catalog, Environment environment, Caller caller) {
      this.statement = statement;
      this.catalog = catalog;
      this.environment = environment;
      this.caller = caller;
      this.key = Key.of(statement, catalog, environment, caller);
      this.variants = plans.get(key).orElse(List.of());
    }

    Action answer() {
      for (Kept kept : variants) {
        Optional<Map<String, Literal>> values = kept.premises.alike(caller.variables());
        if (values.isPresent() && kept.premises.uphold(kept.plan, catalog)) {
          return reuse(kept, values.get()).orElseGet(() -> afresh(kept));
        }
      }
      return afresh(null);
    }

    private Optional<Action> reuse(Kept kept, Map<String, Literal> values) {
      if (kept.serves != Serves.ALL && !values.equals(kept.premises.values())) {
        return Optional.empty();
      }
      try {
        Action action = Rebinding.of(kept.plan, catalog, values);
        hits.increment();
        return Optional.of(action);
      } catch (StatementException unsuited) {
        // These values are an exception, or the planner is to say what is wrong with them.
        return Optional.empty();
      }
    }

    private Action afresh(@Nullable Kept forOtherValues) {
      misses.increment();
      Observation observation = observation(Observation.Binding.VALUE);
      Action.Planned action = observation.plan(statement);
      boolean exception = forOtherValues != null && forOtherValues.serves == Serves.ALL;
      if (!exception && plans.admits(weight(List.of()))) {
        observation
            .premises()
            .map(premises -> new Kept(action.plan(), premises, Serves.THESE))
            .map(made -> forOtherValues == null ? made : general(made, forOtherValues))
            .ifPresent(this::keep);
      }
      return action;
    }

    private Observation observation(Observation.Binding binding) {
      return new Observation(catalog, environment, caller, binding);
    }

    private Kept general(Kept made, Kept earlier) {
      Kept particular = new Kept(made.plan, made.premises, Serves.ONLY_THESE);
      // Under another DATEFORMAT, the binder reads a text to decide how to convert it.
      if (earlier.serves != Serves.THESE || !DateFormat.of(caller).isDefault()) {
        return particular;
      }
      try {
        Observation observation = observation(Observation.Binding.SLOT);
        Plan plan = observation.plan(statement).plan();
        return observation
            .premises()
            .filter(premises -> agrees(plan, premises, made) && agrees(plan, premises, earlier))
            .map(premises -> new Kept(plan, premises, Serves.ALL))
            .orElse(particular);
      } catch (StatementException needsValues) {
        return particular;
      }
    }

    private boolean agrees(Plan general, Premises premises, Kept particular) {
      Map<String, Literal> values = particular.premises.values();
      return values.keySet().equals(premises.values().keySet())
          && Rebinding.agree(general, particular.plan, catalog, values);
    }

    /** It takes the place of those for such variables, unless they are for other #temp tables. */
    private void keep(Kept added) {
      Stream<Kept> others =
          variants.stream()
              .filter(
                  old ->
                      old.premises.alike(caller.variables()).isEmpty()
                          || !old.premises.objects().equals(added.premises.objects()));
      List<Kept> all = Stream.concat(Stream.of(added), others).limit(VARIANTS).toList();
      plans.put(key, all, weight(all));
    }

    private long weight(List<Kept> all) {
      long nodes =
          all.stream()
              .flatMap(kept -> kept.plan.operators())
              .mapToLong(
                  operator -> 1 + operator.columns().size() / 8 + operator.expressions().size())
              .sum();
      return ParseCache.weight(statement.span()) + BYTES_A_NODE * nodes;
    }
  }
}
