package dev.waybill.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements on principals and permissions. */
public sealed interface Security extends Statement {
  record CreateLogin(Identifier name, Secret password, Span span) implements Security {}

  record AlterLogin(Identifier name, Secret password, @Nullable Secret oldPassword, Span span)
      implements Security {}

  record DropLogin(Identifier name, boolean ifExists, Span span) implements Security {}

  /** The login is absent for WITHOUT LOGIN, and is the user's own name if none is written. */
  record CreateUser(Identifier name, @Nullable Identifier login, Span span) implements Security {}

  record DropUser(Identifier name, boolean ifExists, Span span) implements Security {}

  record CreateRole(Identifier name, Span span) implements Security {}

  record DropRole(Identifier name, boolean ifExists, Span span) implements Security {}

  /** ADD MEMBER and DROP MEMBER, and the procedures sp_addrolemember and sp_droprolemember. */
  record AlterRole(Identifier role, boolean adds, Identifier member, Span span)
      implements Security {}

  /** The name is a user's unless {@code login} is set. */
  record ExecuteAs(Identifier name, boolean login, Span span) implements Security {}

  record Revert(Span span) implements Security {}

  record Grant(Permits permits, Span span) implements Security {}

  record Deny(Permits permits, Span span) implements Security {}

  record Revoke(Permits permits, Span span) implements Security {}

  /**
   * What GRANT, DENY and REVOKE have in common.
   *
   * @param on absent for the database as a whole
   * @param grantOption whether it says WITH GRANT OPTION or GRANT OPTION FOR
   */
  record Permits(
      List<Permission> permissions,
      @Nullable Securable on,
      List<Identifier> principals,
      boolean grantOption) {}

  /** The name is its words in upper case, joined by spaces: {@code CREATE TABLE}. */
  record Permission(String name, List<Identifier> columns, Span span) implements Node {}

  /** Only an object's name has more than one part. */
  record Securable(Securable.Kind kind, ObjectName name, List<Identifier> columns, Span span)
      implements Node {
    public enum Kind {
      DATABASE,
      SCHEMA,
      OBJECT,
      BRANCH,
      USER,
      ROLE,
      LOGIN
    }
  }
}
