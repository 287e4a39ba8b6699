package io.teraleaf.execution.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunQueueTest {
  private static final long SLICE = 300;

  private final RunQueue<String> queue = new RunQueue<>(2 * SLICE);

  private RunQueue.Account waiting(String name, long usedSlices) {
    RunQueue.Account account = new RunQueue.Account();
    RunQueue.Turn<String> past = queue.add(account, name);
    queue.charge(past, usedSlices * SLICE);
    queue.remove(past);
    queue.add(account, name);
    return account;
  }

  private RunQueue.Turn<String> runSlice() {
    RunQueue.Turn<String> turn = queue.peek();
    queue.remove(turn);
    queue.charge(turn, SLICE);
    return turn;
  }

  @Test
  void aNewStatementOvertakesLongOnes() {
    waiting("long", 1000);
    waiting("medium", 10);
    waiting("new", 0);
    assertThat(runSlice().work).isEqualTo("new");
  }

  @Test
  void aCancelledStatementGoesFirst() {
    waiting("medium", 10);
    queue.hurry(waiting("cancelled", 1000));
    assertThat(runSlice().work).isEqualTo("cancelled");
  }

  @Test
  void aBurstOfLikeQueriesEndsOneByOne() {
    IntStream.range(0, 100).forEach(query -> queue.add(new RunQueue.Account(), "first half"));
    int slices = 0;
    for (int ended = 0; ended < 10; slices++) {
      RunQueue.Turn<String> turn = runSlice();
      if (turn.work.equals("first half")) {
        queue.add(turn.account, "second half");
      } else {
        ended++;
      }
    }
    // Taking turns, they would need 110.
    assertThat(slices).isLessThan(30);
  }

  @Test
  void longStatementsShareAQuarterBesideEndlessShortOnes() {
    waiting("one", 1000);
    waiting("other", 100_000);
    queue.add(new RunQueue.Account(), "short");
    List<String> ran = new ArrayList<>();
    while (ran.size() < 800) {
      RunQueue.Turn<String> turn = runSlice();
      ran.add(turn.work);
      queue.add(turn.work.equals("short") ? new RunQueue.Account() : turn.account, turn.work);
    }
    assertThat(Collections.frequency(ran, "one")).isBetween(95, 105);
    assertThat(Collections.frequency(ran, "other")).isBetween(95, 105);
  }
}
