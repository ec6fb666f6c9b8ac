package dev.waybill.planner.bind;

import dev.waybill.catalog.Name;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.And;
import dev.waybill.plan.expr.Arithmetic;
import dev.waybill.plan.expr.Case;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Comparison;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Fail;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.function.AggregateCall;
import dev.waybill.plan.function.WindowCall;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Window;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Query;
import dev.waybill.sql.tree.Select;
import dev.waybill.sql.tree.Span;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Binds TOP and OFFSET. A number written out stays a limit, and anything else filters numbered
 * rows.
 */
final class RowLimits {
  private final Binding binding;
  private final Scope scope;
  private final Attachments subqueries;

  RowLimits(Binding binding, Scope scope) {
    this.binding = binding;
    this.scope = scope;
    this.subqueries = new Attachments(binding);
  }

  Selection apply(Selection rows, Select.@Nullable Top top, Query query) {
    Expression offset = query.offset();
    if (offset != null) {
      if (top != null) {
        throw Errors.invalid(top.span(), "TOP cannot be used with OFFSET")
            .withHint("use FETCH instead");
      }
      if (query.orderBy().isEmpty()) {
        throw Errors.invalid(offset.span(), "OFFSET needs an ORDER BY");
      }
      return page(rows, offset, query.fetch());
    }
    if (top == null) {
      return rows;
    }
    if (top.withTies() && query.orderBy().isEmpty()) {
      throw Errors.invalid(top.span(), "WITH TIES needs an ORDER BY");
    }
    WindowCall numbering = top.withTies() ? WindowCall.rank() : WindowCall.rowNumber();
    if (top.percent()) {
      return percent(rows, numbering, top.count());
    }
    Expr count = count(top.count(), "TOP", 0);
    return top.withTies() || written(count).isEmpty()
        ? filter(rows, numbering, place -> Comparison.of(Comparison.Op.LE, place, count))
        : new Selection(rows.input(), rows.items(), rows.order(), written(count));
  }

  private Selection page(Selection rows, Expression offset, @Nullable Expression fetch) {
    Expr skipped = count(offset, "OFFSET", 0);
    Expr fetched = fetch == null ? Literal.ofBigint(Long.MAX_VALUE) : count(fetch, "FETCH", 1);
    if (written(skipped).isEmpty() || written(fetched).isEmpty()) {
      return filter(
          rows,
          WindowCall.rowNumber(),
          place ->
              And.of(
                  List.of(
                      Comparison.of(Comparison.Op.GT, place, skipped),
                      Comparison.of(
                          Comparison.Op.LE,
                          Arithmetic.of(Arithmetic.Op.SUBTRACT, place, skipped),
                          fetched))));
    }
    long skip = written(skipped).orElseThrow();
    long take = written(fetched).orElseThrow();
    // Only the rows up to the page's end need numbering, and a limit finds those without a full
    // sort.
    OptionalLong end =
        take < Long.MAX_VALUE - skip ? OptionalLong.of(skip + take) : OptionalLong.empty();
    Selection first = new Selection(rows.input(), rows.items(), rows.order(), end);
    return skip == 0
        ? first
        : filter(
            first,
            WindowCall.rowNumber(),
            place -> Comparison.of(Comparison.Op.GT, place, skipped));
  }

  /**
   * T-SQL rounds the number of rows up, so a row is kept if those before it fall short of the
   * share.
   */
  private Selection percent(Selection rows, WindowCall numbering, Expression written) {
    Expr value = value(written, "TOP");
    Expr number =
        Errors.at(
            written.span(),
            () -> value.type().isExact() ? value : Cast.implicit(value, SqlType.FLOAT));
    Expr share =
        checked(number, 0, 100, "TOP PERCENT takes a number from 0 to 100", written.span());
    if (share instanceof Literal literal && literal.position().orElse(0) == 100) {
      return rows;
    }
    Column total = binding.ids.create("total", SqlType.BIGINT);
    Operator counted =
        new Window(
            rows.input(),
            List.of(),
            List.of(),
            List.of(
                new Output<>(total, WindowCall.of(AggregateCall.countRows(), Optional.empty()))));
    return filter(
        new Selection(counted, rows.items(), rows.order(), rows.limit()),
        numbering,
        place ->
            Comparison.of(
                Comparison.Op.LT,
                Arithmetic.of(
                    Arithmetic.Op.MULTIPLY,
                    Arithmetic.of(Arithmetic.Op.SUBTRACT, place, Literal.ofInt(1)),
                    Literal.ofInt(100)),
                Arithmetic.of(Arithmetic.Op.MULTIPLY, total, share)));
  }

  private Selection filter(Selection rows, WindowCall numbering, Function<Column, Expr> keep) {
    Column place = binding.ids.create(Name.fold(numbering.function().name()), SqlType.BIGINT);
    Operator numbered =
        new Window(rows.rows(), List.of(), rows.order(), List.of(new Output<>(place, numbering)));
    return new Selection(
        subqueries.filter(numbered, keep.apply(place)),
        rows.items(),
        rows.order(),
        OptionalLong.empty());
  }

  private Expr count(Expression written, String keyword, int least) {
    Expr value = value(written, keyword);
    String rule = keyword + " takes a whole number, " + least + " or more";
    if (!value.type().isExact() || value.type().scale() > 0) {
      throw Errors.invalidArgument(written.span(), rule);
    }
    return Cast.implicit(
        checked(value, least, Long.MAX_VALUE, rule, written.span()), SqlType.BIGINT);
  }

  private Expr value(Expression written, String keyword) {
    Expr value = new Expressions(binding, scope, Clause.of(keyword, subqueries)).bind(written);
    if (!value.deterministic()) {
      throw Errors.unsupported(
          written.span(), keyword + " of a value that changes from row to row");
    }
    return value;
  }

  /** A literal is checked now, and anything else when the query runs. */
  private static Expr checked(Expr number, long least, long most, String rule, Span span) {
    if (number instanceof Literal literal) {
      Range allowed = Range.of(BigDecimal.valueOf(least)).union(Range.of(BigDecimal.valueOf(most)));
      if (literal.exactPosition().map(Range::of).filter(allowed::contains).isEmpty()) {
        throw Errors.invalidArgument(span, rule);
      }
      return number;
    }
    Expr within =
        And.of(
            List.of(
                Comparison.of(Comparison.Op.GE, number, Literal.ofBigint(least)),
                Comparison.of(Comparison.Op.LE, number, Literal.ofBigint(most))));
    return new Case(
        List.of(new Case.When(within, number)),
        new Fail(ErrorCode.INVALID_ARGUMENT, rule, number.type()));
  }

  private static OptionalLong written(Expr count) {
    return count instanceof Literal literal
        ? literal.exactPosition().stream().mapToLong(BigDecimal::longValueExact).findFirst()
        : OptionalLong.empty();
  }
}
