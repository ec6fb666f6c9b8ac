package dev.waybill.planner.bind;

import dev.waybill.catalog.Name;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.function.AggregateFunction;
import dev.waybill.plan.function.Declaration;
import dev.waybill.plan.function.FunctionContext;
import dev.waybill.plan.function.Functions;
import dev.waybill.plan.function.IgnoringNulls;
import dev.waybill.plan.function.Named;
import dev.waybill.plan.function.OrderedFunction;
import dev.waybill.plan.function.ScalarFunction;
import dev.waybill.plan.function.WindowCall;
import dev.waybill.plan.function.WindowFunction;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Binds a call of a scalar, aggregate or window function. */
final class Calls {
  private static final String AGGREGATED = "an aggregate's argument";

  private final Binding binding;
  private final Scope scope;
  private final Clause clause;

  Calls(Binding binding, Scope scope, Clause clause) {
    this.binding = binding;
    this.scope = scope;
    this.clause = clause;
  }

  Expr bind(Expression.Call call) {
    ObjectName written = call.function();
    if (written.schema() != null || written.database() != null) {
      return userDefined(call);
    }
    String name = written.name().text().toUpperCase(Locale.ROOT);
    if (name.equals("GROUPING") || name.equals("GROUPING_ID")) {
      return grouping(name, call);
    }
    Optional<SessionValue> state = SessionValue.named(name);
    if (state.isPresent()) {
      requirePlain(name, call);
      if (!call.arguments().isEmpty()) {
        throw Errors.invalidArgument(call.span(), name + " takes no arguments");
      }
      return state.get().in(binding);
    }
    Declaration function = find(written.name());
    if (call.nulls() != null && !IgnoringNulls.appliesTo(function)) {
      throw Errors.invalid(call.span(), name + " does not take " + call.nulls() + " NULLS");
    }
    if (function instanceof OrderedFunction ordered) {
      return ordered(ordered, call);
    }
    if (!call.withinGroup().isEmpty()) {
      throw Errors.invalid(call.withinGroup().get(0).span(), name + " does not take WITHIN GROUP");
    }
    if (function instanceof AggregateFunction aggregate) {
      return aggregate(aggregate, call);
    }
    if (function instanceof WindowFunction window) {
      return window(window, call);
    }
    if (call.star() && name.endsWith("CHECKSUM")) {
      requireNoWindow(name, call);
      List<Expr> row = scope.expand(null, call.span()).stream().map(Selection.Item::value).toList();
      return ((ScalarFunction) function).bind(row, context());
    }
    requirePlain(name, call);
    return scalar((ScalarFunction) function, call);
  }

  private Expr userDefined(Expression.Call call) {
    requirePlain(call.function().span().text(), call);
    if (clause.name().equals("a CHECK")) {
      // Altering the function would leave rows that break the constraint.
      throw Errors.unsupported(call.function().span(), "a user-defined function in a CHECK");
    }
    return new UserFunctions(binding).scalar(call, new Expressions(binding, scope, clause));
  }

  /** Fails if T-SQL has a function of this name, and Waybill does not. */
  static void refuseIfInTsql(Identifier name) {
    try {
      var unused = find(name);
    } catch (StatementException e) {
      if (e.code() == ErrorCode.UNSUPPORTED) {
        throw e;
      }
    }
  }

  private static Declaration find(Identifier name) {
    try {
      return Functions.named(name.text());
    } catch (StatementException e) {
      StatementException placed = e.at(Errors.position(name.span()));
      throw e.code() == ErrorCode.UNKNOWN_FUNCTION && e.hint().isEmpty()
          ? Errors.suggest(placed, name.text(), Functions.names())
          : placed;
    }
  }

  private static void requirePlain(String name, Expression.Call call) {
    requireNoWindow(name, call);
    requireValues(name, call);
  }

  private static void requireNoWindow(String name, Expression.Call call) {
    Window over = call.over();
    if (over != null) {
      throw Errors.invalid(over.span(), name + " does not take OVER");
    }
  }

  private static void requireValues(String name, Expression.Call call) {
    if (call.distinct() || call.star()) {
      throw Errors.invalid(
          call.span(), name + " does not take " + (call.star() ? "*" : "DISTINCT"));
    }
  }

  private Expr scalar(ScalarFunction function, Expression.Call call) {
    Expressions expressions = new Expressions(binding, scope, clause);
    Collation collation = binding.catalog.collation();
    List<Expr> arguments = new ArrayList<>();
    for (Expression argument : call.arguments()) {
      if (function.datePartArgument().orElse(-1) != arguments.size()) {
        arguments.add(expressions.bind(argument));
      } else if (argument instanceof Expression.Column keyword && keyword.table() == null) {
        arguments.add(Literal.string(keyword.name().text(), collation));
      } else {
        throw Errors.invalidArgument(
                argument.span(), function.name() + " takes the name of a date part here")
            .withHint("write a word such as day, without quotes");
      }
    }
    return function.bind(arguments, context());
  }

  private FunctionContext context() {
    return new FunctionContext(
        binding.catalog.collation(),
        binding.occasion,
        binding.caller.own().user().name(),
        binding.facts,
        binding.caller.variables().dates().firstDay());
  }

  private Expr aggregate(AggregateFunction function, Expression.Call call) {
    if (call.arguments().isEmpty() && !call.star()) {
      throw Errors.invalidArgument(call.span(), function.name() + " needs an argument")
          .withHint("write " + function.usage());
    }
    AggregateFunction.Quantifier quantifier =
        call.distinct() ? AggregateFunction.Quantifier.DISTINCT : AggregateFunction.Quantifier.ALL;
    Window over = call.over();
    if (over != null) {
      Windows.Over window = over(over, call);
      return function.bind(
          window.expressions().bindAll(call.arguments()), quantifier, overWindow(window, call));
    }
    List<Expr> arguments = ofRows(AGGREGATED).bindAll(call.arguments());
    return function.bind(arguments, quantifier, overGroups(arguments, call));
  }

  private Function<AggregateCall, Expr> overGroups(List<Expr> arguments, Expression.Call call) {
    if (scope.onlyOuter(arguments)) {
      throw Errors.unsupported(call.span(), "an aggregate of an outer query's columns alone")
          .withHint("compute it in the outer query, as a column of a derived table");
    }
    Groups groups = clause.groups("an aggregate", call.span());
    return part -> groups.compute(part, name(part.function(), part.arguments(), call));
  }

  private Function<AggregateCall, Expr> overWindow(Windows.Over window, Expression.Call call) {
    return part ->
        window.compute(
            WindowCall.of(part, Optional.empty()), name(part.function(), part.arguments(), call));
  }

  private Expr ordered(OrderedFunction function, Expression.Call call) {
    Window over = call.over();
    if (!function.analytic()) {
      requirePlain(function.name(), call);
      List<Expr> arguments = ofRows(AGGREGATED).bindAll(call.arguments());
      return function.bind(arguments, order(call, ofRows(AGGREGATED)), overGroups(arguments, call));
    }
    requireValues(function.name(), call);
    if (over == null || !over.orderBy().isEmpty()) {
      throw Errors.invalid(call.span(), function.name() + " needs OVER, without an ORDER BY")
          .withHint("write " + function.usage() + " OVER (), or OVER (PARTITION BY …)");
    }
    Windows.Over window = over(over, call);
    return function.bind(
        window.expressions().bindAll(call.arguments()),
        order(call, window.expressions()),
        overWindow(window, call));
  }

  private static List<OrderedFunction.Key> order(Expression.Call call, Expressions expressions) {
    List<OrderedFunction.Key> keys = new ArrayList<>();
    for (var key : call.withinGroup()) {
      OrderBy.refuseConstant(key.value());
      keys.add(new OrderedFunction.Key(expressions.bind(key.value()), key.descending()));
    }
    return keys;
  }

  private Expr window(WindowFunction function, Expression.Call call) {
    requireValues(function.name(), call);
    Window over = call.over();
    if (over == null || (function.requiresOrder() && over.orderBy().isEmpty())) {
      throw Errors.invalid(
              call.span(),
              function.name()
                  + " needs OVER"
                  + (function.requiresOrder() ? " with an ORDER BY" : ""))
          .withHint("for no particular order, write OVER (ORDER BY (SELECT NULL))");
    }
    Window.Frame frame = over.frame();
    if (frame != null && !function.allowsFrame()) {
      throw Errors.invalid(frame.span(), function.name() + " does not take " + frame.unit());
    }
    Windows.Over window = over(over, call);
    List<Expr> arguments = window.expressions().bindAll(call.arguments());
    for (int i = 0; i < arguments.size(); i++) {
      if (!function.allowsVaryingArguments() && window.varies(arguments.get(i))) {
        throw Errors.invalidArgument(
                call.arguments().get(i).span(),
                function.name() + " takes a value that is the same throughout a partition")
            .withHint("use a constant, a subquery, or a column of its PARTITION BY");
      }
    }
    return function.bind(
        arguments,
        typed -> {
          WindowCall part =
              typed.withArguments(
                  typed.arguments().stream().map(binding.dateFormat::apply).toList());
          return window.compute(
              call.nulls() == Expression.Call.Nulls.IGNORE ? IgnoringNulls.of(part) : part,
              name(part.function(), part.arguments(), call));
        });
  }

  private Windows.Over over(Window over, Expression.Call call) {
    return clause.windows(call.span()).over(over, scope, clause.groups());
  }

  private Expr grouping(String name, Expression.Call call) {
    requirePlain(name, call);
    Groups groups = clause.groups(name, call.span());
    boolean single = name.equals("GROUPING");
    int most = single ? 1 : Integer.SIZE - 1;
    if (call.arguments().isEmpty() || call.arguments().size() > most) {
      throw Errors.invalidArgument(
          call.span(),
          name
              + " takes "
              + (single ? "one key" : "from 1 to " + most + " keys")
              + " of the GROUP BY");
    }
    List<Integer> keys = new ArrayList<>();
    for (Expr argument : ofRows(name).bindAll(call.arguments())) {
      Span span = call.arguments().get(keys.size()).span();
      keys.add(
          groups
              .position(argument)
              .orElseThrow(() -> Errors.invalid(span, name + " takes only keys of the GROUP BY")));
    }
    return groups.grouping(
        new Groups.Absence(keys, single ? SqlType.TINYINT : SqlType.INT),
        name.toLowerCase(Locale.ROOT));
  }

  /** Binds over the rows before they are grouped. */
  private Expressions ofRows(String place) {
    return new Expressions(binding, scope.ungrouped(), Clause.refusingSubqueries(place));
  }

  /** The call's alias, unless this is only a part of it, as a sum is of an average. */
  private String name(Named primitive, List<Expr> arguments, Expression.Call call) {
    String stem = Name.fold(primitive.name()).replace("_big", "");
    String alias = scope.alias(call);
    if (!alias.isEmpty() && Name.fold(call.function().name().text()).startsWith(stem)) {
      return alias;
    }
    return stem
        + arguments.stream()
            .flatMap(argument -> argument.columns().stream())
            .findFirst()
            .map(column -> "_" + column.name())
            .orElse("");
  }
}
