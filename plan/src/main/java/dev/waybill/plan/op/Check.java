package dev.waybill.plan.op;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import com.google.protobuf.Message;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import dev.waybill.plan.expr.Literal;
import dev.waybill.plan.type.SqlType;
import dev.waybill.plan.wire.Decoder;
import dev.waybill.plan.wire.Encoder;
import dev.waybill.plan.wire.Node;
import dev.waybill.plan.wire.NodeDecoder;
import dev.waybill.proto.CheckNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What one check tests, in the words that a plan and a refusal use.
 *
 * @param table the table that has the constraint
 * @param constraint its name, which NOT NULL does not have
 * @param rule a CHECK's condition, the table that a foreign key refers to, or a cardinality's
 *     bounds
 * @param endpoint the end of an edge that it is about
 */
public record Check(
    Kind kind,
    String table,
    String constraint,
    List<String> columns,
    String rule,
    Consulting consulting,
    Optional<Endpoint> endpoint)
    implements Node {
  private static final int MOST_CHARACTERS_SHOWN = 100;

  /** In the order that they run, which decides what a statement with several faults is told. */
  public enum Kind {
    /** A file's cells must convert to their columns' types, and be there if they are NOT NULL. */
    VALUE("VALUE", "value", ErrorCode.CONVERSION_FAILED),
    NOT_NULL("NOT NULL", "value", ErrorCode.NULL_VIOLATION),
    CHECK("CHECK", "value", ErrorCode.CHECK_VIOLATION),
    PRIMARY_KEY("PRIMARY KEY", "unique", ErrorCode.KEY_CONFLICT),
    UNIQUE("UNIQUE", "unique", ErrorCode.KEY_CONFLICT),
    /** New rows must have their parents. */
    REFERENCES_OUT("FOREIGN KEY", "edge_ri", ErrorCode.FOREIGN_KEY_VIOLATION),
    CARDINALITY("CARDINALITY", "cardinality", ErrorCode.CARDINALITY_VIOLATION),
    /** Keys that go must have no children. */
    REFERENCES_IN("FOREIGN KEY", "retained_edges", ErrorCode.FOREIGN_KEY_VIOLATION);

    private final String words;
    private final String category;
    private final ErrorCode code;

    Kind(String words, String category, ErrorCode code) {
      this.words = words;
      this.category = category;
      this.code = code;
    }

    /** Which of a load's five checks it counts as. */
    public String category() {
      return category;
    }
  }

  /**
   * One end of an edge.
   *
   * @param side {@code from} or {@code to}
   */
  public record Endpoint(String side, String nodeTable) {}

  public Check {
    columns = List.copyOf(columns);
  }

  public static Check notNull(String table, List<String> columns) {
    return new Check(Kind.NOT_NULL, table, "", columns, "", Consulting.NOTHING, Optional.empty());
  }

  public static Check cells(String table, List<String> columns) {
    return new Check(Kind.VALUE, table, "", columns, "", Consulting.NOTHING, Optional.empty());
  }

  public Check at(Optional<Endpoint> end) {
    return new Check(kind, table, constraint, columns, rule, consulting, end);
  }

  /** Such as {@code PRIMARY KEY PK_orders}. */
  public String title() {
    return (kind.words + " " + constraint).strip();
  }

  /** The title, and what it requires. */
  public String describe() {
    String list = "(" + String.join(", ", columns) + ")";
    return title()
        + " "
        + switch (kind) {
          case VALUE, NOT_NULL, PRIMARY_KEY, UNIQUE -> list;
          case CHECK, CARDINALITY -> "(" + rule + ")";
          case REFERENCES_OUT -> list + " to " + rule;
          case REFERENCES_IN -> "from " + table + " " + list;
        };
  }

  /**
   * The error for a statement that fails it.
   *
   * @param first the values in the first violation, as {@link Refuse} has them
   * @param records where that is, if the rows come from files
   */
  public StatementException refusal(
      List<Literal> first, long violations, Optional<Records> records) {
    String where = title() + " on " + table + ": ";
    Map<String, String> cells = records.map(Records::cells).orElse(Map.of());
    String values =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    columns.get(i)
                        + " = "
                        + Optional.ofNullable(cells.get(columns.get(i)))
                            .map(text -> Literal.quote(cut(text)))
                            .orElseGet(() -> shown(first.get(i))))
            .collect(joining(", "));
    String message =
        switch (kind) {
          case VALUE, NOT_NULL -> table + "." + firstNull(first) + " cannot be NULL";
          case CHECK ->
              where + "(" + rule + ") is false" + (values.isEmpty() ? "" : " for " + values);
          case PRIMARY_KEY, UNIQUE -> where + repeated(values, records);
          case REFERENCES_OUT -> where + values + " is not in " + rule;
          case CARDINALITY ->
              where
                  + "the number of edges with "
                  + values
                  + " would be "
                  + shown(first.get(1))
                  + ", which is outside ("
                  + rule
                  + ")";
          case REFERENCES_IN -> where + values + " refers to a row that " + rule + " would lose";
        };
    String place =
        records.map(found -> found.first() + ": " + kind.category + " check: ").orElse("");
    long more = violations - 1;
    String unit =
        kind.code == ErrorCode.KEY_CONFLICT ? "key" : kind == Kind.CARDINALITY ? "node" : "row";
    return new StatementException(
            kind.code,
            place
                + message
                + (more == 0 ? "" : " (and " + more + " more " + unit + (more == 1 ? ")" : "s)")))
        .withHint(() -> records.flatMap(found -> advice(first, found)));
  }

  /** What can be done about a refused load. MAXERRORS excuses none of these. */
  private Optional<String> advice(List<Literal> first, Records records) {
    String staging = "load a table without constraints, and INSERT the %s from there";
    if (kind == Kind.REFERENCES_OUT) {
      String parentFirst = rule.equals(table) ? "" : "load " + rule + " first; or ";
      return Optional.of(parentFirst + staging.formatted("rows that match"));
    }
    if (kind.code != ErrorCode.KEY_CONFLICT) {
      return Optional.empty();
    }
    if (first.stream().limit(columns.size()).anyMatch(Literal::isNull)) {
      return Optional.of("an empty field is NULL, and in T-SQL two NULLs break a UNIQUE");
    }
    if (records.last().isPresent()) {
      return Optional.of(staging.formatted("row to keep for each key"));
    }
    return Optional.of("LOAD CSV with MODE merge replaces the rows that have these keys")
        .filter(unused -> kind == Kind.PRIMARY_KEY);
  }

  /**
   * The records of a load that make up one violation.
   *
   * @param first words for where the first is, or the file's name if only stored rows take part
   * @param last the same for the last, if there are several
   * @param cells the first record's text, by column
   */
  public record Records(String first, Optional<String> last, Map<String, String> cells) {}

  private static String repeated(String values, Optional<Records> records) {
    if (records.isEmpty()) {
      return "more than one row with " + values;
    }
    return values
        + records
            .get()
            .last()
            .map(place -> " is also at " + place)
            .orElse(" is already in the table");
  }

  private String firstNull(List<Literal> values) {
    return IntStream.range(0, columns.size())
        .filter(i -> values.get(i).isNull())
        .mapToObj(columns::get)
        .findFirst()
        .orElse("*");
  }

  private static String shown(Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return "NULL";
    }
    SqlType type = literal.type();
    String text = cut(type.format(value));
    boolean bare = type.isNumeric() || type.isBinary() || type.equals(SqlType.BIT);
    return bare ? text : Literal.quote(text);
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) > MOST_CHARACTERS_SHOWN
        ? text.substring(0, text.offsetByCodePoints(0, MOST_CHARACTERS_SHOWN)) + "…"
        : text;
  }

  @Override
  public Message toProto(Encoder out) {
    var node =
        CheckNode.newBuilder()
            .setKind(kind.name())
            .setTable(table)
            .setConstraint(constraint)
            .addAllColumns(columns)
            .setRule(rule);
    consulting.addTo(node);
    endpoint.ifPresent(
        end -> node.getEndpointBuilder().setSide(end.side).setNodeTable(end.nodeTable));
    return node.build();
  }

  private static Check fromProto(CheckNode node, Decoder unused) {
    return new Check(
        Kind.valueOf(node.getKind()),
        node.getTable(),
        node.getConstraint(),
        node.getColumnsList(),
        node.getRule(),
        Consulting.fromProto(node),
        node.hasEndpoint()
            ? Optional.of(
                new Endpoint(node.getEndpoint().getSide(), node.getEndpoint().getNodeTable()))
            : Optional.empty());
  }

  /** Reads it back. */
  @AutoService(NodeDecoder.class)
  public static final class Read extends NodeDecoder {
    public Read() {
      super(CheckNode.getDefaultInstance(), Check::fromProto);
    }
  }
}
