package io.teraleaf.sql.values;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the literals of an INSERT or a REPLACE straight from the tokens, with no syntax tree, and
 * hands on each other cell by itself. On anything else, errors of syntax included, it gives up and
 * leaves the text to the grammar.
 */
public final class LiteralInsert {
  private final String sql;
  private final Tokenizer tokens;
  private final ExpressionCells expressions;
  private final ByteWriter text = new ByteWriter();
  private final List<CellsBuilder> columns = new ArrayList<>();
  private int rowCount;
  private int rowsEnd;

  private LiteralInsert(String sql, Tokenizer tokens, ExpressionCells expressions) {
    this.sql = sql;
    this.expressions = expressions;
    this.tokens = tokens;
  }

  /**
   * Tries the short way.
   *
   * @param planner plans the statement with one row of defaults in place of its rows
   */
  public static Optional<PlannedStatement> read(
      String sql,
      SqlMode mode,
      Function<String, PlannedStatement> planner,
      ExpressionCells expressions) {
    Tokenizer tokens = new Tokenizer(sql, mode);
    tokens.next();
    return tokens.isWord("INSERT") || tokens.isWord("REPLACE")
        ? new LiteralInsert(sql, tokens, expressions).insert(planner)
        : Optional.empty();
  }

  private Optional<PlannedStatement> insert(Function<String, PlannedStatement> planner) {
    while (!tokens.isWord("VALUES") && !tokens.isWord("VALUE")) {
      if (tokens.next() == TokenKind.END || tokens.isWord("SELECT") || tokens.isWord("SET")) {
        return Optional.empty();
      }
    }
    int width = widthOfFirstRow();
    if (width == 0) {
      return Optional.empty();
    }
    String opening =
        sql.substring(0, tokens.end()) + "(" + "DEFAULT,".repeat(width - 1) + "DEFAULT)";
    PlannedStatement planned = tryPlanning(planner, opening);
    if (planned == null || !readRows((Statement.Insert) planned.statement())) {
      return Optional.empty();
    }
    if (tokens.isWord("AS") || tokens.isWord("ON")) {
      planned = tryPlanning(planner, opening + sql.substring(rowsEnd));
      return planned == null
          ? Optional.empty()
          : Optional.of(withRows(planned, subqueriesOf(planned)));
    }
    while (tokens.isSymbol(';')) {
      tokens.next();
    }
    return tokens.kind() == TokenKind.END
        ? Optional.of(withRows(planned, expressions.subqueries()))
        : Optional.empty();
  }

  private static @Nullable PlannedStatement tryPlanning(
      Function<String, PlannedStatement> planner, String text) {
    try {
      return planner.apply(text);
    } catch (SqlException failure) {
      if (failure.code() == ErrorCode.SYNTAX) {
        return null;
      }
      throw failure;
    }
  }

  /** Those of ON DUPLICATE KEY UPDATE, which follow those of the cells. */
  private static List<Query.Subquery> subqueriesOf(PlannedStatement planned) {
    return ((InsertSource.Rows) ((Statement.Insert) planned.statement()).source()).subqueries();
  }

  private PlannedStatement withRows(PlannedStatement planned, List<Query.Subquery> subqueries) {
    Statement.Insert insert = (Statement.Insert) planned.statement();
    InsertSource rows =
        new InsertSource.Rows(
            rowCount, columns.stream().map(CellsBuilder::build).toList(), subqueries);
    return new PlannedStatement(
        new Statement.Insert(insert.table(), insert.columns(), rows, insert.onDuplicate()),
        planned.parameters(),
        planned.digest());
  }

  /** Zero if the row is empty, or is plainly one for the grammar. */
  private int widthOfFirstRow() {
    Tokenizer ahead = tokens.copy();
    ahead.next();
    if (!ahead.isSymbol('(')) {
      return 0;
    }
    int width = 0;
    do {
      ahead.next();
      int end = skipCell(ahead);
      if (end < 0 || ++width > TableSchema.MAX_COLUMNS) {
        return 0;
      }
      if (sql.charAt(end - 1) == ')' && expressions.equals(ExpressionCells.NONE)) {
        return 0;
      }
    } while (ahead.isSymbol(','));
    return width;
  }

  /**
   * Moves to the comma or parenthesis that ends a cell.
   *
   * @return where the last token before it ends; negative if there is none, or no end
   */
  private static int skipCell(Tokenizer cursor) {
    int end = -1;
    for (int depth = 0; depth > 0 || !endsCell(cursor); cursor.next()) {
      if (cursor.kind() == TokenKind.END) {
        return -1;
      }
      depth += cursor.isSymbol('(') ? 1 : cursor.isSymbol(')') ? -1 : 0;
      end = cursor.end();
    }
    return end;
  }

  private static boolean endsCell(Tokenizer cursor) {
    return cursor.isSymbol(',') || cursor.isSymbol(')');
  }

  private boolean readRows(Statement.Insert opening) {
    List<SqlType> types = opening.table().typesOf(opening.columns());
    types.forEach(_ -> columns.add(new CellsBuilder()));
    do {
      tokens.next();
      if (!tokens.isSymbol('(') || !row(rowCount++, opening.table(), types)) {
        return false;
      }
      rowsEnd = tokens.end();
      tokens.next();
    } while (tokens.isSymbol(','));
    return true;
  }

  private boolean row(int row, TableSchema table, List<SqlType> types) {
    for (int column = 0; column < columns.size(); column++) {
      tokens.next();
      int start = tokens.start();
      if (literal(row, columns.get(column), types.get(column))) {
        tokens.next();
      } else {
        int end = skipCell(tokens);
        Optional<Expression> cell =
            end < 0
                ? Optional.empty()
                : expressions.bind(sql.substring(start, end), table, types.get(column));
        if (cell.isEmpty()) {
          return false;
        }
        columns.get(column).add(row, cell.get());
      }
      if (!tokens.isSymbol(column == columns.size() - 1 ? ')' : ',')) {
        return false;
      }
    }
    return true;
  }

  /** Takes the cell if it is a literal, and otherwise stops somewhere outside its parentheses. */
  private boolean literal(int row, CellsBuilder cells, SqlType target) {
    boolean negative = tokens.isSymbol('-');
    if ((negative || tokens.isSymbol('+')) && !tokens.next().isNumber()) {
      return false;
    }
    if (sql.startsWith("_", tokens.start()) && CharacterSets.isKnown(tokens.text().substring(1))) {
      return introduced(row, cells);
    }
    if (!isLastOfCell()) {
      return false;
    }
    switch (tokens.kind()) {
      case INTEGER, DECIMAL, APPROXIMATE -> number(row, cells, negative);
      case STRING -> cells.addText(row, string());
      case BITS -> cells.add(row, Literals.bitsMeeting(Literals.bits(tokens.text()), target));
      default -> {
        return word(row, cells);
      }
    }
    return true;
  }

  private boolean isLastOfCell() {
    if (sql.startsWith(",", tokens.end()) || sql.startsWith(")", tokens.end())) {
      return true;
    }
    Tokenizer ahead = tokens.copy();
    ahead.next();
    return endsCell(ahead);
  }

  private boolean introduced(int row, CellsBuilder cells) {
    String characterSet = tokens.text().substring(1);
    TokenKind kind = tokens.next();
    if (!kind.isLiteral() || kind.isNumber() || !isLastOfCell()) {
      return false;
    }
    cells.add(
        row,
        Literals.introduced(
            characterSet,
            kind == TokenKind.BITS ? Literals.bits(tokens.text()) : string().toByteArray()));
    return true;
  }

  private void number(int row, CellsBuilder cells, boolean negative) {
    if (tokens.kind() == TokenKind.APPROXIMATE
        || tokens.end() - tokens.start() > SqlType.MAX_LONG_DIGITS) {
      Literal number = Literals.number(tokens.text());
      cells.add(row, negative ? Literals.negated(number) : number);
      return;
    }
    long digits = 0;
    int scale = 0;
    for (int position = tokens.start(); position < tokens.end(); position++) {
      char found = sql.charAt(position);
      if (found == '.') {
        scale = tokens.end() - position - 1;
      } else {
        digits = digits * 10 + (found - '0');
      }
    }
    if (tokens.kind() == TokenKind.INTEGER) {
      cells.addInteger(row, negative ? -digits : digits);
    } else {
      cells.addDecimal(row, negative ? -digits : digits, scale);
    }
  }

  private ByteWriter string() {
    text.truncate(0);
    tokens.appendString(text);
    return text;
  }

  private boolean word(int row, CellsBuilder cells) {
    if (tokens.isWord("NULL")) {
      cells.addNull(row);
    } else if (tokens.isWord("DEFAULT")) {
      cells.addDefault(row);
    } else if (tokens.isWord("TRUE") || tokens.isWord("FALSE")) {
      cells.addInteger(row, tokens.isWord("TRUE") ? 1 : 0);
    } else {
      return false;
    }
    return true;
  }
}
