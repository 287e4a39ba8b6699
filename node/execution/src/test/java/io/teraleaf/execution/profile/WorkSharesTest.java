package io.teraleaf.execution.profile;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.memory.MemoryBudget;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class WorkSharesTest {
  @Test
  void leavesAndRepeatedRunsAddUpByPartitionButMemoryDoesNot() {
    OperatorProfile first = sent(scan(700, 0, 30)).onLeaf("a");
    OperatorProfile sum = sent(scan(500, 1, 20)).onLeaf("b").plus(first).plus(first);
    assertThat(sum.shares().partitions())
        .containsExactly(new PartitionWork(0, "a", 60, 6, 10), new PartitionWork(1, "b", 20, 3, 5));
    assertThat(sum.shares().leaves())
        .containsExactly(new LeafWork("a", 6, 10), new LeafWork("b", 3, 5));
    assertThat(sum.shares().skew()).hasValue(1.5);
    assertThat(sum.peakBytes()).isEqualTo(700);
  }

  @Test
  void aJoinsFilterOnOneLeafListsTheOtherToo() {
    OperatorStats filter = new OperatorStats();
    filter.add(3, 0);
    OperatorProfile filtered = filter.toProfile("Filter", "", List.of(scan(0, 0, 10))).onLeaf("a");
    assertThat(scan(0, 1, 10).onLeaf("b").plus(filtered).shares().leaves())
        .containsExactly(new LeafWork("a", 3, 0), new LeafWork("b", 3, 0));
  }

  @Test
  void onlyTheLargestOfManyPartitionsAreListedButAllCount() {
    OperatorStats stats = new OperatorStats();
    for (int partition = 0; partition < 1000; partition++) {
      stats.addInPartition(partition, partition, 0, 0);
    }
    String json =
        ProfileJson.of(
            new StatementProfile(
                stats.toProfile("Scan", "", List.of()), 0, _ -> OptionalLong.empty()));
    assertThat(json)
        .contains("\"partitions\" : 1000,", "\"rows_read\" : 499500,", "\"skew\" : 2.00,")
        .contains("\"partition\" : 872,", "\"partition\" : 999,")
        .doesNotContain("\"partition\" : 871,");
  }

  @Test
  void thePeakIsThatOfAllBudgetsTogether() {
    OperatorStats stats = new OperatorStats();
    MemoryBudget query = MemoryBudget.root("a query", 1000);
    try (MemoryBudget one = stats.memoryWithin(query).child("one", 1000);
        MemoryBudget other = stats.memoryWithin(query).child("other", 1000)) {
      one.resize(300);
      one.resize(100);
      other.resize(250);
    }
    assertThat(stats.toProfile("Sort", "", List.of()).peakBytes()).isEqualTo(350);
    assertThat(query.usedBytes()).isZero();
  }

  private static OperatorProfile scan(long bytes, int partition, long rowsRead) {
    OperatorStats stats = new OperatorStats();
    stats.memoryWithin(MemoryBudget.root("a query", 1000)).reserve(bytes);
    stats.add(3, 5);
    stats.addInPartition(partition, rowsRead, 3, 5);
    return stats.toProfile("Scan", "", List.of());
  }

  private static OperatorProfile sent(OperatorProfile profile) {
    ByteWriter out = new ByteWriter();
    profile.write(out);
    return OperatorProfile.read(new ByteReader(out.toByteArray()));
  }
}
