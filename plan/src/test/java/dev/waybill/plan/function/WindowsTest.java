package dev.waybill.plan.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Dialect;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.expr.Notation;
import dev.waybill.plan.function.Frame.Bound;
import dev.waybill.plan.function.Frame.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowsTest {
  /**
   * Rows 10, 20, 20 and 50, ordered by value. The last two columns are what the planner is told.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ROW_NUMBER      |              | 1, 2, 3, 4 :: bigint              | false | false
      RANK            |              | 1, 2, 2, 4 :: bigint              | false | true
      DENSE_RANK      |              | 1, 2, 2, 3 :: bigint              | false | true
      PERCENT_RANK    |              | 0.0, 0.3333333333333333, 0.3333333333333333, 1.0 :: float | false | true
      CUME_DIST       |              | 0.25, 0.75, 0.75, 1.0 :: float    | false | true
      NTILE 3         |              | 1, 1, 2, 3 :: bigint              | false | false
      NTILE 0         |              | error invalid_argument            | false | false
      NTILE NULL      |              | error invalid_argument            | false | false
      LAG v           |              | NULL, 10, 20, 20 :: int           | true  | false
      LAG v 0         |              | 10, 20, 20, 50 :: int             | true  | false
      LAG v NULL 0    |              | NULL, NULL, NULL, NULL :: int     | true  | false
      LAG v -1        |              | error invalid_argument            | true  | false
      LEAD v 2 7.9    |              | 20, 50, 7, 7 :: int               | false | false
      FIRST_VALUE v   |              | 10, 10, 10, 10 :: int             | false | false
      FIRST_VALUE v   | ROWS 1 2     | 20, 20, 50, NULL :: int           | true  | false
      LAST_VALUE v    |              | 10, 20, 20, 50 :: int             | false | false
      LAST_VALUE v    | ROWS 0 end   | 50, 50, 50, 50 :: int             | false | false
      SUM v           |              | 10, 50, 50, 100 :: int            | false | true
      SUM v           | ROWS start 0 | 10, 30, 50, 100 :: int            | false | false
      SUM v           | RANGE 0 end  | 100, 90, 90, 50 :: int            | false | true
      SUM v           | ROWS start end | 100, 100, 100, 100 :: int       | false | true
      SUM v           | ROWS -1 -2   | NULL, NULL, NULL, NULL :: int     | true  | false
      SUM 2000000000  |              | error arithmetic_overflow         | false | true
      AVG v           | ROWS -2 -1   | NULL, 10, 15, 20 :: int           | true  | false
      COUNT           | ROWS 1 1     | 1, 1, 1, 0 :: int                 | false | false
      MAX 'a'         | ROWS 1 1     | a, a, a, NULL :: varchar(1)       | true  | false
      STDEVP v        | ROWS 0 1     | 5.0, 0.0, 15.0, 0.0 :: float      | false | false
      """)
  void computes(String call, String frame, String expected, boolean nullable, boolean repeatable) {
    Column value = Table.of("10, 20, 20, 50").value();
    List<String> words = List.of(call.split(" "));
    List<Expr> arguments =
        words.stream().skip(1).map(word -> word.equals("v") ? value : Notation.expr(word)).toList();
    Optional<Frame> framed = Optional.ofNullable(frame).map(WindowsTest::frame);
    List<WindowCall> calls = new ArrayList<>();
    Function<WindowCall, Expr> compute =
        primitive -> {
          calls.add(Table.throughBytes(primitive.withFrame(framed), WindowCall.class));
          return new Column(calls.size(), "w", primitive.type());
        };
    Declaration function = Functions.named(words.get(0));
    Expr result =
        function instanceof AggregateFunction aggregate
            ? aggregate.bind(
                arguments,
                AggregateFunction.Quantifier.ALL,
                primitive -> compute.apply(WindowCall.of(primitive, framed)))
            : ((WindowFunction) function).bind(arguments, compute);

    String from =
        IntStream.range(0, calls.size())
            .mapToObj(i -> calls.get(i).sql(Table.writer(), "ORDER BY c0") + " AS c" + (i + 1))
            .collect(
                joining(
                    ", ", "(SELECT row_number() OVER (ORDER BY c0) AS n, ", " FROM t) ORDER BY n"));
    assertThat(Table.show(result, from)).isEqualTo(expected);
    assertThat(calls.get(0).nullable(Set.of(value))).as("nullable").isEqualTo(nullable);
    assertThat(calls.get(0).repeatable()).as("repeatable").isEqualTo(repeatable);
  }

  private static Frame frame(String text) {
    String[] words = text.split(" ", -1);
    return Frame.of(Unit.valueOf(words[0]), bound(words[1]), bound(words[2]));
  }

  private static Bound bound(String word) {
    return switch (word) {
      case "start" -> Bound.UNBOUNDED_PRECEDING;
      case "0" -> Bound.CURRENT_ROW;
      case "end" -> Bound.UNBOUNDED_FOLLOWING;
      default ->
          word.startsWith("-")
              ? new Bound(Bound.Kind.PRECEDING, -Long.parseLong(word))
              : new Bound(Bound.Kind.FOLLOWING, Long.parseLong(word));
    };
  }

  @ParameterizedTest
  @CsvSource({
    "RANGE -1 0, RANGE takes only UNBOUNDED and CURRENT ROW as its bounds",
    "ROWS 1 0, a frame cannot run from 1 FOLLOWING to CURRENT ROW",
    "ROWS 0 -1, a frame cannot run from CURRENT ROW to 1 PRECEDING",
    "ROWS end end, a frame cannot run from UNBOUNDED FOLLOWING to UNBOUNDED FOLLOWING",
    "ROWS start start, a frame cannot run from UNBOUNDED PRECEDING to UNBOUNDED PRECEDING",
    "ROWS 0 3000000000, a frame reaches at most 2147483647 rows"
  })
  void refusesFrames(String frame, String message) {
    assertThatThrownBy(() -> frame(frame))
        .isInstanceOf(StatementException.class)
        .hasMessage(message);
  }

  @Test
  void refusesDistinct() {
    AggregateCall distinct = new AggregateCall(Counts.COUNT_BIG, List.of(Literal.ofInt(1)), true);
    assertThatThrownBy(() -> WindowCall.of(distinct, Optional.empty()))
        .hasMessage("DISTINCT cannot be used with OVER");
  }

  @Test
  void readsAsTsql() {
    ExprWriter out = Table.writer(Dialect.TSQL);
    assertThat(WindowCall.rowNumber().sql(out, "")).isEqualTo("ROW_NUMBER() OVER ()");
    assertThat(
            WindowCall.of(AggregateCall.countRows(), Optional.of(frame("ROWS -2 0")))
                .sql(out, "ORDER BY x"))
        .isEqualTo("COUNT_BIG(*) OVER (ORDER BY x ROWS BETWEEN 2 PRECEDING AND CURRENT ROW)");
  }
}
