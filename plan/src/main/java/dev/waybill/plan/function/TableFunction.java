package dev.waybill.plan.function;

import static java.util.stream.Collectors.joining;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.ExprWriter;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.EngineSql;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import java.util.Collections;
import java.util.List;

/** The built-in functions that give rows. Every argument is a string. */
public enum TableFunction {
  /** Takes a text and a separator. Gives each part, and perhaps its place from 1. */
  STRING_SPLIT {
    @Override
    public List<SqlType> types(List<Expr> arguments) {
      return List.of(
          TextTypes.varying(arguments, arguments.get(0).type().length()), SqlType.BIGINT);
    }

    @Override
    boolean gives(int arguments, List<SqlType> all, List<SqlType> fields) {
      return arguments == 2 && (fields.equals(all) || fields.equals(all.subList(0, 1)));
    }

    @Override
    public String items(List<Expr> arguments, int fields, ExprWriter out) {
      String separator =
          EngineSql.let(
              TextTypes.padded(arguments.get(1), out),
              x ->
                  EngineSql.choose(
                      "length(" + x + ") = 1",
                      x,
                      Failure.saying(ErrorCode.INVALID_ARGUMENT, ONE_CHARACTER)));
      String parts =
          "string_split(" + TextTypes.padded(arguments.get(0), out) + ", " + separator + ")";
      return fields == 1
          ? parts
          : "list_transform(" + parts + ", lambda _part, _place: {'f0': _part, 'f1': _place})";
    }

    @Override
    public String field(String item, int index, List<SqlType> types) {
      return types.size() == 1 ? item : "struct_extract(" + item + ", 'f" + index + "')";
    }

    @Override
    public String text(List<Expr> arguments, int fields, ExprWriter out) {
      return "STRING_SPLIT(" + out.list(arguments) + (fields == 1 ? ")" : ", 1)");
    }
  },

  /**
   * Takes a text and a path, and gives each key, value and type there. With more arguments, each of
   * them is a {@link JsonRows#column}, and gives a text from each element.
   */
  OPENJSON {
    @Override
    public List<SqlType> types(List<Expr> arguments) {
      SqlType text = SqlType.nvarchar(SqlType.MAX, arguments.get(0).type().collation());
      return arguments.size() > 2
          ? Collections.nCopies(arguments.size() - 2, text)
          : List.of(
              SqlType.nvarchar(4000, Collation.named("Latin1_General_BIN2")),
              text,
              SqlType.TINYINT);
    }

    @Override
    boolean gives(int arguments, List<SqlType> all, List<SqlType> fields) {
      return fields.equals(all);
    }

    @Override
    public String items(List<Expr> arguments, int fields, ExprWriter out) {
      String columns =
          arguments.stream()
              .skip(2)
              .map(column -> " || " + out.operand(column) + " || chr(1)")
              .collect(joining("", "''", ""));
      return "from_json("
          + JsonRows.OPEN.call(out.list(arguments.subList(0, 2)), columns)
          + ", '[[\"VARCHAR\"]]')";
    }

    @Override
    public String field(String item, int index, List<SqlType> types) {
      return EngineSql.cast(item + "[" + (index + 1) + "]", types.get(index).engineType());
    }

    @Override
    public String text(List<Expr> arguments, int fields, ExprWriter out) {
      String call = "OPENJSON(" + out.list(arguments.subList(0, 2)) + ")";
      StringBuilder columns = new StringBuilder();
      for (int i = 2; i < arguments.size(); i++) {
        columns
            .append(i == 2 ? " WITH (c" : ", c")
            .append(i - 1)
            .append(" nvarchar(max) ")
            .append(JsonRows.text(out.sql(arguments.get(i))));
      }
      return columns.isEmpty() ? call : call + columns + ")";
    }
  };

  public static final String ONE_CHARACTER = "the separator of STRING_SPLIT must be one character";

  /** The types of all the columns that it can give. */
  public abstract List<SqlType> types(List<Expr> arguments);

  public boolean gives(List<Expr> arguments, List<SqlType> fields) {
    return arguments.size() >= 2
        && arguments.stream().allMatch(argument -> argument.type().isString())
        && gives(arguments.size(), types(arguments), fields);
  }

  abstract boolean gives(int arguments, List<SqlType> all, List<SqlType> fields);

  /** DuckDB's SQL for a list with an item for each row. */
  public abstract String items(List<Expr> arguments, int fields, ExprWriter out);

  /** DuckDB's SQL for one column of an item. */
  public abstract String field(String item, int index, List<SqlType> types);

  /** A call as people read it. */
  public abstract String text(List<Expr> arguments, int fields, ExprWriter out);
}
