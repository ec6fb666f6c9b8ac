package dev.waybill.sql;

import dev.waybill.sql.grammar.TsqlLexer;
import dev.waybill.sql.grammar.TsqlParser.AlterLoginContext;
import dev.waybill.sql.grammar.TsqlParser.AlterRoleContext;
import dev.waybill.sql.grammar.TsqlParser.CreateLoginContext;
import dev.waybill.sql.grammar.TsqlParser.CreateRoleContext;
import dev.waybill.sql.grammar.TsqlParser.CreateUserContext;
import dev.waybill.sql.grammar.TsqlParser.DropPrincipalContext;
import dev.waybill.sql.grammar.TsqlParser.ExecuteAsContext;
import dev.waybill.sql.grammar.TsqlParser.PermissionContext;
import dev.waybill.sql.grammar.TsqlParser.PermitContext;
import dev.waybill.sql.grammar.TsqlParser.SecurableContext;
import dev.waybill.sql.grammar.TsqlParser.SecurityContext;
import dev.waybill.sql.tree.Identifier;
import dev.waybill.sql.tree.Security;
import dev.waybill.sql.tree.Security.Securable;
import dev.waybill.sql.tree.Span;

/** Builds the statements on principals and permissions. */
final class SecurityBuilder {

  private final Leaves leaves;

  SecurityBuilder(Leaves leaves) {
    this.leaves = leaves;
  }

  Security statement(SecurityContext context) {
    Span span = leaves.span(context);
    if (context instanceof CreateLoginContext create) {
      return new Security.CreateLogin(
          leaves.identifier(create.identifier()), leaves.secret(create.STRING()), span);
    }
    if (context instanceof AlterLoginContext alter) {
      return new Security.AlterLogin(
          leaves.identifier(alter.identifier()),
          leaves.secret(alter.STRING(0)),
          alter.OLD_PASSWORD() == null ? null : leaves.secret(alter.STRING(1)),
          span);
    }
    if (context instanceof CreateUserContext create) {
      return new Security.CreateUser(
          leaves.identifier(create.identifier(0)),
          create.WITHOUT() == null ? leaves.identifier(create) : null,
          span);
    }
    if (context instanceof CreateRoleContext create) {
      return new Security.CreateRole(leaves.identifier(create), span);
    }
    if (context instanceof DropPrincipalContext drop) {
      return drop(drop, span);
    }
    if (context instanceof AlterRoleContext alter) {
      return new Security.AlterRole(
          leaves.identifier(alter.principal(0)),
          alter.ADD() != null,
          leaves.identifier(alter),
          span);
    }
    if (context instanceof ExecuteAsContext execute) {
      return new Security.ExecuteAs(leaves.identifier(execute), execute.LOGIN() != null, span);
    }

    return context instanceof PermitContext permit
        ? permit(permit, span)
        : new Security.Revert(span);
  }

  private Security drop(DropPrincipalContext context, Span span) {
    Identifier name = leaves.identifier(context);
    boolean ifExists = context.EXISTS() != null;
    if (context.LOGIN() != null) {
      return new Security.DropLogin(name, ifExists, span);
    }
    return context.USER() != null
        ? new Security.DropUser(name, ifExists, span)
        : new Security.DropRole(name, ifExists, span);
  }

  private Security permit(PermitContext context, Span span) {
    int verb = context.start.getType();
    if (context.FROM() != null && verb != TsqlLexer.REVOKE) {
      throw ParseException.syntax(
          leaves.span(context.FROM().getSymbol()), "expected TO but found FROM");
    }
    Security.Permits permits =
        new Security.Permits(
            Leaves.each(context.permission(), this::permission),
            context.securable() == null ? null : securable(context.securable()),
            Leaves.each(context.principal(), leaves::identifier),
            !context.OPTION().isEmpty());
    return switch (verb) {
      case TsqlLexer.GRANT -> new Security.Grant(permits, span);
      case TsqlLexer.DENY -> new Security.Deny(permits, span);
      default -> new Security.Revoke(permits, span);
    };
  }

  private Security.Permission permission(PermissionContext context) {
    return new Security.Permission(
        String.join(" ", Leaves.each(context.permissionWord(), word -> Keywords.upper(word.start))),
        leaves.columnNames(context.columnNames()),
        leaves.span(context));
  }

  private Securable securable(SecurableContext context) {
    Securable.Kind kind =
        context.kind == null
            ? Securable.Kind.OBJECT
            : Securable.Kind.valueOf(Keywords.upper(context.kind));
    if (kind != Securable.Kind.OBJECT && context.name().getChildCount() > 1) {
      throw ParseException.syntax(
          leaves.span(context.name()), kind + ":: takes a name of one part");
    }
    return new Securable(
        kind,
        leaves.objectName(context.name()),
        leaves.columnNames(context.columnNames()),
        leaves.span(context));
  }
}
