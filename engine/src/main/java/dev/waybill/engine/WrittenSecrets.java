package dev.waybill.engine;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Declaration;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.Node;
import dev.waybill.sql.tree.Nodes;
import dev.waybill.sql.tree.Option;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.RoutineStatement;
import dev.waybill.sql.tree.Secret;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps secrets out of routines, whose text is stored in every later commit and backup. Unlike
 * masking, it must not take a column called password for one, nor text that is still to be joined
 * to a parameter.
 */
final class WrittenSecrets {
  private static final Pattern VARIABLE = Pattern.compile("(?i)@\\w*(password|pwd|secret)");

  /** A name in brackets, a string or a comment. */
  private static final Pattern UNPARSED =
      Pattern.compile("(?s)\\[[^]]*+]|((?:'[^']*+')++)|(--[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z))");

  /** In SQL, a connection string or a URL. A value that FORMATMESSAGE fills in is none. */
  private static final Pattern IN_TEXT =
      Pattern.compile(
          String.join(
              "|",
              "\\b(SECRET|OLD_PASSWORD|WITH\\s++PASSWORD)\\s*+=\\s*+N?''?(?!%s')[^']",
              "(^|[;?&'])\\s?(PASSWORD|PWD|SIG)=[^\\s;&'%@]",
              "://[^\\s/:@']*+:(?!%s@)[^\\s/@']++@"),
          Pattern.CASE_INSENSITIVE);

  private WrittenSecrets() {}

  /** Fails if the statement would store one. */
  static void refuse(Statement statement) {
    if (statement instanceof RoutineStatement.Create routine) {
      Optional<Span> secret =
          Nodes.within(routine).stream()
              .filter(WrittenSecrets::isSecret)
              .map(Node::span)
              .findFirst()
              .or(() -> inText(routine.span()));
      if (secret.isPresent()) {
        throw Errors.error(
                ErrorCode.INVALID_DEFINITION,
                secret.get(),
                routine.name().name().text()
                    + " holds a password or secret, which would be stored as it is written")
            .withHint("pass it as a parameter, and join it to the statement in dynamic SQL")
            .withoutExcerpt();
      }
    }
  }

  private static boolean isSecret(Node node) {
    if (node instanceof Option option) {
      return option.name().equals("SECRET") && isWritten(option.value());
    } else if (node instanceof Declaration variable) {
      return isSecret(variable.name().text(), variable.value());
    } else if (node instanceof Procedural.Assign set) {
      return isSecret(set.target().name(), set.value());
    } else if (node instanceof Procedural.Execute.Argument argument) {
      Identifier parameter = argument.parameter();
      return parameter != null && isSecret(parameter.text(), argument.value());
    }
    return node instanceof Secret;
  }

  private static boolean isSecret(String variable, @Nullable Expression value) {
    return VARIABLE.matcher(variable).matches() && isWritten(value);
  }

  /** One character is a flag, such as 'Y'. */
  private static boolean isWritten(@Nullable Expression value) {
    return value instanceof Expression.Literal literal
        && (literal.kind() == Expression.Literal.Kind.STRING
            || literal.kind() == Expression.Literal.Kind.NATIONAL_STRING)
        && literal.text().length() > 1;
  }

  private static Optional<Span> inText(Span routine) {
    return UNPARSED
        .matcher(routine.source().text())
        .region(routine.start(), routine.end())
        .results()
        .filter(part -> IN_TEXT.matcher(content(part)).find())
        .map(part -> new Span(routine.source(), part.start(), part.end()))
        .findFirst();
  }

  private static String content(MatchResult part) {
    String string = part.group(1);
    return string == null
        ? Objects.toString(part.group(2), "")
        : string.substring(1, string.length() - 1).replace("''", "'");
  }
}
