package io.teraleaf.execution.compiler;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.execution.function.exact.Narrow;
import io.teraleaf.execution.interpreter.Constant;
import io.teraleaf.execution.interpreter.Interpreter;
import io.teraleaf.execution.interpreter.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Fusion}: compiled if its loop exists and can take the batch, else interpreted. */
final class FusedNode implements Node {
  /** After this many batches in a row overflow, the data is taken to be too wide for the loop. */
  private static final int MAX_OVERFLOWS = 4;

  private final Fusion fusion;
  private final LoopCache.Entry entry;
  private final Workspace workspace;
  private final List<Node> inputs;
  private @Nullable Node interpreted;
  private long @Nullable [] constants;
  private boolean abandoned;
  private int overflows;
  private boolean hasRunCompiled;
  private boolean[] noNulls = {};

  FusedNode(Fusion fusion, LoopCache.Entry entry, Interpreter interpreter) {
    this.fusion = fusion;
    this.entry = entry;
    workspace = interpreter.workspace();
    inputs = fusion.inputs().stream().map(interpreter::build).toList();
  }

  boolean hasRunCompiled() {
    return hasRunCompiled;
  }

  @Override
  public ColumnVector evaluate(Batch batch) {
    List<ColumnVector> vectors = new ArrayList<>(inputs.size());
    for (Node input : inputs) {
      vectors.add(input.evaluate(batch));
    }
    Batch given = new Batch(vectors, batch.size());
    ColumnVector result = abandoned ? null : tryCompiled(given);
    if (result != null) {
      return result;
    }
    if (interpreted == null) {
      interpreted =
          new Interpreter(workspace, Interpreter.Accelerator.NONE).build(fusion.overInputs());
    }
    return interpreted.evaluate(given);
  }

  private @Nullable ColumnVector tryCompiled(Batch given) {
    FusedLoop loop = entry.loopFor(given.size(), workspace.context().compileMode());
    if (loop == null) {
      return null;
    }
    constants = constants == null ? readConstants() : constants;
    if (constants == null) {
      abandoned = true;
      return null;
    }
    ColumnVector result = run(loop, given, constants);
    overflows = result == null ? overflows + 1 : 0;
    abandoned = overflows == MAX_OVERFLOWS;
    hasRunCompiled |= result != null;
    return result;
  }

  /** Null if one of them is NULL, is too wide, fails or warns. */
  private long @Nullable [] readConstants() {
    long[] bits = new long[fusion.constants().size()];
    for (int i = 0; i < bits.length; i++) {
      Value value =
          Constant.peek(fusion.constants().get(i), workspace.context()).orElse(Value.NULL);
      if (value.isNull() || !Fusion.isNarrow(value)) {
        return null;
      }
      bits[i] = Fusion.bits(value);
    }
    return bits;
  }

  private @Nullable ColumnVector run(FusedLoop loop, Batch given, long[] constantBits) {
    int size = given.size();
    if (noNulls.length < size) {
      noNulls = new boolean[size];
    }
    Object[] values = new Object[inputs.size()];
    boolean[][] nulls = new boolean[values.length][];
    boolean anyNulls = false;
    for (int i = 0; i < values.length; i++) {
      ColumnVector input = given.column(i);
      Object array =
          input instanceof DoubleVector doubles ? doubles.values() : Narrow.values(input);
      if (array == null) {
        return null;
      }
      values[i] = array;
      boolean[] flags = input.nulls();
      nulls[i] = flags == null ? noNulls : flags;
      anyNulls |= flags != null;
    }
    Layout layout = fusion.shape().type().layout();
    Object output = layout == Layout.DOUBLE ? new double[size] : new long[size];
    boolean[] outputNulls = new boolean[size];
    int divisionsByZero;
    try {
      divisionsByZero =
          anyNulls
              ? loop.runNullable(values, nulls, constantBits, output, outputNulls, size)
              : loop.runDense(values, nulls, constantBits, output, outputNulls, size);
    } catch (ArithmeticException _) {
      return null;
    }
    for (int i = 0; i < divisionsByZero; i++) {
      workspace.warnOfDivisionByZero();
    }
    boolean[] resultNulls =
        Arrays.equals(outputNulls, 0, size, noNulls, 0, size) ? null : outputNulls;
    return output instanceof double[] doubles
        ? new DoubleVector(doubles, resultNulls, size)
        : Narrow.inLayout(new LongVector((long[]) output, resultNulls, size), layout);
  }
}
