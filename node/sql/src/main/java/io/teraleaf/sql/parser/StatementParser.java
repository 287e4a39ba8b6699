package io.teraleaf.sql.parser;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses one statement. */
public final class StatementParser {
  private StatementParser() {}

  public static StatementNode parse(String sql) {
    Tokenizer first = new Tokenizer(sql);
    if (first.next() == TokenKind.END || (first.isSymbol(';') && first.next() == TokenKind.END)) {
      return emptyStatement(sql);
    }
    return new StatementBuilder(new Source(sql)).statement(parseTree(sql));
  }

  /** Parses a part of a statement. If it is no expression, parsing the whole tells why. */
  public static Optional<ExpressionNode> parseExpression(String text) {
    try {
      return Optional.of(
          new ExpressionBuilder(new Source(text))
              .expression(parser(text, PredictionMode.SLL).singleExpression().expression()));
    } catch (ParseCancellationException _) {
      return Optional.empty();
    } catch (SqlException failure) {
      if (failure.code() == ErrorCode.SYNTAX) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  /** Dumps send comments as statements, and expect them to do nothing. */
  private static StatementNode emptyStatement(String sql) {
    if (sql.replace(';', ' ').isBlank()) {
      throw new SqlException(ErrorCode.EMPTY_QUERY, "Query was empty");
    }
    return new StatementNode.SetNode(List.of());
  }

  private static SqlParser.StatementContext parseTree(String sql) {
    try {
      return parser(sql, PredictionMode.SLL).singleStatement().statement();
    } catch (ParseCancellationException _) {
      // The quick mode accepts nothing wrongly, but only the full one can tell that text is wrong.
      UnsupportedStatements.refuse(sql);
      try {
        return parser(sql, PredictionMode.LL).singleStatement().statement();
      } catch (ParseCancellationException failure) {
        RecognitionException cause = (RecognitionException) requireNonNull(failure.getCause());
        throw SqlText.syntaxError(sql, cause.getOffendingToken().getStartIndex());
      }
    }
  }

  private static SqlParser parser(String sql, PredictionMode mode) {
    SqlParser parser = new SqlParser(new CommonTokenStream(new GrammarTokens(sql)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(mode);
    return parser;
  }
}
