package dev.waybill.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Receive;
import dev.waybill.plan.op.Refuse;
import dev.waybill.plan.op.Step;
import java.util.IdentityHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Rebuilds a graph of steps, so that what was shared stays shared. */
public final class Steps {
  private Steps() {}

  /**
   * Gives each step a new root, and then points its readers at the new step.
   *
   * @param relink what replaces a reader, given the new step
   */
  static Step rebuild(
      Step last, Function<Step, Operator> root, BiFunction<Receive, Step, Operator> relink) {
    IdentityHashMap<Step, Step> rebuilt = new IdentityHashMap<>();
    Function<Receive, Operator> reader =
        receive -> relink.apply(receive, requireNonNull(rebuilt.get(receive.source())));
    for (Step step : last.withSources()) {
      rebuilt.put(step, new Step(replaceReaders(root.apply(step), reader), step.sink()));
    }
    return requireNonNull(rebuilt.get(last));
  }

  public static Step mapRoots(Step last, UnaryOperator<Operator> change) {
    return rebuild(
        last,
        step -> change.apply(step.root()),
        (receive, source) -> new Receive(source, receive.columns()));
  }

  /** For a change that keeps each tree's shape, so that the estimates of placed steps still fit. */
  public static Step mapPlaced(Step last, UnaryOperator<Operator> change) {
    IdentityHashMap<Step, Step> rebuilt = new IdentityHashMap<>();

    for (Step step : last.withSources()) {
      rebuilt.put(
          step,
          new Step(
              Receive.redirect(change.apply(step.root()), rebuilt), step.sink(), step.estimates()));
    }
    return requireNonNull(rebuilt.get(last));
  }

  /**
   * Sharing keeps filters and joins out of a step, so a step with one reader is put in its place.
   */
  static Step inlineUnshared(Step last) {
    IdentityHashMap<Step, Integer> readers = new IdentityHashMap<>();
    last.withSources()
        .forEach(step -> step.sources().forEach(s -> readers.merge(s, 1, Integer::sum)));
    return rebuild(
        last,
        Step::root,
        (receive, source) ->
            readers.getOrDefault(receive.source(), 0) > 1 || source.sink() instanceof Refuse
                ? new Receive(source, receive.columns())
                : new Project(
                    source.root(),
                    IntStream.range(0, source.columns().size())
                        .mapToObj(
                            i ->
                                new Output<Expr>(receive.columns().get(i), source.columns().get(i)))
                        .toList()));
  }

  private static Operator replaceReaders(Operator operator, Function<Receive, Operator> reader) {
    return operator instanceof Receive receive
        ? reader.apply(receive)
        : operator.mapInputs(input -> replaceReaders(input, reader));
  }
}
