package dev.waybill.planner.bind;

import dev.waybill.catalog.Name;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.planner.error.Errors;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The common table expressions of one WITH, as far as one place can see them. */
final class Ctes {
  private final List<Query.Cte> definitions;
  private final Map<String, Integer> positions;
  private final Scope around;

  /** The position of the CTE whose body is looking, which sees only those before it. */
  private final int visible;

  private Ctes(
      List<Query.Cte> definitions, Map<String, Integer> positions, Scope around, int visible) {
    this.definitions = definitions;
    this.positions = positions;
    this.around = around;
    this.visible = visible;
  }

  /** The scope of the query that follows the WITH. */
  static Scope declare(List<Query.Cte> definitions, Scope around) {
    Map<String, Integer> positions = new HashMap<>();
    for (Query.Cte cte : definitions) {
      if (positions.putIfAbsent(Name.fold(cte.name().text()), positions.size()) != null) {
        throw Errors.error(
            ErrorCode.DUPLICATE_OBJECT,
            cte.name().span(),
            "WITH defines '" + cte.name().text() + "' twice");
      }
    }
    return definitions.isEmpty()
        ? around
        : around.with(new Ctes(definitions, positions, around, definitions.size()));
  }

  /** Binds the CTE of this name afresh, as T-SQL does at each reference. */
  static Optional<Selection> expand(Identifier name, Scope scope, Queries queries) {
    for (Ctes ctes = scope.ctes(); ctes != null; ctes = ctes.around.ctes()) {
      int position = ctes.positions.getOrDefault(Name.fold(name.text()), Integer.MAX_VALUE);
      if (position == ctes.visible) {
        throw Errors.unsupported(name.span(), "a recursive CTE")
            .withHint(
                "use a WHILE loop over a #temp table; or, for a table of this name, write its schema before it");
      }
      if (position < ctes.visible) {
        return Optional.of(ctes.bind(position, queries));
      }
    }
    return Optional.empty();
  }

  /** The text of the CTE of this name in the innermost WITH. */
  static Optional<Query> query(Identifier name, Scope scope) {
    return Optional.ofNullable(scope.ctes())
        .flatMap(
            ctes ->
                Optional.ofNullable(ctes.positions.get(Name.fold(name.text())))
                    .map(position -> ctes.definitions.get(position).query()));
  }

  static List<String> names(Scope scope) {
    Ctes ctes = scope.ctes();
    return ctes == null
        ? List.of()
        : ctes.definitions.stream().limit(ctes.visible).map(cte -> cte.name().text()).toList();
  }

  private Selection bind(int position, Queries queries) {
    Query.Cte cte = definitions.get(position);
    return queries
        .nested(cte.query(), around.with(new Ctes(definitions, positions, around, position)))
        .named(cte.name().text(), Identifiers.texts(cte.columns()), cte.name().span());
  }
}
