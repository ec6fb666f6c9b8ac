package dev.waybill.planner.bind;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.ExternalObject;
import dev.waybill.catalog.Layout;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Numbering;
import dev.waybill.catalog.Relation;
import dev.waybill.catalog.Routine;
import dev.waybill.catalog.Statistics;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.TableColumn;
import dev.waybill.catalog.View;
import dev.waybill.catalog.access.Login;
import dev.waybill.catalog.access.Permission;
import dev.waybill.catalog.access.Principal;
import dev.waybill.catalog.access.Rights;
import dev.waybill.catalog.access.Securable;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Column;
import dev.waybill.plan.expr.Columns;
import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.function.Database;
import dev.waybill.plan.op.SqlWriter;
import dev.waybill.sql.tree.Secrets;
import java.lang.reflect.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** A catalog as the metadata functions see it for one caller. */
public final class CatalogFacts implements Database {
  private final Catalog catalog;
  private final Caller caller;
  private final boolean bindsViews;

  public CatalogFacts(Catalog catalog, Caller caller) {
    this(catalog, caller, true);
  }

  private CatalogFacts(Catalog catalog, Caller caller, boolean bindsViews) {
    this.catalog = catalog;
    this.caller = caller;
    this.bindsViews = bindsViews;
  }

  /** For a view that is bound only for its columns, since it may ask about its own. */
  CatalogFacts withoutColumnsOfViews() {
    return new CatalogFacts(catalog, caller, false);
  }

  @Override
  public String name() {
    return catalog.database();
  }

  @Override
  public String login() {
    Principal user = caller.own().user();
    return caller.own().policy().logins().stream()
        .filter(login -> user.login().equals(OptionalInt.of(login.id())))
        .map(Login::name)
        .findFirst()
        .orElse(user.name());
  }

  @Override
  public Map<String, Integer> schemas() {
    Map<String, Integer> numbers = new HashMap<>(Numbering.schemas(catalog));
    catalog.schemas().forEach(schema -> numbers.put(schema, numbers.remove(Name.fold(schema))));
    return numbers;
  }

  @Override
  public List<Item> items() {
    Map<String, Integer> numbers = Numbering.objects(catalog);
    return catalog.relations().values().stream()
        .filter(caller.own()::sees)
        .map(relation -> item(relation, requireNonNull(numbers.get(relation.id()))))
        .toList();
  }

  @Override
  public Optional<Item> item(String schema, String name) {
    return catalog
        .relation(new Name(schema, name))
        .filter(caller.own()::sees)
        .map(relation -> item(relation, Numbering.object(catalog, relation.id())));
  }

  private Item item(Relation relation, int id) {
    return new Item(
        id,
        relation.name().schema(),
        relation.name().name(),
        relation.type().code(),
        () ->
            columns(relation).stream()
                .map(
                    column ->
                        new Field(
                            column.id(),
                            column.name(),
                            column.type(),
                            column.nullable(),
                            column.identity().isPresent()))
                .toList(),
        () -> details(relation));
  }

  private Details details(Relation relation) {
    Rights rights = caller.own();
    Map<Integer, Instant> measured = new HashMap<>();
    List<Index> indexes = new ArrayList<>();
    if (relation instanceof Table table) {
      Layout.Index structure = table.layout().index();
      if (structure.kind() != Layout.Index.Kind.HEAP) {
        boolean sorted = structure.kind() == Layout.Index.Kind.CLUSTERED;
        indexes.add(
            new Index(
                1,
                structure.name(),
                sorted ? Index.Kind.CLUSTERED : Index.Kind.COLUMNSTORE,
                sorted ? keys(table, structure.keys()) : List.of()));
      }
      for (Layout.SortIndex made : table.layout().nonclusteredIndexes()) {
        indexes.add(
            new Index(
                table.layout().number(made),
                Optional.of(made.name()),
                Index.Kind.NONCLUSTERED,
                keys(table, made.keys())));
      }
      for (Statistics.Entry entry : table.statistics().entries()) {
        int number = table.number(entry);
        indexes.add(
            new Index(
                number,
                Optional.of(entry.name()),
                Index.Kind.STATISTICS,
                entry.columns().stream().map(id -> table.column(id).name()).toList()));
        entry.measured().ifPresent(time -> measured.put(number, time));
      }
    }
    return new Details(
        definition(relation),
        indexes,
        measured,
        Stream.of(Permission.values())
            .filter(permission -> permission.appliesTo(relation.type()))
            .collect(
                toMap(Permission::toString, permission -> rights.holds(permission, relation))));
  }

  private static List<String> keys(Table table, List<Layout.Index.Key> keys) {
    return keys.stream().map(key -> table.column(key.column()).name()).toList();
  }

  /** The text of a view or a routine that the user may alter, with stars in place of secrets. */
  public Optional<String> definition(Relation module) {
    Optional<String> text = Optional.empty();
    if (module instanceof Routine routine) {
      text = Optional.of(routine.text());
    } else if (module instanceof View view) {
      String columns =
          view.columns().isEmpty()
              ? ""
              : view.columns().stream().map(SqlWriter::quote).collect(joining(", ", " (", ")"));
      String name =
          SqlWriter.quote(view.name().schema()) + "." + SqlWriter.quote(view.name().name());
      text = Optional.of("CREATE VIEW " + name + columns + " AS " + view.query());
    }
    return text.filter(unused -> caller.own().holds(Permission.ALTER, module)).map(Secrets::mask);
  }

  @Override
  public Map<String, Boolean> permissions() {
    return Stream.of(Permission.values())
        .collect(
            toMap(
                Permission::toString,
                permission -> caller.own().holds(permission, Securable.DATABASE)));
  }

  @Override
  public Optional<Expr> sessionContext(String key) {
    return caller.variables().sessionContext(key);
  }

  /** A table's columns or a view's. A view that cannot be read as things stand has none. */
  public List<TableColumn> columns(Relation relation) {
    if (relation instanceof Table table) {
      return table.columns();
    }
    if (relation instanceof ExternalObject external) {
      return external.columns();
    }
    if (!bindsViews || !(relation instanceof View view)) {
      return List.of();
    }
    BoundQuery bound;
    try {
      bound = new QueryBinder(catalog, new Columns(), () -> Instant.EPOCH, caller).view(view);
    } catch (StatementException broken) {
      return List.of();
    }
    Set<Column> notNull = bound.root().notNull();
    List<TableColumn> columns = new ArrayList<>();
    for (Column column : bound.columns()) {
      columns.add(
          new TableColumn(
              columns.size() + 1,
              bound.names().get(columns.size()),
              column.type(),
              !notNull.contains(column)));
    }
    return columns;
  }

  @Override
  public List<Member> members() {
    Rights rights = caller.own();
    return rights.policy().principals().stream()
        .filter(rights::sees)
        .map(
            principal ->
                new Member(
                    principal.id(),
                    principal.name(),
                    principal.kind() == Principal.Kind.ROLE,
                    rights.actsAs(principal.id())
                        || (rights.isOwner() && principal.name().equals("db_owner"))))
        .toList();
  }
}
