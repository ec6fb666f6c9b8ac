package dev.waybill.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.sql.Omission.Reason;
import dev.waybill.sql.grammar.TsqlLexer;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.Source;
import dev.waybill.sql.tree.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/**
 * Cuts out the statements that a project's objects can do without. They are known by their first
 * words and end where another statement begins, so the grammar need not know their options.
 */
final class Omissions {
  private static final Map<String, Reason> PHRASES = new HashMap<>();
  private static final int LONGEST_PHRASE = 4;

  /** The tokens of {@code MASKED WITH (FUNCTION = '…')}. */
  private static final int MASK_LENGTH = 7;

  static {
    addObjects(
        Reason.AZURE,
        "MASTER KEY, DATABASE SCOPED CREDENTIAL, CREDENTIAL, CERTIFICATE, SYMMETRIC KEY,"
            + " ASYMMETRIC KEY, COLUMN MASTER KEY, COLUMN ENCRYPTION KEY, WORKLOAD GROUP,"
            + " WORKLOAD CLASSIFIER");
    add(Reason.AZURE, "OPEN MASTER KEY, CLOSE MASTER KEY, ADD SENSITIVITY CLASSIFICATION");
    add(Reason.AZURE, "DROP SENSITIVITY CLASSIFICATION, ALTER DATABASE");
    addObjects(Reason.PRINCIPALS, "LOGIN, USER, ROLE");
    add(Reason.PRINCIPALS, "GRANT, DENY, REVOKE, ALTER AUTHORIZATION");
  }

  private static final Set<String> BEGINNINGS =
      Set.of(
          """
          ADD ALTER BEGIN BREAK CLOSE COMMIT CONTINUE COPY CREATE DBCC DECLARE DELETE DENY DROP ELSE END
          EXEC EXECUTE GRANT IF INSERT MERGE OPEN PRINT RAISERROR RENAME RETURN REVOKE ROLLBACK SELECT
          SET THROW TRUNCATE UPDATE USE WHILE"""
              .split("\\s+", -1));

  /** These look like beginnings, and go on with the statement. */
  private static final Set<String> CLAUSES =
      Set.of("ADD MEMBER", "DROP MEMBER", "ADD ENCRYPTION", "DROP ENCRYPTION", "GRANT OPTION");

  private static final Set<String> PERMITS = Set.of("GRANT", "DENY", "REVOKE");

  private final Leaves leaves;
  private final List<Token> tokens;

  private Omissions(Source source, List<Token> tokens) {
    this.leaves = new Leaves(source);
    this.tokens = tokens;
  }

  private static void add(Reason reason, String phrases) {
    Stream.of(phrases.split(", ", -1)).forEach(phrase -> PHRASES.put(phrase, reason));
  }

  private static void addObjects(Reason reason, String objects) {
    Stream.of("CREATE ", "ALTER ", "DROP ")
        .forEach(verb -> add(reason, verb + objects.replace(", ", ", " + verb)));
  }

  /** Parses the tokens between two semicolons. An empty block stands for each that is cut out. */
  static List<Piece> parse(Source source, List<Token> tokens, Consumer<Omission> omitted) {
    Omissions all = new Omissions(source, tokens);
    List<Piece> pieces = new ArrayList<>();
    List<Token> kept = new ArrayList<>();
    int at = 0;
    while (at < tokens.size()) {
      Optional<String> phrase = all.phrase(at);
      if (phrase.isPresent()) {
        int end = all.end(at, phrase.get());
        Span span = all.span(at, end);
        flush(source, kept, pieces);
        pieces.add(new Piece.Whole(new Procedural.Block(List.of(), span)));
        omitted.accept(new Omission(phrase.get(), requireNonNull(PHRASES.get(phrase.get())), span));
        at = end;
      } else if (all.namesOwner(at)) {
        omitted.accept(new Omission("AUTHORIZATION", Reason.PRINCIPALS, all.span(at, at + 2)));
        at += 2;
      } else if (all.masks(at)) {
        omitted.accept(new Omission("MASKED WITH", Reason.MASKS, all.span(at, at + MASK_LENGTH)));
        at += MASK_LENGTH;
      } else {
        kept.add(tokens.get(at++));
      }
    }
    flush(source, kept, pieces);
    return pieces;
  }

  /** Every schema is dbo's, so to say so changes nothing, in a project or in a script. */
  static List<Token> withoutDefaultOwner(Source source, List<Token> tokens) {
    Omissions all = new Omissions(source, tokens);
    List<Token> kept = new ArrayList<>();
    int at = 0;
    while (at < tokens.size()) {
      if (tokens.get(at).getType() == TsqlLexer.RESERVED
          && all.namesOwner(at)
          && all.span(at + 1, at + 2).text().matches("(?i)[\\[\"]?dbo[]\"]?")) {
        at += 2;
      } else {
        kept.add(tokens.get(at++));
      }
    }
    return kept;
  }

  private static void flush(Source source, List<Token> kept, List<Piece> pieces) {
    if (!kept.isEmpty()) {
      pieces.addAll(new StatementParser(source, new ArrayList<>(kept)).parse());
      kept.clear();
    }
  }

  private Optional<String> phrase(int start) {
    if (!BEGINNINGS.contains(words(start, 1))) {
      return Optional.empty();
    }
    return IntStream.iterate(LONGEST_PHRASE, length -> length > 0, length -> length - 1)
        .mapToObj(length -> words(start, length))
        .filter(PHRASES::containsKey)
        .findFirst();
  }

  /** Whether a mask in a column's definition begins here. */
  private boolean masks(int at) {
    return at > 0
        && at + MASK_LENGTH <= tokens.size()
        && tokens.get(at + MASK_LENGTH - 1).getType() == TsqlLexer.CLOSE
        && words(at, 5).equals("MASKED WITH ( FUNCTION =")
        && !words(at - 1, 1).equals("ADD");
  }

  private boolean namesOwner(int at) {
    return at >= 3
        && at + 1 < tokens.size()
        && words(at, 1).equals("AUTHORIZATION")
        && words(at - 3, 2).equals("CREATE SCHEMA");
  }

  private int end(int start, String phrase) {
    int at = start + phrase.split(" ", -1).length;
    // Permissions have the names of statements.
    while (PERMITS.contains(phrase) && at < tokens.size() && !words(at, 1).matches("TO|FROM")) {
      at++;
    }
    if (phrase.startsWith("DROP") && words(at, 2).equals("IF EXISTS")) {
      at += 2;
    }
    for (; at < tokens.size(); at++) {
      String word = words(at, 1);
      boolean clause =
          CLAUSES.contains(words(at, 2)) || (word.equals("SET") && phrase.equals("ALTER DATABASE"));
      boolean unclosed = tokens.get(at).getType() == TsqlLexer.UNCLOSED;
      if (unclosed || (BEGINNINGS.contains(word) && !clause)) {
        break;
      }
    }
    return at;
  }

  /** So many words, or as many as are left. */
  private String words(int start, int count) {
    return tokens.subList(start, Math.min(tokens.size(), start + count)).stream()
        .map(Keywords::upper)
        .collect(joining(" "));
  }

  private Span span(int start, int end) {
    return leaves.span(tokens.get(start)).through(leaves.span(tokens.get(end - 1)));
  }
}
