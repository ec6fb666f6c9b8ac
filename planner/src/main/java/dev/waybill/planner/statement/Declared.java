package dev.waybill.planner.statement;

import dev.waybill.catalog.Name;
import dev.waybill.sql.tree.External;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.RoutineStatement;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableChange;
import java.util.List;
import java.util.Optional;

/** What a statement defines. Parts that do not apply are empty. */
record Declared(String schema, String relation, String statistics) {
  private static Declared of(ObjectName name, String statistics) {
    String schema = name.schema() == null ? Name.DEFAULT_SCHEMA : name.schema().text();
    return new Declared(Name.fold(schema), Name.fold(name.name().text()), Name.fold(statistics));
  }

  private static Declared of(Identifier schema) {
    return new Declared(Name.fold(schema.text()), "", "");
  }

  private static Declared of(External.Resource kind, Identifier name) {
    return new Declared(Name.NO_SCHEMA, Name.fold(kind + " " + name.text()), "");
  }

  Declared owner() {
    return new Declared(schema, relation, "");
  }

  static Optional<Declared> by(Statement statement) {
    return named(statement).filter(subject -> !Name.isTemporary(subject.relation));
  }

  private static Optional<Declared> named(Statement statement) {
    return Optional.ofNullable(
        switch (StatementKind.of(statement)) {
          case CREATE_SCHEMA -> of(((Statement.CreateSchema) statement).name());
          case CREATE_TABLE -> of(((Statement.CreateTable) statement).name(), "");
          case CREATE_TABLE_AS_SELECT -> of(((Statement.CreateTableAs) statement).name(), "");
          case ALTER_TABLE, ALTER_SCHEMA, RENAME_OBJECT, CREATE_INDEX, DROP_INDEX ->
              of(((TableChange) statement).table(), "");
          case CREATE_EXTERNAL_RESOURCE ->
              of(
                  ((External.CreateResource) statement).kind(),
                  ((External.CreateResource) statement).name());
          case CREATE_EXTERNAL_TABLE -> of(((External.Create) statement).name(), "");
          case CREATE_VIEW -> of(((Statement.CreateView) statement).name(), "");
          case CREATE_PROCEDURE, CREATE_FUNCTION ->
              of(((RoutineStatement.Create) statement).name(), "");
          case CREATE_STATISTICS ->
              of(
                  ((Statement.CreateStatistics) statement).table(),
                  ((Statement.CreateStatistics) statement).name().text());
          case UPDATE_STATISTICS -> of(((Statement.UpdateStatistics) statement).table(), "");
          default -> null;
        });
  }

  static List<Declared> droppedBy(Statement statement) {
    return switch (StatementKind.of(statement)) {
      case DROP_SCHEMA -> List.of(of(((Statement.DropSchema) statement).name()));
      case DROP_TABLE -> all(((Statement.DropTable) statement).names());
      case DROP_EXTERNAL_RESOURCE ->
          List.of(
              of(
                  ((External.DropResource) statement).kind(),
                  ((External.DropResource) statement).name()));
      case DROP_EXTERNAL_TABLE -> all(List.of(((External.Drop) statement).name()));
      case DROP_VIEW -> all(((Statement.DropView) statement).names());
      case DROP_ROUTINE -> all(((RoutineStatement.Drop) statement).names());
      case DROP_STATISTICS ->
          ((Statement.DropStatistics) statement)
              .targets().stream().map(target -> of(target.table(), target.name().text())).toList();
      default -> List.of();
    };
  }

  private static List<Declared> all(List<ObjectName> names) {
    return names.stream().map(name -> of(name, "")).toList();
  }
}
