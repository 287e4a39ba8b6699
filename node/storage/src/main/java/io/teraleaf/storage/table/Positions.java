package io.teraleaf.storage.table;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A set of positions in one container: a sorted list while it is small, and then a bitmap. */
public final class Positions {
  private static final int MAX_LISTED = 2048;

  private int[] listed = new int[2];
  private @Nullable BitSet bits;
  private int size;

  public int size() {
    return size;
  }

  public boolean contains(int position) {
    return bits != null ? bits.get(position) : Arrays.binarySearch(listed, 0, size, position) >= 0;
  }

  /** Tells whether it was missing. */
  public boolean add(int position) {
    if (bits == null && size == MAX_LISTED) {
      BitSet all = new BitSet();
      forEach(all::set);
      bits = all;
      listed = new int[0];
    }
    if (bits != null) {
      if (bits.get(position)) {
        return false;
      }
      bits.set(position);
    } else {
      int place = -1 - Arrays.binarySearch(listed, 0, size, position);
      if (place < 0) {
        return false;
      }
      if (size == listed.length) {
        listed = Arrays.copyOf(listed, 2 * size);
      }
      System.arraycopy(listed, place, listed, place + 1, size - place);
      listed[place] = position;
    }
    size++;
    return true;
  }

  public void remove(int position) {
    if (!contains(position)) {
      return;
    }
    if (bits != null) {
      bits.clear(position);
    } else {
      int place = Arrays.binarySearch(listed, 0, size, position);
      System.arraycopy(listed, place + 1, listed, place, size - place - 1);
    }
    size--;
  }

  /** In ascending order. */
  public void forEach(IntConsumer action) {
    BitSet all = bits;
    if (all != null) {
      for (int position = all.nextSetBit(0);
          position >= 0;
          position = all.nextSetBit(position + 1)) {
        action.accept(position);
      }
    } else {
      for (int place = 0; place < size; place++) {
        action.accept(listed[place]);
      }
    }
  }

  /** Writes a count and whether a bitmap follows, then its words or else the positions. */
  public void write(ByteWriter out) {
    out.writeCount(size);
    out.writeBoolean(bits != null);
    if (bits != null) {
      long[] words = bits.toLongArray();
      out.writeCount(words.length);
      out.writeLongs(words, 0, words.length);
    } else {
      forEach(out::writeCount);
    }
  }

  public static Positions read(ByteReader in) {
    Positions positions = new Positions();
    int count = in.readCount();
    if (in.readBoolean()) {
      positions.bits = BitSet.valueOf(in.readLongs(in.readCount()));
      positions.size = count;
    } else {
      for (int left = count; left > 0; left--) {
        positions.add(in.readCount());
      }
    }
    return positions;
  }
}
