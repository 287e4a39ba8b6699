package io.teraleaf.sql.expression;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Parameter;
import java.util.Comparator;
import java.util.List;

/** Chooses the collation under which several strings meet. */
public final class Collations {
  /** How firmly an operand holds to its collation, firmest first. */
  private enum Strength {
    EXPLICIT,
    COLUMN,
    CONSTANT,
    NONE
  }

  private Collations() {}

  /**
   * Among equally firm collations binary wins, then the wider Unicode set, then the exact one. The
   * connection's comes last. Other orders go by their numbers, so that the side does not matter.
   */
  private static final Comparator<Collation> PRECEDENCE =
      Comparator.comparing((Collation collation) -> collation == Collation.EXACT_LITERAL)
          .thenComparingInt(Collations::narrowness)
          .thenComparing(collation -> !collation.isExact())
          .thenComparingInt(collation -> collation.order().storedId());

  /** The firmest operand's collation. */
  public static Collation common(List<Expression> operands) {
    Collation chosen = Collation.DEFAULT;
    Strength firmest = Strength.NONE;
    for (Expression operand : operands) {
      Strength strength = strength(operand);
      Collation collation = operand.type().collation();
      if (strength == Strength.EXPLICIT
          && firmest == strength
          && collation.baseOrder() != chosen.baseOrder()) {
        throw new SqlException(
            ErrorCode.COLLATION_MIX,
            "Illegal mix of collations (%s,EXPLICIT) and (%s,EXPLICIT)"
                .formatted(chosen.sqlName(), collation.sqlName()));
      }
      boolean winsTie =
          strength == firmest
              && strength != Strength.NONE
              && PRECEDENCE.compare(collation, chosen) < 0;
      if (strength.compareTo(firmest) < 0 || winsTie) {
        chosen = collation;
        firmest = strength;
      }
    }
    return chosen;
  }

  private static int narrowness(Collation collation) {
    return switch (collation.characterSet()) {
      case BINARY -> 0;
      case UTF8MB4, UTF16, UTF16LE, UTF32 -> 1;
      case UTF8MB3, UCS2 -> 2;
      case ASCII -> 4;
      default -> 3;
    };
  }

  private static Strength strength(Expression operand) {
    if (!operand.type().isString()) {
      return Strength.NONE;
    }
    return switch (operand) {
      case Literal _, Parameter _ -> Strength.CONSTANT;
      case Cast(Expression source, SqlType type) -> {
        if (!source.type().isString()) {
          yield type.collation() == Collation.BINARY ? Strength.COLUMN : Strength.CONSTANT;
        }
        boolean sameCharacterSet =
            source.type().collation().characterSet() == type.collation().characterSet();
        yield sameCharacterSet && source.type().withCollation(type.collation()).equals(type)
            ? Strength.EXPLICIT
            : Strength.COLUMN;
      }
      case Call call when JsonCoercions.givesText(call) -> Strength.CONSTANT;
      case Call _, Case _ ->
          operand.children().stream()
              .map(Collations::strength)
              .reduce(Strength.CONSTANT, (a, b) -> a.compareTo(b) < 0 ? a : b);
      default -> Strength.COLUMN;
    };
  }
}
