package io.teraleaf.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.Value;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What keeps the work on a table from growing with the number of its segments. */
class ManySegmentsTest {
  private static final KeyedTable TABLE = KeyedTable.of(KeyedTable.Layout.SORTED_BY_KEY);
  private static final int KEYS = 20_000;
  private static final int ROWS = 8;
  private static final StorageOptions TINY = TestNode.SMALL.withRows(ROWS, 1);

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void seeksAndKeyChecksFindTheirRowsAmongSegmentsOfAnyReach(long seed) {
    Random random = new Random(seed);
    NavigableSet<Long> stored = new TreeSet<>();
    try (TestNode node = new TestNode(TINY)) {
      for (int segments = 1; segments <= 60; segments++) {
        int reach = 20 << random.nextInt(10);
        int first = random.nextInt(KEYS - reach);
        insert(
            node, random.longs(first, first + reach).filter(stored::add).limit(ROWS / 2).toArray());
        for (int trial = 0; trial < 4; trial++) {
          List<KeyRange> ranges = new ArrayList<>();
          Set<Long> expected = new HashSet<>();
          long low = 0;
          for (int count = 1 << (2 * trial); count > 0; count--) {
            low = Objects.requireNonNullElse(stored.floor(random.nextLong(KEYS)), 0L);
            long high = low + random.nextInt(2) * random.nextLong(2000);
            ranges.add(between(low, high));
            expected.addAll(stored.subSet(low, true, high, true));
          }
          assertThat(keysIn(node, ranges, segments)).isEqualTo(expected);
          requireKeysKnown(node, stored, low, stored.last(), random.nextLong(KEYS));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 8})
  void onlyRunsOfWhichEightCoverOneKeyAreMerged(int overlapping) {
    int apart = 20;
    try (TestNode node = new TestNode(TINY)) {
      for (int run = 0; run < apart + overlapping; run++) {
        long first = run < apart ? 1000L * (run + 1) : run - apart;
        insert(node, LongStream.range(0, ROWS).map(row -> first + 10 * row).toArray());
      }
      node.partition.maintain();
      assertThat(node.stats(TABLE.schema()).runs()).isEqualTo(apart + (overlapping == 8 ? 1 : 7));
    }
  }

  private static void insert(TestNode node, long[] keys) {
    long transaction = node.nextTransaction();
    node.partition.begin(transaction);
    node.partition.append(
        TestNode.step(transaction, 1), TABLE.schema(), KeyedTable.rows(keys, keys));
    node.partition.commit(transaction);
  }

  private static KeyRange between(long low, long high) {
    return low == high
        ? KeyRange.point(List.of(Value.of(low)))
        : new KeyRange(
            List.of(),
            new KeyRange.Bound(Value.of(low), true),
            new KeyRange.Bound(Value.of(high), true));
  }

  private static Set<Long> keysIn(TestNode node, List<KeyRange> ranges, int segments) {
    Seek seek = new Seek(Seek.SORT_KEY, List.of(0), ranges);
    try (TableSnapshot found = node.partition.snapshot(TABLE.schema().id(), node.now(), seek)) {
      assertThat(found.segments().size() + found.skippedSegments()).isEqualTo(segments);
      return TestNode.addressesById(found).keySet();
    }
  }

  private static void requireKeysKnown(TestNode node, Set<Long> stored, long... keys) {
    long transaction = node.nextTransaction();
    node.partition.begin(transaction);
    boolean[] found =
        node.partition.findKeys(
            TestNode.step(transaction, 1),
            TABLE.schema(),
            TABLE.primaryKey(),
            KeyedTable.keys(keys));
    node.partition.abort(transaction);
    for (int key = 0; key < keys.length; key++) {
      assertThat(found[key]).as("key %d", keys[key]).isEqualTo(stored.contains(keys[key]));
    }
  }
}
