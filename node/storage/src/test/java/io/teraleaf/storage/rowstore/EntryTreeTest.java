package io.teraleaf.storage.rowstore;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.teraleaf.core.vector.RandomColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntryTreeTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 9})
  void growsAndShrinksLikeASortedSet(int keyWords) {
    Random random = new Random(keyWords);
    EntryTree tree = new EntryTree(keyWords);
    long emptyBytes = tree.bytes();
    NavigableSet<long[]> model = new TreeSet<>(Arrays::compare);
    List<long[]> entries = new ArrayList<>();
    for (int step = 0; step < 80_000 || !entries.isEmpty(); step++) {
      if (entries.isEmpty() || random.nextInt(10) < (step < 80_000 ? 8 : 1)) {
        long[] entry = entry(random, keyWords, step);
        entries.add(entry);
        model.add(entry);
        tree.add(entry, 0);
      } else {
        Collections.swap(entries, random.nextInt(entries.size()), entries.size() - 1);
        long[] entry = entries.removeLast();
        model.remove(entry);
        tree.remove(entry, 0);
        tree.remove(entry, 0);
      }
      if (step % 1000 == 0) {
        long[] one = entry(random, keyWords, step / 2);
        long[] other = entry(random, keyWords, step / 2);
        long[] low = Arrays.compare(one, other) < 0 ? one : other;
        long[] high = Arrays.compare(one, other) < 0 ? other : one;
        List<Long> found = new ArrayList<>();
        tree.visit(low, high, found::add);
        assertEquals(
            model.subSet(low, true, high, true).stream()
                .map(entry -> entry[keyWords] >> 1)
                .sorted()
                .toList(),
            found.stream().sorted().toList());
      }
    }
    assertEquals(emptyBytes, tree.bytes());
  }

  private static long[] entry(Random random, int keyWords, long serial) {
    long[] entry = new long[keyWords + 1];
    Arrays.setAll(
        entry,
        _ ->
            RandomColumns.pick(
                random,
                Long.MIN_VALUE,
                Long.MAX_VALUE,
                serial,
                random.nextLong(50),
                random.nextLong()));
    entry[keyWords] = EntryTree.lastWord(serial);
    return entry;
  }
}
