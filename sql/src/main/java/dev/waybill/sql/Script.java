package dev.waybill.sql;

import dev.waybill.sql.grammar.TsqlLexer;
import dev.waybill.sql.tree.Constraint;
import dev.waybill.sql.tree.Declaration;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Procedural;
import dev.waybill.sql.tree.Query;
import dev.waybill.sql.tree.RoutineStatement;
import dev.waybill.sql.tree.Select;
import dev.waybill.sql.tree.Source;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableChange;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;

/** T-SQL text, and the way in to the parser. */
public final class Script {
  private final Source source;

  private Script(Source source) {
    this.source = source;
  }

  /** A script that errors will call {@code name}. Nothing is parsed yet. */
  public static Script of(String name, String text) {
    return new Script(new Source(name, text));
  }

  /** What errors call it. */
  public String name() {
    return source.name();
  }

  /** All of it, for an engine that parses it itself. */
  public String text() {
    return source.text();
  }

  /** The stretches between GO lines that hold more than comments. This never fails. */
  public List<Batch> batches() {
    List<Batch> batches = new ArrayList<>();
    Tokenizer tokenizer = new Tokenizer(whole());
    int start = -1;
    while (true) {
      Token token = tokenizer.next();
      if (token.getType() != TsqlLexer.GO && token.getType() != Token.EOF) {
        start = start < 0 ? token.getStartIndex() : start;
        continue;
      }
      if (start >= 0) {
        int runs = token.getType() == TsqlLexer.GO ? Tokenizer.count(token) : 1;
        batches.add(new Batch(new Span(source, start, token.getStartIndex()), runs));
        start = -1;
      }
      if (token.getType() == Token.EOF) {
        return List.copyOf(batches);
      }
    }
  }

  /**
   * Every statement of every batch, once each, whatever count follows GO.
   *
   * @throws ParseException at the first error
   */
  public List<Statement> statements() {
    return batches().stream().flatMap(batch -> batch.statements().stream()).toList();
  }

  /**
   * The script as one query, such as a view's stored text.
   *
   * @throws ParseException if it is anything else
   */
  public Query query() {
    List<Statement> statements = statements();
    if (statements.size() == 1
        && statements.get(0) instanceof Statement.SelectQuery select
        && select.hints().isEmpty()) {
      return select.query();
    }
    throw ParseException.syntax(whole(), "expected one query and nothing else");
  }

  /** A CHECK from its stored condition. Its spans lie in a source of their own. */
  public static Constraint.Check check(String name, String condition) {
    Statement statement =
        of(name, "ALTER TABLE t ADD CHECK (" + condition + ")").statements().get(0);
    return (Constraint.Check) ((TableChange.Add) statement).constraints().get(0).rule();
  }

  /** A stored value, such as a DEFAULT's. Its spans lie in a source of their own. */
  public static Expression expression(String name, String text) {
    Select select = (Select) of(name, "SELECT (" + text + ")").query().body();
    return ((Select.Value) select.items().get(0)).value();
  }

  /** A procedure or function from its stored text. */
  public static RoutineStatement.Create routine(String name, String text) {
    return (RoutineStatement.Create) of(name, text).statements().get(0);
  }

  /** All the text as one batch, in which GO is an error. */
  public Batch asOneBatch() {
    return new Batch(whole(), 1);
  }

  /** The parameters that sp_executesql is told of. Their spans lie in a source of their own. */
  public static List<Declaration> parameters(String name, String text) {
    // A line comment may end the text.
    List<Statement> statements = of(name, "CREATE PROC p " + text + "\nAS RETURN").statements();
    RoutineStatement.CreateProcedure procedure =
        (RoutineStatement.CreateProcedure) statements.get(0);
    if (statements.size() > 1 || procedure.body().size() > 1) {
      throw ParseException.syntax(procedure.span(), "expected only a list of parameters");
    }
    return procedure.parameters();
  }

  /** The name of an object, from text that holds nothing else. */
  public static ObjectName objectName(String name, String text) {
    // Leading dots stand for parts that are left out.
    Script script = of(name, "EXEC " + text.replaceFirst("^\\.{1,2}", ""));
    List<Statement> statements = script.statements();
    if (statements.size() == 1
        && statements.get(0) instanceof Procedural.Execute call
        && call.procedure() instanceof ObjectName written
        && call.status() == null
        && call.arguments().isEmpty()) {
      return written;
    }
    throw ParseException.syntax(script.whole(), "expected a name and nothing else");
  }

  /** Every name that begins with {@code @} in a stretch of a script, in order. */
  public static List<Expression.Variable> variables(Span span) {
    List<Expression.Variable> found = new ArrayList<>();
    if (span.text().indexOf('@') >= 0) {
      Leaves leaves = new Leaves(span.source());
      Tokenizer tokenizer = new Tokenizer(span);
      for (Token token = tokenizer.next(); token.getType() != Token.EOF; token = tokenizer.next()) {
        if (token.getType() == TsqlLexer.VARIABLE) {
          found.add(leaves.variable(token));
        }
      }
    }
    return found;
  }

  /** Whether a stretch of a script calls a built-in function with no arguments. */
  public static boolean calls(Span span, String function) {
    List<String> call = List.of(function, "(", ")");
    int matched = 0;
    String before = "";
    Tokenizer tokenizer = new Tokenizer(span);
    for (Token token = tokenizer.next(); token.getType() != Token.EOF; token = tokenizer.next()) {
      String text = token.getText();
      matched = !before.equals(".") && text.equalsIgnoreCase(call.get(matched)) ? matched + 1 : 0;
      if (matched == call.size()) {
        return true;
      }
      before = text;
    }
    return false;
  }

  /**
   * Whether a shell should run the text: it ends in GO, or in a semicolon outside any block. A
   * procedure runs to the end of its batch, and so waits for GO.
   */
  public boolean isComplete() {
    Tokenizer tokenizer = new Tokenizer(whole());
    int last = Token.EOF;
    int open = 0;
    boolean procedure = false;
    for (Token token = tokenizer.next(); token.getType() != Token.EOF; token = tokenizer.next()) {
      switch (token.getType()) {
        case TsqlLexer.BEGIN, TsqlLexer.CASE -> open++;
        case TsqlLexer.END -> open--;
        case TsqlLexer.TRAN, TsqlLexer.TRANSACTION -> open -= last == TsqlLexer.BEGIN ? 1 : 0;
        case TsqlLexer.PROC, TsqlLexer.PROCEDURE ->
            procedure |= last == TsqlLexer.CREATE || last == TsqlLexer.ALTER;
        case TsqlLexer.GO -> {
          open = 0;
          procedure = false;
        }
        default -> {}
      }
      last = token.getType();
    }
    return last == TsqlLexer.GO || (last == TsqlLexer.SEMICOLON && open <= 0 && !procedure);
  }

  Source source() {
    return source;
  }

  private Span whole() {
    return new Span(source, 0, source.text().length());
  }
}
