package dev.waybill.plan.function;

import static dev.waybill.plan.type.EngineSql.choose;
import static dev.waybill.plan.type.EngineSql.let;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * STRING_AGG. A primitive call's arguments are the value, the separator, and then each key of the
 * order with a bit that says whether it descends. It cannot be split, so a group's rows meet first.
 */
enum StringAggregate implements OrderedFunction, AggregatePrimitive {
  STRING_AGG;

  private static final int MOST_BYTES = 8000;

  @Override
  public String usage() {
    return "STRING_AGG(text, separator) [WITHIN GROUP (ORDER BY …)]";
  }

  @Override
  public String summary() {
    return "The values, with the separator between them. Past 8,000 bytes it is an error, unless the text is a `max` type.";
  }

  @Override
  public boolean analytic() {
    return false;
  }

  @Override
  public Expr bind(List<Expr> arguments, List<Key> order, Function<AggregateCall, Expr> compute) {
    Arguments.count(this, arguments, 2, 2);
    Expr value = arguments.get(0);
    Expr separator = arguments.get(1);
    if (Literal.isUntyped(value) || value.type().isBinary()) {
      throw Arguments.invalid(this, arguments, 0);
    }
    if (Literal.isUntyped(separator)) {
      separator = Literal.string("", value.type().collated().orElse(Collation.DEFAULT));
    }
    if (!value.type().isString() && separator.type().isString()) {
      value = Cast.implicit(value, SqlType.nvarchar(MOST_BYTES / 2, separator.type().collation()));
    }
    if (!separator.type().isString()
        || (separator.type().isUnicode() && !value.type().isUnicode())) {
      throw Arguments.invalid(this, arguments, 1);
    }
    Arguments.requireConstant(this, separator, "separator");
    List<Expr> bound = new ArrayList<>(List.of(value, separator));
    for (Key key : order) {
      if (!(key.value() instanceof Literal)) {
        bound.add(key.value());
        bound.add(Literal.of(SqlType.BIT, key.descending()));
      }
    }
    return compute.apply(new AggregateCall(this, bound, false));
  }

  @Override
  public SqlType type(List<Expr> arguments) {
    Arguments.require(arguments.size() >= 2 && arguments.size() % 2 == 0, this);
    SqlType text = arguments.get(0).type();
    Arguments.require(text.isString() && arguments.get(1).type().isString(), this);
    for (int i = 3; i < arguments.size(); i += 2) {
      Arguments.require(Arguments.constant(arguments.get(i), Boolean.class).isPresent(), this);
    }
    return TextTypes.longest(arguments.subList(0, 1));
  }

  /** The keys for people, or the same for the engine, where NULL comes first only when told. */
  private static String order(AggregateCall call, ExprWriter out) {
    boolean people = out.dialect() == Dialect.TSQL;
    StringJoiner keys = new StringJoiner(", ", "ORDER BY ", "").setEmptyValue("");
    for (int i = 2; i < call.arguments().size(); i += 2) {
      Expr key = call.arguments().get(i);
      boolean descending =
          Arguments.constant(call.arguments().get(i + 1), Boolean.class).orElseThrow();
      keys.add(
          people
              ? out.sql(key) + (descending ? " DESC" : "")
              : key.type().sortKey(out.operand(key))
                  + (descending ? " DESC NULLS LAST" : " NULLS FIRST"));
    }
    return keys.toString();
  }

  @Override
  public String sql(AggregateCall call, Rows rows, ExprWriter out) {
    Expr separator = call.arguments().get(1);
    String value = TextTypes.padded(call.arguments().get(0), out);
    String between = "coalesce(" + TextTypes.padded(separator, out) + ", '')";
    // The engine's separator must be one that it can fold. Any other goes before each value.
    String joined =
        separator instanceof Literal
            ? rows.apply("string_agg", value + ", " + between + " " + order(call, out))
            : "substring(%s, length(%s) + 1)"
                .formatted(
                    rows.apply("string_agg", between + " || " + value + ", '' " + order(call, out)),
                    between);
    if (call.type().length() == SqlType.MAX) {
      return joined;
    }
    String complaint =
        "the result of STRING_AGG is longer than 8,000 bytes; cast its values to a max type";
    return let(
        joined,
        x ->
            choose(
                "length(" + x + ") > " + call.type().length(),
                Failure.saying(ErrorCode.STRING_TRUNCATED, complaint),
                x));
  }

  @Override
  public String text(AggregateCall call, Rows rows, ExprWriter out) {
    String order = order(call, out);
    return rows.apply(name(), out.list(call.arguments().subList(0, 2)))
        + (order.isEmpty() ? "" : " WITHIN GROUP (" + order + ")");
  }

  @Override
  public Optional<AggregatePrimitive> merger() {
    return Optional.empty();
  }

  @Override
  public boolean repeatable(SqlType type) {
    return false;
  }
}
