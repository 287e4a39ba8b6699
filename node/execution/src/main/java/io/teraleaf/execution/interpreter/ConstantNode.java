package io.teraleaf.execution.interpreter;

import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.sql.expression.Expression;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A constant as a vector. It is filled once, and each batch gets a view of the same arrays. */
final class ConstantNode implements Node {
  private final Expression expression;
  private final Workspace workspace;
  private @Nullable ColumnVector filled;

  ConstantNode(Expression expression, Workspace workspace) {
    this.expression = expression;
    this.workspace = workspace;
  }

  @Override
  public ColumnVector evaluate(Batch batch) {
    int size = batch.size();
    workspace.chargeVectors(1, size);
    if (filled == null || filled.size() < size) {
      Value value = Constant.use(expression, workspace.context());
      filled =
          value instanceof Value.OfBytes(byte[] bytes)
              ? repeatWithoutCopy(bytes, size)
              : ColumnVector.repeat(expression.type().layout(), value, size);
    }
    return switch (filled) {
      case LongVector all -> new LongVector(all.values(), all.nulls(), size);
      case DoubleVector all -> new DoubleVector(all.values(), all.nulls(), size);
      case WideVector all -> new WideVector(all.high(), all.low(), all.huge(), all.nulls(), size);
      case BytesVector all ->
          new BytesVector(all.data(), all.starts(), all.ends(), all.nulls(), size);
    };
  }

  private static BytesVector repeatWithoutCopy(byte[] bytes, int size) {
    int[] ends = new int[size];
    Arrays.fill(ends, bytes.length);
    return new BytesVector(bytes, new int[size], ends, null, size);
  }
}
