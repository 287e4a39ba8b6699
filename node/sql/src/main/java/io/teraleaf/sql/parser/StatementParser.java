package io.teraleaf.sql.parser;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.parameter.Arguments;
import io.teraleaf.sql.program.Program;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses one statement. */
public final class StatementParser {
  private StatementParser() {}

  public static StatementNode parse(String sql, SqlMode mode) {
    return parse(sql, Arguments.NONE, mode);
  }

  /** Parses a prepared statement for one run, whose arguments give the numbers of each LIMIT. */
  public static StatementNode parse(String sql, Arguments arguments, SqlMode mode) {
    Source source = new Source(sql, arguments, mode);
    Tokenizer first = source.tokens();
    if (first.next() == TokenKind.END || (first.isSymbol(';') && first.next() == TokenKind.END)) {
      return emptyStatement(sql);
    }
    try {
      return build(source);
    } catch (SqlException failure) {
      if (failure.code() != ErrorCode.NOT_SUPPORTED) {
        throw failure;
      }
      return UnparsedBodies.definition(source).orElseThrow(() -> failure);
    }
  }

  static StatementNode build(Source source) {
    SqlParser.StatementContext tree = parseTree(source);
    StatementNode statement = new StatementBuilder(source).statement(tree);
    return Omissions.noted(source, AssigningQueries.complete(source, statement, tree), tree);
  }

  /** Parses the body of a procedure, which has parsed before. */
  public static Program parseProgram(
      ProcedureSchema procedure, Function<StatementNode.ColumnNode, SqlType> typeOf) {
    Source source = new Source(procedure.body(), Arguments.NONE, procedure.sqlMode());
    return new ProgramBuilder(source, typeOf)
        .program(procedure, parse(source, parser -> parser.singleProgram().step()));
  }

  /** Where the statement before a cursor ends, or the greatest int if it is wrong. */
  public static int statementEnd(Tokenizer tokens) {
    try {
      return parser(tokens, PredictionMode.LL).statement().getStop().getStopIndex();
    } catch (ParseCancellationException _) {
      return Integer.MAX_VALUE;
    }
  }

  /** Parses a part of a statement. If it is no expression, parsing the whole tells why. */
  public static Optional<ExpressionNode> parseExpression(String text, SqlMode mode) {
    Source source = new Source(text, Arguments.NONE, mode);
    try {
      SqlParser.ExpressionContext tree =
          parser(source.tokens(), PredictionMode.SLL).singleExpression().expression();
      return AssigningQueries.assigns(tree)
          ? Optional.empty()
          : Optional.of(new ExpressionBuilder(source).expression(tree));
    } catch (ParseCancellationException _) {
      return Optional.empty();
    } catch (SqlException failure) {
      if (failure.code() == ErrorCode.SYNTAX) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  /** Parses an expression that a table keeps. */
  public static ExpressionNode parseStored(ExpressionNode.Spelled expression) {
    Source source = new Source(expression.text(), Arguments.NONE, SqlMode.DEFAULT);
    SqlParser.ExpressionContext tree = expressionTree(source);
    if (AssigningQueries.assigns(tree)) {
      throw source.errorAt(tree.getStart());
    }
    return new ExpressionBuilder(source).expression(tree);
  }

  /** An expression that {@link #parseStored} takes, as MySQL would show it. */
  public static String respell(ExpressionNode.Spelled expression) {
    return ExpressionSpelling.of(
        expressionTree(new Source(expression.text(), Arguments.NONE, SqlMode.DEFAULT)));
  }

  /** Parses the text of a view, which is kept as the default mode spells it. */
  public static QueryExpression parseQuery(String text, SqlMode mode) {
    Source source = viewSource(text, mode);
    SqlParser.RowStatementContext query = queryTree(source);
    return new ExpressionBuilder(source).queries().query(query.with(), query.queryBody());
  }

  static Source viewSource(String text, SqlMode mode) {
    return new Source(text, Arguments.NONE, mode.without(SqlMode.Flag.NO_BACKSLASH_ESCAPES));
  }

  static SqlParser.ExpressionContext expressionTree(Source source) {
    return parse(source, parser -> parser.singleExpression().expression());
  }

  static SqlParser.RowStatementContext queryTree(Source source) {
    return ((SqlParser.PlainRowsContext) parseTree(source)).rowStatement();
  }

  /** Dumps send comments as statements, and expect them to do nothing. */
  private static StatementNode emptyStatement(String sql) {
    if (sql.replace(';', ' ').isBlank()) {
      throw new SqlException(ErrorCode.EMPTY_QUERY, "Query was empty");
    }
    return new StatementNode.SetNode(List.of());
  }

  private static SqlParser.StatementContext parseTree(Source source) {
    return parse(source, parser -> parser.singleStatement().statement());
  }

  private static <T> T parse(Source source, Function<SqlParser, T> rule) {
    try {
      return rule.apply(parser(source.tokens(), PredictionMode.SLL));
    } catch (ParseCancellationException _) {
      // The quick mode accepts nothing wrongly, but only the full one can tell that text is wrong.
      UnsupportedStatements.refuse(source);
      try {
        return rule.apply(parser(source.tokens(), PredictionMode.LL));
      } catch (ParseCancellationException failure) {

        RecognitionException cause = (RecognitionException) requireNonNull(failure.getCause());
        UnsupportedStatements.refuseStep(source, cause.getOffendingToken());
        throw source.errorAt(cause.getOffendingToken());
      }
    }
  }

  private static SqlParser parser(Tokenizer tokens, PredictionMode mode) {
    SqlParser parser = new SqlParser(new CommonTokenStream(new GrammarTokens(tokens)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(mode);
    return parser;
  }
}
