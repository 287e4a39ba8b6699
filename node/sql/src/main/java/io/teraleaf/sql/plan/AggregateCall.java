package io.teraleaf.sql.plan;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import java.math.BigInteger;
import java.util.List;

/**
 * One aggregate. Its partial results are one column, which a second aggregate combines. AVG is
 * planned as a SUM and a COUNT, and a deviation as the root of a variance.
 *
 * @param arguments none for {@code COUNT(*)}
 */
public record AggregateCall(
    Kind kind, List<Expression> arguments, boolean distinct, SqlType type, Options options) {
  private static final SqlType STATE =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.BINARY);

  /** All skip a row with a NULL argument, unless that is only a key of their order. */
  public enum Kind implements WindowCall.Function {
    COUNT,
    /** Adds up partial counts: a BIGINT that is zero, not NULL, over no rows. */
    MERGE_COUNTS,
    /** Of an exact argument, a DECIMAL of its scale in the WIDE layout; else a DOUBLE. */
    SUM,
    MIN,
    MAX,
    /** The value in some row of the group; not NULL if there is a choice. */
    ANY_VALUE,
    /** Like the two after it, takes and gives a BIGINT UNSIGNED. */
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    /** Like the one after it, takes and gives a DOUBLE. */
    VAR_POP,
    VAR_SAMP,
    APPROX_COUNT_DISTINCT,
    /** Of a DOUBLE. Its settings are the fraction and the tolerance. */
    APPROX_PERCENTILE,
    /** Of a DOUBLE, which is also the key of its order. Its setting is the fraction. */
    PERCENTILE_CONT,
    /** Gives its first argument, in the order of its last. Its setting is the fraction. */
    PERCENTILE_DISC,
    /** Of strings. Its settings are the separator and the most bytes of a result. */
    GROUP_CONCAT;

    /** Whether results over parts of the rows can be joined. */
    public boolean combines() {
      return this != PERCENTILE_CONT && this != PERCENTILE_DISC && this != GROUP_CONCAT;
    }

    /**
     * Whether a partial result is a state in a format of its own, and no value of the call's type.
     */
    private boolean hasState() {
      return this == VAR_POP
          || this == VAR_SAMP
          || this == APPROX_COUNT_DISTINCT
          || this == APPROX_PERCENTILE;
    }
  }

  /**
   * What only some kinds have.
   *
   * @param settings constants that are made of literals and parameters alone
   * @param descending a direction for each of the last arguments, which order a group's rows
   * @param takesStates whether the argument is the state of the same aggregate over some rows
   * @param givesStates whether the result is such a state
   */
  public record Options(
      List<Expression> settings,
      List<Boolean> descending,
      boolean takesStates,
      boolean givesStates) {
    public static final Options NONE = new Options(List.of(), List.of());

    public Options(List<Expression> settings, List<Boolean> descending) {
      this(settings, descending, false, false);
    }
  }

  public AggregateCall(Kind kind, List<Expression> arguments, boolean distinct, SqlType type) {
    this(kind, arguments, distinct, type, Options.NONE);
  }

  public AggregateCall withArguments(List<Expression> others) {
    return new AggregateCall(kind, others, distinct, type, options);
  }

  /** The number of arguments before the keys of its order. DISTINCT looks only at these. */
  public int valueCount() {
    return arguments.size() - options.descending.size();
  }

  /** Whether the order in which rows arrive shows in the result. */
  public boolean followsInputOrder() {
    return kind == Kind.GROUP_CONCAT && options.descending.isEmpty();
  }

  public Literal overNoRows() {
    Value value =
        switch (kind) {
          case COUNT, MERGE_COUNTS, APPROX_COUNT_DISTINCT -> Value.of(0);
          case BIT_AND -> Value.of(Decimals.maximum(type));
          case BIT_OR, BIT_XOR -> Value.of(BigInteger.ZERO);
          default -> Value.NULL;
        };
    return new Literal(options.givesStates ? Value.NULL : value, type);
  }

  /** Whether it has a {@link #partial} and a {@link #merging} half. */
  public boolean isSplittable() {
    return !distinct && kind.combines();
  }

  /** The half that runs over each part of the rows. */
  public AggregateCall partial() {
    return kind.hasState() ? withStates(arguments, STATE, options.takesStates, true) : this;
  }

  /** The half that gives this call's result, from a column of {@link #partial} results. */
  public AggregateCall merging(Expression partials) {
    return kind.hasState()
        ? withStates(List.of(partials), type, true, options.givesStates)
        : new AggregateCall(
            kind == Kind.COUNT ? Kind.MERGE_COUNTS : kind, List.of(partials), false, type);
  }

  private AggregateCall withStates(
      List<Expression> input, SqlType result, boolean takes, boolean gives) {
    return new AggregateCall(
        kind, input, false, result, new Options(options.settings, List.of(), takes, gives));
  }
}
