package io.teraleaf.e2e.differential;

import io.teraleaf.e2e.harness.Dice;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/**
 * Random expressions over a table. None can fail: whether a row's overflow is reached depends on
 * the order of evaluation, on which two right engines may differ.
 */
final class RandomExpressions {
  private static final int MAX_BIGINT_DIGITS = 18;
  private static final int MAX_DIGITS = 56;
  private static final int MAX_SCALE = 30;

  private final Dice dice;
  private final List<Term> columns;

  RandomExpressions(Dice dice, List<Term> columns) {
    this.dice = dice;
    this.columns = columns;
  }

  Term anyTerm(int depth) {
    return term(dice.of(columns).kind(), depth);
  }

  Term exactNumber(int depth) {
    return term(dice.percent(60) ? Kind.INTEGER : Kind.DECIMAL, depth);
  }

  Term term(Kind kind, int depth) {
    if (depth == 0 || dice.percent(25)) {
      return column(kind);
    }
    Term inner = term(kind, depth - 1);
    if (dice.percent(25)) {
      return choice(inner, depth - 1);
    }
    return switch (kind) {
      case INTEGER -> dice.percent(35) ? measure(depth - 1) : arithmetic(inner, depth - 1);
      case DECIMAL -> arithmetic(inner, depth - 1);
      case ROUND_DOUBLE ->
          call(
              inner, "(- %s)", "ABS(%s)", "FLOOR(%s)", "(%s * 3)", "(%s / 4)", "(%s + c_smallint)");
      case TEXT, EXACT_TEXT -> textFunction(inner, depth - 1);
      case DATE -> dice.percent(50) ? inner.as("DATE(" + column(Kind.DATETIME) + ")") : inner;
      case FLOATING, BYTES, DATETIME, TIME -> inner;
    };
  }

  String condition(int depth) {
    if (depth > 0 && dice.percent(45)) {
      String left = condition(depth - 1);
      return dice.percent(15)
          ? "(NOT " + left + ")"
          : "("
              + left
              + dice.word(" AND ", " AND ", " OR ", " OR ", " XOR ")
              + condition(depth - 1)
              + ")";
    }
    return "(" + test(anyTerm(dice.percent(65) ? 0 : depth), depth) + ")";
  }

  String comparison() {
    return dice.word(" = ", " <> ", " < ", " <= ", " > ", " >= ", " <=> ");
  }

  private String test(Term term, int depth) {
    String not = dice.percent(25) ? " NOT" : "";
    boolean isText = term.kind() == Kind.TEXT || term.kind() == Kind.EXACT_TEXT;
    if (isText && dice.percent(30)) {
      return term + not + " LIKE '" + String.join("", dice.several(1, 4, this::patternPart)) + "'";
    }
    return switch (dice.below(12)) {
      case 0 -> term + " IS" + not + " NULL";
      case 1, 2 -> term + not + " BETWEEN " + literal(term) + " AND " + literal(term);
      case 3, 4 -> term + not + " IN (" + literals(term) + (dice.percent(10) ? ", NULL)" : ")");
      case 5 -> term + comparison() + peerOf(term, Math.max(0, depth - 1));
      case 6 -> depth == 0 ? literal(term) + comparison() + term : subqueryTest(term, not);
      default -> term + comparison() + literal(term);
    };
  }

  private String subqueryTest(Term term, String not) {
    String source = " FROM t WHERE " + condition(0) + ")";
    Term peer = peerOf(term, 0);
    return switch (dice.below(4)) {
      case 0 -> not + " EXISTS (SELECT 1" + source;
      // Unless it is a plain filter, MySQL may rerun an IN subquery for each row: it is kept small.
      case 1 -> term + not + " IN (SELECT " + peer + " FROM t WHERE id < " + dice.below(60) + ")";
      default -> term + comparison() + "(SELECT " + dice.word("MIN(", "MAX(") + peer + ")" + source;
    };
  }

  private Term peerOf(Term term, int depth) {
    return isExact(term) ? exactNumber(depth) : term(term.kind(), depth);
  }

  private String patternPart() {
    return dice.word("%", "%", "%", "_", "a", "E", "ñ", "b", "7", "\\\\%", "\\\\_", "日");
  }

  private String literals(Term term) {
    return String.join(", ", dice.several(1, 6, () -> dice.of(term.samples())));
  }

  /** Mostly a value that the term takes; sometimes one between, beyond or unlike its values. */
  private String literal(Term term) {
    String sample = dice.of(term.samples());
    if (dice.percent(75)) {
      return sample;
    }
    return switch (term.kind()) {
      case INTEGER, DECIMAL ->
          dice.percent(50)
              ? new BigDecimal(sample)
                  .add(new BigDecimal(dice.word("1", "-1", "0.5", "-0.00001")))
                  .toPlainString()
              : dice.of(column(term.kind()).samples());
      case TEXT, EXACT_TEXT ->
          dice.percent(50) ? sample.toUpperCase(Locale.ROOT) : dice.of(column(Kind.TEXT).samples());
      case DATE, DATETIME ->
          dice.of(column(dice.percent(50) ? Kind.DATE : Kind.DATETIME).samples());
      default -> dice.of(column(term.kind()).samples());
    };
  }

  private Term column(Kind kind) {
    return dice.of(columns.stream().filter(column -> column.kind() == kind).toList());
  }

  private Term call(Term argument, String... forms) {
    return argument.as(dice.word(forms).replace("%s", argument.sql()));
  }

  /** One of two terms, chosen row by row. */
  private Term choice(Term first, int depth) {
    Term second = term(first.kind(), depth);
    String sql =
        switch (dice.below(6)) {
          case 0 -> "IF(" + condition(depth) + ", " + first + ", " + second + ")";
          case 1 -> "CASE WHEN " + condition(depth) + " THEN " + first + " ELSE " + second + " END";
          case 2 -> "CASE WHEN " + condition(depth) + " THEN " + first + " END";
          case 3 -> "NULLIF(" + first + ", " + dice.of(first.samples()) + ")";
          // Of two spellings of one text, either may be the greater.
          case 4 ->
              (first.kind() == Kind.TEXT ? "IFNULL(" : dice.word("LEAST(", "GREATEST("))
                  + first
                  + ", "
                  + second
                  + ")";
          default -> "COALESCE(" + first + ", " + second + ")";
        };
    return new Term(
        sql,
        first.kind(),
        Math.max(first.digits(), second.digits()),
        Math.max(first.scale(), second.scale()),
        first.unsigned() || second.unsigned(),
        first.samples());
  }

  /** A small integer taken from a value of another kind. */
  private Term measure(int depth) {
    Term moment = term(dice.percent(50) ? Kind.DATE : Kind.DATETIME, depth);
    String sql =
        switch (dice.below(5)) {
          case 0 -> dice.word("LENGTH(", "CHAR_LENGTH(") + term(Kind.TEXT, depth) + ")";
          case 1 -> dice.word("YEAR(", "MONTH(", "DAY(", "QUARTER(", "DAYOFWEEK(") + moment + ")";
          case 2 ->
              dice.word("HOUR(", "MINUTE(", "SECOND(")
                  + column(dice.percent(50) ? Kind.TIME : Kind.DATETIME)
                  + ")";
          case 3 -> "DATEDIFF(" + moment + ", " + column(Kind.DATE) + ")";
          default -> condition(depth);
        };
    return Term.smallInteger(sql, 7);
  }

  private Term textFunction(Term text, int depth) {
    return dice.percent(25)
        ? text.as("CONCAT(LEFT(" + text + ", 9), RIGHT(" + term(text.kind(), depth) + ", 2))")
        : call(
            text,
            "UPPER(%s)",
            "LOWER(%s)",
            "LEFT(%s, 1)",
            "SUBSTRING(%s, 2, 3)",
            "REVERSE(%s)",
            "REPLACE(%s, 'a', 'É')");
  }

  private Term arithmetic(Term operand, int depth) {
    Term left = signed(operand);
    if (dice.percent(40)) {
      return function(left);
    }
    Term right =
        dice.percent(40)
            ? Term.smallInteger(Integer.toString(dice.between(-99, 99)), 2)
            : signed(left.kind() == Kind.INTEGER ? term(Kind.INTEGER, depth) : exactNumber(depth));
    boolean multiplies = dice.percent(40);
    int digits =
        multiplies ? left.digits() + right.digits() : Math.max(left.digits(), right.digits()) + 1;
    int scale = multiplies ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
    if (digits + scale > MAX_DIGITS || scale > MAX_SCALE) {
      return operand;
    }
    Term first = digits > MAX_BIGINT_DIGITS ? asDecimal(left) : left;
    String sql = "(" + first + (multiplies ? " * " : dice.word(" + ", " - ")) + right + ")";
    return new Term(sql, left.kind(), digits, scale, false, left.samples());
  }

  private Term function(Term number) {
    int divisor = dice.of(List.of(2, 7, 10, 1000, -3));
    String sql =
        switch (dice.below(6)) {
          case 0 -> "(" + number + " % " + divisor + ")";
          case 1 ->
              number.digits() < MAX_BIGINT_DIGITS
                  ? "(" + number + " DIV " + divisor + ")"
                  : number.sql();
          case 2 -> dice.word("ROUND(", "TRUNCATE(") + number + ", " + dice.between(-2, 2) + ")";
          default -> dice.word("ABS(", "SIGN(", "FLOOR(", "CEILING(", "(- ") + number + ")";
        };
    Term result =
        new Term(
            sql,
            number.kind(),
            Math.max(3, number.digits() + 1),
            number.scale(),
            false,
            number.samples());
    return result.digits() + result.scale() > MAX_DIGITS ? number : result;
  }

  /** The same value in a type whose arithmetic may go below zero, and that can be negated. */
  private static Term signed(Term number) {
    Term cast =
        number.kind() == Kind.DECIMAL
            ? number
            : number.digits() > MAX_BIGINT_DIGITS
                ? asDecimal(number)
                : number.unsigned() ? number.as("CAST(" + number + " AS SIGNED)") : number;
    return new Term(cast.sql(), cast.kind(), cast.digits(), cast.scale(), false, cast.samples());
  }

  private static Term asDecimal(Term number) {
    boolean isDecimalAlready = number.kind() == Kind.DECIMAL && number.sql().startsWith("c_");
    return isDecimalAlready
        ? number
        : number.as(
            "CAST(%s AS DECIMAL(%d,%d))"
                .formatted(number, number.digits() + number.scale(), number.scale()));
  }

  private static boolean isExact(Term term) {
    return term.kind() == Kind.INTEGER || term.kind() == Kind.DECIMAL;
  }
}
