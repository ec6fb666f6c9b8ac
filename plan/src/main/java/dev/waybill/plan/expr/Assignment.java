package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.convert.Conversion;
import dev.waybill.plan.convert.Conversion.Attempt;
import dev.waybill.plan.convert.Conversion.Rigour;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.DateOrder;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.AssignmentNode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A value on its way into a column. Unlike a cast it never cuts a string short, and its errors name
 * the column.
 *
 * @param target the column's name, for messages
 * @param place for a cell of a file, text that says where it is
 */
public record Assignment(
    Expr operand,
    SqlType type,
    Nullability nullability,
    String target,
    Optional<Expr> place,
    Optional<DateOrder> dateOrder)
    implements Expr {
  /** Whether NULL passes. Only a file's cell is refused here, where its line is known. */
  public enum Nullability {
    NULL,
    NOT_NULL
  }

  public Assignment {
    Operands.require(
        place.isEmpty() || (operand.type().isString() && place.get().type().isString()),
        "a cell and its place are text");
    var unused = conversion(operand, type, place, dateOrder).attempt(Optional.empty());
  }

  /** The value for a column: the expression itself, where nothing can change or go wrong. */
  public static Expr of(Expr operand, SqlType type, String target) {
    Expr value = operand;
    try {
      Conversion.requireImplicit(operand.type(), type);
      if (Literal.isUntyped(operand)
          || (operand instanceof Literal literal && literal.as(type).isPresent())) {
        value = Cast.implicit(operand, type);
      }
      return value.type().equals(type)
          ? value
          : new Assignment(
              value, type, Nullability.NULL, target, Optional.empty(), Optional.empty());
    } catch (StatementException e) {
      StatementException named =
          new StatementException(e.code(), target + ": " + e.getMessage(), e);
      throw e.hint().map(named::withHint).orElse(named);
    }
  }

  /** A cell of a file. No part of its text is dropped, and an ambiguous date needs an order. */
  public static Expr ofCell(
      Expr text,
      SqlType type,
      Nullability nullability,
      String target,
      Expr place,
      Optional<DateOrder> dateOrder) {
    return new Assignment(text, type, nullability, target, Optional.of(place), dateOrder);
  }

  private static Conversion conversion(
      Expr operand, SqlType type, Optional<Expr> place, Optional<DateOrder> dateOrder) {
    return new Conversion(
        operand.type(),
        type,
        place.isPresent() ? Rigour.CELL : Rigour.ASSIGNMENT,
        Conversion.NO_STYLE,
        dateOrder);
  }

  /** Whether this equals its operand whenever it does not fail. */
  public boolean keepsValue() {
    SqlType from = operand.type();
    return from.equals(type)
        || (from.isExact()
            && type.isExact()
            && !type.equals(SqlType.BIT)
            && from.scale() <= type.scale())
        || (Cast.implicit(operand, type) instanceof Cast cast && cast.lossless());
  }

  @Override
  public List<Expr> children() {
    return Stream.concat(Stream.of(operand), place.stream()).toList();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Assignment(
        children.get(0),
        type,
        nullability,
        target,
        children.stream().skip(1).findFirst(),
        dateOrder);
  }

  @Override
  public boolean nullable(Set<Column> notNull) {
    return nullability == Nullability.NULL && operand.nullable(notNull);
  }

  @Override
  public Precedence precedence(Dialect dialect) {
    return Precedence.ATOM;
  }

  @Override
  public String sql(ExprWriter out) {
    if (out.forPeople()) {
      return operand.type().equals(type)
          ? out.operand(operand)
          : "CAST(" + out.sql(operand) + " AS " + type + ")";
    }
    Conversion conversion = conversion(operand, type, place, dateOrder);
    Attempt attempt = conversion.attempt(out.range(operand));
    String where =
        place.map(text -> "COALESCE(" + out.operand(text) + " || ': ', '') || ").orElse("")
            + EngineSql.quote(target);
    String value =
        attempt.total()
            ? attempt.sql().apply(out.operand(operand))
            : out.let(
                operand,
                x ->
                    Cast.orElseFail(
                        attempt,
                        x,
                        conversion.fail(where + " || ': ' || " + conversion.complaint(x))));
    String checked =
        nullability == Nullability.NULL
            ? value
            : "COALESCE("
                + value
                + ", "
                + Failure.sql(
                    ErrorCode.NULL_VIOLATION, OptionalInt.empty(), where + " || ' cannot be NULL'")
                + ")";
    if (place.isEmpty()
        || !(operand instanceof Column)
        || !type.isString()
        || type.isFixedLength()
        || operand.type().isFixedLength()
        || attempt.total()) {
      return checked;
    }
    // A string knows its bytes, so one test passes nearly every cell.
    String cell = out.operand(operand);
    return EngineSql.choose("strlen(" + cell + ") <= " + type.length(), cell, checked);
  }

  /**
   * The engine's SQL for why this would fail, as {@code CODE:message}, or NULL if it would not. It
   * never fails itself, so one query can find every value that is refused.
   */
  public String refusal(ExprWriter out) {
    Conversion conversion = conversion(operand, type, place, dateOrder);
    Attempt attempt = conversion.attempt(Optional.empty());
    String x = out.operand(operand);
    String missing =
        nullability == Nullability.NULL
            ? "NULL"
            : EngineSql.quote(ErrorCode.NULL_VIOLATION.name() + ":" + target + " cannot be NULL");
    String unfit =
        attempt.total()
            ? "CAST(NULL AS VARCHAR)"
            : EngineSql.when(
                "(" + attempt.sql().apply(x) + ") IS NULL",
                EngineSql.quote(conversion.failure().name() + ":" + target + ": ")
                    + " || "
                    + conversion.complaint(x));
    return EngineSql.choose(x + " IS NULL", missing, unfit);
  }

  @Override
  public Message toProto(Encoder out) {
    AssignmentNode.Builder node =
        AssignmentNode.newBuilder()
            .setOperand(out.child(operand))
            .setType(out.child(type))
            .setNullability(nullability.name())
            .setTarget(target);
    place.ifPresent(text -> node.setPlace(out.child(text)));
    dateOrder.ifPresent(order -> node.setDateOrder(order.name()));
    return node.build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          AssignmentNode.getDefaultInstance(),
          (node, in) ->
              new Assignment(
                  in.child(node.getOperand(), Expr.class),
                  in.child(node.getType(), SqlType.class),
                  Nullability.valueOf(node.getNullability()),
                  node.getTarget(),
                  node.hasPlace()
                      ? Optional.of(in.child(node.getPlace(), Expr.class))
                      : Optional.empty(),
                  node.hasDateOrder()
                      ? Optional.of(DateOrder.valueOf(node.getDateOrder()))
                      : Optional.empty()));
    }
  }
}
