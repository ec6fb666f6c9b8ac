package dev.waybill.sql;

import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import java.util.List;
import java.util.Optional;

/** Dynamic SQL whose text is written out, and so is known without running anything. */
public record DynamicSql(Batch batch, String parameters) {
  /** How deep it and procedures can be called, as in a dedicated pool. SQL Server allows 32. */
  public static final int NESTING = 8;

  /** For {@code EXEC ('…')} and {@code sp_executesql N'…'}. */
  public static Optional<DynamicSql> of(Statement statement) {
    if (statement instanceof Procedural.ExecuteText execute) {
      return text(execute.sql()).map(sql -> of(sql, "", statement.span()));
    }
    if (statement instanceof Procedural.Execute call && isCall(call)) {
      List<Procedural.Execute.Argument> given = call.arguments();
      Optional<String> parameters = given.size() > 1 ? text(given.get(1).value()) : Optional.of("");
      return given.stream()
          .findFirst()
          .flatMap(first -> text(first.value()))
          .flatMap(sql -> parameters.map(declared -> of(sql, declared, statement.span())));
    }
    return Optional.empty();
  }

  private static DynamicSql of(String sql, String parameters, Span call) {
    String source = "dynamic SQL (from %s:%d)".formatted(call.source().name(), call.line());
    return new DynamicSql(Script.of(source, sql).asOneBatch(), parameters);
  }

  /** Whether it calls sp_executesql. */
  public static boolean isCall(Procedural.Execute call) {
    return call.procedure() instanceof ObjectName name
        && name.name().text().equalsIgnoreCase("sp_executesql");
  }

  private static Optional<String> text(Expression value) {
    if (value instanceof Expression.Binary sum
        && sum.operator() == Expression.Binary.Operator.ADD) {
      return text(sum.left()).flatMap(left -> text(sum.right()).map(left::concat));
    }
    return value instanceof Expression.Literal literal
            && (literal.kind() == Expression.Literal.Kind.STRING
                || literal.kind() == Expression.Literal.Kind.NATIONAL_STRING)
        ? Optional.of(literal.text())
        : Optional.empty();
  }
}
