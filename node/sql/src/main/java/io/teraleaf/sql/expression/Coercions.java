package io.teraleaf.sql.expression;

import io.teraleaf.core.convert.ListedValues;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.When;
import java.util.List;
import java.util.stream.Stream;

/** MySQL's rules for converting operands, as factories of well-typed expressions. */
public final class Coercions {
  /** The function that reads a constant as a DATETIME and fails if it is none. */
  public static final String CHECKED_DATETIME = "$datetime";

  /** The function that gives the YEAR of a number of one or two digits, and any other as it is. */
  public static final String FULL_YEAR = "$full_year";

  /** The function that gives a {@code FLOAT(m,d)} as the DOUBLE with the digits that it shows. */
  public static final String AS_SHOWN = "$as_shown";

  /** The function that puts question marks for what its argument's character set lacks. */
  public static final String NARROWED = "$narrowed";

  /** The function, of an error's number and message, that fails for any row that reaches it. */
  public static final String FAILURE = "$failure";

  private static final Literal ZERO = new Literal(Value.of(0), SqlType.BIGINT);

  private static final Literal LEAST_OF_NINE_DIGITS =
      new Literal(Value.of(100_000_000), SqlType.BIGINT);

  private Coercions() {}

  /** The operand as exactly this type. */
  public static Expression cast(Expression operand, SqlType type) {
    if (operand.type().equals(type)) {
      return operand;
    }
    if (operand instanceof Literal literal && literal.value().isNull()) {
      return new Literal(Value.NULL, type);
    }
    if (operand.type().display().fixesDecimals() && type.isNumeric()) {
      return cast(new Call(AS_SHOWN, List.of(operand), SqlType.DOUBLE, true), type);
    }
    if (type.equals(JsonCoercions.KEY_TYPE)) {
      return JsonCoercions.key(operand);
    }
    boolean isText = operand.type().isString() && !operand.type().hasBinaryText();
    return type.isJson() && !isText ? JsonCoercions.value(operand) : new Cast(operand, type);
  }

  /** A cast that a user wrote, which alone loses the characters that its type cannot hold. */
  public static Expression convert(Expression operand, SqlType type) {
    CharacterSet set = type.collation().characterSet();
    Expression cast = cast(operand, type);
    return set == CharacterSet.BINARY || set == CharacterSet.UTF8MB4
        ? cast
        : new Call(NARROWED, List.of(cast), type, true);
  }

  /** As {@link #cast}, but a constant text that should be a date fails if it is none. */
  public static Expression checkedCast(Expression operand, SqlType type) {
    boolean toDate = type.isTemporal() && type.kind() != TypeKind.TIME;
    return cast(
        toDate && operand.type().isString()
            ? comparand(operand, SqlType.datetime(SqlType.MAX_TIME_SCALE))
            : operand,
        type);
  }

  /**
   * The operand in the layout, scale and collation of a type that holds all of its values. No cast
   * is added where the representation is already right.
   */
  public static Expression widen(Expression operand, SqlType type) {
    SqlType from = operand.type();
    if (from.isString() && type.isString() && !type.isJson()) {
      return from.collation().order() == type.collation().order()
          ? operand
          : new Cast(
              operand, SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, type.collation()));
    }
    boolean same =
        (from.isExact()
                && type.isExact()
                && from.layout() == type.layout()
                && from.scale() == type.scale())
            || (from.isFloating() && type.isFloating() && !isRoundedFloat(from))
            || (from.kind() == TypeKind.TIME && type.kind() == TypeKind.TIME)
            || (CommonTypes.hasDateAndTime(from) && CommonTypes.hasDateAndTime(type));
    return same ? operand : cast(operand, type);
  }

  private static boolean isRoundedFloat(SqlType type) {
    return type.kind() == TypeKind.FLOAT && type.display().fixesDecimals();
  }

  /** The operand with the bytes that it has in its own character set, if it is text. */
  public static Expression ownBytes(Expression operand) {
    return operand.type().collation().characterSet().needsTranscoding()
        ? cast(operand, SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.BINARY))
        : operand;
  }

  /** {@code operand COLLATE collation}, which outranks the collation of any other operand. */
  public static Expression collate(Expression operand, Collation collation) {
    SqlType type = operand.type();
    Expression text =
        type.isListed() || type.isJson()
            ? cast(operand, CommonTypes.string(type.length(), type.collation()))
            : text(operand);
    if ((text.type().collation() == Collation.BINARY) != (collation == Collation.BINARY)) {
      throw new SqlException(
          ErrorCode.COLLATION_CHARSET_MISMATCH,
          "COLLATION '%s' is not valid for CHARACTER SET '%s'"
              .formatted(collation.sqlName(), text.type().collation().characterSet().sqlName()));
    }
    SqlType collated = text.type().withCollation(collation);
    boolean sameSet = text.type().collation().characterSet() == collation.characterSet();
    return new Cast(sameSet ? text : cast(text, collated), collated);
  }

  /** The operand if it is a string, and otherwise its text. */
  public static Expression text(Expression operand) {
    SqlType type = operand.type();
    Collation collation = type.hasBinaryText() ? Collation.BINARY : Collation.DEFAULT;
    return type.isString()
        ? operand
        : cast(operand, CommonTypes.string(CommonTypes.textLength(type), collation));
  }

  /** What ORDER BY sorts in place of the operand. */
  public static Expression sortKey(Expression operand) {
    SqlType type = operand.type();
    if (type.isListed()) {
      return cast(operand, ListedValues.numberType(type));
    }
    return type.isJson() ? JsonCoercions.key(operand) : operand;
  }

  /** The operand's truth: a number other than zero, or a string that begins with one. */
  public static Expression condition(Expression operand) {
    SqlType type = operand.type();
    if (type.layout() == Layout.LONG && !type.isTemporal()) {
      return operand;
    }
    Expression number = type.isExact() ? operand : widen(operand, SqlType.DOUBLE);
    return compare(ComparisonOperator.NOT_EQUAL, number, ZERO);
  }

  public static Expression compare(ComparisonOperator operator, Expression left, Expression right) {
    if (isDateAgainstNumber(right, left) || isYearAgainstConstant(right, left)) {
      return compare(operator.flipped(), right, left);
    }
    if (isYearAgainstConstant(left, right)) {
      return new Comparison(
          operator,
          left,
          new Call(FULL_YEAR, List.of(widen(right, SqlType.BIGINT)), SqlType.BIGINT, true));
    }
    if (isDateAgainstNumber(left, right)) {
      return compareWithNumber(operator, left, right);
    }
    SqlType type = comparisonType(List.of(left, right));
    return new Comparison(operator, comparand(left, type), comparand(right, type));
  }

  /**
   * The number counts as the date that it spells. If it spells none, as 20100000 does, it meets the
   * other's digits, of which a DATE has eight.
   */
  private static Expression compareWithNumber(
      ComparisonOperator operator, Expression date, Expression number) {
    SqlType datetime = SqlType.datetime(SqlType.MAX_TIME_SCALE);
    SqlType digits = CommonTypes.numeric(datetime);
    Expression spelled = cast(cast(number, datetime), digits);
    Expression spellsNone = new IsNull(spelled);
    Expression withTime =
        compare(
            operator,
            cast(widen(date, datetime), digits),
            caseOf(List.of(new When(spellsNone, number)), spelled));
    if (date.type().kind() != TypeKind.DATE) {
      return withTime;
    }
    Expression lacksTime = compare(ComparisonOperator.LESS, number, LEAST_OF_NINE_DIGITS);
    Expression withoutTime = compare(operator, cast(date, SqlType.BIGINT), number);
    return new Case(
        List.of(new When(new Expression.And(List.of(lacksTime, spellsNone)), withoutTime)),
        withTime,
        withTime.type());
  }

  public static Expression inList(Expression operand, List<Expression> candidates) {

    List<Expression> all = Stream.concat(Stream.of(operand), candidates.stream()).toList();
    boolean oneRule =
        candidates.stream().noneMatch(candidate -> isDateAgainstNumber(operand, candidate))
            && candidates.stream()
                    .filter(candidate -> candidate.type().kind() != TypeKind.NULL)
                    .map(candidate ->
                        CommonTypes.family(comparisonType(List.of(operand, candidate))))
                    .distinct()
                    .count()
                <= 1;
    if (!oneRule) {
      return new Or(
          candidates.stream()
              .map(candidate -> compare(ComparisonOperator.EQUAL, operand, candidate))
              .toList());
    }
    SqlType type = comparisonType(all);
    return new InList(
        comparand(operand, type),
        candidates.stream().map(candidate -> comparand(candidate, type)).toList());
  }

  /** A searched CASE. Without an ELSE, pass a NULL literal as {@code otherwise}. */
  public static Expression caseOf(List<When> branches, Expression otherwise) {
    SqlType type =
        commonType(
            Stream.concat(branches.stream().map(When::result), Stream.of(otherwise)).toList());
    return new Case(
        branches.stream()
            .map(when -> new When(condition(when.condition()), result(when.result(), type)))
            .toList(),
        result(otherwise, type),
        type);
  }

  /** The operand as one of the results of an expression of their {@link #commonType}. */
  public static Expression result(Expression operand, SqlType type) {
    SqlType from = operand.type();
    boolean sameBytes =
        from.isString()
            && (type.collation() == Collation.BINARY
                ? !from.collation().characterSet().needsTranscoding()
                : from.collation() != Collation.BINARY);
    return sameBytes ? operand : widen(operand, type);
  }

  /** The type in which two columns are compared; {@link #widen} takes each side to it. */
  public static SqlType comparisonType(SqlType left, SqlType right) {
    return comparisonType(List.of(new ColumnRef(0, left), new ColumnRef(1, right)));
  }

  /** The type in which the operands are compared; {@link #widen} takes each to it. */
  public static SqlType comparisonType(List<Expression> operands) {
    return CommonTypes.forComparison(operands);
  }

  /** The type of an expression that gives any one of these, as CASE and COALESCE do. */
  public static SqlType commonType(List<Expression> results) {
    return CommonTypes.forResult(results);
  }

  private static Expression comparand(Expression operand, SqlType type) {
    if (operand.type().isString()
        && CommonTypes.hasDateAndTime(type)
        && operand.isStatementConstant()) {
      return new Call(CHECKED_DATETIME, List.of(operand), type, true);
    }
    return widen(operand, type);
  }

  private static boolean isYearAgainstConstant(Expression year, Expression other) {
    SqlType type = other.type();
    return year.type().kind() == TypeKind.YEAR
        && (other instanceof Literal || other instanceof Expression.Parameter)
        && (type.isPlainString() || (type.isPlainInteger() && type.layout() == Layout.LONG));
  }

  private static boolean isDateAgainstNumber(Expression date, Expression number) {
    return date.type().isTemporal()
        && date.type().kind() != TypeKind.TIME
        && number.type().isNumeric()
        && number.isStatementConstant()
        && !date.isStatementConstant();
  }
}
