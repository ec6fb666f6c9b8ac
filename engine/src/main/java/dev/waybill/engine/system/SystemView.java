package dev.waybill.engine.system;

import dev.waybill.catalog.Name;
import dev.waybill.catalog.TableColumn;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.bind.Caller;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One view of the schema {@code sys} or {@code INFORMATION_SCHEMA}.
 *
 * @param source the things that it has a row for
 */
record SystemView<T>(Name name, Function<Metadata, Stream<T>> source, List<Field<T>> fields) {
  static final String SCHEMA = "sys";

  /** The type of names. Like every string here, it takes the database's collation. */
  static final SqlType SYSNAME = SqlType.nvarchar(128, Collation.DEFAULT);

  /** The type of a code in words, such as USER_TABLE. */
  static final SqlType WORDS = SqlType.nvarchar(60, Collation.DEFAULT);

  static final SqlType TEXT = text(SqlType.MAX);

  /** A column's value in a thing's row. */
  interface Value<T> {
    @Nullable Object of(T thing, Metadata metadata);
  }

  record Field<T>(String name, SqlType type, Value<T> value) {}

  static <T> SystemView<T> of(String name, Function<Metadata, Stream<T>> source) {
    return new SystemView<>(new Name(SCHEMA, name), source, List.of());
  }

  static SqlType text(int length) {
    return SqlType.nvarchar(length, Collation.DEFAULT);
  }

  static SqlType code(int length) {
    return SqlType.character(length, Collation.DEFAULT);
  }

  SystemView<T> column(String column, SqlType type, Value<T> value) {
    Field<T> added = new Field<>(column, type, value);
    return new SystemView<>(
        name, source, Stream.concat(fields.stream(), Stream.of(added)).toList());
  }

  /** The same view of the session's #temp tables. */
  SystemView<?> inTempdb() {
    record Seen<T>(T thing, Metadata in) {}
    return new SystemView<Seen<T>>(
        new Name(Caller.TEMPDB + "." + name.schema(), name.name()),
        all ->
            Stream.of(all.tempdb())
                .flatMap(in -> source.apply(in).map(thing -> new Seen<>(thing, in))),
        fields.stream()
            .map(
                field ->
                    new Field<Seen<T>>(
                        field.name, field.type, (seen, all) -> field.value.of(seen.thing, seen.in)))
            .toList());
  }

  Caller.Heading heading(Collation collation) {
    List<TableColumn> columns = new ArrayList<>();
    for (Field<T> field : fields) {
      SqlType type = field.type.isString() ? field.type.withCollation(collation) : field.type;
      columns.add(new TableColumn(columns.size() + 1, field.name, type, true));
    }
    return new Caller.Heading(name, columns);
  }

  /** Its rows, under columns that are those of its {@link #heading}. */
  Values rows(List<Column> columns, Metadata metadata) {
    return new Values(
        columns, source.apply(metadata).map(thing -> row(thing, columns, metadata)).toList());
  }

  private List<Expr> row(T thing, List<Column> columns, Metadata metadata) {
    return IntStream.range(0, fields.size())
        .<Expr>mapToObj(
            i -> Literal.of(columns.get(i).type(), fields.get(i).value.of(thing, metadata)))
        .toList();
  }
}
