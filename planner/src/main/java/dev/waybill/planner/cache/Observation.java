package dev.waybill.planner.cache;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Slot;
import dev.waybill.plan.function.DateSettings;
import dev.waybill.plan.function.Occasion;
import dev.waybill.plan.op.MetadataScan;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.op.Values;
import dev.waybill.planner.bind.Caller;
import dev.waybill.planner.bind.SessionValue;
import dev.waybill.planner.bind.Variables;
import dev.waybill.planner.error.Errors;
import dev.waybill.planner.statement.Action;
import dev.waybill.planner.statement.Environment;
import dev.waybill.planner.statement.Planning;
import dev.waybill.sql.tree.Statement;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans a statement once, and notes what the planner looks at. */
final class Observation implements Catalog.Watcher, Variables, Occasion {
  /** What the planner is given for a variable that is not NULL. */
  enum Binding {
    VALUE,
    SLOT
  }

  private final Catalog catalog;
  private final Environment environment;
  private final Caller caller;
  private final Binding binding;
  private final Set<Name> names = new HashSet<>();
  private final Map<String, Literal> values = new LinkedHashMap<>();
  private boolean passing;

  Observation(Catalog catalog, Environment environment, Caller caller, Binding binding) {
    this.catalog = catalog;
    this.environment = environment;
    this.caller = caller;
    this.binding = binding;
  }

  Action.Planned plan(Statement statement) {
    Environment watched = environment.with(this, environment.locations());
    Planning planning = new Planning(catalog.watchedBy(this), watched, caller.with(this));
    var action = (Action.Planned) Errors.at(statement.span(), () -> planning.action(statement));
    passing |= action.plan().operators().anyMatch(Observation::readsOutside);
    return action;
  }

  /** Such a leaf names the files that were there at the time. */
  private static boolean readsOutside(Operator operator) {
    return operator.inputs().isEmpty()
        && !(operator instanceof Scan
            || operator instanceof Values
            || operator instanceof Receive
            || operator instanceof MetadataScan);
  }

  /** What the plan rests on. Empty if that is something which cannot be checked, or never lasts. */
  Optional<Premises> premises() {
    return passing ? Optional.empty() : Optional.of(Premises.of(catalog, names, values));
  }

  private <T> T passing(T thing) {
    passing = true;
    return thing;
  }

  @Override
  public void lookedUp(Name name) {
    names.add(name);
  }

  @Override
  public void surveyed() {
    passing = true;
  }

  @Override
  public Optional<Expr> variable(String name) {
    Optional<Expr> given = caller.variables().variable(name);
    if (!(given.orElse(null) instanceof Literal value && (value.isHeld() || value.isNull()))) {
      return passing(given);
    }
    values.put(Name.fold(name), value);
    return binding == Binding.VALUE || value.isNull()
        ? given
        : Optional.of(new Slot(Name.fold(name), value.type()));
  }

  @Override
  public Optional<Expr> session(SessionValue value) {
    return passing(caller.variables().session(value));
  }

  @Override
  public Optional<Expr> sessionContext(String key) {
    return passing(caller.variables().sessionContext(key));
  }

  @Override
  public DateSettings dates() {
    return caller.variables().dates();
  }

  @Override
  public Instant now() {
    return passing(environment.occasion().now());
  }

  @Override
  public double draw() {
    return passing(environment.occasion().draw());
  }
}
