package dev.waybill.planner.cache;

import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Contents;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Relation;
import dev.waybill.catalog.Table;
import dev.waybill.plan.Plan;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.op.Scan;
import dev.waybill.plan.sketch.TableSketch;
import dev.waybill.planner.bind.Variables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a plan's making looked at.
 *
 * @param values the variables, by folded name
 */
record Premises(List<Finding> findings, Map<String, Literal> values) {
  private static final Contents ANY = new Contents("", 0, Map.of(), Map.of(), TableSketch.NONE);

  /** What a name stood for, if anything, and how many foreign keys referred to that. */
  record Finding(Name name, Optional<Relation> relation, int references) {
    static Finding in(Catalog catalog, Name name) {
      return new Finding(
          name,
          catalog.relation(name),
          catalog.table(name).map(table -> catalog.referencesTo(table).size()).orElse(0));
    }

    /** Rows serve estimates alone, so no change to them can make a plan wrong. */
    boolean definesTheSame(Finding other) {
      return references == other.references
          && spelling().equals(other.spelling())
          && definition().equals(other.definition());
    }

    /** Names are equal whatever their case, but a plan shows them as they were declared. */
    private Optional<String> spelling() {
      return relation.map(found -> found.name().toString());
    }

    private Optional<Relation> definition() {
      return relation.map(found -> found instanceof Table table ? table.withContents(ANY) : found);
    }

    Contents contents() {
      return relation.orElse(null) instanceof Table table ? table.contents().orElse(ANY) : ANY;
    }

    boolean isReadBy(List<Scan> scans) {
      return relation.isPresent()
          && scans.stream().anyMatch(scan -> scan.table().id().equals(relation.get().id()));
    }
  }

  static Premises of(Catalog catalog, Set<Name> names, Map<String, Literal> values) {
    return new Premises(
        names.stream().map(name -> Finding.in(catalog, name)).toList(), Map.copyOf(values));
  }

  /** The ids of the objects that were found. */
  Set<String> objects() {
    return findings.stream()
        .flatMap(finding -> finding.relation.stream())
        .map(Relation::id)
        .collect(Collectors.toSet());
  }

  /** The variables' values now, if each has its old type and is NULL only if it was. */
  Optional<Map<String, Literal>> alike(Variables variables) {
    Map<String, Literal> now = new HashMap<>();
    for (Map.Entry<String, Literal> old : values.entrySet()) {
      if (!(variables.variable(old.getKey()).orElse(null) instanceof Literal value
          && value.type().equals(old.getValue().type())
          && value.isHeld() == old.getValue().isHeld()
          && value.isNull() == old.getValue().isNull())) {
        return Optional.empty();
      }
      now.put(old.getKey(), value);
    }
    return Optional.of(now);
  }

  /**
   * Whether a plan is still right, and still the one to choose. One that joins tables lasts until
   * their rows change. One of a single scan has no order to choose, and lasts until its table is
   * sketched again.
   */
  boolean uphold(Plan plan, Catalog catalog) {
    List<Scan> scans =
        plan.operators().filter(Scan.class::isInstance).map(Scan.class::cast).toList();
    for (Finding then : findings) {
      Finding now = Finding.in(catalog, then.name);
      if (!then.definesTheSame(now)
          || (then.isReadBy(scans) && !isAsGood(then.contents(), now.contents(), scans.size()))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isAsGood(Contents then, Contents now, int scans) {
    return then.sketch().columns().equals(now.sketch().columns())
        && (scans == 1 || then.version().equals(now.version()));
  }
}
