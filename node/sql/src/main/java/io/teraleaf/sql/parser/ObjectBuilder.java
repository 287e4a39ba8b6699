package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Builds the statements that define views and procedures from the parse tree. */
final class ObjectBuilder {
  private ObjectBuilder() {}

  static StatementNode statement(Source source, SqlParser.ObjectStatementContext context) {
    return switch (context) {
      case SqlParser.DefineViewContext define -> view(source, define.viewDefinition());
      case SqlParser.DropViewsContext drop ->
          new StatementNode.DropViewsNode(
              drop.tableName().stream().map(Source::table).toList(), drop.ifExists() != null);
      case SqlParser.CreateProcedureContext create -> procedure(source, create);
      case SqlParser.AlterProcedureContext alter ->
          new StatementNode.AlterProcedureNode(
              routine(alter.routineWord(), alter.tableName()), traits(alter.trait()));
      case SqlParser.DropProcedureContext drop ->
          new StatementNode.DropProcedureNode(
              routine(drop.routineWord(), drop.tableName()), drop.ifExists() != null);
      default -> throw new AssertionError(context.getClass());
    };
  }

  /** With the name that the routine is filed under. */
  static TableNode routine(SqlParser.RoutineWordContext kind, SqlParser.TableNameContext name) {
    TableNode written = Source.table(name);
    return new TableNode(
        written.database(), ProcedureSchema.filingName(written.name(), kind.function != null));
  }

  private static StatementNode.@Nullable ColumnNode returned(
      Source source,
      SqlParser.CreateProcedureContext create,
      List<SqlParser.ParameterContext> parameters) {
    boolean function = create.routineWord().function != null;
    if (function != (create.dataType() != null)) {
      throw source.errorAt(function ? create.step().getStart() : create.dataType().getStart());
    }
    if (!function) {
      return null;
    }
    for (SqlParser.ParameterContext parameter : parameters) {
      if (parameter.direction != null) {
        throw source.errorAt(parameter.direction);
      }
    }
    SqlParser.IdentifierContext name = create.tableName().identifier().getLast();
    if (Trees.all(create, SqlParser.ReturnStepContext.class).isEmpty()) {
      throw new SqlException(
          ErrorCode.NO_RETURN, "No RETURN found in FUNCTION " + Source.name(name));
    }
    return variable(source, name, create.dataType(), create.collation());
  }

  private static StatementNode procedure(Source source, SqlParser.CreateProcedureContext create) {
    SqlParser.ParametersContext list = create.parameters();
    List<SqlParser.ParameterContext> parameters = list == null ? List.of() : list.parameter();
    return new StatementNode.ProcedureNode(
        Source.table(create.tableName()),
        create.ifNotExists() != null,
        definer(create.definer()),
        list == null ? "" : StoredText.of(source, list),
        parameters.stream()
            .map(each ->
                new StatementNode.ParameterNode(
                    each.direction == null
                        ? ProcedureSchema.Mode.IN
                        : ProcedureSchema.Mode.valueOf(Source.upperCase(each.direction)),
                    variable(source, each.identifier(), each.dataType(), each.collation())))
            .toList(),
        returned(source, create, parameters),
        traits(create.trait()),
        StoredText.of(source, create.step()));
  }

  /** A variable or parameter, which holds what a column of its type would. */
  static StatementNode.ColumnNode variable(
      Source source,
      SqlParser.IdentifierContext name,
      SqlParser.DataTypeContext type,
      SqlParser.@Nullable CollationContext collation) {
    return new StatementNode.ColumnNode(
        Source.name(name),
        TypeBuilder.columnType(source, type),
        collation == null ? null : Source.name(collation.characterSetName()),
        null,
        null,
        false,
        false,
        "",
        null,
        null,
        false);
  }

  private static ProcedureSchema.NamedTraits traits(List<SqlParser.TraitContext> traits) {
    Boolean deterministic = null;
    ProcedureSchema.DataAccess access = null;
    Security security = null;
    String comment = null;
    for (SqlParser.TraitContext trait : traits) {
      if (trait.deterministic != null) {
        deterministic = trait.not == null;
      } else if (trait.access != null) {
        access =
            ProcedureSchema.DataAccess.valueOf(
                trait.children.stream()
                    .map(word -> word.getText().toUpperCase(Locale.ROOT))
                    .collect(Collectors.joining("_")));
      } else if (trait.security() != null) {
        security = security(trait.security());
      } else if (trait.STRING() != null) {
        comment = SqlText.unquote(trait.STRING().getText());
      }
    }
    return new ProcedureSchema.NamedTraits(deterministic, access, security, comment);
  }

  private static StatementNode view(Source source, SqlParser.ViewDefinitionContext view) {
    return new StatementNode.ViewNode(
        Source.table(view.tableName()),
        view.alter != null
            ? Statement.Existing.REQUIRED
            : view.replace != null ? Statement.Existing.REPLACED : Statement.Existing.REFUSED,
        view.columns.stream().map(Source::name).toList(),
        StoredText.ofQuery(source, withoutVariables(source, view.queryExpression())),
        view.algorithm == null
            ? null
            : ViewSchema.Algorithm.valueOf(Source.upperCase(view.algorithm)),
        definer(view.definer()),
        view.security() == null ? null : security(view.security()),
        view.check == null
            ? ViewSchema.CheckOption.NONE
            : view.local == null ? ViewSchema.CheckOption.CASCADED : ViewSchema.CheckOption.LOCAL);
  }

  private static ParserRuleContext withoutVariables(Source source, ParserRuleContext query) {
    boolean hasVariable =
        !Trees.all(query, SqlParser.VariableContext.class).isEmpty()
            || Trees.all(query, SqlParser.ColumnNameContext.class).stream()
                .anyMatch(
                    name -> source.columnOrLocal(name) instanceof ExpressionNode.VariableValue)
            || Trees.all(query, TerminalNode.class).stream()
                .anyMatch(
                    token -> source.arguments().indexAt(token.getSymbol().getStartIndex()) >= 0);
    if (hasVariable) {
      throw new SqlException(
          ErrorCode.VIEW_HAS_VARIABLE, "View's SELECT contains a variable or parameter");
    }
    return query;
  }

  /** Null for the current user. */
  private static @Nullable Account definer(SqlParser.@Nullable DefinerContext definer) {
    return definer == null || definer.user == null
        ? null
        : AccountBuilder.account(definer.user, definer.host);
  }

  private static Security security(SqlParser.SecurityContext security) {
    return Security.valueOf(Source.upperCase(security.getStop()));
  }
}
