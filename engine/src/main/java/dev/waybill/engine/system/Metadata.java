package dev.waybill.engine.system;

import static java.util.Objects.requireNonNull;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Numbering;
import dev.waybill.catalog.Relation;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.access.Permission;
import dev.waybill.catalog.access.Principal;
import dev.waybill.catalog.access.Rights;
import dev.waybill.catalog.access.Securable;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.TableRef;
import dev.waybill.planner.bind.Caller;
import dev.waybill.planner.bind.CatalogFacts;
import dev.waybill.sql.tree.Secrets;
import dev.waybill.storage.Branch;
import dev.waybill.storage.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the system views are made from, cut down to what one user may see. */
public final class Metadata {

  final Catalog catalog;
  final Rights rights;
  final Optional<Store> store;
  final Activity activity;
  private final Predicate<Relation> listed;
  private final Map<String, Integer> schemaIds;
  private final Map<String, Integer> objectIds;
  private @Nullable Map<Name, Instant> changeTimes;

  public Metadata(Catalog catalog, Rights rights, Optional<Store> store, Activity activity) {
    this(
        catalog,
        rights,
        store,
        activity,
        Numbering.objects(catalog),
        object -> !object.name().isTemporary());
  }

  private Metadata(
      Catalog catalog,
      Rights rights,
      Optional<Store> store,
      Activity activity,
      Map<String, Integer> objectIds,
      Predicate<Relation> listed) {
    this.listed = listed;
    this.activity = activity;
    this.catalog = catalog;
    this.rights = rights;
    this.store = store;
    this.schemaIds = Numbering.schemas(catalog);
    this.objectIds = objectIds;
  }

  /** The database that holds only the session's #temp tables. */
  Metadata tempdb() {
    return new Metadata(
        Catalog.empty(Caller.TEMPDB, catalog.collation()).with(catalog.temporaries()),
        rights,
        Optional.empty(),
        activity,
        objectIds,
        object -> true);
  }

  Metadata only(Predicate<Relation> wanted) {
    return new Metadata(catalog, rights, store, activity, objectIds, listed.and(wanted));
  }

  CatalogFacts facts() {
    return new CatalogFacts(catalog, caller());
  }

  Caller caller() {
    return new Caller(rights, SystemViews::heading, Optional.empty());
  }

  /** The database's name, which one that a call has written must be. */
  public String requireDatabase(String written) {
    if (!Name.same(written, catalog.database())) {
      throw new StatementException(
              ErrorCode.UNKNOWN_DATABASE, "there is no database '" + written + "'")
          .withHint("this database is " + catalog.database());
    }
    return catalog.database();
  }

  /** A table that a plan names, if it exists and the user sees it. */
  public Optional<Table> table(TableRef named) {
    return catalog.tableWithId(named.id()).filter(rights::sees);
  }

  int schemaId(String schema) {
    return requireNonNull(schemaIds.get(Name.fold(schema)));
  }

  int objectId(Relation relation) {
    return requireNonNull(objectIds.get(relation.id()));
  }

  Stream<Relation> relations() {
    return relations(name -> true);
  }

  Stream<Relation> relations(Predicate<Name> named) {
    return catalog.relations().values().stream()
        .filter(object -> listed.test(object) && named.test(object.name()) && rights.sees(object));
  }

  <T extends Relation> Stream<T> relations(Class<T> kind) {
    return relations().filter(kind::isInstance).map(kind::cast);
  }

  /** Empty unless the object is as the branch's head has it. */
  Optional<Instant> changed(Relation object) {
    if (changeTimes == null) {
      changeTimes = store.map(this::changeTimes).orElse(Map.of());
    }
    return Optional.ofNullable(changeTimes.get(object.name()));
  }

  private Map<Name, Instant> changeTimes(Store stored) {
    Map<Name, Instant> times = new HashMap<>(stored.changeTimes(activity.branch()));
    Catalog head = stored.head(activity.branch()).catalog();
    times.keySet().removeIf(name -> !head.relation(name).equals(catalog.relation(name)));
    return times;
  }

  Stream<Table> tables() {
    return relations(Table.class);
  }

  /** Some of an object's text, if the user may alter it, with stars in place of secrets. */
  @Nullable String definition(Relation owner, String text) {
    return rights.holds(Permission.ALTER, owner) ? Secrets.mask(text) : null;
  }

  /** The number of each thing that the user sees and that a permission can be on. */
  Map<Securable, Integer> securables() {
    Map<Securable, Integer> all = new HashMap<>(Map.of(Securable.DATABASE, 0));
    catalog.schemas().forEach(schema -> all.put(Securable.schema(schema), schemaId(schema)));
    relations().forEach(relation -> all.put(Securable.of(relation), objectId(relation)));
    principals().forEach(principal -> all.put(Securable.of(principal), principal.id()));
    all.put(Securable.branch(Branch.MAIN_ID), (int) Branch.MAIN_ID);
    branches()
        .forEach(branch -> all.put(Securable.branch(branch.id()), Math.toIntExact(branch.id())));
    return all;
  }

  Stream<Principal> principals() {
    return rights.policy().principals().stream().filter(rights::sees);
  }

  /** Whether the user may see the memberships and permissions of the principal with this id. */
  boolean oversees(int principal) {
    return rights.actsAs(principal) || rights.controlsDatabase();
  }

  Stream<Branch> branches() {
    return store.stream().flatMap(stored -> stored.branches().stream());
  }
}
