package dev.waybill.plan.function;

import dev.waybill.plan.expr.Expr;
import dev.waybill.plan.type.SqlType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What the metadata functions know: the database as the statement's user sees it. */
public interface Database {
  /**
   * A table, a view or another object.
   *
   * @param type as in sys.objects, such as U or V
   * @param columns asked for only when needed, since a view's take binding
   */
  record Item(
      int id,
      String schema,
      String name,
      String type,
      Supplier<List<Field>> columns,
      Supplier<Details> details) {}

  /**
   * What is less often asked about an object.
   *
   * @param definition the text of a view or a routine, if the user may read it
   * @param measured when each statistics object was, by its id
   * @param permissions whether the user holds each that applies to it
   */
  record Details(
      Optional<String> definition,
      List<Index> indexes,
      Map<Integer, Instant> measured,
      Map<String, Boolean> permissions) {}

  /** An index or a statistics object, and its key columns. A clustered index may have no name. */
  record Index(int id, Optional<String> name, Kind kind, List<String> keys) {
    /** How it is kept. */
    public enum Kind {
      CLUSTERED,
      COLUMNSTORE,
      NONCLUSTERED,
      STATISTICS
    }
  }

  /** An object's column. */
  record Field(int id, String name, SqlType type, boolean nullable, boolean identity) {}

  /** A user or a role, and whether the statement's user is it or is in it. */
  record Member(int id, String name, boolean role, boolean includesUser) {}

  String name();

  /** The name of the user's login, or the user's own if it has none. */
  String login();

  /** Each schema's id, by its name. */
  Map<String, Integer> schemas();

  List<Item> items();

  /** The one object of a name, which is quicker to find than all. */
  Optional<Item> item(String schema, String name);

  List<Member> members();

  /** Whether the user holds each permission on the database. */
  Map<String, Boolean> permissions();

  /** What sp_set_session_context has set under a key. */
  Optional<Expr> sessionContext(String key);
}
