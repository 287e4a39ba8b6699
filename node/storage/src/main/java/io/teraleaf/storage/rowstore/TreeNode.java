package io.teraleaf.storage.rowstore;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A node of an {@link EntryTree}. Its sorted entries lie one after another in one array, {@code
 * stride} words each, and are compared word by word.
 */
abstract sealed class TreeNode {
  /** Set in the last word of an entry that has been removed, which leaves its order as it was. */
  static final long REMOVED = 1;

  private static final int OWN_BYTES = 56;

  final long[] sorted;
  final int stride;
  final int size;
  private final int firstPlace;
  private final long firstWord;
  private final float entriesPerUnit;

  /** The first {@code unordered} entries say nothing of how the others are spread. */
  private TreeNode(long[] sorted, int stride, int unordered) {
    this.sorted = sorted;
    this.stride = stride;
    size = sorted.length / stride;
    boolean spread = size > unordered;
    firstWord = spread ? sorted[unordered * stride] : 0;
    double span = spread ? (double) sorted[sorted.length - stride] - (double) firstWord : 0;
    entriesPerUnit = span > 0 ? (float) ((size - 1 - unordered) / span) : 0;
    firstPlace = unordered;
  }

  /** A node of the same kind with the entries of this one and its right neighbour. */
  abstract TreeNode joinedWith(TreeNode right);

  abstract TreeNode slice(int from, int to);

  long bytes() {
    return OWN_BYTES + Footprint.of(sorted);
  }

  /**
   * How many sorted entries are at most the given one. It gallops from an interpolated guess, which
   * for hashes and counters touches one or two cache lines.
   */
  final int countUpTo(long[] entries, int at) {
    if (size == 0) {
      return 0;
    }
    double distance = ((double) entries[at] - (double) firstWord) * entriesPerUnit;
    int guess = Math.max(0, Math.min(size - 1, (int) (firstPlace + distance)));
    int low = 0;
    int high = size;
    for (int step = 1; guess >= low && guess < high; step *= 2) {
      if (compare(sorted, guess * stride, entries, at) <= 0) {
        low = guess + 1;
        guess += step;
      } else {
        high = guess;
        guess -= step;
      }
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(sorted, middle * stride, entries, at) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  final int compare(long[] left, int leftAt, long[] right, int rightAt) {
    int last = stride - 1;
    for (int word = 0; word < last; word++) {
      if (left[leftAt + word] != right[rightAt + word]) {
        return left[leftAt + word] < right[rightAt + word] ? -1 : 1;
      }
    }
    return Long.compare(left[leftAt + last] | REMOVED, right[rightAt + last] | REMOVED);
  }

  /** Sorted entries, and a short list of those added since they were sorted. */
  static final class Leaf extends TreeNode {
    /** Readers find it ready through {@link #recentCount}. */
    private long @Nullable [] recent;

    private volatile int recentCount;
    private int removedCount;

    Leaf(long[] sorted, int stride) {
      super(sorted, stride, 0);
    }

    /** Tells whether the list of recent entries is full now. */
    boolean add(long[] entries, int at, int capacity) {
      if (recent == null) {
        recent = new long[capacity * stride];
      }
      int count = recentCount;
      System.arraycopy(entries, at, recent, count * stride, stride);
      recentCount = count + 1;
      return count + 1 == capacity;
    }

    /** Marks an entry if it is there, and tells whether a quarter of the leaf is marked now. */
    boolean remove(long[] entries, int at) {
      int place = countUpTo(entries, at) - 1;
      boolean found = place >= 0 && mark(sorted, place, entries, at);
      for (int entry = 0; !found && entry < recentCount; entry++) {
        found = mark(requireNonNull(recent), entry, entries, at);
      }
      return found && 4 * removedCount >= size + recentCount;
    }

    private boolean mark(long[] array, int place, long[] entries, int at) {
      int last = (place + 1) * stride - 1;
      if (compare(array, place * stride, entries, at) != 0 || (array[last] & REMOVED) != 0) {
        return false;
      }
      array[last] |= REMOVED;
      removedCount++;
      return true;
    }

    /** See {@link EntryTree#visit}. */
    boolean visit(long[] low, long[] high, LongPredicate visitor) {
      for (int at = (recentCount - 1) * stride; at >= 0; at -= stride) {
        long[] array = requireNonNull(recent);
        if (compare(array, at, low, 0) >= 0
            && compare(array, at, high, 0) <= 0
            && !offer(array, at, visitor)) {
          return false;
        }
      }
      for (int at = (countUpTo(high, 0) - 1) * stride;
          at >= 0 && compare(sorted, at, low, 0) >= 0;
          at -= stride) {
        if (!offer(sorted, at, visitor)) {
          return false;
        }
      }
      return true;
    }

    private boolean offer(long[] array, int at, LongPredicate visitor) {
      long last = array[at + stride - 1];
      return (last & REMOVED) != 0 || visitor.test(last >> 1);
    }

    /** A leaf with the same entries, all of them sorted. */
    Leaf rebuilt() {
      int count = recentCount;
      long[] added = recent == null ? sorted : recent;
      int[] order = new int[count];
      for (int entry = 0; entry < count; entry++) {
        int place = entry;
        for (; place > 0 && compare(added, order[place - 1], added, entry * stride) > 0; place--) {
          order[place] = order[place - 1];
        }
        order[place] = entry * stride;
      }
      long[] merged = new long[(size + count - removedCount) * stride];
      int from = 0;
      int end = 0;
      for (int at : order) {
        int to = countUpTo(added, at) * stride;
        end = copyKept(added, at, at + stride, merged, copyKept(sorted, from, to, merged, end));
        from = to;
      }
      copyKept(sorted, from, sorted.length, merged, end);
      return new Leaf(merged, stride);
    }

    private int copyKept(long[] source, int from, int to, long[] target, int targetFrom) {
      if (removedCount == 0) {
        System.arraycopy(source, from, target, targetFrom, to - from);
        return targetFrom + to - from;
      }
      int end = targetFrom;
      for (int at = from; at < to; at += stride) {
        if ((source[at + stride - 1] & REMOVED) == 0) {
          System.arraycopy(source, at, target, end, stride);
          end += stride;
        }
      }
      return end;
    }

    @Override
    Leaf joinedWith(TreeNode right) {
      return new Leaf(concat(rebuilt().sorted, ((Leaf) right).rebuilt().sorted), stride);
    }

    /** Only for a leaf that has not changed since it was made. */
    @Override
    Leaf slice(int from, int to) {
      return new Leaf(Arrays.copyOfRange(sorted, from * stride, to * stride), stride);
    }

    @Override
    long bytes() {
      return super.bytes() + Footprint.of(recent);
    }
  }

  /** Each sorted entry is the least that the child of the same number may hold. */
  static final class Branch extends TreeNode {
    private static final VarHandle CHILDREN = MethodHandles.arrayElementVarHandle(TreeNode[].class);

    private final TreeNode[] children;

    private Branch(long[] sorted, int stride, TreeNode[] children) {
      super(sorted, stride, sorted[0] == Long.MIN_VALUE ? 1 : 0);
      this.children = children;
    }

    static Branch above(TreeNode root) {
      long[] least = new long[root.stride];
      Arrays.fill(least, Long.MIN_VALUE);
      return new Branch(least, root.stride, new TreeNode[] {root});
    }

    TreeNode child(int index) {
      return (TreeNode) CHILDREN.getAcquire(children, index);
    }

    void setChild(int index, TreeNode child) {
      CHILDREN.setRelease(children, index, child);
    }

    int childFor(long[] entries, int at) {
      return Math.max(0, countUpTo(entries, at) - 1);
    }

    /** A copy that has other nodes, with the same entries, in place of some children. */
    Branch replace(int from, int count, List<TreeNode> parts) {
      int after = size - from - count;
      TreeNode[] nodes = Arrays.copyOf(children, from + parts.size() + after);
      long[] least = Arrays.copyOf(sorted, nodes.length * stride);
      for (int part = 0; part < parts.size(); part++) {
        nodes[from + part] = parts.get(part);
        if (part > 0) {
          System.arraycopy(parts.get(part).sorted, 0, least, (from + part) * stride, stride);
        }
      }
      System.arraycopy(children, from + count, nodes, nodes.length - after, after);
      System.arraycopy(
          sorted, (from + count) * stride, least, least.length - after * stride, after * stride);
      return new Branch(least, stride, nodes);
    }

    @Override
    Branch joinedWith(TreeNode right) {
      TreeNode[] nodes = Arrays.copyOf(children, size + right.size);
      System.arraycopy(((Branch) right).children, 0, nodes, size, right.size);
      return new Branch(concat(sorted, right.sorted), stride, nodes);
    }

    @Override
    Branch slice(int from, int to) {
      return new Branch(
          Arrays.copyOfRange(sorted, from * stride, to * stride),
          stride,
          Arrays.copyOfRange(children, from, to));
    }

    @Override
    long bytes() {
      return super.bytes() + Footprint.ofReferences(size);
    }
  }

  private static long[] concat(long[] left, long[] right) {
    long[] both = Arrays.copyOf(left, left.length + right.length);
    System.arraycopy(right, 0, both, left.length, right.length);
    return both;
  }
}
