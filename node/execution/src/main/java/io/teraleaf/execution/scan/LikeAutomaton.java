package io.teraleaf.execution.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.kernels.BitSets;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.storage.segment.SymbolWalk;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * {@code column [NOT] LIKE constant} as an automaton over bytes. Where a byte beyond ASCII may
 * compare in another way than as itself, the automaton ends undecided.
 *
 * @param transitions the next state for each state and byte
 * @param passing the set of final states in which the condition is true, or undecided
 * @param undecided one of the states
 */
record LikeAutomaton(byte[] transitions, int[] passing, int undecided) {
  private static final int BYTES = 256;

  /** A state is a set of places in the pattern, with a bit for each. This is no such set. */
  private static final long UNDECIDED = -1;

  /** Null for another kind of condition, and for a pattern that has escapes or is too intricate. */
  static @Nullable LikeAutomaton of(Expression condition, QueryContext context) {
    Expression positive =
        condition instanceof Expression.Not(Expression operand) ? operand : condition;
    if (positive instanceof Expression.Call call
        && call.function().equals("like")
        && call.arguments().size() == 2
        && call.arguments().getFirst() instanceof ColumnRef column
        && Traits.isConstant(call.arguments().getLast())
        && context.peek(call.arguments().getLast()).orElse(null)
            instanceof Value.OfBytes(byte[] pattern)) {
      return of(pattern, column.type().collation(), condition instanceof Expression.Not);
    }
    return null;
  }

  private static @Nullable LikeAutomaton of(byte[] pattern, Collation collation, boolean negated) {
    String text = new String(pattern, ISO_8859_1).replaceAll("%+", "%");
    boolean ascii = text.chars().allMatch(part -> part < 0x80);
    if (text.length() >= Long.SIZE - 1
        || text.contains("\\")
        || !collation.matchesAsciiPlainly()
        || !(ascii || collation == Collation.BINARY)) {
      return null;
    }
    boolean bytewise =
        collation == Collation.BINARY || (collation.isExact() && !text.contains("_"));
    long[] accepting = placesAccepting(text, !collation.isExact());
    long stars = places(text, part -> part == '%');
    long end = 1L << text.length();
    LongArrayList states = LongArrayList.of(pastStars(1, stars), UNDECIDED);
    byte[] transitions = new byte[SymbolWalk.MAX_STATES * BYTES];
    int[] passing = BitSets.create(SymbolWalk.MAX_STATES);
    for (int state = 0; state < states.size(); state++) {
      long now = states.getLong(state);
      boolean settled = now == UNDECIDED || now == 0 || (now & stars & (end >>> 1)) != 0;
      for (int next = 0; next < BYTES; next++) {
        long reached =
            settled
                ? now
                : next >= 0x80 && !bytewise
                    ? UNDECIDED
                    : pastStars((now & accepting[next]) << 1 | (now & stars), stars);
        if (!states.contains(reached)) {
          states.add(reached);
        }
        transitions[state * BYTES + next] = (byte) states.indexOf(reached);
      }
      if (states.size() > SymbolWalk.MAX_STATES) {
        return null;
      }
      if (now == UNDECIDED || ((now & end) != 0) != negated) {
        BitSets.add(passing, state);
      }
    }
    return new LikeAutomaton(
        Arrays.copyOf(transitions, states.size() * BYTES), passing, states.indexOf(UNDECIDED));
  }

  private static long[] placesAccepting(String pattern, boolean ignoreCase) {
    long[] accepting = new long[BYTES];
    for (int next = 0; next < BYTES; next++) {
      int given = next;
      int twin = ignoreCase && (next | 0x20) >= 'a' && (next | 0x20) <= 'z' ? next ^ 0x20 : next;
      accepting[next] =
          places(pattern, part -> part != '%' && (part == '_' || part == given || part == twin));
    }
    return accepting;
  }

  private static long places(String pattern, IntPredicate test) {
    long places = 0;
    for (int place = 0; place < pattern.length(); place++) {
      places |= test.test(pattern.charAt(place)) ? 1L << place : 0;
    }
    return places;
  }

  /** A star may match nothing, and makes the places before it needless. */
  private static long pastStars(long places, long stars) {
    long lastStar = Long.highestOneBit(places & stars);
    return lastStar == 0 ? places : (places | lastStar << 1) & -lastStar;
  }
}
