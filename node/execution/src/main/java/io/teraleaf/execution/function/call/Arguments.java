package io.teraleaf.execution.function.call;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.sql.expression.Expression.Call;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call of a function over one batch. */
public final class Arguments extends Rows {
  private final Call call;
  private final ColumnVector[] vectors;

  /** With {@code propagatesNull}, a row in which any argument is NULL starts as NULL. */
  Arguments(
      Call call, ColumnVector[] vectors, int size, boolean propagatesNull, Workspace workspace) {
    super(workspace, size, propagatesNull ? anyNull(vectors, size) : null);
    this.call = call;
    this.vectors = vectors;
  }

  private static boolean @Nullable [] anyNull(ColumnVector[] vectors, int size) {
    boolean[] nulls = null;
    for (ColumnVector vector : vectors) {
      nulls = eitherNull(nulls, vector.nulls(), size);
    }
    return nulls;
  }

  public Call call() {
    return call;
  }

  public int count() {
    return vectors.length;
  }

  public SqlType resultType() {
    return call.type();
  }

  public SqlType type(int argument) {
    return call.arguments().get(argument).type();
  }

  public ColumnVector vector(int argument) {
    return vectors[argument];
  }

  public long[] longs(int argument) {
    return ((LongVector) vectors[argument]).values();
  }

  public long longAt(int argument, int row) {
    return longs(argument)[row];
  }

  /** The value of an optional argument. */
  public long longAt(int argument, int row, long absent) {
    return argument < vectors.length ? longAt(argument, row) : absent;
  }

  /** The low 64 bits of an integer argument of either layout. */
  public long[] bits(int argument) {
    return vectors[argument] instanceof WideVector wide ? wide.low() : longs(argument);
  }

  public double[] doubles(int argument) {
    return ((DoubleVector) vectors[argument]).values();
  }

  public BytesVector strings(int argument) {
    return (BytesVector) vectors[argument];
  }

  public BytesVector mapToStrings(StringRow function) {
    return mapToStrings(call.function(), function);
  }

  /** For functions that make each string as an array of its own; null makes the row NULL. */
  public BytesVector mapToBytes(IntFunction<byte @Nullable []> function) {
    return mapToStrings((row, out) -> {
      byte[] bytes = function.apply(row);
      if (bytes == null) {
        nullAt(row);
      } else {
        out.append(bytes, 0, bytes.length);
      }
    });
  }

  /** The message for a first argument that the function cannot read. */
  public String incorrectString(int row) {
    return "Incorrect string value: '"
        + excerpt(strings(0), row)
        + "' for function "
        + call.function();
  }

  public LongVector repeat(long value) {
    return mapToLongs(_ -> value);
  }

  /** The error for a row whose result does not fit its type. It shows the operands' values. */
  public SqlException outOfRange(int row) {
    List<String> values =
        IntStream.range(0, count())
            .mapToObj(i -> ValueText.of(type(i), vectors[i].get(row)))
            .toList();
    String name = call.function();
    String shown =
        Character.isLetter(name.charAt(0))
            ? name + "(" + String.join(",", values) + ")"
            : "(" + String.join(" " + name + " ", values) + ")";
    SqlType type = resultType();
    String typeName = type.kind().name() + (type.unsigned() ? " UNSIGNED" : "");
    return new SqlException(
        ErrorCode.VALUE_OUT_OF_RANGE, typeName + " value is out of range in '" + shown + "'");
  }

  /** The value if it is finite, and otherwise the row's error. */
  public double finite(double value, int row) {
    if (Double.isFinite(value)) {
      return value;
    }
    throw outOfRange(row);
  }
}
