package dev.waybill.planner.bind;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.ExternalObject;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Relation;
import dev.waybill.catalog.Routine;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.access.Permission;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.type.Collation;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Resolves names of one to three parts against a catalog. What the caller may not see is not there.
 */
public final class Names {
  private static final Set<String> SYSTEM_SCHEMAS = Set.of("sys", "information_schema");

  private final Catalog catalog;
  private final Caller caller;

  public Names(Catalog catalog, Caller caller) {
    this.caller = caller;
    this.catalog = catalog;
  }

  public static boolean isSystem(String schema) {
    return SYSTEM_SCHEMAS.contains(Name.fold(schema));
  }

  /** The full name of an object that need not exist. Its database must be this one. */
  public Name qualify(ObjectName name) {
    String own = name.name().text();
    if (Name.isTemporary(own)) {
      if (own.startsWith("##")) {
        throw Errors.unsupported(name.span(), "a global temporary table");
      }
      // As in T-SQL, whatever qualifies such a name says nothing.
      return new Name(Name.DEFAULT_SCHEMA, own);
    }
    Identifier schema = name.schema();
    if (schema != null && isSystem(schema.text())) {
      String view = "the system view " + schema.text() + "." + name.name().text();
      throw systemView(name).isPresent()
          ? Errors.invalid(name.span(), view + " can only be read")
          : Errors.unsupported(name.span(), view);
    }
    if (name.database() != null) {
      requireDatabase(name.database());
    }
    String written = schema == null ? Name.DEFAULT_SCHEMA : schema.text();
    return new Name(catalog.schema(written).orElse(written), name.name().text());
  }

  /** As {@link #qualify}, and its schema must exist. */
  public Name inKnownSchema(ObjectName name) {
    Name full = qualify(name);
    return name.schema() == null || full.isTemporary()
        ? full
        : new Name(schema(name.schema()), full.name());
  }

  /** A schema's name as it was declared. */
  public String schema(Identifier name) {
    Optional<String> declared = catalog.schema(name.text());
    if (declared.isEmpty()) {
      String message = "there is no schema '" + name.text() + "'";
      throw Errors.suggest(
          Errors.error(ErrorCode.UNKNOWN_SCHEMA, name.span(), message),
          name.text(),
          catalog.schemas());
    }
    return declared.get();
  }

  public void requireDatabase(Identifier name) {
    if (!Name.same(name.text(), catalog.database())) {
      String message = "there is no database '" + name.text() + "'";
      throw Errors.error(ErrorCode.UNKNOWN_DATABASE, name.span(), message)
          .withHint("this database is " + catalog.database());
    }
  }

  Optional<Caller.Heading> systemView(ObjectName name) {
    Identifier schema = name.schema();
    if (schema == null || !isSystem(schema.text())) {
      return Optional.empty();
    }
    Identifier database = name.database();
    boolean temporary = database != null && Name.same(database.text(), Caller.TEMPDB);
    if (database != null && !temporary) {
      requireDatabase(database);
    }
    return caller
        .systemViews()
        .heading(
            new Name((temporary ? Caller.TEMPDB + "." : "") + schema.text(), name.name().text()),
            catalog.collation());
  }

  public Optional<Relation> find(ObjectName name) {
    return catalog.relation(qualify(name)).filter(caller.rights()::sees);
  }

  /** A table or view on which the caller must hold a permission. */
  public Relation relation(ObjectName name, Permission needed) {
    return permitted(relation(name), needed, name);
  }

  /** A table or view that a query reads. */
  Relation readable(ObjectName name, Supplier<List<String>> others) {
    Relation relation = relation(name, others);
    return caller.exempt().equals(Optional.of(relation.id()))
        ? relation
        : permitted(relation, Permission.SELECT, name);
  }

  private Relation permitted(Relation relation, Permission needed, ObjectName written) {
    return Errors.at(
        written.span(),
        () -> {
          caller.rights().require(needed, relation);
          return relation;
        });
  }

  public Relation relation(ObjectName name) {
    return relation(name, List::of);
  }

  /** {@code others} are further names that the user may have meant. */
  private Relation relation(ObjectName name, Supplier<List<String>> others) {
    try {
      Name full = inKnownSchema(name);
      return find(name).orElseThrow(() -> unknown(full, name.span(), others.get()));
    } catch (StatementException e) {
      boolean empty = catalog.relations().isEmpty() && !qualify(name).isTemporary();
      throw empty && e.hint().isEmpty()
          ? e.withHint("the database is empty; -w names a warehouse, and --schema DDL files")
          : e;
    }
  }

  public Table table(ObjectName name) {
    Relation relation = relation(name);
    if (relation instanceof Table table) {
      return table;
    }
    throw Errors.invalid(
        name.span(),
        relation.name()
            + (relation instanceof ExternalObject
                ? " is an external table, which can only be read"
                : " is a " + relation.type().noun() + ", and a table is needed here"));
  }

  /** A procedure or function on which the caller must hold a permission. */
  public Routine routine(ObjectName name, Relation.Type kind, Permission needed) {
    boolean procedure = kind == Relation.Type.SQL_STORED_PROCEDURE;
    String word = Name.fold(name.name().text());
    Identifier schema = name.schema();
    boolean system = schema != null && isSystem(schema.text());
    Optional<Relation> found = system ? Optional.empty() : find(name);
    if (found.isEmpty()) {
      if (system || (procedure && schema == null && word.startsWith("sp_"))) {
        throw Errors.unsupported(name.span(), "the system " + kind.noun() + " " + word);
      }
      ErrorCode code = procedure ? ErrorCode.UNKNOWN_PROCEDURE : ErrorCode.UNKNOWN_OBJECT;
      throw Errors.suggest(
          Errors.error(code, name.span(), "there is no " + kind.noun() + " " + qualify(name)),
          word,
          catalog.relations().values().stream()
              .filter(other -> other.type() == kind && caller.rights().sees(other))
              .map(other -> other.name().name())
              .toList());
    }
    Relation relation = found.get();
    if (relation.type() != kind) {
      throw Errors.invalid(
          name.span(),
          relation.name() + " is a " + relation.type().noun() + ", not a " + kind.noun());
    }
    return (Routine) permitted(relation, needed, name);
  }

  public Collation collation(Identifier name) {
    return Name.same(name.text(), "database_default")
        ? catalog.collation()
        : Errors.at(name.span(), () -> Collation.named(name.text()));
  }

  private StatementException unknown(Name name, Span span, List<String> others) {
    StatementException failure =
        Errors.error(ErrorCode.UNKNOWN_OBJECT, span, "there is no table or view " + name);
    return failure.withHint(() -> suggesting(failure, name, others).hint());
  }

  private StatementException suggesting(
      StatementException failure, Name name, List<String> others) {
    List<String> candidates = new ArrayList<>(others);
    for (Name known :
        catalog.relations().values().stream()
            .filter(caller.rights()::sees)
            .map(Relation::name)
            .toList()) {
      if (Name.same(known.name(), name.name())) {
        return failure.withHint("did you mean " + known + "?");
      }
      if (Name.same(known.schema(), name.schema())) {
        candidates.add(known.name());
      }
    }
    return Errors.suggest(failure, name.name(), candidates);
  }
}
