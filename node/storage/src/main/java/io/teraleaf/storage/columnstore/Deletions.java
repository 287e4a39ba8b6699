package io.teraleaf.storage.columnstore;

import io.teraleaf.storage.table.Bits;
import io.teraleaf.storage.table.Positions;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The deleted rows of one piece: a bitmap of all, and the timestamps of those that some reader may
 * still see. Safe for many threads. A bitmap that has been handed out is never changed.
 */
final class Deletions {
  /** From this many rows on, a delete keeps one timestamp for them all. */
  private static final int MIN_GROUP_ROWS = 256;

  private record Group(long timestamp, Positions rows) {}

  /** All deletes so far, and the timestamp from which readers see exactly those. */
  record Latest(long[] words, long timestamp) {}

  private final List<Group> groups = new ArrayList<>();
  private Int2LongOpenHashMap singles = new Int2LongOpenHashMap(0);
  private long[] words;
  private boolean shared;
  private volatile int count;
  private long newest = Long.MIN_VALUE;
  private long forgottenUpTo = Long.MIN_VALUE;

  Deletions(long[] words) {
    this.words = words;
    count = Bits.count(words);
  }

  int count() {
    return count;
  }

  /** Keeps the set, which must not change. {@code size} is the piece's number of rows. */
  synchronized void add(Positions rows, int size, long timestamp) {
    if (shared || words.length < Bits.wordsFor(size)) {
      words = Arrays.copyOf(words, Bits.wordsFor(size));
      shared = false;
    }
    boolean grouped = rows.size() >= MIN_GROUP_ROWS;
    int[] added = {0};
    rows.forEach(position -> {
      if (position < size && !Bits.isSet(words, position)) {
        Bits.set(words, position);
        added[0]++;
        if (!grouped) {
          singles.put(position, timestamp);
        }
      }
    });
    if (grouped) {
      groups.add(new Group(timestamp, rows));
    }
    newest = Math.max(newest, timestamp);
    int total = count + added[0];
    count = total;
  }

  boolean hides(int position, long timestamp) {
    if (count == 0) {
      return false;
    }
    synchronized (this) {
      return Bits.isSet(words, position) && (timestamp >= newest || timeOf(position) <= timestamp);
    }
  }

  /** The rows among the first {@code size} that are deleted at a timestamp; null for none. */
  long @Nullable [] at(long timestamp, int size) {
    if (count == 0) {
      return null;
    }
    synchronized (this) {
      if (timestamp >= newest && words.length == Bits.wordsFor(size)) {
        shared = true;
        return words;
      }
      long[] then = words.clone();
      singles
          .int2LongEntrySet()
          .fastForEach(single -> {
            if (single.getLongValue() > timestamp) {
              Bits.clear(then, single.getIntKey());
            }
          });
      for (Group group : groups) {
        if (group.timestamp() > timestamp) {
          group.rows().forEach(position -> Bits.clear(then, position));
        }
      }
      return then.length == Bits.wordsFor(size) ? then : Arrays.copyOf(then, Bits.wordsFor(size));
    }
  }

  /** Counting the newest bitmap's bits would take longer than the fastest scans of the piece do. */
  @SuppressWarnings("ReferenceEquality") // Only that very array is known to have the count.
  int countOf(long[] bitmap) {
    synchronized (this) {
      if (bitmap == words) {
        return count;
      }
    }
    return Bits.count(bitmap);
  }

  synchronized Latest latest() {
    shared = true;
    return new Latest(words, newest);
  }

  /** When a deleted row was deleted, or a later time that no reader can tell from it. */
  synchronized long timeOf(int position) {
    if (singles.containsKey(position)) {
      return singles.get(position);
    }
    for (Group group : groups) {
      if (group.rows().contains(position)) {
        return group.timestamp();
      }
    }
    return forgottenUpTo;
  }

  /** Drops the timestamps up to this one, and tells whether any others are left. */
  synchronized boolean forgetUpTo(long timestamp) {
    if (singles.isEmpty() && groups.isEmpty()) {
      return false;
    }
    forgottenUpTo = Math.max(forgottenUpTo, Math.min(timestamp, newest));
    groups.removeIf(group -> group.timestamp() <= timestamp);
    Int2LongOpenHashMap kept = new Int2LongOpenHashMap(0);
    singles
        .int2LongEntrySet()
        .fastForEach(single -> {
          if (single.getLongValue() > timestamp) {
            kept.put(single.getIntKey(), single.getLongValue());
          }
        });
    singles = kept;
    return !singles.isEmpty() || !groups.isEmpty();
  }
}
