package dev.waybill.sql;

import dev.waybill.sql.grammar.TsqlParser.DropRoutinePieceContext;
import dev.waybill.sql.grammar.TsqlParser.FunctionPieceContext;
import dev.waybill.sql.grammar.TsqlParser.GuardPieceContext;
import dev.waybill.sql.grammar.TsqlParser.MarkPieceContext;
import dev.waybill.sql.grammar.TsqlParser.ParametersContext;
import dev.waybill.sql.grammar.TsqlParser.PieceContext;
import dev.waybill.sql.grammar.TsqlParser.ProceduralPieceContext;
import dev.waybill.sql.grammar.TsqlParser.ProcedurePieceContext;
import dev.waybill.sql.grammar.TsqlParser.RoutineOptionsContext;
import dev.waybill.sql.grammar.TsqlParser.StatementPieceContext;
import dev.waybill.sql.tree.Creation;
import dev.waybill.sql.tree.Declaration;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.RoutineStatement;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.TypeName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds a batch's pieces, and the headings of procedures and functions. */
final class PieceBuilder {
  private final Leaves leaves;
  private final QueryBuilder queries;
  private final ProceduralBuilder procedural;

  PieceBuilder(Leaves leaves) {
    this.leaves = leaves;
    this.queries = new QueryBuilder(leaves);
    this.procedural = new ProceduralBuilder(leaves, queries.expressions());
  }

  Piece piece(PieceContext context) {
    Span span = leaves.span(context);
    if (context instanceof StatementPieceContext plain) {
      return new Piece.Whole(new StatementBuilder(leaves).statement(plain.statement()));
    }
    if (context instanceof ProceduralPieceContext step) {
      return new Piece.Whole(procedural.statement(step.procedural()));
    }
    if (context instanceof GuardPieceContext guard) {
      return new Piece.Guard(
          guard.WHILE() != null, queries.expressions().condition(guard.expression()), span);
    }
    if (context instanceof MarkPieceContext) {
      return new Piece.Mark(
          Piece.Mark.Kind.valueOf(Keywords.words(context).replace(' ', '_')), span);
    }
    if (context instanceof DropRoutinePieceContext drop) {
      return new Piece.Whole(
          new RoutineStatement.Drop(
              drop.FUNCTION() == null,
              Leaves.each(drop.name(), leaves::objectName),
              drop.EXISTS() != null,
              span));
    }
    return context instanceof ProcedurePieceContext procedure
        ? procedure(procedure, span)
        : function((FunctionPieceContext) context, span);
  }

  private Piece procedure(ProcedurePieceContext context, Span span) {
    ObjectName name = leaves.objectName(context.name());
    List<Declaration> parameters = parameters(context.parameters());
    // Neither changes a result: a kept plan is checked at each use, and all runs as its caller.
    var unused = options(context.routineOptions(), Set.of("RECOMPILE", "EXECUTE AS CALLER"));
    return new Piece.ProcedureHead(
        span,
        body ->
            new RoutineStatement.CreateProcedure(
                StatementBuilder.creation(context),
                name,
                parameters,
                body,
                span.through(body.get(body.size() - 1).span())));
  }

  private Piece function(FunctionPieceContext context, Span span) {
    Creation mode = StatementBuilder.creation(context);
    ObjectName name = leaves.objectName(context.name());
    List<Declaration> parameters = parameters(context.parameters());
    ProceduralBuilder.refuseOutput(parameters);
    if (context.TABLE() != null) {
      var unused = options(context.routineOptions(), Set.of());
      return new Piece.Whole(
          new RoutineStatement.CreateTableFunction(
              mode, name, parameters, queries.query(context.query()), span));
    }
    // A scalar function reads no table, so SCHEMABINDING has none to hold.
    String strict = "RETURNS NULL ON NULL INPUT";
    List<String> options =
        options(context.routineOptions(), Set.of("SCHEMABINDING", "CALLED ON NULL INPUT", strict));
    TypeName result = leaves.type(context.dataType());
    return new Piece.FunctionHead(
        span,
        body ->
            new RoutineStatement.CreateScalarFunction(
                mode,
                name,
                parameters,
                result,
                options.contains(strict),
                body,
                span.through(body.span())));
  }

  private List<Declaration> parameters(@Nullable ParametersContext context) {
    List<Declaration> parameters = context == null ? List.of() : procedural.declarations(context);
    for (Declaration parameter : parameters) {
      Expression value = parameter.value();
      Expression bare = value instanceof Expression.Unary signed ? signed.operand() : value;
      if (value != null && !(bare instanceof Expression.Literal)) {
        throw ParseException.syntax(value.span(), "a parameter's default must be a constant");
      }
    }
    return parameters;
  }

  private List<String> options(@Nullable RoutineOptionsContext context, Set<String> allowed) {
    return Leaves.each(
        context == null ? List.of() : context.routineOption(),
        option -> {
          String words = option.STRING() == null ? Keywords.words(option) : "EXECUTE AS a user";
          if (!allowed.contains(words)) {
            throw ParseException.unsupported(leaves.span(option), "WITH " + words);
          }
          return words;
        });
  }
}
