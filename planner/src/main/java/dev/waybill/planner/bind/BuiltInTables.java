package dev.waybill.planner.bind;

import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Cast;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.function.JsonRows;
import dev.waybill.plan.function.TableFunction;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Unnest;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.Failure;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.TableSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Binds a call of STRING_SPLIT or OPENJSON. */
final class BuiltInTables {
  private final Binding binding;
  private final TableSource.Call call;
  private final Attachments subqueries;
  private final Expressions values;

  private BuiltInTables(Binding binding, TableSource.Call call, Scope around) {
    this.binding = binding;
    this.call = call;
    this.subqueries = new Attachments(binding);
    this.values =
        new Expressions(binding, around, Clause.of("a table function's argument", subqueries));
  }

  /** Empty if the call is of some other function. */
  static Optional<Selection> bind(Binding binding, TableSource.Call call, Scope around) {
    Optional<TableFunction> function =
        Arrays.stream(TableFunction.values())
            .filter(
                known ->
                    call.function().schema() == null
                        && known.name().equalsIgnoreCase(call.function().name().text()))
            .findFirst();
    if (!call.schema().isEmpty() && !function.equals(Optional.of(TableFunction.OPENJSON))) {
      throw Errors.invalid(call.schema().get(0).span(), "only OPENJSON takes columns after WITH");
    }
    BuiltInTables tables = new BuiltInTables(binding, call, around);
    return function.map(
        known -> known == TableFunction.OPENJSON ? tables.openJson() : tables.split());
  }

  private Selection split() {
    requireArguments(2, "STRING_SPLIT(text, separator [, 1 for an ordinal])");
    List<Expr> arguments = List.of(text(0), text(1));
    if (arguments.get(1) instanceof Literal separator
        && !(separator.value() instanceof String written && written.length() == 1)) {
      throw invalid(1, TableFunction.ONE_CHARACTER);
    }
    return rows(
        TableFunction.STRING_SPLIT,
        arguments,
        wantsOrdinal() ? List.of("value", "ordinal") : List.of("value"));
  }

  private boolean wantsOrdinal() {
    if (call.arguments().size() == 2) {
      return false;
    }
    Expr flag = values.bind(call.arguments().get(2));
    if (!flag.equals(Literal.ofInt(1))
        && !flag.equals(Literal.ofInt(0))
        && !Literal.isUntyped(flag)) {
      throw invalid(2, "the third argument of STRING_SPLIT must be the constant 1, 0 or NULL");
    }
    return flag.equals(Literal.ofInt(1));
  }

  private Selection openJson() {
    requireArguments(1, "OPENJSON(json [, path])");
    Expr json = text(0);
    Collation collation = json.type().collation();
    List<Expr> arguments =
        new ArrayList<>(
            List.of(
                json,
                call.arguments().size() == 1 ? Literal.nationalString("$", collation) : text(1)));
    if (call.schema().isEmpty()) {
      return rows(TableFunction.OPENJSON, arguments, List.of("key", "value", "type"));
    }
    call.schema()
        .forEach(column -> arguments.add(Literal.nationalString(argument(column), collation)));
    Selection texts =
        rows(
            TableFunction.OPENJSON,
            arguments,
            call.schema().stream().map(column -> column.name().text()).toList());
    List<Expr> typed = new ArrayList<>();
    for (TableSource.Call.JsonColumn column : call.schema()) {
      Expr text = texts.values().get(typed.size());
      SqlType type = type(column, collation);
      typed.add(
          Errors.at(
              column.span(),
              () ->
                  binding.dateFormat.apply(
                      Cast.explicit(binding.dateFormat.applyAndHold(text), type))));
    }
    return texts.over(texts.input(), typed);
  }

  private static String argument(TableSource.Call.JsonColumn column) {
    Expression.Literal path = column.path();
    try {
      return JsonRows.column(
          column.json() ? JsonRows.Wanted.JSON : JsonRows.Wanted.SCALAR,
          path == null ? JsonRows.pathOf(column.name().text()) : path.text());
    } catch (StatementException malformed) {
      throw Failure.translate(String.valueOf(malformed.getMessage()))
          .at(Errors.position(column.span()));
    }
  }

  private static SqlType type(TableSource.Call.JsonColumn column, Collation collation) {
    SqlType type =
        Expressions.type(column.type(), (word, sizes) -> SqlType.declared(word, sizes, collation));
    if (column.json() && !type.equals(SqlType.nvarchar(SqlType.MAX, collation))) {
      throw Errors.invalid(column.type().span(), "a column AS JSON must be nvarchar(max)");
    }
    if (type.isBinary()) {
      throw Errors.unsupported(
          column.type().span(), "decoding Base64 into a binary column of OPENJSON");
    }
    return type;
  }

  private Selection rows(TableFunction function, List<Expr> arguments, List<String> names) {
    List<SqlType> types = function.types(arguments);
    List<Column> fields = new ArrayList<>();
    names.forEach(name -> fields.add(binding.ids.create(name, types.get(fields.size()))));
    Operator input = subqueries.attach(Values.ONE_ROW);
    return new Selection(
        new Unnest(
            input, function, arguments.stream().map(subqueries::resolve).toList(), fields, false),
        fields.stream()
            .map(field -> new Selection.Item(field.name(), field, call.span()))
            .toList());
  }

  /** Each function has one optional argument. */
  private void requireArguments(int least, String usage) {
    if (call.arguments().size() != least && call.arguments().size() != least + 1) {
      throw Errors.invalidArgument(
              call.span(), "this call has " + Errors.count(call.arguments().size(), "argument"))
          .withHint("write " + usage);
    }
  }

  private Expr text(int index) {
    Expr value = values.bind(call.arguments().get(index));
    if (Literal.isUntyped(value)) {
      return Literal.nullOf(SqlType.varchar(1, binding.catalog.collation()));
    }
    if (!value.type().isString()) {
      throw invalid(index, "this argument must be a string, not " + value.type());
    }
    return value;
  }

  private StatementException invalid(int index, String message) {
    return Errors.invalidArgument(call.arguments().get(index).span(), message);
  }
}
