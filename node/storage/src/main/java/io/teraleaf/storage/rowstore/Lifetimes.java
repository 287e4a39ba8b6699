package io.teraleaf.storage.rowstore;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * When each row of a page is visible. One thread writes while others call the methods that take a
 * reader's timestamp.
 *
 * <p>A timestamp is kept only while some reader may lie before it. After that a new row is simply
 * there, and a deleted one is <i>purged</i>: a bit, until its page is rewritten.
 */
final class Lifetimes {
  private static final int WORDS = Page.MAX_ROWS / Long.SIZE;
  private static final int OWN_BYTES = 56;

  /** Readers look at a timestamp before its purged bit, which is set before the timestamp goes. */
  private record Deaths(Stamps stamps, long[] deleted, long[] purged) {}

  private volatile @Nullable Stamps births;
  private volatile @Nullable Deaths deaths;
  private long newestBirth = Long.MIN_VALUE;
  private long oldestDeath = Long.MAX_VALUE;
  private int deletedCount;
  private int purgedCount;

  boolean shows(int slot, long timestamp) {
    Stamps born = births;
    Deaths dead = deaths;
    return (dead == null || (dead.stamps().get(slot) > timestamp && !isSet(dead.purged(), slot)))
        && (born == null || born.get(slot) <= timestamp);
  }

  /** Those of the first {@code count} slots that a reader sees. */
  BitSet shown(int count, long timestamp) {
    Stamps born = births;
    Deaths dead = deaths;
    long[] words = new long[Math.ceilDiv(count, Long.SIZE)];
    for (int word = 0; word < words.length; word++) {
      words[word] = born == null ? -1 : born.reached(word, timestamp);
      if (dead != null) {
        words[word] &= ~(dead.stamps().reached(word, timestamp) | dead.purged()[word]);
      }
    }
    return firstBits(words, count);
  }

  /** Those of the first {@code count} slots that have not been deleted. */
  BitSet live(int count) {
    Deaths dead = deaths;
    return without(dead == null ? null : dead.deleted(), count);
  }

  /** Those of the first {@code count} slots that some reader may still see. */
  BitSet kept(int count) {
    Deaths dead = deaths;
    return without(dead == null ? null : dead.purged(), count);
  }

  /** {@link Long#MIN_VALUE} stands for rows that every reader sees. */
  void bear(int from, int count, long timestamp) {
    if (timestamp == Long.MIN_VALUE) {
      return;
    }
    Stamps born = births;
    if (born == null) {
      born = new Stamps(Long.MIN_VALUE);
      births = born;
    }
    born.set(from, count, timestamp);
    newestBirth = Math.max(newestBirth, timestamp);
  }

  /** False if the row was deleted already. */
  boolean delete(int slot, long timestamp) {
    Deaths dead = deaths;
    if (dead == null) {
      dead = new Deaths(new Stamps(Long.MAX_VALUE), new long[WORDS], new long[WORDS]);
      deaths = dead;
    }
    if (isSet(dead.deleted(), slot)) {
      return false;
    }
    dead.deleted()[slot / Long.SIZE] |= 1L << slot;
    dead.stamps().set(slot, 1, timestamp);
    oldestDeath = Math.min(oldestDeath, timestamp);
    deletedCount++;
    return true;
  }

  /** Gives a slot the lifetime of a row in another page that has not been purged. */
  void copy(Lifetimes source, int sourceSlot, int slot) {
    Stamps born = source.births;
    if (born != null) {
      bear(slot, 1, born.get(sourceSlot));
    }
    Deaths dead = source.deaths;
    if (dead != null && isSet(dead.deleted(), sourceSlot)) {
      delete(slot, dead.stamps().get(sourceSlot));
    }
  }

  /** Forgets the births if all are in the horizon's past; gives the newest that it forgot. */
  long settle(long horizon) {
    long newest = newestBirth;
    if (newest == Long.MIN_VALUE || newest > horizon) {
      return Long.MIN_VALUE;
    }
    births = null;
    newestBirth = Long.MIN_VALUE;
    return newest;
  }

  boolean isPurgeDue(long horizon) {
    return deletedCount > purgedCount && oldestDeath <= horizon;
  }

  /** Purges the rows that were deleted up to the horizon; gives the newest of their deaths. */
  long purge(long horizon, IntConsumer purgedSlots) {
    Deaths dead = requireNonNull(deaths);
    long newest = Long.MIN_VALUE;
    oldestDeath = Long.MAX_VALUE;
    for (int word = 0; word < WORDS; word++) {
      long pending = dead.deleted()[word] & ~dead.purged()[word];
      for (long rest = pending; rest != 0; rest &= rest - 1) {
        int slot = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
        long death = dead.stamps().get(slot);
        if (death <= horizon) {
          dead.purged()[word] |= 1L << slot;
          purgedCount++;
          newest = Math.max(newest, death);
          purgedSlots.accept(slot);
        } else {
          oldestDeath = Math.min(oldestDeath, death);
        }
      }
      if (pending != 0 && dead.deleted()[word] == dead.purged()[word]) {
        dead.stamps().forget(word);
      }
    }
    return newest;
  }

  int purgedCount() {
    return purgedCount;
  }

  long bytes() {
    Stamps born = births;
    Deaths dead = deaths;
    return OWN_BYTES
        + (born == null ? 0 : born.bytes())
        + (dead == null ? 0 : dead.stamps().bytes() + 2 * Footprint.of(dead.deleted()));
  }

  private static boolean isSet(long[] words, int slot) {
    return (words[slot / Long.SIZE] >>> slot & 1) != 0;
  }

  private static BitSet without(long @Nullable [] unwanted, int count) {
    long[] words = new long[Math.ceilDiv(count, Long.SIZE)];
    for (int word = 0; word < words.length; word++) {
      words[word] = unwanted == null ? -1 : ~unwanted[word];
    }
    return firstBits(words, count);
  }

  private static BitSet firstBits(long[] words, int count) {
    BitSet bits = BitSet.valueOf(words);
    bits.clear(count, words.length * Long.SIZE);
    return bits;
  }
}
