package dev.waybill.sql;

import dev.waybill.sql.grammar.TsqlLexer;
import dev.waybill.sql.grammar.TsqlParser.BetweenTestContext;
import dev.waybill.sql.grammar.TsqlParser.ComparisonTestContext;
import dev.waybill.sql.grammar.TsqlParser.ExpressionContext;
import dev.waybill.sql.grammar.TsqlParser.InTestContext;
import dev.waybill.sql.grammar.TsqlParser.IsTestContext;
import dev.waybill.sql.grammar.TsqlParser.LikeTestContext;
import dev.waybill.sql.grammar.TsqlParser.ParenthesizedContext;
import dev.waybill.sql.grammar.TsqlParser.PredicateContext;
import dev.waybill.sql.grammar.TsqlParser.ScalarContext;
import dev.waybill.sql.grammar.TsqlParser.TestContext;
import dev.waybill.sql.tree.Condition;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Span;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Builds conditions, and refuses a value that stands where one is needed. */
final class ConditionBuilder {
  private final Leaves leaves;
  private final Depth depth;
  private final QueryBuilder queries;
  private final ExpressionBuilder values;

  ConditionBuilder(Leaves leaves, Depth depth, QueryBuilder queries, ExpressionBuilder values) {
    this.leaves = leaves;
    this.depth = depth;
    this.queries = queries;
    this.values = values;
  }

  Condition condition(ExpressionContext context) {
    int levels = context.getChildCount() == 1 ? 0 : 2;
    depth.descend(levels, leaves.span(context));
    List<Condition> alternatives = new ArrayList<>();
    List<Condition> terms = new ArrayList<>();
    Token start = context.start;
    for (int i = 0; i < context.getChildCount(); i += 2) {
      PredicateContext predicate = (PredicateContext) context.getChild(i);
      start = terms.isEmpty() ? predicate.start : start;
      terms.add(predicate(predicate));
      if (i + 1 == context.getChildCount()
          || ExpressionBuilder.symbol(context, i + 1).getType() == TsqlLexer.OR) {
        alternatives.add(
            terms.size() == 1
                ? terms.get(0)
                : new Condition.And(
                    List.copyOf(terms), leaves.span(start).through(leaves.span(predicate))));
        terms.clear();
      }
    }
    depth.ascend(levels);
    return alternatives.size() == 1
        ? alternatives.get(0)
        : new Condition.Or(List.copyOf(alternatives), leaves.span(context));
  }

  private Condition predicate(PredicateContext context) {
    Span span = leaves.span(context);
    List<TerminalNode> nots = context.NOT();
    if (nots.size() > Limits.NESTING) {
      throw ParseException.limit(span, "unary operators in a row", Limits.NESTING);
    }
    depth.descend(nots.size() + 1, span);
    Condition condition = positive(context);
    depth.ascend(nots.size() + 1);
    for (int i = nots.size() - 1; i >= 0; i--) {
      condition = new Condition.Not(condition, leaves.span(nots.get(i).getSymbol()).through(span));
    }
    return condition;
  }

  private Condition positive(PredicateContext context) {
    if (context.EXISTS() != null) {
      return new Condition.Exists(
          queries.subquery(context.subquery()),
          leaves.span(context.EXISTS().getSymbol()).through(leaves.span(context)));
    }
    Span span = leaves.span(context.scalar()).through(leaves.span(context));
    TestContext test = context.test();
    if (test != null) {
      Condition condition = test(values.scalar(context.scalar()), test, span);
      return test.getToken(TsqlLexer.NOT, 0) == null
          ? condition
          : new Condition.Not(condition, span);
    }
    if (ExpressionBuilder.alone(context.scalar()) instanceof ParenthesizedContext inner
        && inner.expression().size() == 1) {
      return condition(inner.expression(0));
    }
    // With its arrow to the left, a pattern parses as a function's argument.
    if (span.text().matches("(?is)MATCH\\s*\\(.*")) {
      throw Unsupported.graphSyntax(span, "MATCH");
    }
    throw ParseException.syntax(span, "expected a condition but found a value")
        .suggest("compare it with something, as in value = 1");
  }

  private Condition test(Expression value, TestContext context, Span span) {
    if (context instanceof ComparisonTestContext comparison) {
      Condition.Operator operator = operator(comparison.operator);
      if (comparison.subquery() == null) {
        return new Condition.Comparison(operator, value, values.scalar(comparison.scalar()), span);
      }
      Condition.Quantifier quantifier =
          comparison.ALL() == null ? Condition.Quantifier.ANY : Condition.Quantifier.ALL;
      return new Condition.Quantified(
          operator, quantifier, value, queries.subquery(comparison.subquery()), span);
    }
    if (context instanceof BetweenTestContext between) {
      return new Condition.Between(
          value, values.scalar(between.scalar(0)), values.scalar(between.scalar(1)), span);
    }
    if (context instanceof InTestContext in) {
      return in.subquery() == null
          ? new Condition.InList(value, values.scalars(in.scalar()), span)
          : new Condition.InQuery(value, queries.subquery(in.subquery()), span);
    }
    if (context instanceof LikeTestContext like) {
      return new Condition.Like(
          value, values.scalar(like.scalar(0)), values.optional(like.scalar(1)), span);
    }
    ScalarContext other = ((IsTestContext) context).scalar();
    return other == null
        ? new Condition.IsNull(value, span)
        : new Condition.IsDistinct(value, values.scalar(other), span);
  }

  private static Condition.Operator operator(Token token) {
    return switch (token.getType()) {
      case TsqlLexer.EQUAL -> Condition.Operator.EQUAL;
      case TsqlLexer.NOT_EQUAL -> Condition.Operator.NOT_EQUAL;
      case TsqlLexer.LESS -> Condition.Operator.LESS;
      case TsqlLexer.LESS_EQUAL -> Condition.Operator.LESS_OR_EQUAL;
      case TsqlLexer.GREATER -> Condition.Operator.GREATER;
      default -> Condition.Operator.GREATER_OR_EQUAL;
    };
  }
}
