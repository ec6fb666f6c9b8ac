package dev.waybill.plan.expr;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.Spelling;
import dev.waybill.plan.type.SqlType;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A parsed pattern of LIKE, which the engine matches as its own LIKE or as a regular expression.
 */
final class LikePattern {
  /** What a value may have after the part that the pattern matches. */
  enum Tail {
    EXACT,
    SPACES
  }

  private sealed interface Part {}

  private record Plain(int character) implements Part {}

  private record Wildcard(char symbol) implements Part {}

  /** What stands between brackets. An empty set matches nothing. */
  private record OneOf(String members) implements Part {}

  private static final Part ANY = new Wildcard('%');
  private static final int NO_ESCAPE = -1;

  /** Every Latin letter with a common accent is below this. */
  private static final int LATIN = 0x250;

  private static final int LONGEST_LISTED_RANGE = 1024;

  private static final EngineFunction REGEX =
      new EngineFunction.Scalar(
          "waybill_like_regex",
          List.of("VARCHAR", "BOOLEAN", "VARCHAR", "VARCHAR", "VARCHAR"),
          "VARCHAR",
          arguments -> {
            try {
              return parse(
                      (String) arguments[0],
                      Optional.of((String) arguments[2]).filter(unused -> (Boolean) arguments[1]))
                  .regex(
                      Collation.named((String) arguments[3]), Tail.valueOf((String) arguments[4]));
            } catch (StatementException e) {
              throw Failure.inEngine(e.code(), e.getMessage());
            }
          });

  /** Turns patterns that differ from row to row into regular expressions. */
  @AutoService(EngineFunction.Library.class)
  public static final class Functions implements EngineFunction.Library {
    @Override
    public List<EngineFunction> functions() {
      return List.of(REGEX);
    }
  }

  private final List<Part> parts;

  private LikePattern(List<Part> parts) {
    this.parts = parts;
  }

  static int escapeCharacter(String escape) {
    if (escape.codePointCount(0, escape.length()) != 1) {
      throw new StatementException(
          ErrorCode.INVALID_ARGUMENT, "ESCAPE takes one character, not '" + escape + "'");
    }
    return escape.codePointAt(0);
  }

  /** A pattern that ends inside brackets or after its escape matches nothing. */
  static LikePattern parse(String pattern, Optional<String> escape) {
    int escaping = escape.map(LikePattern::escapeCharacter).orElse(NO_ESCAPE);
    List<Part> parts = new ArrayList<>();
    for (var rest = pattern.codePoints().iterator(); rest.hasNext(); ) {
      int next = rest.nextInt();
      if (next == escaping) {
        parts.add(rest.hasNext() ? new Plain(rest.nextInt()) : new OneOf(""));
      } else if (next == '[') {
        parts.add(brackets(rest, escaping));
      } else {
        parts.add(next == '%' || next == '_' ? new Wildcard((char) next) : new Plain(next));
      }
    }
    return new LikePattern(parts);
  }

  private static Part brackets(PrimitiveIterator.OfInt rest, int escaping) {
    StringBuilder members = new StringBuilder();
    while (rest.hasNext()) {
      int next = rest.nextInt();
      if (next == ']') {
        return new OneOf(members.toString());
      }
      members.appendCodePoint(next == escaping && rest.hasNext() ? rest.nextInt() : next);
    }
    return new OneOf("");
  }

  static String regexSql(String pattern, Optional<String> escape, Collation collation, Tail tail) {
    return REGEX.call(
        pattern,
        escape.isPresent() ? "TRUE" : "FALSE",
        escape.orElse("''"),
        EngineSql.quote(collation.name()),
        EngineSql.quote(tail.name()));
  }

  /** The engine's own LIKE, which is faster, where it gives the same answers. */
  Optional<String> asLike(SqlType type, Spelling spelling, String value, Tail tail) {
    StringBuilder like = new StringBuilder();
    Part lastSingle = new Plain('.');
    for (Part part : parts) {
      if (part instanceof Wildcard wildcard) {
        like.append(wildcard.symbol);
      } else if (part instanceof Plain plain && plain.character != '%' && plain.character != '_') {
        like.appendCodePoint(plain.character);
      } else {
        return Optional.empty();
      }
      lastSingle = part.equals(ANY) ? lastSingle : part;
    }
    Collation collation = type.collation();
    boolean open = !parts.isEmpty() && parts.get(parts.size() - 1).equals(ANY);
    boolean endsSolid = lastSingle instanceof Plain plain && plain.character != ' ';
    String subject;
    if (open || tail == Tail.EXACT) {
      subject = spelling.fold(collation, open && endsSolid ? value : type.padded(value));
    } else if (endsSolid) {
      subject = spelling.equalityKey(type, value);
    } else {
      return Optional.empty();
    }
    return (collation.binary()
            ? Optional.of(like.toString())
            : collation.foldAscii(like.toString()))
        .map(pattern -> subject + " LIKE " + EngineSql.quote(pattern));
  }

  /** It goes back only to the last %, where a regular expression could take exponential time. */
  Predicate<String> matcher() {
    List<Pattern> singles =
        parts.stream()
            .map(
                part ->
                    Pattern.compile(
                        new LikePattern(List.of(part)).regex(Collation.BINARY, Tail.EXACT)))
            .toList();
    return text -> {
      int[] characters = text.codePoints().toArray();
      int part = 0;
      int at = 0;
      int afterAny = -1;
      int retry = 0;
      while (at < characters.length) {
        if (part < parts.size() && parts.get(part).equals(ANY)) {
          afterAny = ++part;
          retry = at;
        } else if (part < parts.size()
            && singles.get(part).matcher(Character.toString(characters[at])).matches()) {
          part++;
          at++;
        } else if (afterAny < 0) {
          return false;
        } else {
          part = afterAny;
          at = ++retry;
        }
      }
      return parts.stream().skip(part).allMatch(ANY::equals);
    };
  }

  /** The regular expression, which is then folded as the value is. So its syntax is lower case. */
  String regex(Collation collation, Tail tail) {
    StringBuilder regex = new StringBuilder("(?s)");
    for (Part part : parts) {
      if (part instanceof Plain plain) {
        regex.append(quoted(plain.character, collation));
      } else if (part instanceof OneOf set) {
        regex.append(characterClass(set.members, collation));
      } else {
        regex.append(part.equals(ANY) ? ".*" : ".");
      }
    }
    return regex + (tail == Tail.SPACES ? " *" : "");
  }

  private static String characterClass(String members, Collation collation) {
    boolean negated = members.startsWith("^");
    int[] listed = members.codePoints().skip(negated ? 1 : 0).toArray();
    StringBuilder set = new StringBuilder();
    int i = 0;
    while (i < listed.length) {
      boolean isRange = i + 2 < listed.length && listed[i + 1] == '-';
      set.append(
          isRange ? range(listed[i], listed[i + 2], collation) : quoted(listed[i], collation));
      i += isRange ? 3 : 1;
    }
    if (set.isEmpty()) {
      return negated ? "." : "[^\\x{0}-\\x{10ffff}]";
    }
    return (negated ? "[^" : "[") + set + "]";
  }

  /** Between Latin letters a range follows the collation, so that [a-z] has é. */
  private static String range(int first, int last, Collation collation) {
    IntStream members;
    if (!collation.binary() && isLatin(first, collation) && isLatin(last, collation)) {
      members =
          IntStream.range('A', LATIN)
              .filter(
                  c ->
                      isLatin(c, collation)
                          && rank(first, collation) <= rank(c, collation)
                          && rank(c, collation) <= rank(last, collation));
    } else if (last - first > LONGEST_LISTED_RANGE || (collation.binary() && first <= last)) {
      return "\\x{" + Integer.toHexString(first) + "}-\\x{" + Integer.toHexString(last) + "}";
    } else {
      members = IntStream.rangeClosed(first, last);
    }
    return members.mapToObj(c -> quoted(c, collation)).collect(joining());
  }

  private static boolean isLatin(int character, Collation collation) {
    int base = base(character, collation);
    return character < LATIN && base >= 'a' && (base <= 'z' || afterZ(character, collation) >= 0);
  }

  private static int afterZ(int character, Collation collation) {
    return collation.lettersAfterZ().indexOf(Character.toLowerCase(character));
  }

  private static int base(int character, Collation collation) {
    int own = afterZ(character, collation);
    return own >= 0
        ? 'z' + 1 + own
        : Character.toLowerCase(
            Normalizer.normalize(Character.toString(character), Normalizer.Form.NFD).charAt(0));
  }

  /** By letter, then accent, then case. */
  private static int rank(int letter, Collation collation) {
    int accent = collation.ignoresAccents() || letter < 0x80 ? 0 : Character.toLowerCase(letter);
    int upper = !collation.ignoresCase() && Character.isUpperCase(letter) ? 1 : 0;
    return (base(letter, collation) << 17) | (accent << 1) | upper;
  }

  private static String quoted(int character, Collation collation) {
    // Folding would turn a full-width bracket into syntax.
    int usual =
        collation.ignoresWidth() && character >= 0xFF01 && character <= 0xFF5E
            ? character - 0xFEE0
            : character;
    return usual < 0x80 && !Character.isLetterOrDigit(usual)
        ? "\\x{" + Integer.toHexString(usual) + "}"
        : Character.toString(usual);
  }
}
