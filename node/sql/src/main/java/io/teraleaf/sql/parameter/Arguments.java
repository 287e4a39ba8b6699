package io.teraleaf.sql.parameter;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values that one run of a prepared statement gives to its question marks, and the variables
 * that a statement of a procedure can name.
 */
public final class Arguments {
  /** Those of a statement that is not prepared, in which a question mark is an error. */
  public static final Arguments NONE = new Arguments(new int[0], List.of(), List.of(), Map.of());

  private final int[] positions;
  private final List<Literal> values;
  private final List<SqlType> usualTypes;
  private final Map<String, Variable> locals;
  private final Map<Integer, Literal> fixed = new HashMap<>();

  /**
   * Describes a run.
   *
   * @param positions where each question mark is in the text
   * @param usualTypes the type that each argument had when it last was not NULL
   * @param locals by their names in lower case
   */
  public Arguments(
      int[] positions,
      List<Literal> values,
      List<SqlType> usualTypes,
      Map<String, Variable> locals) {
    this.locals = locals;
    this.positions = positions;
    this.values = values;
    this.usualTypes = usualTypes;
  }

  /** The places of a text's question marks. */
  public static int[] positionsIn(Tokenizer tokens) {
    IntStream.Builder positions = IntStream.builder();
    while (tokens.next() != TokenKind.END) {
      if (tokens.isSymbol('?')) {
        positions.add(tokens.start());
      }
    }
    return positions.build().toArray();
  }

  public @Nullable Variable local(String name) {
    return locals.isEmpty() ? null : locals.get(name.toLowerCase(Locale.ROOT));
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  public int indexAt(int position) {
    return Arrays.binarySearch(positions, position);
  }

  /** An argument that becomes part of the plan, which then serves only runs that repeat it. */
  public Literal fix(int index) {
    fixed.put(index, values.get(index));
    return values.get(index);
  }

  /** The arguments that {@link #fix} has given, by index. */
  public Map<Integer, Literal> fixed() {
    return Map.copyOf(fixed);
  }

  /**
   * An argument of LIMIT, cut to the greatest long. Some drivers send every number as a DOUBLE or a
   * string. NULL counts as 0, as in MySQL.
   */
  public long count(int index) {
    Literal argument = fix(index);
    String text = argument.value().isNull() ? "0" : ValueText.of(argument.type(), argument.value());
    if (!text.matches("\\d{1,20}")) {
      throw new SqlException(ErrorCode.BAD_ARGUMENTS, "Incorrect arguments to LIMIT");
    }
    return new BigInteger(text).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  Literal read(ParameterSource.FromArgument source) {
    Literal argument = values.get(source.index());
    return ParameterTypes.shared(
        source.use() == ParameterUse.STORED && argument.value().isNull()
            ? new Literal(Value.NULL, usualTypes.get(source.index()))
            : argument,
        source.use());
  }
}
