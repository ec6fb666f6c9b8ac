package dev.waybill.plan.function;

import com.google.auto.service.AutoService;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineFunction;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Takes FORMATMESSAGE's values out of the engine, as one text, to fill its {@link Placeholders}.
 */
@AutoService(EngineFunction.Library.class)
public final class MessageText implements EngineFunction.Library {
  static final int LONGEST = 2_047;

  private static final EngineFunction FILL =
      EngineFunction.ofTexts(
          "waybill_message",
          2,
          texts -> {
            try {
              return Placeholders.fill(texts[0], values(texts[1]), LONGEST);
            } catch (StatementException e) {
              throw Failure.inEngine(e.code(), e.getMessage());
            }
          });

  @Override
  public List<EngineFunction> functions() {
    return List.of(FILL);
  }

  /** Each value goes as a letter for its type, then its length, a colon and its text. */
  static String sql(Call call, ExprWriter out) {
    StringJoiner values = new StringJoiner(" || ").add("''");
    for (Expr value : call.arguments().subList(1, call.arguments().size())) {
      SqlType type = value.type();
      char kind = type.isString() ? 's' : type.equals(SqlType.BIGINT) ? 'l' : 'i';
      String text =
          type.isString()
              ? TextTypes.padded(value, out)
              : EngineSql.cast(out.sql(value), "VARCHAR");
      values.add(
          EngineSql.let(
              text,
              x -> "COALESCE('%s' || length(%2$s) || ':' || %2$s, 'n0:')".formatted(kind, x)));
    }
    return FILL.call(TextTypes.padded(call.argument(0), out), values.toString());
  }

  private static List<Literal> values(String all) {
    List<Literal> values = new ArrayList<>();
    int at = 0;
    while (at < all.length()) {
      int start = all.indexOf(':', at) + 1;
      int end = all.offsetByCodePoints(start, Integer.parseInt(all, at + 1, start - 1, 10));
      String text = all.substring(start, end);
      values.add(
          switch (all.charAt(at)) {
            case 's' -> Literal.nationalString(text, Collation.DEFAULT);
            case 'i' -> Literal.ofInt(Integer.parseInt(text));
            case 'l' -> Literal.of(SqlType.BIGINT, Long.valueOf(text));
            default -> Literal.NULL;
          });
      at = end;
    }
    return values;
  }
}
