package dev.waybill.engine.script;

import dev.waybill.catalog.Name;
import dev.waybill.catalog.Routine;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.op.Return;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.bind.Locals;
import dev.waybill.planner.error.Errors;
import dev.waybill.planner.error.ParseFailures;
import dev.waybill.sql.DynamicSql;
import dev.waybill.sql.tree.Declaration;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Works out the columns of the first result that some statements would give, without running them.
 * Every path through them must agree on the types.
 */
final class FirstResult {
  /** One column of the result. Its name is empty if it has none, or the paths disagree. */
  record Field(String name, SqlType type, boolean nullable) {}

  private static final int MOST_CALLS = 1_000;

  private final Frame caller;
  private Optional<List<Field>> found = Optional.empty();
  private int depth;
  private int calls;

  private FirstResult(Frame caller) {
    this.caller = caller;
  }

  /** Empty if they give no result. */
  static List<Field> of(List<Declaration> parameters, List<Statement> body, Frame caller) {
    FirstResult first = new FirstResult(caller);
    var unused = first.enter(parameters, body, Optional.empty());
    return first.found.orElse(List.of());
  }

  /** Like each method here, it says whether a path can go on without having given a result. */
  private boolean enter(
      List<Declaration> parameters, List<Statement> body, Optional<Routine> procedure) {
    if (++depth > DynamicSql.NESTING || ++calls > MOST_CALLS) {
      throw new StatementException(
          ErrorCode.NESTING_EXCEEDED, "the first result lies behind too many calls");
    }
    Locals locals = Locals.of(parameters, body, caller.host.collation());
    boolean returns =
        Procedural.flatten(body).stream().anyMatch(Procedural.Return.class::isInstance);
    boolean goesOn = sequence(body, new Frame(caller.host, caller.session, locals, procedure));
    depth--;
    return goesOn || returns;
  }

  private boolean sequence(List<Statement> statements, Frame frame) {
    for (Statement statement : statements) {
      if (!visit(statement, frame)) {
        return false;
      }
    }
    return true;
  }

  private boolean visit(Statement statement, Frame frame) {
    if (statement instanceof Statement.SelectQuery) {
      add(fields(statement, frame), statement.span());
      return false;
    }
    if (statement instanceof Statement.Explain || statement instanceof Statement.ShowSpaceUsed) {
      throw unknown(statement.span(), "it is not a query's");
    }
    if (statement instanceof Procedural.Block block) {
      return sequence(block.parts(), frame);
    }
    if (statement instanceof Procedural.Execute || statement instanceof Procedural.ExecuteText) {
      return call(statement, frame);
    }
    if (statement instanceof Procedural flow && !flow.parts().isEmpty()) {
      List<Boolean> branches = flow.parts().stream().map(part -> visit(part, frame)).toList();
      return branches.size() == 1 || branches.contains(true);
    }
    return !(statement instanceof Procedural.Return || statement instanceof Procedural.Throw);
  }

  private boolean call(Statement call, Frame frame) {
    Optional<DynamicSql> written = DynamicSql.of(call);
    if (written.isPresent()) {
      return enter(
          Calls.parameters(caller.host, written.get().parameters()),
          ParseFailures.translated(() -> written.get().batch().statements()),
          Optional.empty());
    }
    if (!(call instanceof Procedural.Execute execute
            && execute.procedure() instanceof ObjectName name)
        || DynamicSql.isCall(execute)) {
      throw unknown(call.span(), "it may come from dynamic SQL");
    }
    if (SystemProcedures.named(Name.fold(name.name().text())).isPresent()) {
      throw unknown(call.span(), "it may come from a system procedure");
    }
    Routine routine = frame.host.procedure(name, frame.context());
    return frame.inside(
        routine,
        definition -> enter(definition.parameters(), definition.body(), Optional.of(routine)));
  }

  /** Some places, such as TOP, need a variable's value, which then says nothing about NULLs. */
  private static List<Field> fields(Statement query, Frame frame) {
    UnknownVariables unknown = new UnknownVariables(frame.locals, frame.host.collation());
    try {
      Plan plan = frame.host.plan(query, frame.context(unknown));
      return fields(plan, plan.last().root().notNull());
    } catch (StatementException mayNeedValues) {
      return fields(frame.host.plan(query, frame.context(unknown.withSomeValues())), Set.of());
    }
  }

  private static List<Field> fields(Plan plan, Set<Column> notNull) {
    Return sink = (Return) plan.last().sink();

    List<Field> fields = new ArrayList<>();
    for (Column column : sink.columns()) {
      fields.add(
          new Field(sink.names().get(fields.size()), column.type(), !notNull.contains(column)));
    }
    return fields;
  }

  private void add(List<Field> fields, Span span) {
    List<Field> earlier = found.orElse(fields);
    if (earlier.size() != fields.size()) {
      throw unknown(span, "two queries that may come first have different columns");
    }
    found =
        Optional.of(
            IntStream.range(0, fields.size())
                .mapToObj(i -> either(earlier.get(i), fields.get(i), span))
                .toList());
  }

  private static Field either(Field one, Field other, Span span) {
    SqlType type = one.type;
    boolean varies = (type.isString() || type.isBinary()) && !type.isFixedLength();
    if (varies && type.kind() == other.type.kind()) {
      type =
          type.length() == SqlType.MAX
                  || (other.type.length() != SqlType.MAX && type.length() > other.type.length())
              ? type
              : other.type;
    } else if (!type.equals(other.type)) {
      throw unknown(span, "a column may be " + type + " or " + other.type);
    }
    return new Field(
        Name.same(one.name, other.name) ? one.name : "", type, one.nullable || other.nullable);
  }

  private static StatementException unknown(Span span, String reason) {
    return Errors.error(
        ErrorCode.UNKNOWN_RESULT, span, "the first result cannot be described: " + reason);
  }
}
