package io.teraleaf.execution.aggregate;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;

/** An aggregate whose state for a group travels as a string of bytes. */
abstract class EncodedAccumulator implements Accumulator {
  private final Layout resultLayout;

  EncodedAccumulator(Layout resultLayout) {
    this.resultLayout = resultLayout;
  }

  abstract void writeState(int group, ByteWriter state);

  abstract void mergeState(int group, ByteReader state);

  abstract void appendResult(int group, VectorBuilder results);

  @Override
  public final ColumnVector partials(int from, int count) {
    ByteWriter states = new ByteWriter();
    int[] starts = new int[count];
    int[] ends = new int[count];
    for (int row = 0; row < count; row++) {
      starts[row] = states.size();
      writeState(from + row, states);
      ends[row] = states.size();
    }
    return new BytesVector(states.array(), starts, ends, null, count);
  }

  @Override
  public final void merge(int[] groups, ColumnVector partials) {
    BytesVector states = (BytesVector) partials;
    for (int row = 0; row < states.size(); row++) {
      if (!states.isNull(row) && states.length(row) > 0) {
        mergeState(
            groups[row], new ByteReader(states.data(), states.starts()[row], states.ends()[row]));
      }
    }
  }

  @Override
  public final ColumnVector results(int from, int count) {
    VectorBuilder results = new VectorBuilder(resultLayout, count);
    for (int group = from; group < from + count; group++) {
      appendResult(group, results);
    }
    return results.build();
  }
}
