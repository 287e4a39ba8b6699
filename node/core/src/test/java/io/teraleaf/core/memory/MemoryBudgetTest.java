package io.teraleaf.core.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget node = MemoryBudget.root("the node", 100);

  @Test
  void namesTheBudgetThatIsFullAndChargesNothing() {
    MemoryBudget first = node.child("a query", 80);
    MemoryBudget second = node.child("a query", 80);
    first.reserve(70);
    assertThatThrownBy(() -> first.reserve(11)).hasMessageContaining("80 bytes for a query");
    assertThatThrownBy(() -> second.reserve(31)).hasMessageContaining("100 bytes for the node");
    assertThat(node.usedBytes()).isEqualTo(70);
  }

  @Test
  void anyNumberOfSpillableHoldersLeaveRoomForWhatCannotSpill() {
    MemoryBudget query = node.child("a query", 80);
    for (int holder = 0; holder < 20; holder++) {
      MemoryBudget operator = query.child("a sort", Long.MAX_VALUE);
      while (operator.tryGrow(1)) {
        assertThat(query.usedBytes()).isLessThanOrEqualTo(70);
      }
    }
    assertThat(query.usedBytes()).isEqualTo(70);
    assertThat(query.tryReserve(10)).isTrue();
  }

  @Test
  void closingGivesBackAllBelowItOnce() {
    MemoryBudget query = node.child("a query", 80);
    MemoryBudget operator = query.child("a sort", 80);
    operator.resize(50);
    operator.resize(20);
    query.close();
    operator.close();
    assertThat(node.usedBytes()).isZero();
    assertThat(node.peakBytes()).isEqualTo(50);
  }
}
