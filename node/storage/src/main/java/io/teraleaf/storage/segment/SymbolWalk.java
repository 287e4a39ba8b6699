package io.teraleaf.storage.segment;

import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.PackedInts;
import java.util.Arrays;

/**
 * Runs an automaton over strings that stay compressed, taking one step for each symbol rather than
 * for each byte. For one thread.
 */
public final class SymbolWalk {
  public static final int MAX_STATES = 64;

  /** The state that is given for a NULL. */
  public static final byte NULL_STATE = MAX_STATES;

  private static final int CODES = 256;

  /** Each step waits for the one before, so this many stretches of rows are walked side by side. */
  private static final int STRETCHES = 4;

  private final SymbolData column;

  /** By state and code. After an escape the state is {@link #MAX_STATES} higher. */
  private final byte[] steps = new byte[2 * MAX_STATES * CODES];

  private int[] ends = {};

  /** The codes, each of which is replaced by the state after it. */
  private byte[] trail = {};

  /** Zero at a row's first code, and else all ones. */
  private byte[] carried = {};

  /** {@code transitions} has the next state for each state and byte. State zero is the first. */
  public SymbolWalk(SymbolData column, byte[] transitions) {
    this.column = column;
    for (int state = 0; state < transitions.length / CODES; state++) {
      for (int code = 0; code < SymbolTable.ESCAPE; code++) {
        steps[state * CODES + code] = column.symbols().follow(transitions, state, code);
      }
      steps[state * CODES + SymbolTable.ESCAPE] = (byte) (state + MAX_STATES);
    }
    System.arraycopy(transitions, 0, steps, MAX_STATES * CODES, transitions.length);
  }

  public SymbolData column() {
    return column;
  }

  /** Gives the state in which each of some rows, at least one, ends. */
  public void walk(Kernels kernels, int from, int count, int[] states) {
    try {
      walkRows(kernels, from, count, states);
    } catch (RuntimeException failure) {
      throw Structure.blame(column.file, failure);
    }
  }

  private void walkRows(Kernels kernels, int from, int count, int[] states) {
    if (ends.length < count + 2 * PackedInts.LANES) {
      ends = new int[count + 2 * PackedInts.LANES];
    }
    int start = column.readEnds(kernels, from, count, ends);
    int length = ends[count - 1];
    if (trail.length <= length) {
      trail = new byte[length + length / 8 + 1];
      carried = new byte[trail.length];
    }
    column.copyCodes(start, trail, 0, length);
    Arrays.fill(carried, 0, length, (byte) -1);
    for (int row = 0; row < count; row++) {
      carried[ends[row]] = 0;
    }
    walkStretches(count);
    for (int row = 0, previous = 0; row < count; previous = ends[row++]) {
      states[row] = ends[row] == previous ? 0 : trail[ends[row] - 1];
    }
    for (int row = 0; column.hasNulls() && row < count; row++) {
      states[row] = column.isNull(from + row) ? NULL_STATE : states[row];
    }
  }

  private void walkStretches(int count) {
    int[] starts = new int[STRETCHES + 1];
    int shortest = Integer.MAX_VALUE;
    for (int stretch = 1; stretch <= STRETCHES; stretch++) {
      starts[stretch] = ends[(count - 1) * stretch / STRETCHES];
      shortest = Math.min(shortest, starts[stretch] - starts[stretch - 1]);
    }
    walkSideBySide(steps, trail, carried, starts[1], starts[2], starts[3], shortest);
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
      int at = starts[stretch] + shortest;
      for (int state = shortest == 0 ? 0 : trail[at - 1]; at < starts[stretch + 1]; at++) {
        state = step(steps, trail, carried, state, at);
      }
    }
  }

  private static void walkSideBySide(
      byte[] steps, byte[] trail, byte[] carried, int second, int third, int fourth, int length) {
    int a = 0;
    int b = 0;
    int c = 0;
    int d = 0;
    for (int i = 0; i < length; i++) {
      a = step(steps, trail, carried, a, i);
      b = step(steps, trail, carried, b, second + i);
      c = step(steps, trail, carried, c, third + i);
      d = step(steps, trail, carried, d, fourth + i);
    }
  }

  private static int step(byte[] steps, byte[] trail, byte[] carried, int state, int at) {
    byte next = steps[(state & carried[at]) << Byte.SIZE | (trail[at] & 0xFF)];
    trail[at] = next;
    return next;
  }
}
