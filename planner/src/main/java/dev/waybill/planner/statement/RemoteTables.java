package dev.waybill.planner.statement;

import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.op.Export;
import dev.waybill.plan.op.Output;
import dev.waybill.plan.op.Project;
import dev.waybill.plan.op.Step;
import dev.waybill.plan.remote.Product;
import dev.waybill.plan.remote.RemoteLogin;
import dev.waybill.plan.remote.RemoteTable;
import dev.waybill.planner.bind.BoundQuery;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Expression;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.Node;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Option;
import dev.waybill.sql.tree.Secret;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableOptions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** CREATE REMOTE TABLE. */
final class RemoteTables {
  private static final int DEFAULT_BATCH = 6_000;
  private static final int LARGEST_BATCH = 1_000_000;

  /** PostgreSQL would cut a longer name short, without an error. */
  private static final int POSTGRESQL_NAME_BYTES = 63;

  private final Planning planning;

  RemoteTables(Planning planning) {
    this.planning = planning;
  }

  Action create(Statement.CreateRemoteTable statement) {
    planning.obey(statement.hints());
    ObjectName name = statement.name();
    RemoteLogin login = login(statement);
    BoundQuery source =
        new Writes(planning)
            .source(
                new Statement.CreateTableAs(
                    name,
                    List.of(),
                    TableOptions.NONE,
                    statement.query(),
                    List.of(),
                    statement.span()));
    Set<Column> notNull = DeclaredNullability.notNull(statement.query(), source);
    List<RemoteTable.Field> fields = new ArrayList<>();
    List<Output<Expr>> outputs = new ArrayList<>();
    List<Expr> values = source.values();
    for (Column column : source.columns()) {
      String field = fitting(login, source.names().get(fields.size()), statement.query());
      outputs.add(
          new Output<>(planning.ids.create(field, column.type()), values.get(fields.size())));
      fields.add(new RemoteTable.Field(field, column.type(), !notNull.contains(column)));
    }
    RemoteTable table =
        new RemoteTable(
            login.product(),
            login.server(),
            login.database(),
            name.schema() == null ? "" : fitting(login, name.schema().text(), name),
            fitting(login, name.name().text(), name),
            fields);
    Project rows = new Project(source.relation(), outputs);
    Step logical =
        new Step(rows, new Export(rows.columns(), table, batchSize(statement.options())));
    return new Action.Export(planning.optimize(text(statement), logical), login);
  }

  /** Not even the connection string's length is shown. */
  private static String text(Statement.CreateRemoteTable statement) {
    Span whole = statement.span();
    Span secret = statement.connection().span();
    return new Span(whole.source(), whole.start(), secret.start()).masked()
        + "'***'"
        + new Span(whole.source(), secret.end(), whole.end()).masked();
  }

  private static RemoteLogin login(Statement.CreateRemoteTable statement) {
    Secret connection = statement.connection();
    RemoteLogin login =
        Errors.at(connection.span(), () -> ConnectionStrings.parse(connection.text()));
    Identifier database = statement.name().database();
    if (database == null) {
      return login;
    }
    if (!login.database().isEmpty() && !login.database().equals(database.text())) {
      throw Definitions.invalid(database, "the connection string names another database")
          .withHint("name it in one place");
    }
    return login.withDatabase(database.text());
  }

  private static String fitting(RemoteLogin login, String name, Node where) {
    if (login.product() == Product.POSTGRESQL
        && name.getBytes(StandardCharsets.UTF_8).length > POSTGRESQL_NAME_BYTES) {
      throw Errors.error(
          ErrorCode.LIMIT_EXCEEDED,
          where.span(),
          "'"
              + name
              + "' is longer than the "
              + POSTGRESQL_NAME_BYTES
              + " bytes of a name in PostgreSQL");
    }
    return name;
  }

  /** As in PDW, 0 leaves the choice to the warehouse. */
  private static int batchSize(List<Option> options) {
    int size = 0;
    for (Option option : options) {
      if (!option.name().equals("BATCH_SIZE")) {
        throw Errors.unsupported(option.span(), "the option " + option.name())
            .withHint("the only option is BATCH_SIZE");
      }
      Expression.Literal value = option.value();
      if (options.indexOf(option) > 0
          || value == null
          || !value.text().matches("\\d{1,7}")
          || Integer.parseInt(value.text()) > LARGEST_BATCH) {
        throw Errors.invalidArgument(
            option.span(),
            String.format(
                Locale.ROOT, "BATCH_SIZE is given once, as a number from 0 to %,d", LARGEST_BATCH));
      }
      size = Integer.parseInt(value.text());
    }
    return size == 0 ? DEFAULT_BATCH : size;
  }
}
