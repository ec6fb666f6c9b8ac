package dev.waybill.engine.system;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.access.Rights;
import dev.waybill.engine.Overview;
import dev.waybill.plan.Plan;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.op.MetadataScan;
import dev.waybill.plan.op.Operator;
import dev.waybill.plan.op.Values;
import dev.waybill.plan.type.Collation;
import dev.waybill.plan.type.SqlType;
import dev.waybill.planner.bind.Caller;
import dev.waybill.planner.bind.CatalogFacts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the system views by name, for the planner and then for a plan that runs. */
public final class SystemViews {
  private static final SystemView<?> THEMSELVES =
      SystemView.of(
              "system_views",
              unused ->
                  all()
                      .map(SystemView::name)
                      .filter(name -> name.schema().equals(SystemView.SCHEMA)))
          .column("name", SystemView.SYSNAME, (name, all) -> name.name())
          .column("schema_id", SqlType.INT, (name, all) -> all.schemaId(name.schema()));

  private SystemViews() {}

  private static Optional<SystemView<?>> find(Name name) {
    String prefix = Caller.TEMPDB + ".";
    return name.schema().startsWith(prefix)
        ? declared(new Name(name.schema().substring(prefix.length()), name.name()))
            .map(SystemView::inTempdb)
        : declared(name);
  }

  private static Stream<SystemView<?>> all() {
    return Stream.concat(
        Stream.of(THEMSELVES),
        Stream.of(
                CatalogViews.ALL,
                AccessViews.ALL,
                HistoryViews.ALL,
                LayoutViews.ALL,
                ConstraintViews.ALL,
                ModuleViews.ALL,
                Dependency.VIEWS,
                ExternalViews.ALL,
                EmptyViews.ALL,
                RequestViews.ALL,
                InformationSchema.ALL)
            .flatMap(List::stream));
  }

  private static Optional<SystemView<?>> declared(Name name) {
    return all().filter(view -> name.equals(view.name())).findFirst();
  }

  public static Optional<Caller.Heading> heading(Name name, Collation collation) {
    return find(name).map(view -> view.heading(collation));
  }

  /** The rows of each system view that a plan reads. */
  public static Map<MetadataScan, Values> rows(Plan plan, Supplier<Metadata> source) {
    List<Operator> operators = plan.operators().toList();
    List<MetadataScan> scans =
        operators.stream()
            .filter(MetadataScan.class::isInstance)
            .map(MetadataScan.class::cast)
            .toList();
    Map<MetadataScan, Values> rows = new HashMap<>();
    if (!scans.isEmpty()) {
      Metadata metadata = source.get();
      scans.forEach(
          scan ->
              rows.put(
                  scan,
                  view(scan, metadata.catalog.collation())
                      .rows(scan.columns(), Narrowing.of(scan, operators, metadata))));
    }
    return rows;
  }

  /** What the views on objects, columns and layout would say, with no plan to run. */
  public static Overview overview(Catalog catalog, Rights rights, Predicate<Name> wanted) {
    Caller caller = new Caller(rights, SystemViews::heading, Optional.empty());
    CatalogFacts facts = new CatalogFacts(catalog, caller);
    return new Overview(
        catalog.schemas(),
        catalog.withoutTemporaries().relations().values().stream()
            .filter(relation -> rights.sees(relation) && wanted.test(relation.name()))
            .map(relation -> Overview.Entry.of(relation, facts.columns(relation)))
            .toList());
  }

  /** A saved plan may be older than the view's columns, or may lie about them. */
  private static SystemView<?> view(MetadataScan scan, Collation collation) {
    Name name = new Name(scan.schema(), scan.view());
    List<?> claimed =
        scan.columns().stream().map(column -> List.of(column.name(), column.type())).toList();
    return find(name)
        .filter(
            view ->
                view.heading(collation).columns().stream()
                    .map(column -> List.of(column.name(), column.type()))
                    .toList()
                    .equals(claimed))
        .orElseThrow(
            () ->
                new StatementException(
                    ErrorCode.STALE_PLAN, "the plan is wrong about the system view " + name));
  }
}
