package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.parameter.Arguments;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.program.Fragment;
import io.teraleaf.sql.program.Program;
import io.teraleaf.sql.session.DatabaseView;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.Tokenizer;
import java.util.Collections;
import java.util.Objects;

/** Binds CREATE PROCEDURE, and turns a stored procedure into a program. */
public final class ProcedureBinder {
  private static final int MAX_COMMENT_LENGTH = 16_383;

  private ProcedureBinder() {}

  public static Program compile(ProcedureSchema procedure, SessionView session) {
    Collation collation =
        session
            .database(procedure.database())
            .map(DatabaseView::collation)
            .orElse(Collation.DEFAULT);
    return StatementParser.parseProgram(procedure, variable -> typeOf(variable, collation));
  }

  private static SqlType typeOf(StatementNode.ColumnNode variable, Collation inherited) {
    Identifiers.checkColumn(variable.name());
    return Types.ofColumn(variable, inherited);
  }

  static Statement bind(BindingContext context, StatementNode.ProcedureNode node) {
    SessionView session = context.session();
    DatabaseView database =
        context.database(context.writableDatabaseName(node.procedure().database()));
    String name = Identifiers.checkProcedure(node.procedure().name());

    ProcedureSchema procedure =
        new ProcedureSchema(
            database.name(),
            name,
            node.parameterText(),
            node.parameters().stream()
                .map(each ->
                    new ProcedureSchema.Parameter(
                        each.mode(),
                        each.variable().name(),
                        typeOf(each.variable(), database.collation())))
                .toList(),
            node.returns() == null ? null : typeOf(node.returns(), database.collation()),
            node.body(),
            Objects.requireNonNullElseGet(node.definer(), session::account),
            session.sqlMode(),
            checked(node.traits(), name).over(ProcedureSchema.Traits.DEFAULT),
            0,
            0);
    Statement create = new Statement.CreateProcedure(procedure, node.ifNotExists());
    try {
      compile(procedure, session).fragments().forEach(fragment -> check(fragment, session));
      return create;
    } catch (SqlException failure) {
      // Most of MySQL's variables are unknown here.
      if (failure.code() != ErrorCode.NOT_SUPPORTED
          && failure.code() != ErrorCode.UNKNOWN_VARIABLE) {
        throw failure;
      }
      return ObjectBinder.keptInSpiteOf(failure, create);
    }
  }

  static ProcedureSchema.NamedTraits checked(ProcedureSchema.NamedTraits traits, String name) {
    Identifiers.checkComment(
        Objects.requireNonNullElse(traits.comment(), ""),
        MAX_COMMENT_LENGTH,
        ErrorCode.TABLE_COMMENT_TOO_LONG,
        "procedure '" + name + "'");
    return traits;
  }

  /**
   * Tables need not exist yet, so this only parses, and looks up the system variables to be set.
   */
  private static void check(Fragment fragment, SessionView session) {
    if (parse(fragment, session.sqlMode()) instanceof StatementNode.SetNode set) {
      set.assignments().forEach(assignment -> session.variable(assignment.variable()));
    }
  }

  /** With NULL for each number of a LIMIT. */
  static StatementNode parse(Fragment fragment, SqlMode mode) {
    int count = fragment.counts().size();
    Arguments arguments =
        new Arguments(
            Arguments.positionsIn(new Tokenizer(fragment.sql(), true, mode)),
            Collections.nCopies(count, Literals.NULL),
            Collections.nCopies(count, SqlType.NULL),
            fragment.locals());
    return StatementParser.parse(fragment.sql(), arguments, mode);
  }

  static ProcedureSchema find(BindingContext context, TableNode name) {
    String database = context.databaseName(name.database());
    return context
        .session()
        .objects(database)
        .procedure(name.name())
        .orElseThrow(() -> ProcedureSchema.missing(database, name.name()));
  }
}
