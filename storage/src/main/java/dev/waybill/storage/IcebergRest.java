package dev.waybill.storage;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.waybill.catalog.Catalog;
import dev.waybill.catalog.Name;
import dev.waybill.catalog.Table;
import dev.waybill.catalog.access.Permission;
import dev.waybill.catalog.access.Rights;
import dev.waybill.plan.error.ErrorCode;
import dev.waybill.plan.error.StatementException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.ListTablesResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;

/**
 * The reading half of Iceberg's REST catalog protocol, for one user. The protocol's warehouse, and
 * so the prefix of its paths, is a branch, and its namespaces are schemas.
 */
public final class IcebergRest {
  /**
   * What a client asks.
   *
   * @param path from {@code v1/} on, not yet decoded
   * @param warehouse that field of the URL's query
   * @param parent likewise
   */
  public record Request(
      String method, String path, Optional<String> warehouse, Optional<String> parent) {}

  /**
   * What to send.
   *
   * @param json empty if there is no body
   */
  public record Reply(int status, String json) {
    /** For a schema that was read from files, or a warehouse that nothing has been written to. */
    public static Reply noWarehouse() {
      return error(404, "NoSuchWarehouseException", "no tables are stored here");
    }

    /** A failure in the protocol's form, which clients tell apart by its status. */
    public static Reply failure(int status, StatementException e) {
      return error(status, e.code().name().toLowerCase(Locale.ROOT), e.getMessage());
    }
  }

  private static final Reply EXISTS = new Reply(204, "");
  private static final Pattern PATH =
      Pattern.compile(
          "v1/(?:(?<branch>[^/]+)/)?namespaces(?:/(?<schema>[^/]+)(?<tables>/tables(?:/(?<table>[^/]+))?)?)?");
  private static final List<Endpoint> ENDPOINTS =
      List.of(
          Endpoint.V1_LIST_NAMESPACES,
          Endpoint.V1_LOAD_NAMESPACE,
          Endpoint.V1_NAMESPACE_EXISTS,
          Endpoint.V1_LIST_TABLES,
          Endpoint.V1_LOAD_TABLE,
          Endpoint.V1_TABLE_EXISTS);
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);

  static {
    RESTSerializers.registerAll(JSON);
  }

  private final Store store;
  private final Rights rights;
  private final String usualBranch;

  /** The usual branch is that of a request that names none. */
  public IcebergRest(Store store, Rights rights, String usualBranch) {
    this.store = store;
    this.rights = rights;
    this.usualBranch = usualBranch;
  }

  /** What the protocol has no error for, such as a lack of permission, is thrown. */
  public Reply answer(Request request) {
    if (!request.method.equals("GET") && !request.method.equals("HEAD")) {
      return error(
          406, "UnsupportedOperationException", "this catalog is read-only: write through SQL");
    }
    try {
      if (request.path.equals("v1/config")) {
        return config(request.warehouse.orElse(usualBranch));
      }
      Matcher path = PATH.matcher(request.path);
      if (!path.matches()) {
        return error(404, "NotFoundException", "this catalog has only namespaces and their tables");
      }
      try (Draft draft = store.draft(part(path, "branch").orElse(usualBranch))) {
        return read(draft.snapshot(), path, request);
      }
    } catch (StatementException e) {
      if (e.code() != ErrorCode.UNKNOWN_BRANCH) {
        throw e;
      }
      return error(404, "NoSuchWarehouseException", e.getMessage());
    }
  }

  private Reply config(String branch) {
    var unused = store.head(branch);
    ConfigResponse.Builder config =
        ConfigResponse.builder()
            .withOverride("prefix", RESTUtil.encodeString(branch))
            .withEndpoints(ENDPOINTS);
    if (!store.folder().isLocal()) {
      store
          .folder()
          .files()
          .s3()
          .service()
          .ifPresent(
              url ->
                  config
                      .withDefault("s3.endpoint", url.toString())
                      .withDefault("s3.path-style-access", "true"));
    }
    return reply(200, config.build());
  }

  private Reply read(Snapshot head, Matcher path, Request request) {
    Catalog catalog = head.catalog();
    Optional<String> wanted =
        part(path, "schema").or(() -> request.parent.filter(name -> !name.isEmpty()));
    if (wanted.isEmpty()) {
      return namespaces(catalog.schemas());
    }
    Optional<String> table = part(path, "table");
    if (table.isPresent()) {
      return table(head, new Name(wanted.get(), table.get()), request);
    }
    String schema = catalog.schema(wanted.get()).orElse(null);
    if (schema == null) {
      return error(404, "NoSuchNamespaceException", "there is no schema '" + wanted.get() + "'");
    }
    if (path.group("schema") == null) {
      return namespaces(List.of());
    }
    if (path.group("tables") != null) {
      return tables(catalog, schema);
    }
    return request.method.equals("HEAD")
        ? EXISTS
        : reply(200, GetNamespaceResponse.builder().withNamespace(Namespace.of(schema)).build());
  }

  private static Reply namespaces(List<String> schemas) {
    return reply(
        200,
        ListNamespacesResponse.builder()
            .addAll(schemas.stream().map(Namespace::of).toList())
            .build());
  }

  private Reply tables(Catalog catalog, String schema) {
    List<TableIdentifier> seen =
        catalog.tables().stream()
            .filter(table -> Name.same(table.name().schema(), schema) && rights.sees(table))
            .map(table -> TableIdentifier.of(schema, table.name().name()))
            .toList();
    return reply(200, ListTablesResponse.builder().addAll(seen).build());
  }

  private Reply table(Snapshot head, Name name, Request request) {
    Table table = head.catalog().table(name).filter(rights::sees).orElse(null);
    if (table == null) {
      return error(404, "NoSuchTableException", "there is no table " + name);
    }
    if (request.method.equals("HEAD")) {
      return EXISTS;
    }
    rights.require(Permission.SELECT, table);
    TableMetadata metadata =
        IcebergTable.metadata(
            new TableFileIo(store.folder(), table.id()), table, head.metadataFile(table.id()));
    return reply(200, LoadTableResponse.builder().withTableMetadata(metadata).build());
  }

  private static Optional<String> part(Matcher path, String name) {
    try {
      return Optional.ofNullable(path.group(name)).map(RESTUtil::decodeString);
    } catch (IllegalArgumentException e) {
      throw new StatementException(
          ErrorCode.INVALID_QUERY,
          "the path has a '%' that two hexadecimal digits do not follow",
          e);
    }
  }

  private static Reply error(int status, String type, String message) {
    return reply(
        status,
        ErrorResponse.builder().responseCode(status).withType(type).withMessage(message).build());
  }

  private static Reply reply(int status, RESTResponse body) {
    try {
      return new Reply(status, JSON.writeValueAsString(body));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
