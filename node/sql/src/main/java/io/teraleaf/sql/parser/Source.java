package io.teraleaf.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.parameter.Arguments;
import io.teraleaf.sql.parser.SqlParser.ColumnNameContext;
import io.teraleaf.sql.parser.SqlParser.IdentifierContext;
import io.teraleaf.sql.parser.SqlParser.TableNameContext;
import io.teraleaf.sql.parser.SqlParser.VariableContext;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.Tokenizer;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** The text of a statement, and readers for the small parts of its parse tree. */
record Source(String sql, Arguments arguments, SqlMode mode) {
  Tokenizer tokens() {
    return new Tokenizer(sql, !arguments.isEmpty(), mode);
  }

  SqlException errorAt(Token token) {
    return SqlText.syntaxError(sql, token.getStartIndex());
  }

  /** The text of a part exactly as written, cut to a length. */
  String textOf(ParserRuleContext part, int maxLength) {
    return SqlText.excerpt(
        sql, part.getStart().getStartIndex(), part.getStop().getStopIndex() + 1, maxLength);
  }

  /** A part's text, with one space for whatever lay between two tokens, comments included. */
  String tokensOf(ParserRuleContext part) {
    StringBuilder text = new StringBuilder();
    int end = part.getStart().getStartIndex();
    for (TerminalNode terminal : Trees.all(part, TerminalNode.class)) {
      Token token = terminal.getSymbol();
      text.append(token.getStartIndex() > end ? " " : "")
          .append(DefaultSpelling.of(terminal, mode));
      end = token.getStopIndex() + 1;
    }
    return text.toString();
  }

  /** An unsigned 64-bit number or a question mark, cut to the greatest long. */
  long count(Token integer) {
    if (integer.getType() != SqlParser.INTEGER) {
      return arguments.count(arguments.indexAt(integer.getStartIndex()));
    }
    try {
      long count = Long.parseUnsignedLong(integer.getText());
      return count < 0 ? Long.MAX_VALUE : count;
    } catch (NumberFormatException _) {
      throw errorAt(integer);
    }
  }

  /** Within a procedure, a variable here has become a question mark. */
  long count(SqlParser.RowCountContext count) {
    if (count.identifier() != null) {
      throw ProgramNames.undeclared(name(count));
    }
    return count(count.getStart());
  }

  /** A procedure's variable hides a column of its name. */
  ExpressionNode columnOrLocal(ColumnNameContext context) {
    ColumnName column = column(context);
    Variable local = column.table() == null ? arguments.local(column.name()) : null;
    return local == null ? column : new ExpressionNode.VariableValue(local);
  }

  Variable target(SqlParser.ReceiverContext target) {
    Variable variable =
        target.identifier() == null
            ? userVariable(target.getStart())
            : arguments.local(name(target));
    if (variable == null) {
      throw ProgramNames.undeclared(name(target));
    }
    return variable;
  }

  OptionalLong optionalCount(@Nullable Token integer) {
    return integer == null ? OptionalLong.empty() : OptionalLong.of(count(integer));
  }

  /** The name or string that a part of one token spells. */
  static String name(ParserRuleContext part) {
    return SqlText.unquote(part.getStart().getText());
  }

  static @Nullable String optionalName(@Nullable ParserRuleContext part) {
    return part == null ? null : name(part);
  }

  static String upperCase(Token word) {
    return word.getText().toUpperCase(Locale.ROOT);
  }

  static byte[] bytes(Token stringOrBits) {
    String text = stringOrBits.getText();
    return stringOrBits.getType() == SqlParser.BITS
        ? Literals.bits(text)
        : SqlText.unquote(text).getBytes(UTF_8);
  }

  static TableNode table(TableNameContext table) {
    return table(table.identifier());
  }

  static TableNode table(List<IdentifierContext> parts) {
    return new TableNode(parts.size() > 1 ? name(parts.getFirst()) : null, name(parts.getLast()));
  }

  static ColumnName column(ColumnNameContext column) {
    List<IdentifierContext> parts = column.identifier();
    int count = parts.size();
    return new ColumnName(
        count > 2 ? name(parts.get(count - 3)) : null,
        count > 1 ? name(parts.get(count - 2)) : null,
        name(parts.getLast()));
  }

  static Variable userVariable(Token token) {
    return new Variable(
        Variable.Scope.USER,
        SqlText.unquote(token.getText().substring(1)).toLowerCase(Locale.ROOT));
  }

  static Variable variable(VariableContext variable) {
    if (variable.name == null) {
      return userVariable(variable.getStart());
    }
    String name = name(variable.name).toLowerCase(Locale.ROOT);
    if (variable.qualifier == null) {
      return new Variable(Variable.Scope.DEFAULT, name);
    }
    String qualifier = name(variable.qualifier).toLowerCase(Locale.ROOT);
    return switch (qualifier) {
      case "global" -> new Variable(Variable.Scope.GLOBAL, name);
      case "session", "local" -> new Variable(Variable.Scope.SESSION, name);
      case "persist", "persist_only" -> throw SqlException.notSupported("SET PERSIST");
      default -> new Variable(Variable.Scope.DEFAULT, qualifier + "." + name);
    };
  }
}
