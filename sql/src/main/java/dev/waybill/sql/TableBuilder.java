package dev.waybill.sql;

import dev.waybill.sql.grammar.TsqlLexer;
import dev.waybill.sql.grammar.TsqlParser.AddDefaultContext;
import dev.waybill.sql.grammar.TsqlParser.AddElementsContext;
import dev.waybill.sql.grammar.TsqlParser.AlterColumnContext;
import dev.waybill.sql.grammar.TsqlParser.CardinalityContext;
import dev.waybill.sql.grammar.TsqlParser.CollationOptionContext;
import dev.waybill.sql.grammar.TsqlParser.ColumnDefaultContext;
import dev.waybill.sql.grammar.TsqlParser.ColumnstoreOptionContext;
import dev.waybill.sql.grammar.TsqlParser.ConnectionContext;
import dev.waybill.sql.grammar.TsqlParser.ConstraintContext;
import dev.waybill.sql.grammar.TsqlParser.ConstraintOptionContext;
import dev.waybill.sql.grammar.TsqlParser.CreateColumnstoreContext;
import dev.waybill.sql.grammar.TsqlParser.CreateIndexContext;
import dev.waybill.sql.grammar.TsqlParser.CreateTableContext;
import dev.waybill.sql.grammar.TsqlParser.DefaultOptionContext;
import dev.waybill.sql.grammar.TsqlParser.DistributionOptionContext;
import dev.waybill.sql.grammar.TsqlParser.DropElementsContext;
import dev.waybill.sql.grammar.TsqlParser.DropIndexContext;
import dev.waybill.sql.grammar.TsqlParser.EdgeRuleContext;
import dev.waybill.sql.grammar.TsqlParser.IdentityOptionContext;
import dev.waybill.sql.grammar.TsqlParser.IndexColumnsContext;
import dev.waybill.sql.grammar.TsqlParser.IndexOptionContext;
import dev.waybill.sql.grammar.TsqlParser.LocationOptionContext;
import dev.waybill.sql.grammar.TsqlParser.NameContext;
import dev.waybill.sql.grammar.TsqlParser.NullOptionContext;
import dev.waybill.sql.grammar.TsqlParser.PartitionOptionContext;
import dev.waybill.sql.grammar.TsqlParser.RenameContext;
import dev.waybill.sql.grammar.TsqlParser.RepartitionContext;
import dev.waybill.sql.grammar.TsqlParser.SetTableOptionContext;
import dev.waybill.sql.grammar.TsqlParser.SignedLiteralContext;
import dev.waybill.sql.grammar.TsqlParser.SwitchRowsContext;
import dev.waybill.sql.grammar.TsqlParser.TableChangeContext;
import dev.waybill.sql.grammar.TsqlParser.TableElementContext;
import dev.waybill.sql.grammar.TsqlParser.TableOptionsContext;
import dev.waybill.sql.grammar.TsqlParser.TransferContext;
import dev.waybill.sql.tree.ColumnDefinition;
import dev.waybill.sql.tree.ColumnDefinition.Nullability;
import dev.waybill.sql.tree.Constraint;
import dev.waybill.sql.tree.GraphKind;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.ObjectName;
import dev.waybill.sql.tree.Span;
import dev.waybill.sql.tree.Statement;
import dev.waybill.sql.tree.TableChange;
import dev.waybill.sql.tree.TableOptions;
import dev.waybill.sql.tree.TableOptions.Distribution;
import dev.waybill.sql.tree.TableOptions.Index;
import dev.waybill.sql.tree.TableOptions.IndexColumn;
import dev.waybill.sql.tree.TableOptions.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds CREATE TABLE and the statements that change a table: columns, constraints and options. */
final class TableBuilder {
  private final Leaves leaves;
  private final ExpressionBuilder values;

  TableBuilder(Leaves leaves, ExpressionBuilder values) {
    this.leaves = leaves;
    this.values = values;
  }

  Statement createTable(CreateTableContext context) {
    List<Constraint> constraints = new ArrayList<>();
    List<ColumnDefinition> columns = columns(context.tableElement(), constraints);
    GraphKind kind =
        context.graphKind() == null
            ? null
            : GraphKind.valueOf(Keywords.upper(context.graphKind().stop));
    if (columns.isEmpty() && kind != GraphKind.EDGE) {
      throw ParseException.syntax(leaves.span(context.name()), "a table needs at least one column");
    }
    return new Statement.CreateTable(
        leaves.objectName(context.name()),
        columns,
        List.copyOf(constraints),
        options(context.tableOptions()),
        kind,
        leaves.span(context));
  }

  TableChange change(TableChangeContext context) {
    Span span = leaves.span(context);
    if (context instanceof DropIndexContext drop) {
      return dropIndex(drop, span);
    }
    ObjectName table = leaves.objectName(context.getRuleContext(NameContext.class, 0));
    if (context instanceof TransferContext transfer) {
      return new TableChange.Transfer(table, leaves.identifier(transfer.identifier()), span);
    }
    if (context instanceof RenameContext rename) {
      Identifier to = leaves.identifier(rename);
      return rename.COLUMN() == null
          ? new TableChange.Rename(table, to, span)
          : new TableChange.RenameColumn(table, leaves.identifier(rename.identifier(0)), to, span);
    }
    if (context instanceof AddElementsContext add) {
      List<Constraint> constraints = new ArrayList<>();
      List<ColumnDefinition> columns = columns(add.tableElement(), constraints);
      return new TableChange.Add(table, columns, List.copyOf(constraints), span);
    }
    if (context instanceof AddDefaultContext add) {
      return new TableChange.AddDefault(
          table, leaves.identifier(add), columnDefault(add.columnDefault()), span);
    }
    if (context instanceof DropElementsContext drop) {
      List<Identifier> names = Leaves.each(drop.identifier(), leaves::identifier);
      return drop.COLUMN() != null
          ? new TableChange.DropColumns(table, names, drop.EXISTS() != null, span)
          : new TableChange.DropConstraints(table, names, drop.EXISTS() != null, span);
    }
    if (context instanceof AlterColumnContext alter) {
      return new TableChange.AlterColumn(table, altered(alter.tableElement()), span);
    }
    if (context instanceof RepartitionContext range) {
      return new TableChange.Repartition(
          table, range.SPLIT() != null, values.scalar(range.scalar()), span);
    }
    if (context instanceof SwitchRowsContext rows) {
      return new TableChange.Switch(
          table,
          rows.given == null ? null : values.scalar(rows.given),
          leaves.objectName(rows.name(1)),
          rows.taken == null ? null : values.scalar(rows.taken),
          leaves.options(rows.optionList()),
          span);
    }
    if (context instanceof SetTableOptionContext set) {
      if (!(set.tableOption() instanceof DistributionOptionContext option)) {
        throw ParseException.syntax(
            leaves.span(set.tableOption()), "ALTER TABLE … SET takes only DISTRIBUTION");
      }
      return new TableChange.Redistribute(table, distribution(option), span);
    }
    if (context instanceof CreateIndexContext create) {
      return new TableChange.CreateIndex(
          table,
          leaves.identifier(create.identifier()),
          create.CLUSTERED() == null ? null : Index.Kind.CLUSTERED,
          indexColumns(create.indexColumns()),
          leaves.options(create.optionList()),
          span);
    }
    if (context instanceof CreateColumnstoreContext create) {
      return new TableChange.CreateIndex(
          table,
          leaves.identifier(create.identifier()),
          Index.Kind.CLUSTERED_COLUMNSTORE,
          order(create.indexColumns()),
          leaves.options(create.optionList()),
          span);
    }
    return new TableChange.Truncate(table, span);
  }

  /** Takes "index ON table", and the older "table.index". */
  private TableChange dropIndex(DropIndexContext context, Span span) {
    NameContext name = context.name();
    ObjectName table = context.ON() == null ? leaves.qualifier(name) : leaves.objectName(name);
    if (table == null) {
      throw ParseException.syntax(leaves.span(name), "DROP INDEX needs the table's name too")
          .suggest("add ON and the table");
    }
    return new TableChange.DropIndex(
        table,
        leaves.identifier(context.ON() == null ? name : context.identifier()),
        context.EXISTS() != null,
        span);
  }

  private ColumnDefinition altered(TableElementContext context) {
    if (context.identifier() == null
        || !context.columnOption().stream()
            .allMatch(
                option ->
                    option instanceof NullOptionContext
                        || option instanceof CollationOptionContext)) {
      throw ParseException.syntax(
              leaves.span(context), "ALTER COLUMN takes only a type, COLLATE, and NULL or NOT NULL")
          .suggest("add a default or a constraint with ALTER TABLE … ADD");
    }
    return column(context, new ArrayList<>());
  }

  List<ColumnDefinition> columns(List<TableElementContext> elements, List<Constraint> constraints) {
    List<ColumnDefinition> columns = new ArrayList<>();
    for (TableElementContext element : elements) {
      if (element.constraint() != null) {
        constraints.add(constraint(element.constraint(), List.of()));
      } else if (element.edgeRule() != null) {
        addEdgeRule(element.edgeRule(), constraints);
      } else {
        columns.add(column(element, constraints));
      }
    }
    return List.copyOf(columns);
  }

  /** A name before CONNECTION is not that of the CARDINALITY after it. */
  private void addEdgeRule(EdgeRuleContext context, List<Constraint> constraints) {
    Identifier name = leaves.optionalIdentifier(context.identifier());
    ConnectionContext ends = context.connection();
    if (ends != null) {
      Constraint.Rule rule =
          new Constraint.Connection(
              leaves.objectName(ends.name(0)), leaves.objectName(ends.name(1)));
      constraints.add(new Constraint(name, rule, true, leaves.span(ends)));
    }
    CardinalityContext bounds = ends == null ? context.cardinality() : ends.cardinality();
    if (bounds != null) {
      Constraint.Rule rule =
          new Constraint.Cardinality(
              leaves.integer(bounds.INTEGER(0)),
              bounds.STAR() == null ? leaves.integer(bounds.INTEGER(1)) : null);
      constraints.add(new Constraint(ends == null ? name : null, rule, true, leaves.span(bounds)));
    }
  }

  private ColumnDefinition.Default columnDefault(ColumnDefaultContext context) {
    return new ColumnDefinition.Default(
        leaves.optionalIdentifier(context.identifier()),
        values.scalar(context.scalar()),
        context.getParent() instanceof DefaultOptionContext option && option.VALUES() != null,
        leaves.span(context.scalar()));
  }

  /** Builds a column, and adds the constraints written on it to the table's. */
  private ColumnDefinition column(TableElementContext context, List<Constraint> constraints) {
    if (context.dataType() == null) {
      throw ParseException.unsupported(leaves.span(context), "a computed column");
    }
    Identifier name = leaves.identifier(context.identifier());
    for (ConstraintOptionContext option : context.getRuleContexts(ConstraintOptionContext.class)) {
      constraints.add(constraint(option.constraint(), List.of(name)));
    }
    return new ColumnDefinition(
        name,
        leaves.type(context.dataType()),
        once(context, "COLLATE", CollationOptionContext.class::isInstance)
            .map(leaves::identifier)
            .orElse(null),
        once(context, "NULL or NOT NULL", NullOptionContext.class::isInstance)
            .map(option -> option.getChildCount() == 1 ? Nullability.NULL : Nullability.NOT_NULL)
            .orElse(Nullability.UNSPECIFIED),
        once(context, "DEFAULT", DefaultOptionContext.class::isInstance)
            .map(option -> columnDefault(((DefaultOptionContext) option).columnDefault()))
            .orElse(null),
        once(context, "IDENTITY", IdentityOptionContext.class::isInstance)
            .map(option -> identity((IdentityOptionContext) option))
            .orElse(null),
        leaves.span(context));
  }

  /** The option of a kind that may be written at most once. */
  private Optional<ParserRuleContext> once(
      ParserRuleContext parent, String kind, Predicate<ParserRuleContext> matches) {
    List<ParserRuleContext> found =
        parent.getRuleContexts(ParserRuleContext.class).stream().filter(matches).toList();
    if (found.size() > 1) {
      throw ParseException.syntax(leaves.span(found.get(1)), kind + " is given twice")
          .suggest("keep one");
    }
    return found.stream().findFirst();
  }

  private ColumnDefinition.Identity identity(IdentityOptionContext context) {
    return new ColumnDefinition.Identity(
        identityArgument(context.signedLiteral(0)),
        identityArgument(context.signedLiteral(1)),
        leaves.span(context));
  }

  private long identityArgument(@Nullable SignedLiteralContext context) {
    if (context == null) {
      return 1;
    }
    try {
      return Long.parseLong(context.getText());
    } catch (NumberFormatException e) {
      throw ParseException.syntax(
          leaves.span(context), "expected a whole number that fits a bigint");
    }
  }

  /** Builds a constraint. {@code column} holds the column it is written on, if there is one. */
  private Constraint constraint(ConstraintContext context, List<Identifier> column) {
    Constraint.Rule rule;
    if (context.CHECK() != null) {
      rule =
          new Constraint.Check(
              values.condition(context.expression()), leaves.span(context.expression()));
    } else if (context.REFERENCES() != null) {
      List<Identifier> own =
          context.own == null ? implied(context, column) : leaves.columnNames(context.own);
      rule =
          new Constraint.ForeignKey(
              own, leaves.objectName(context.name()), leaves.columnNames(context.referenced));
    } else {
      List<IndexColumn> key =
          context.indexColumns() == null
              ? ascending(implied(context, column))
              : indexColumns(context.indexColumns());
      rule =
          context.PRIMARY() != null ? new Constraint.PrimaryKey(key) : new Constraint.Unique(key);
    }
    return new Constraint(
        leaves.optionalIdentifier(context.identifier()),
        rule,
        context.ENFORCED() == null,
        leaves.span(context));
  }

  private List<Identifier> implied(ConstraintContext context, List<Identifier> column) {
    if (column.isEmpty()) {
      throw ParseException.syntax(leaves.span(context), "this constraint names no columns")
          .suggest("list them in parentheses");
    }
    return column;
  }

  TableOptions options(@Nullable TableOptionsContext context) {
    if (context == null) {
      return TableOptions.NONE;
    }
    for (LocationOptionContext option : context.getRuleContexts(LocationOptionContext.class)) {
      // A pool keeps a temporary table nowhere else, so the option says nothing.
      if (!Keywords.upper(option.stop).equals("USER_DB")) {
        throw ParseException.syntax(leaves.span(option.stop), "expected USER_DB");
      }
    }
    return new TableOptions(
        once(context, "DISTRIBUTION", DistributionOptionContext.class::isInstance)
            .map(option -> distribution((DistributionOptionContext) option))
            .orElse(null),
        once(
                context,
                "HEAP or a clustered index",
                option ->
                    option.start.getType() == TsqlLexer.HEAP
                        || option.start.getType() == TsqlLexer.CLUSTERED)
            .map(this::index)
            .orElse(null),
        once(context, "PARTITION", PartitionOptionContext.class::isInstance)
            .map(option -> partition((PartitionOptionContext) option))
            .orElse(null));
  }

  private Distribution distribution(DistributionOptionContext context) {
    Distribution.Kind kind =
        Distribution.Kind.valueOf(Keywords.upper(ExpressionBuilder.symbol(context, 2)));
    return new Distribution(kind, leaves.columnNames(context.columnNames()), leaves.span(context));
  }

  private Index index(ParserRuleContext context) {
    Span span = leaves.span(context);
    if (context instanceof ColumnstoreOptionContext columnstore) {
      return new Index(Index.Kind.CLUSTERED_COLUMNSTORE, order(columnstore.indexColumns()), span);
    }
    return context instanceof IndexOptionContext index
        ? new Index(Index.Kind.CLUSTERED, indexColumns(index.indexColumns()), span)
        : new Index(Index.Kind.HEAP, List.of(), span);
  }

  private Partition partition(PartitionOptionContext context) {
    return new Partition(
        leaves.identifier(context.identifier()),
        context.RIGHT() == null ? Partition.Range.LEFT : Partition.Range.RIGHT,
        values.scalars(context.scalar()),
        leaves.span(context));
  }

  /** A columnstore's ORDER, which is always ascending. */
  private List<IndexColumn> order(@Nullable IndexColumnsContext context) {
    List<IndexColumn> columns = context == null ? List.of() : indexColumns(context);
    for (IndexColumn column : columns) {
      if (column.descending()) {
        throw ParseException.syntax(column.span(), "a columnstore's ORDER cannot be DESC");
      }
    }
    return columns;
  }

  private List<IndexColumn> indexColumns(IndexColumnsContext context) {
    return Leaves.each(
        context.indexColumn(),
        column ->
            new IndexColumn(
                leaves.identifier(column.identifier()),
                column.DESC() != null,
                leaves.span(column)));
  }

  private static List<IndexColumn> ascending(List<Identifier> names) {
    return Leaves.each(names, name -> new IndexColumn(name, false, name.span()));
  }
}
