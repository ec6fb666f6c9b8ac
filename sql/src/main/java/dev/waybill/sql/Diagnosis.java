package dev.waybill.sql;

import static java.util.stream.Collectors.joining;

import dev.waybill.sql.grammar.TsqlLexer;
import dev.waybill.sql.grammar.TsqlParser.AliasContext;
import dev.waybill.sql.grammar.TsqlParser.AssignmentContext;
import dev.waybill.sql.grammar.TsqlParser.InsertContext;
import dev.waybill.sql.grammar.TsqlParser.TableContext;
import dev.waybill.sql.tree.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/**
 * Turns the place where the parser stopped into an error that a person can act on. A guess at the
 * cause is tested by making the repair and seeing whether the parser then gets further.
 */
final class Diagnosis {
  private static final int LONGEST_PHRASE = 6;
  private static final Set<Integer> BEFORE_TABLE =
      Set.of(TsqlLexer.INSERT, TsqlLexer.INTO, TsqlLexer.UPDATE, TsqlLexer.DELETE);

  private static final Map<String, String> OTHER_DIALECTS =
      Map.of(
          "LIMIT", "write SELECT TOP n, or ORDER BY … OFFSET … FETCH",
          "||", "join strings with + or CONCAT",
          "::", "write CAST(value AS type)",
          "==", "compare with =",
          "&&", "write AND",
          "`", "put names in [brackets]",
          "ILIKE", "write LIKE; the collation decides whether case matters",
          "USING", "write the join's condition with ON",
          "NULLS", "NULLs sort first; to put them last, sort on a CASE");

  private final Leaves leaves;
  private final List<Token> tokens;
  private final RecognitionException failure;
  private final ToIntFunction<List<Token>> reach;

  /** The index of the token that did not parse, which is the number of tokens if they ran out. */
  private final int at;

  Diagnosis(
      Leaves leaves,
      List<Token> tokens,
      RecognitionException failure,
      ToIntFunction<List<Token>> reach) {
    this.leaves = leaves;
    this.tokens = tokens;
    this.failure = failure;
    this.reach = reach;
    this.at = failure.getOffendingToken().getTokenIndex();
  }

  ParseException explain(Optional<Token> unclosedParenthesis) {
    return unsupportedStatement()
        .or(this::graphSyntax)
        .or(this::unsupportedHere)
        .or(this::otherDialect)
        .or(this::reservedName)
        .or(this::unsupportedClause)
        .or(this::trailingComma)
        .or(this::misspelling)
        .or(
            () ->
                unclosedParenthesis
                    .filter(
                        open ->
                            open.getTokenIndex() < at
                                && (at == tokens.size() || expected().contains(TsqlLexer.CLOSE)))
                    .map(this::neverClosed))
        .orElseGet(this::unexpected);
  }

  private Optional<ParseException> unsupportedStatement() {
    return phrase(Unsupported.STATEMENTS, this::startsStatement);
  }

  private boolean startsStatement(int index) {
    // A word that is not reserved, such as ENABLE, is more likely a name unless it leads its line.
    if (type(index) == TsqlLexer.WORD
        && index > 0
        && span(index - 1).line() == span(index).line()) {
      return false;
    }
    if (word(index).equals("FETCH") && index > 0) {
      return false;
    }
    List<Token> trial = new ArrayList<>(tokens.subList(0, index));
    trial.add(new CommonToken(TsqlLexer.INSERT));
    return reach.applyAsInt(trial) > index;
  }

  private Optional<ParseException> unsupportedClause() {
    return phrase(Unsupported.CLAUSES, start -> true);
  }

  /** SQL Server's ways to query node and edge tables. */
  private Optional<ParseException> graphSyntax() {
    if (word(at).equals("$") && word(at + 1).matches("(NODE|EDGE|FROM|TO)_ID")) {
      Span column = span(at).through(span(at + 1));
      return Optional.of(Unsupported.graphSyntax(column, column.text()));
    }
    return IntStream.range(1, at)
        .filter(i -> word(i).equals("MATCH") && type(i + 1) == TsqlLexer.OPEN)
        .filter(i -> word(i - 1).matches("WHERE|AND") && word(i + 3).matches("[-<(]"))
        .mapToObj(i -> Unsupported.graphSyntax(span(i), "MATCH"))
        .findFirst();
  }

  /** What is known by its place, and not by a phrase. */
  private Optional<ParseException> unsupportedHere() {
    boolean variable = type(at) == TsqlLexer.VARIABLE;
    String feature = "";
    if (variable && type(at - 1) == TsqlLexer.RETURNS) {
      feature = "a multi-statement table-valued function";
    } else if (variable
        && (type(at - 1) == TsqlLexer.SET || failure.getCtx() instanceof AssignmentContext)) {
      feature = "assigning to a variable in UPDATE";
    } else if ((variable
            && (failure.getCtx() instanceof TableContext || BEFORE_TABLE.contains(type(at - 1))))
        || (type(at) == TsqlLexer.TABLE
            && (type(at - 1) == TsqlLexer.VARIABLE || type(at - 2) == TsqlLexer.VARIABLE))) {
      feature = "a table variable";
    } else if (word(at).equals("{")) {
      feature = "an ODBC escape";
    } else if (word(at).matches("[<>]") && (type(at - 1) == type(at) || type(at + 1) == type(at))) {
      feature = "a bit shift";
    } else if (word(at).equals("$") && word(at + 1).equals("PARTITION")) {
      feature = "$PARTITION";
    } else if (type(at) == TsqlLexer.IDENTITY && expected().contains(TsqlLexer.CASE)) {
      feature = "the function IDENTITY";
    } else if (type(at) == TsqlLexer.WORD && type(at + 1) == TsqlLexer.COLON) {
      feature = "a label";
    } else if (type(at) == TsqlLexer.INDEX
        && type(at - 1) == TsqlLexer.COMMA
        && Keywords.isNameType(type(at + 1))
        && (type(at + 2) == TsqlLexer.CLUSTERED || type(at + 2) == TsqlLexer.NONCLUSTERED)) {
      feature = "an index among a table's columns";
    } else if (IntStream.range(1, at)
        .anyMatch(
            i ->
                word(i).equals("PREDICT")
                    && type(i + 1) == TsqlLexer.OPEN
                    && word(i + 2).equals("MODEL"))) {
      feature = "PREDICT";
    } else if (word(at + 1).equals("DISTRIBUTED_AGG")) {
      feature = "the hint DISTRIBUTED_AGG";
    } else if (type(at - 1) == TsqlLexer.DECLARE && word(at + 1).equals("CURSOR")) {
      feature = "a cursor";
    } else if (word(at).startsWith("EXEC") && failure.getCtx() instanceof InsertContext) {
      feature = "INSERT … EXEC";
    }
    return Optional.of(feature)
        .filter(name -> !name.isEmpty())
        .map(name -> ParseException.unsupported(span(at), name));
  }

  /** The first of the phrases that the parser stopped in or just after. */
  private Optional<ParseException> phrase(List<String> phrases, IntPredicate mayStartAt) {
    for (int start = Math.max(0, at - LONGEST_PHRASE); start <= at; start++) {
      for (String phrase : phrases) {
        List<String> words = List.of(phrase.split(" ", -1));
        int end = start + words.size();
        if (end >= at
            && IntStream.range(start, end).mapToObj(this::word).toList().equals(words)
            && mayStartAt.test(start)) {
          return Optional.of(
              ParseException.unsupported(span(start).through(span(end - 1)), phrase));
        }
      }
    }
    return Optional.empty();
  }

  private Optional<ParseException> otherDialect() {
    // USING and its parenthesis parse as an alias and the start of a hint.
    int first = word(at - 2).equals("USING") && type(at - 1) == TsqlLexer.OPEN ? at - 2 : at - 1;
    for (int index = at; index >= first; index--) {
      String advice = OTHER_DIALECTS.get(word(index));
      if (advice != null
          && (index != at - 1 || type(at) != TsqlLexer.WORD || word(index).equals("ILIKE"))) {
        return Optional.of(
            ParseException.syntax(span(index), "T-SQL has no " + word(index)).suggest(advice));
      }
    }
    return Optional.empty();
  }

  private Optional<ParseException> reservedName() {
    // The parser may take the word in its reserved sense, and stop only at the next.
    for (int index = at; index >= at - 1; index--) {
      if (Keywords.isReservedType(type(index)) && standsForName(index)) {
        String text = tokens.get(index).getText();
        return Optional.of(
            ParseException.syntax(span(index), word(index) + " is a reserved word")
                .suggest("to use it as a name, write [" + text + "]"));
      }
    }
    return Optional.empty();
  }

  private boolean standsForName(int index) {
    boolean namePlace =
        switch (type(index - 1)) {
          case TsqlLexer.COMMA,
              TsqlLexer.DOT,
              TsqlLexer.OPEN,
              TsqlLexer.AS,
              TsqlLexer.SELECT,
              TsqlLexer.FROM,
              TsqlLexer.JOIN,
              TsqlLexer.TABLE,
              TsqlLexer.VIEW,
              TsqlLexer.INTO,
              TsqlLexer.BY,
              TsqlLexer.WHERE,
              TsqlLexer.AND,
              TsqlLexer.OR,
              TsqlLexer.ON ->
              true;
          default -> false;
        };
    // "SELECT a, FROM t" would parse with FROM as a column and t as its alias.
    boolean startsClause =
        type(index) == TsqlLexer.FROM
            && (Keywords.isNameType(type(index + 1)) || type(index + 1) == TsqlLexer.QUERY_OPEN);
    boolean called =
        type(index + 1) == TsqlLexer.OPEN
            && type(index - 1) != TsqlLexer.TABLE
            && type(index - 1) != TsqlLexer.INTO;
    return namePlace
        && !startsClause
        && !called
        && !word(index).equals("CURRENT_DATE")
        && reachWith(index, TsqlLexer.WORD) > at + 1;
  }

  private Optional<ParseException> trailingComma() {
    if (type(at - 1) != TsqlLexer.COMMA) {
      return Optional.empty();
    }
    List<Token> trial = new ArrayList<>(tokens);
    trial.remove(at - 1);
    return reach.applyAsInt(trial) >= at
        ? Optional.of(
            ParseException.syntax(span(at - 1), "nothing follows this comma").suggest("remove it"))
        : Optional.empty();
  }

  /** Looks back as well, because a misspelt keyword often parses as a name or an alias. */
  private Optional<ParseException> misspelling() {
    ParseException best = null;
    int furthest = at + 1;
    for (int index = at; index >= at - 2; index--) {
      if (type(index) != TsqlLexer.WORD || word(index).length() < 2) {
        continue;
      }
      for (String keyword : Spelling.near(word(index), Keywords.all())) {
        int reached = reachWith(index, Keywords.type(keyword));
        if (reached > furthest) {
          furthest = reached;
          best =
              ParseException.syntax(span(index), "unexpected " + describe(index))
                  .suggest("did you mean " + keyword + "?");
        }
      }
    }
    return Optional.ofNullable(best);
  }

  private ParseException neverClosed(Token open) {
    return ParseException.syntax(leaves.span(open), "this parenthesis is never closed")
        .suggest("add its )");
  }

  private ParseException unexpected() {
    String wanted = wanted();
    ParseException error =
        ParseException.syntax(
            span(at),
            wanted.isEmpty()
                ? "unexpected " + describe(at)
                : "expected " + wanted + " but found " + describe(at));
    if (failure.getCtx() instanceof AliasContext && type(at - 1) == TsqlLexer.CLOSE) {
      return error.suggest("a derived table needs an alias: add AS and a name");
    }
    if (type(at) >= TsqlLexer.EQUAL
        && type(at) <= TsqlLexer.GREATER_EQUAL
        && reachWith(at, TsqlLexer.PLUS) > at + 1) {
      return error.suggest(ExpressionBuilder.CONDITION_AS_VALUE);
    }
    return error;
  }

  private String wanted() {
    IntervalSet expected = expected();
    if (expected.contains(Token.EOF)) {
      return at == 0 ? "a statement" : "";
    }
    if (expected.contains(TsqlLexer.CASE)) {
      return "an expression";
    }
    if (expected.contains(TsqlLexer.WORD)) {
      return "a name";
    }
    if (expected.contains(TsqlLexer.SELECT)) {
      return "a query";
    }
    return expected.size() > 4
        ? ""
        : expected.toList().stream().map(Diagnosis::name).distinct().collect(joining(" or "));
  }

  /** What could have come next, or nothing if the parser only knows that for an earlier token. */
  private IntervalSet expected() {
    boolean lookedAhead =
        failure instanceof NoViableAltException choice
            && choice.getStartToken().getTokenIndex() != at;
    return lookedAhead ? new IntervalSet() : failure.getExpectedTokens();
  }

  private static String name(int type) {
    return switch (type) {
      case TsqlLexer.QUERY_OPEN -> "a query in parentheses";
      case TsqlLexer.STRING -> "a string";
      case TsqlLexer.INTEGER -> "a whole number";
      default -> TsqlLexer.VOCABULARY.getDisplayName(type);
    };
  }

  private String describe(int index) {
    return switch (type(index)) {
      case Token.EOF -> "end of statement";
      case TsqlLexer.STRING -> "a string";
      case TsqlLexer.QUOTED -> "a quoted name";
      default ->
          word(index).length() > Limits.IDENTIFIER_LENGTH
              ? "a long word"
              : "'" + tokens.get(index).getText() + "'";
    };
  }

  private int reachWith(int index, int type) {
    List<Token> trial = new ArrayList<>(tokens);
    trial.set(index, new CommonToken(type));
    return reach.applyAsInt(trial);
  }

  private int type(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index).getType() : Token.EOF;
  }

  private String word(int index) {
    return type(index) == Token.EOF ? "" : Keywords.upper(tokens.get(index));
  }

  private Span span(int index) {
    if (index < tokens.size()) {
      return leaves.span(tokens.get(index));
    }
    Span last = leaves.span(tokens.get(tokens.size() - 1));
    return new Span(last.source(), last.end(), last.end());
  }
}
