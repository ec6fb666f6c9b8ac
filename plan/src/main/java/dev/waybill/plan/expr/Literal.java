package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.convert.TemporalText;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Range;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.type.SqlType.Kind;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.LiteralNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A constant. Its value is the Java value that {@link SqlType#read} would give. */
public final class Literal implements Atom {
  public static final Literal TRUE = of(SqlType.BOOLEAN, true);
  public static final Literal FALSE = of(SqlType.BOOLEAN, false);

  /** The keyword NULL. It takes its neighbour's type, and is an int when it has none. */
  public static final Literal NULL = new Literal(SqlType.INT, null);

  private final SqlType type;
  private final @Nullable Object value;
  private final @Nullable String text;

  private final boolean held;

  private Literal(SqlType type, @Nullable String text) {
    this(type, text, false);
  }

  private Literal(SqlType type, @Nullable String text, boolean held) {
    this.held = held;
    this.type = type;
    this.value = text == null ? null : type.parse(text);
    this.text = value == null ? null : type.format(value);
  }

  /** A value that the type holds exactly. */
  public static Literal of(SqlType type, @Nullable Object value) {
    return new Literal(type, value == null ? null : type.format(value));
  }

  /**
   * A variable's value. Types and nullability are derived from its type alone, not from the value.
   */
  public static Literal held(SqlType type, @Nullable Object value) {
    return new Literal(type, value == null ? null : type.format(value), true);
  }

  public static Literal nullOf(SqlType type) {
    return new Literal(type, null);
  }

  public static Literal ofInt(int value) {
    return of(SqlType.INT, value);
  }

  public static Literal ofBigint(long value) {
    return of(SqlType.BIGINT, value);
  }

  /** A number as written: an int if it fits, a float if it has an exponent, else a decimal. */
  public static Literal number(String written) {
    try {
      if (written.toLowerCase(Locale.ROOT).contains("e")) {
        return new Literal(SqlType.FLOAT, written.replaceFirst("[eE][+-]?$", ""));
      }
      BigDecimal number = new BigDecimal(written);
      return !written.contains(".") && SqlType.INT.range().contains(Range.of(number))
          ? of(SqlType.INT, number)
          : of(decimalFor(number), number);
    } catch (IllegalArgumentException e) {
      throw outOfRange(written, e);
    }
  }

  static SqlType decimalFor(BigDecimal number) {
    return SqlType.decimal(Math.max(number.precision(), number.scale()), number.scale());
  }

  /** An amount as written, with or without its currency sign. */
  public static Literal money(String written) {
    try {
      BigDecimal amount = new BigDecimal(written.replaceFirst("\\p{Sc}", ""));
      return of(SqlType.MONEY, amount.setScale(4, RoundingMode.HALF_UP));
    } catch (IllegalArgumentException e) {
      throw outOfRange(written, e);
    }
  }

  private static StatementException outOfRange(String written, Exception cause) {
    return new StatementException(
        ErrorCode.ARITHMETIC_OVERFLOW, "the number " + written + " is out of range", cause);
  }

  /** Hexadecimal digits, with or without their {@code 0x}. */
  public static Literal binary(String written) {
    String digits = written.replaceFirst("^0[xX]", "");
    String even = digits.length() % 2 == 0 ? digits : "0" + digits;
    return new Literal(SqlType.varbinary(lengthFor(Kind.VARBINARY, even.length() / 2)), even);
  }

  /** The value of {@code 'text'}. */
  public static Literal string(String text, Collation collation) {
    return new Literal(SqlType.varchar(lengthFor(Kind.VARCHAR, text.length()), collation), text);
  }

  /** The value of {@code N'text'}. */
  public static Literal nationalString(String text, Collation collation) {
    return new Literal(SqlType.nvarchar(lengthFor(Kind.NVARCHAR, text.length()), collation), text);
  }

  /** Text in T-SQL's quotes. */
  public static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static int lengthFor(Kind kind, int length) {
    return length > SqlType.longest(kind) ? SqlType.MAX : Math.max(1, length);
  }

  /** This value as another type's, where that is trivially exact and so needs no engine. */
  Optional<Literal> as(SqlType target) {
    return convert(target).map(same -> held ? new Literal(target, same.text, true) : same);
  }

  private Optional<Literal> convert(SqlType target) {
    if (value == null) {
      return Optional.of(nullOf(target));
    }
    if (value instanceof String string) {
      if (target.isString()) {
        return target.holdsLength(string.length())
            ? Optional.of(of(target, string))
            : Optional.empty();
      }
      if (target.isTemporal()) {
        return TemporalText.exactValue(string, target).map(time -> of(target, time));
      }
      return string.matches("-?\\d{1,9}")
          ? ofInt(Integer.parseInt(string)).asNumber(target)
          : Optional.empty();
    }
    return type.isExact() ? asNumber(target) : Optional.empty();
  }

  private Optional<Literal> asNumber(SqlType target) {
    BigDecimal number = exactPosition().orElseThrow().stripTrailingZeros();
    if (target.isApproximate()) {
      return Optional.of(of(target, number));
    }
    boolean exact =
        (target.isExact() || target.kind() == Kind.BIT)
            && number.scale() <= target.scale()
            && target.range().contains(Range.of(number));
    return exact ? Optional.of(new Literal(target, number.toPlainString())) : Optional.empty();
  }

  public @Nullable Object value() {
    return value instanceof byte[] bytes ? bytes.clone() : value;
  }

  /** A string's whole text: a char or nchar with its padding. */
  public Optional<String> paddedText() {
    return value instanceof String string
        ? Optional.of(
            type.isFixedLength()
                ? string + " ".repeat(type.length() - string.codePointCount(0, string.length()))
                : string)
        : Optional.empty();
  }

  public boolean isHeld() {
    return held;
  }

  public boolean isNull() {
    return value == null;
  }

  /** Whether an expression is the keyword NULL, still without a type. */
  @SuppressWarnings("ReferenceEquality") // There is one such literal.
  public static boolean isUntyped(Expr expr) {
    return expr == NULL;
  }

  /** Exactly where the value lies, as {@link SqlType#position} has it. */
  public Optional<BigDecimal> exactPosition() {
    return value == null ? Optional.empty() : type.position(value);
  }

  @Override
  public SqlType type() {
    return type;
  }

  @Override
  public boolean nullable(Set<Column> notNull) {
    return value == null;
  }

  @Override
  public OptionalDouble position() {
    return exactPosition().stream().mapToDouble(BigDecimal::doubleValue).findFirst();
  }

  @Override
  public Optional<Range> range(ExprWriter out) {
    return exactPosition().map(Range::of);
  }

  @Override
  public Precedence precedence(Dialect dialect) {
    if (dialect == Dialect.TSQL && type.kind() == Kind.BOOLEAN) {
      return Precedence.COMPARISON;
    }
    return dialect == Dialect.TSQL && type.isNumeric() && text != null && text.startsWith("-")
        ? Precedence.SUM
        : Precedence.ATOM;
  }

  @Override
  public String sql(ExprWriter out) {
    if (!out.forPeople()) {
      return value == null ? EngineSql.cast("NULL", type.engineType()) : type.constant(value);
    }
    if (type.kind() == Kind.BOOLEAN) {
      return "1 = " + (text == null ? "NULL" : text);
    }
    if (text == null) {
      return "NULL";
    }
    if (type.isApproximate()) {
      return text.contains("E") ? text : text + "E0";
    }
    return type.isExact() || type.isBinary() || type.kind() == Kind.BIT
        ? text
        : (type.isUnicode() ? "N" : "") + quote(text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Literal that
        && Objects.equals(text, that.text)
        && type.equals(that.type)
        && isUntyped(this) == isUntyped(that);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(text);
  }

  @Override
  public String toString() {
    return ExprWriter.text(this);
  }

  @Override
  public Message toProto(Encoder out) {
    LiteralNode.Builder node =
        LiteralNode.newBuilder().setType(out.child(type)).setUntyped(isUntyped(this)).setHeld(held);
    return (text == null ? node : node.setValue(text)).build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          LiteralNode.getDefaultInstance(),
          (node, in) ->
              node.getUntyped()
                  ? NULL
                  : new Literal(
                      in.child(node.getType(), SqlType.class),
                      node.hasValue() ? node.getValue() : null,
                      node.getHeld()));
    }
  }
}
