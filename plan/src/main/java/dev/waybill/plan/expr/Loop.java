package dev.waybill.plan.expr;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.LoopNode;
import dev.waybill.proto.LoopVariableNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * The value that a loop leaves in one of its variables. It goes round while the first, an int, is
 * 1.
 *
 * @param id tells its variables from those of the loops around it
 * @param nexts each variable's value after a round, from the {@link Variable}s before it
 * @param result which variable this is the last value of
 */
public record Loop(int id, List<Expr> starts, List<Expr> nexts, int result) implements Expr {
  /**
   * The engine loops only over lists. Nesting short ones, each skipped once the loop has ended,
   * lets a row pay for about as many rounds as it takes.
   */
  private static final int WIDTH = 10;

  private static final int LEVELS = 5;

  /** What a variable holds at the start of a round. */
  public record Variable(int loop, int index, String name, @Override SqlType type) implements Atom {

    @Override
    public String sql(ExprWriter out) {
      return out.forPeople() ? name : state(loop, 0) + ".v" + index;
    }

    @Override
    public Message toProto(Encoder out) {
      return LoopVariableNode.newBuilder()
          .setLoop(loop)
          .setIndex(index)
          .setName(name)
          .setType(out.child(type))
          .build();
    }

    @AutoService(NodeDecoder.class)
    public static final class Read extends NodeDecoder {
      public Read() {
        super(
            LoopVariableNode.getDefaultInstance(),
            (node, in) ->
                new Variable(
                    node.getLoop(),
                    node.getIndex(),
                    node.getName(),
                    in.child(node.getType(), SqlType.class)));
      }
    }
  }

  public Loop {
    starts = List.copyOf(starts);
    nexts = List.copyOf(nexts);
    Operands.require(
        id >= 0
            && result >= 0
            && result < starts.size()
            && starts.get(0).type().equals(SqlType.INT)
            && types(starts).equals(types(nexts)),
        "a loop's variables keep their types, and the first is an int");
  }

  private static List<SqlType> types(List<Expr> values) {
    return values.stream().map(Expr::type).toList();
  }

  /** Whether each variable in an expression is one of a loop around it. */
  public static boolean bindsVariables(Expr value) {
    return binds(value, Map.of());
  }

  private static boolean binds(Expr value, Map<Integer, Loop> around) {
    if (value instanceof Variable variable) {
      Loop loop = around.get(variable.loop);
      return loop != null
          && variable.index >= 0
          && variable.index < loop.starts.size()
          && loop.starts.get(variable.index).type().equals(variable.type);
    }
    if (value instanceof Loop loop) {
      Map<Integer, Loop> inside = new HashMap<>(around);
      inside.put(loop.id, loop);
      return allBound(loop.starts, around) && allBound(loop.nexts, inside);
    }
    return allBound(value.children(), around);
  }

  private static boolean allBound(List<Expr> values, Map<Integer, Loop> around) {
    for (Expr value : values) {
      if (!binds(value, around)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public SqlType type() {
    return starts.get(result).type();
  }

  @Override
  public List<Expr> children() {
    return Stream.concat(starts.stream(), nexts.stream()).toList();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Loop(
        id,
        children.subList(0, starts.size()),
        children.subList(starts.size(), children.size()),
        result);
  }

  @Override
  public Precedence precedence(Dialect dialect) {
    return Precedence.ATOM;
  }

  @Override
  public String sql(ExprWriter out) {
    if (out.forPeople()) {
      return "LOOP(FROM (%s) BY (%s) GIVING %d)"
          .formatted(out.list(starts), out.list(nexts), result + 1);
    }
    String sql = struct(nexts, out);
    for (int level = 0; level < LEVELS; level++) {
      String state = state(id, level);
      sql =
          "list_reduce([%s%s], lambda %s, _round: %s)"
              .formatted(
                  level + 1 < LEVELS ? state(id, level + 1) : struct(starts, out),
                  ", NULL".repeat(WIDTH),
                  state,
                  EngineSql.choose(state + ".v0 = 1", sql, state));
    }
    String endless =
        Failure.saying(
            ErrorCode.LIMIT_EXCEEDED,
            String.format(
                Locale.ROOT,
                "a function's WHILE did not end in %,.0f rounds",
                Math.pow(WIDTH, LEVELS)));
    return EngineSql.let(
        sql, last -> EngineSql.choose(last + ".v0 = 1", endless, last + ".v" + result));
  }

  private static String state(int id, int level) {
    return "_loop" + id + "_" + level;
  }

  private static String struct(List<Expr> values, ExprWriter out) {
    StringJoiner fields = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < values.size(); i++) {
      Expr value = values.get(i);
      fields.add("'v" + i + "': " + EngineSql.cast(out.sql(value), value.type().engineType()));
    }
    return fields.toString();
  }

  @Override
  public Message toProto(Encoder out) {
    return LoopNode.newBuilder()
        .setId(id)
        .addAllStarts(out.children(starts))
        .addAllNexts(out.children(nexts))
        .setResult(result)
        .build();
  }

  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(
          LoopNode.getDefaultInstance(),
          (node, in) ->
              new Loop(
                  node.getId(),
                  in.children(node.getStartsList(), Expr.class),
                  in.children(node.getNextsList(), Expr.class),
                  node.getResult()));
    }
  }
}
