package io.teraleaf.execution.function.call;

import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.function.exact.WideNumber;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Builds one result row by row. Rows already known to be NULL are skipped, and the code for a row
 * may make it NULL.
 */
public class Rows {
  /** The most characters of a value that a message quotes. */
  private static final int MAX_QUOTED_CHARACTERS = 128;

  /** Writes the string of one row. */
  public interface StringRow {
    void write(int row, TextBuilder out);
  }

  /** Sets the unscaled digits of one row. */
  public interface ExactRow {
    void compute(int row, WideNumber result);
  }

  private final Workspace workspace;
  private final int size;
  private boolean @Nullable [] nulls;
  private boolean ownsNulls;

  public Rows(Workspace workspace, int size, boolean @Nullable [] nulls) {
    this.workspace = workspace;
    this.size = size;
    this.nulls = nulls;
  }

  /** The rows that are NULL on either side. The result may be one of the arguments. */
  public static boolean @Nullable [] eitherNull(
      boolean @Nullable [] left, boolean @Nullable [] right, int size) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    boolean[] either = new boolean[size];
    for (int row = 0; row < size; row++) {
      either[row] = left[row] || right[row];
    }
    return either;
  }

  /** The start of a string, for a message. */
  public static String excerpt(BytesVector strings, int row) {
    return Utf8.excerpt(
        strings.data(), strings.starts()[row], strings.ends()[row], MAX_QUOTED_CHARACTERS);
  }

  public final Workspace workspace() {
    return workspace;
  }

  public final int size() {
    return size;
  }

  public final boolean @Nullable [] nulls() {
    return nulls;
  }

  public final boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** Makes a row NULL, and gives a value to put in its slot. */
  public final int nullAt(int row) {
    if (nulls == null || !ownsNulls) {
      nulls = nulls == null ? new boolean[size] : Arrays.copyOf(nulls, size);
      ownsNulls = true;
    }
    nulls[row] = true;
    return 0;
  }

  /** Makes a row NULL with a warning. */
  public final int nullAt(int row, ErrorCode code, String message) {
    workspace.warn(code, message);
    return nullAt(row);
  }

  public final LongVector mapToLongs(IntToLongFunction function) {
    long[] values = new long[size];
    for (int row = 0; row < size; row++) {
      if (!isNull(row)) {
        values[row] = function.applyAsLong(row);
      }
    }
    return new LongVector(values, nulls, size);
  }

  /** A BIGINT UNSIGNED from the 64 bits that the function gives. */
  public final WideVector mapToUnsigned(IntToLongFunction function) {
    long[] bits = mapToLongs(function).values();
    return new WideVector(new long[size], bits, null, nulls, size);
  }

  public final DoubleVector mapToDoubles(IntToDoubleFunction function) {
    double[] values = new double[size];
    for (int row = 0; row < size; row++) {
      if (!isNull(row)) {
        values[row] = function.applyAsDouble(row);
      }
    }
    return new DoubleVector(values, nulls, size);
  }

  /** Exact numbers, which must fit the layout. */
  public final ColumnVector mapToExact(Layout layout, ExactRow function) {
    VectorBuilder builder = new VectorBuilder(layout, size);
    WideNumber number = new WideNumber();
    for (int row = 0; row < size; row++) {
      if (!isNull(row)) {
        function.compute(row, number);
      }
      if (isNull(row)) {
        builder.appendNull();
      } else if (layout == Layout.LONG) {
        builder.appendLong(number.low());
      } else {
        number.appendTo(builder);
      }
    }
    return builder.build();
  }

  /** New strings. One that passes {@link TextBuilder#MAX_STRING_BYTES} is NULL, with a warning. */
  public final BytesVector mapToStrings(String functionName, StringRow function) {
    TextBuilder out = new TextBuilder(workspace);
    int[] starts = new int[size];
    int[] ends = new int[size];
    for (int row = 0; row < size; row++) {
      if (isNull(row)) {
        continue;
      }
      starts[row] = out.startString();
      function.write(row, out);
      if (out.isTooLong()) {
        nullAt(
            row,
            ErrorCode.RESULT_TOO_LARGE,
            "Result of %s() was larger than max_allowed_packet (%s) - truncated"
                .formatted(functionName, TextBuilder.MAX_STRING_BYTES));
      }
      ends[row] = out.endString();
    }
    return new BytesVector(out.data(), starts, ends, nulls, size);
  }

  /** Parts of strings, without a copy; the function gives each as a {@link #range}. */
  public final BytesVector mapToRanges(BytesVector source, IntToLongFunction function) {
    int[] starts = new int[size];
    int[] ends = new int[size];
    for (int row = 0; row < size; row++) {
      if (!isNull(row)) {
        long range = function.applyAsLong(row);
        starts[row] = (int) (range >>> Integer.SIZE);
        ends[row] = (int) range;
      }
    }
    return new BytesVector(source.data(), starts, ends, nulls, size);
  }

  public static long range(int from, int to) {
    return ((long) from << Integer.SIZE) | to;
  }
}
