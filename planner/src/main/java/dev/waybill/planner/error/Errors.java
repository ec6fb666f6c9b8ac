package dev.waybill.planner.error;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.Position;
import dev.waybill.plan.error.StatementException;
import dev.waybill.sql.Spelling;
import dev.waybill.sql.tree.Span;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** Failures that point into the user's text, and the suggestions that go with them. */
public final class Errors {
  private Errors() {}

  /** Where a span starts, marked to its end or the end of that line. */
  public static Position position(Span span) {
    String marked = span.text().lines().findFirst().orElse("");
    int length = Math.max(1, marked.codePointCount(0, marked.length()));
    int line = span.line();
    return new Position(
        span.source().name(), line, span.column(), length, span.source().line(line));
  }

  public static StatementException error(ErrorCode code, Span span, String message) {
    return new StatementException(code, message).at(position(span));
  }

  public static StatementException unsupported(Span span, String feature) {
    return error(ErrorCode.UNSUPPORTED, span, feature + " is not supported");
  }

  public static StatementException invalid(Span span, String message) {
    return error(ErrorCode.INVALID_QUERY, span, message);
  }

  public static StatementException invalidArgument(Span span, String message) {
    return error(ErrorCode.INVALID_ARGUMENT, span, message);
  }

  /** Does some work, and gives this place to a failure that has none. */
  public static <T> T at(Span span, Supplier<T> work) {
    try {
      return work.get();
    } catch (StatementException e) {
      throw e.at(position(span));
    }
  }

  /** The failure with a "did you mean", if a candidate is spelt nearly as the word is. */
  public static StatementException suggest(
      StatementException failure, String word, Collection<String> candidates) {
    // Every letter is one slip from every other, so a one-letter word suggests nothing.
    List<String> near = word.length() == 1 ? List.of() : Spelling.near(word, candidates);
    return near.isEmpty() ? failure : failure.withHint("did you mean " + near.get(0) + "?");
  }

  public static String count(int count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
