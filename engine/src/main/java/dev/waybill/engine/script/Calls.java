package dev.waybill.engine.script;

import static java.util.Objects.requireNonNull;

import dev.waybill.catalog.Name;
import dev.waybill.catalog.Routine;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Literal;
import dev.waybill.planner.bind.Locals;
import dev.waybill.planner.error.Errors;
import dev.waybill.planner.error.ParseFailures;
import dev.waybill.sql.DynamicSql;
import dev.waybill.sql.ParseException;
import dev.waybill.sql.Script;
import dev.waybill.sql.tree.Declaration;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.Procedural.Execute.Argument;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Runs EXEC: of a stored procedure, a system procedure or text. */
final class Calls {

  private static final String DYNAMIC = "dynamic SQL";
  private static final Set<String> SYSTEM_SCHEMAS = Set.of("dbo", "sys");

  /** What a call runs. */
  private record Callee(
      String title, List<Declaration> parameters, List<Statement> body, Optional<Routine> stored) {}

  private final Frame caller;
  private final SessionState session;

  Calls(Frame caller) {
    this.caller = caller;
    this.session = caller.session;
  }

  void run(Procedural statement) {
    if (statement instanceof Procedural.ExecuteText text) {
      var unused = call(dynamic(joined(text.sql()), List.of(), text.span()), List.of());
      return;
    }
    Procedural.Execute execute = (Procedural.Execute) statement;
    int status = call(name(execute), execute);
    Expression.Variable target = execute.status();
    if (target != null) {
      caller.assign(target, Literal.ofInt(status));
    }
  }

  /** Here + joins texts without a limit on their length, and NULL adds nothing. */
  private String joined(Expression sql) {
    return sql instanceof Expression.Binary sum && sum.operator() == Expression.Binary.Operator.ADD
        ? joined(sum.left()) + joined(sum.right())
        : caller.text(sql).orElse("");
  }

  private ObjectName name(Procedural.Execute execute) {
    if (execute.procedure() instanceof ObjectName name) {
      return name;
    }
    Expression.Variable holder = (Expression.Variable) execute.procedure();
    try {
      return Script.objectName(holder.name(), caller.text(holder).orElse(""));
    } catch (ParseException e) {
      throw Errors.error(
              ErrorCode.UNKNOWN_PROCEDURE,
              holder.span(),
              holder.name() + " does not hold the name of a procedure")
          .withHint("to run its text, write EXEC (" + holder.name() + ")");
    }
  }

  private int call(ObjectName name, Procedural.Execute execute) {
    Identifier schema = name.schema();
    boolean system = schema == null || SYSTEM_SCHEMAS.contains(Name.fold(schema.text()));
    String word = system ? Name.fold(name.name().text()) : "";
    if (word.equals("sp_executesql")) {
      return executeSql(execute);
    }
    Optional<SystemProcedure> builtIn = SystemProcedures.named(word);
    if (builtIn.isEmpty()) {
      return stored(caller.host.procedure(name, caller.context()), execute.arguments());
    }
    new SystemCall(caller, builtIn.get(), name, execute).run();
    return 0;
  }

  private int stored(Routine routine, List<Argument> arguments) {
    return caller.inside(
        routine,
        definition ->
            call(
                new Callee(
                    routine.name().toString(),
                    definition.parameters(),
                    definition.body(),
                    Optional.of(routine)),
                arguments));
  }

  /** The parameters that dynamic SQL is told of. */
  static List<Declaration> parameters(Host host, String declared) {
    return ParseFailures.translated(
        () -> host.parses().parameters("parameters of " + DYNAMIC, declared));
  }

  /** Its first two arguments count by position, whatever they are called. */
  private int executeSql(Procedural.Execute execute) {
    List<Argument> arguments = execute.arguments();
    if (arguments.isEmpty()) {
      throw new StatementException(ErrorCode.MISSING_ARGUMENT, "sp_executesql needs a statement");
    }
    String declared = arguments.size() > 1 ? unicode(arguments.get(1)) : "";
    List<Declaration> parameters = parameters(caller.host, declared);
    return call(
        dynamic(unicode(arguments.get(0)), parameters, execute.span()),
        arguments.subList(Math.min(2, arguments.size()), arguments.size()));
  }

  private String unicode(Argument argument) {
    Literal value = caller.evaluate(argument.value());
    if (!value.isNull() && !value.type().isUnicode()) {
      throw Errors.error(
              ErrorCode.NOT_UNICODE,
              argument.span(),
              "sp_executesql takes nvarchar here, not " + value.type())
          .withHint("write N before a string, or declare the variable as nvarchar(max)");
    }
    return Objects.toString(value.value(), "");
  }

  private Callee dynamic(String sql, List<Declaration> parameters, Span call) {
    // A chain of calls is known by where it left the text that a person wrote.
    String origin = call.source().name();
    String source =
        origin.startsWith(DYNAMIC)
            ? origin
            : "%s (from %s:%d)".formatted(DYNAMIC, origin, call.line());
    List<Statement> body =
        ParseFailures.translated(() -> caller.host.parses().statements(source, sql));
    return new Callee("the " + DYNAMIC, parameters, body, Optional.empty());
  }

  /** OUTPUT parameters are copied back only if the body ends without an error. */
  private int call(Callee callee, List<Argument> arguments) {
    if (session.nesting == DynamicSql.NESTING) {
      throw new StatementException(
          ErrorCode.NESTING_EXCEEDED,
          "more than " + DynamicSql.NESTING + " levels of procedures and dynamic SQL");
    }
    Map<Declaration, Argument> given = Arguments.match(callee.title, callee.parameters, arguments);
    Locals locals = Locals.of(callee.parameters, callee.body, caller.host.collation());
    Frame frame = new Frame(caller.host, session, locals, callee.stored);
    for (Declaration parameter : callee.parameters) {
      Argument argument = given.get(parameter);
      Expression value = argument == null ? requireNonNull(parameter.value()) : argument.value();
      frame.assign(
          new Expression.Variable(parameter.name().text(), value.span()), caller.evaluate(value));
    }
    int status = nested(frame, callee.body);
    given.forEach(
        (parameter, argument) -> {
          if (argument.output()) {
            caller.assign(
                (Expression.Variable) argument.value(),
                frame.held(parameter.name().text()).orElseThrow());
          }
        });
    return status;
  }

  /** SET options go back to what they were when the body ends. */
  private int nested(Frame frame, List<Statement> body) {
    Settings settings = session.settings;
    session.nesting++;
    try {
      return caller.host.scoped(() -> new Interpreter(frame).call(body));
    } finally {
      session.nesting--;
      session.settings = settings;
    }
  }
}
