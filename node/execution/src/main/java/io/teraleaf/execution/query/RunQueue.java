package io.teraleaf.execution.query;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.SequencedSet;
import java.util.TreeSet;

/**
 * The work that waits for a core, and the order in which it gets one. For one thread at a time.
 *
 * <p>The statements that have had least go first, so a short one overtakes long ones without anyone
 * knowing their lengths. What they have had counts only in doublings, and among equals the oldest
 * goes first: a burst of like queries then ends one by one, and not all at the end. A quarter of
 * the time goes to whatever has waited longest, so nothing starves.
 */
final class RunQueue<T> {
  private static final int FAVOURED_FOR_EACH_OVERDUE = 3;

  /** What a statement has had, which is shared by all of its work. */
  static final class Account {
    private long arrival;
    private long usedNanos;
    private boolean hurried;
  }

  /** One turn on a core. */
  static final class Turn<T> {
    final Account account;
    final T work;
    private final long number;
    private int rank;
    private boolean overdue;
    private boolean contested;

    private Turn(Account account, T work, long number) {
      this.account = account;
      this.work = work;
      this.number = number;
    }
  }

  private final long firstRankNanos;
  private final NavigableSet<Turn<T>> byMerit =
      new TreeSet<>(
          Comparator.<Turn<T>>comparingInt(turn -> turn.rank)
              .thenComparingLong(turn -> turn.account.arrival)
              .thenComparingLong(turn -> turn.number));
  private final SequencedSet<Turn<T>> byWait = new LinkedHashSet<>();
  private long turns;

  /** Positive while the longest waiter is behind with its share. */
  private long owedNanos;

  /** A statement is among the first until it has had {@code firstRankNanos}. */
  RunQueue(long firstRankNanos) {
    this.firstRankNanos = firstRankNanos;
  }

  Turn<T> add(Account account, T work) {
    Turn<T> turn = new Turn<>(account, work, ++turns);
    account.arrival = account.arrival == 0 ? turns : account.arrival;
    turn.rank =
        account.hurried
            ? 0
            : Long.SIZE - Long.numberOfLeadingZeros(account.usedNanos / firstRankNanos);
    byMerit.add(turn);
    byWait.add(turn);
    return turn;
  }

  boolean isEmpty() {
    return byWait.isEmpty();
  }

  /** Whose turn it is, in a queue that is not empty. */
  Turn<T> peek() {
    return owedNanos > 0 ? byWait.getFirst() : byMerit.first();
  }

  void remove(Turn<T> turn) {
    turn.overdue = !turn.account.equals(byMerit.first().account);
    turn.contested = !turn.account.equals(byWait.getFirst().account);
    byMerit.remove(turn);
    byWait.remove(turn);
  }

  /** Books the time that a turn has taken. */
  void charge(Turn<T> turn, long nanos) {
    turn.account.usedNanos += nanos;
    // One long step that could not be interrupted must not decide the order for long.
    long counted = Math.min(nanos, firstRankNanos);
    if (turn.overdue) {
      owedNanos -= counted;
    } else if (turn.contested) {
      owedNanos += counted / FAVOURED_FOR_EACH_OVERDUE;
    }
  }

  /** Puts a statement among the first for good. */
  void hurry(Account account) {
    account.hurried = true;
    for (Turn<T> turn : byWait) {
      if (turn.account.equals(account)) {
        byMerit.remove(turn);
        turn.rank = 0;
        byMerit.add(turn);
      }
    }
  }
}
