package dev.waybill.sql;

import dev.waybill.sql.tree.Span;
import java.util.List;
import java.util.stream.Stream;

/**
 * The T-SQL that the grammar leaves out, so that it is refused by name. Add to the grammar, and
 * remove it here.
 */
final class Unsupported {
  private static final List<String> OBJECTS =
      list(
          """
      TRIGGER, UNIQUE INDEX, UNIQUE CLUSTERED INDEX,
      UNIQUE NONCLUSTERED INDEX, COLUMNSTORE INDEX,
      NONCLUSTERED COLUMNSTORE INDEX,
      DATABASE SCOPED CREDENTIAL, DATABASE, SEQUENCE, SYNONYM, TYPE, MASTER KEY,
      CERTIFICATE, CREDENTIAL, SYMMETRIC KEY, ASYMMETRIC KEY, SECURITY POLICY, WORKLOAD GROUP,
      WORKLOAD CLASSIFIER, PARTITION FUNCTION, PARTITION SCHEME, AUTHORIZATION, ASSEMBLY, SERVER
      """);

  /** Phrases that begin a statement. A longer phrase comes before its own beginning. */
  static final List<String> STATEMENTS =
      Stream.concat(
              Stream.of("CREATE OR ALTER ", "CREATE ", "ALTER ", "DROP ")
                  .flatMap(verb -> OBJECTS.stream().map(verb::concat)),
              list(
                  """
      ALTER USER, SET STATISTICS,
      BEGIN DISTRIBUTED, SAVE, GOTO,
      WAITFOR, ALTER EXTERNAL DATA SOURCE, RENAME DATABASE,
      BULK INSERT, BACKUP, RESTORE, OPEN, CLOSE, FETCH, DEALLOCATE, KILL, CHECKPOINT,
      RECONFIGURE, SHUTDOWN, SETUSER, READTEXT, WRITETEXT, UPDATETEXT, ENABLE TRIGGER, DISABLE TRIGGER
      """)
                  .stream())
          .toList();

  /** Phrases inside a statement. */
  static final List<String> CLAUSES =
      list(
          """
      TABLESAMPLE, FOR XML, FOR JSON, FOR BROWSE, FOR SYSTEM_TIME,
      NEXT VALUE FOR, OPENROWSET, OPENQUERY, OPENXML, OPENDATASOURCE, CONTAINS, CONTAINSTABLE,
      FREETEXT, FREETEXTTABLE, GROUP BY ALL, INSERT TOP,
      UPDATE TOP, DELETE TOP, MERGE TOP, WHERE CURRENT OF, WITH NOCHECK, NOCHECK,
      DISABLE, INCLUDE, DEFAULT_SCHEMA, FROM EXTERNAL PROVIDER,
      ON DELETE CASCADE, ON DELETE SET, ON UPDATE CASCADE, ON UPDATE SET,
      NOT FOR REPLICATION, WITH SCHEMABINDING, WITH ENCRYPTION,
      WITH VIEW_METADATA, WITH CHECK OPTION, WITH XMLNAMESPACES, MASKED WITH, ADD MASKED, DROP MASKED, ROWGUIDCOL, SPARSE,
      AUTHORIZATION, CURRENT_DATE, OUTPUT, WINDOW, ON PRIMARY, ON [PRIMARY],
      DATA_COMPRESSION, MEMORY_OPTIMIZED, SYSTEM_VERSIONING, NATIONAL, CURSOR, READONLY,
      WITH RESULT SETS, WITH RECOMPILE, WITH NO REVERT, WITH COOKIE
      """);

  private Unsupported() {}

  static ParseException graphSyntax(Span span, String feature) {
    return ParseException.unsupported(span, feature)
        .suggest("join the edge table's [from] and [to] to its nodes' keys");
  }

  private static List<String> list(String phrases) {
    return List.of(phrases.strip().split(",\\s+", -1));
  }
}
