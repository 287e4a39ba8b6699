package io.teraleaf.storage.rowstore;

import io.teraleaf.storage.rowstore.TreeNode.Branch;
import io.teraleaf.storage.rowstore.TreeNode.Leaf;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A B+ tree of distinct entries, each a key of a fixed number of words and a serial. One thread
 * changes it while others read, and no reader waits or starts again.
 *
 * <p>Nothing is ever moved within a node. A leaf takes a few entries at its end and marks those
 * that are removed; then it is rebuilt, and the copy takes its place. A branch is copied when the
 * number of its children changes. A reader in a node that has been replaced still finds every entry
 * that was there when it set out.
 */
final class EntryTree {
  private static final int NODE_WORDS = 256;
  private static final int MIN_FANOUT = 32;

  private final int stride;
  private final int maxEntries;
  private volatile TreeNode root;
  private long bytes;

  EntryTree(int keyWords) {
    stride = keyWords + 1;
    maxEntries = Math.max(MIN_FANOUT, NODE_WORDS / stride);
    root = new Leaf(new long[0], stride);
    bytes = root.bytes();
  }

  /** The last word of the entry of a row. */
  static long lastWord(long serial) {
    return serial << 1;
  }

  /** The number of words of an entry. */
  int stride() {
    return stride;
  }

  long bytes() {
    return bytes;
  }

  void add(long[] entries, int at) {
    change(entries, at, true);
  }

  /** Does nothing if the entry is missing. */
  void remove(long[] entries, int at) {
    change(entries, at, false);
  }

  /**
   * Gives the serials of the entries from {@code low} to {@code high}, roughly from the last to the
   * first, for as long as the visitor answers true. Tells whether it always did.
   */
  boolean visit(long[] low, long[] high, LongPredicate visitor) {
    return visit(root, low, high, visitor);
  }

  private boolean visit(TreeNode node, long[] low, long[] high, LongPredicate visitor) {
    if (node instanceof Leaf leaf) {
      return leaf.visit(low, high, visitor);
    }
    Branch branch = (Branch) node;
    for (int index = branch.childFor(high, 0); ; index--) {
      if (!visit(branch.child(index), low, high, visitor)) {
        return false;
      }
      if (index == 0 || branch.compare(branch.sorted, index * stride, low, 0) <= 0) {
        return true;
      }
    }
  }

  /**
   * Gives the serials of the entries from {@code low} to {@code high}, a leaf at a time from one
   * end, until the visitor has answered true {@code wanted} times.
   */
  void visitEnd(long[] low, long[] high, boolean lowEnd, int wanted, LongPredicate visitor) {
    int[] missing = {wanted};
    LongPredicate counting =
        serial -> {
          missing[0] -= visitor.test(serial) ? 1 : 0;
          return true;
        };
    visitEnd(root, low, high, lowEnd, missing, counting);
  }

  private static void visitEnd(
      TreeNode node,
      long[] low,
      long[] high,
      boolean lowEnd,
      int[] missing,
      LongPredicate visitor) {
    if (node instanceof Branch branch) {
      int first = branch.childFor(low, 0);
      int last = branch.childFor(high, 0);
      for (int step = 0; step <= last - first && missing[0] > 0; step++) {
        visitEnd(
            branch.child(lowEnd ? first + step : last - step), low, high, lowEnd, missing, visitor);
      }
    } else {
      ((Leaf) node).visit(low, high, visitor);
    }
  }

  private void change(long[] entries, int at, boolean adding) {
    TreeNode top = change(root, entries, at, adding);
    if (top == null) {
      return;
    }
    bytes -= root.bytes();
    if (top.size > maxEntries) {
      top = adopt(Branch.above(top), 0, 1, top);
    } else if (top instanceof Branch branch && branch.size == 1) {
      top = branch.child(0);
      bytes -= top.bytes();
    }
    bytes += top.bytes();
    root = top;
  }

  /** Gives the node, of any size and not yet counted, that must take this one's place; or null. */
  private @Nullable TreeNode change(TreeNode node, long[] entries, int at, boolean adding) {
    if (node instanceof Leaf leaf) {
      long before = leaf.bytes();
      boolean due = adding ? leaf.add(entries, at, maxEntries / 8) : leaf.remove(entries, at);
      bytes += leaf.bytes() - before;
      return due ? leaf.rebuilt() : null;
    }
    Branch branch = (Branch) node;
    int index = branch.childFor(entries, at);
    TreeNode child = change(branch.child(index), entries, at, adding);
    if (child == null) {
      return null;
    }
    bytes -= branch.child(index).bytes();
    if (child.size > maxEntries) {
      return adopt(branch, index, 1, child);
    }
    if (child.size < maxEntries / 4) {
      TreeNode neighbour = branch.child(index == 0 ? 1 : index - 1);
      bytes -= neighbour.bytes();
      return index == 0
          ? adopt(branch, 0, 2, child.joinedWith(neighbour))
          : adopt(branch, index - 1, 2, neighbour.joinedWith(child));
    }
    bytes += child.bytes();
    branch.setChild(index, child);
    return null;
  }

  /** A copy of a branch with a new node, split if it is too large, in place of some children. */
  private Branch adopt(Branch branch, int from, int count, TreeNode node) {
    // Rising keys go to the last child, and would leave the others half empty for good.
    int cut = from == branch.size - 1 ? node.size - maxEntries / 4 : node.size / 2;
    List<TreeNode> parts =
        node.size > maxEntries
            ? List.of(node.slice(0, cut), node.slice(cut, node.size))
            : List.of(node);
    for (TreeNode part : parts) {
      bytes += part.bytes();
    }
    return branch.replace(from, count, parts);
  }
}
