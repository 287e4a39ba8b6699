package io.teraleaf.storage.rowstore;

import io.teraleaf.storage.table.Positions;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The rows that had not been deleted at one point of the log, whatever has happened since. */
final class LiveRows {
  /** Takes a page's live slots, of which only those in {@code [from, to)} count. */
  private interface Visitor {
    void visit(Page page, BitSet live, int from, int to);
  }

  private final RowFormat format;
  private final Pages pages;
  private final BitSet[] live;

  /** Takes a bit for each row, while nothing changes. */
  LiveRows(RowFormat format, Pages pages) {
    this.format = format;
    this.pages = pages;
    live = new BitSet[pages.size()];
    Arrays.setAll(live, index -> pages.get(index).lifetimes().live(pages.get(index).count()));
  }

  /** The number of rows, and about how many bytes they take as vectors. */
  record Size(long rows, long bytes) {
    Size plus(Size other) {
      return new Size(rows + other.rows, bytes + other.bytes);
    }
  }

  Size sizeOf(long firstSerial, long endSerial) {
    long[] sums = new long[2];
    visit(
        firstSerial,
        endSerial,
        (page, slots, from, to) -> {
          long rows = slots.get(from, to).cardinality();
          sums[0] += rows;
          sums[1] += rows * vectorBytes((page.start(to) - page.start(from)) / (to - from));
        });
    return new Size(sums[0], sums[1]);
  }

  /** Gives the rows of a range in order, in lists that end when they reach either limit. */
  void split(long firstSerial, long endSerial, Size limit, Consumer<RowRefs> lists) {
    var splitter =
        new Visitor() {
          RowRefs rows = new RowRefs(format, 0);
          long bytes;

          @Override
          public void visit(Page page, BitSet slots, int from, int to) {
            for (int slot = slots.nextSetBit(from);
                slot >= 0 && slot < to;
                slot = slots.nextSetBit(slot + 1)) {
              rows.add(page, slot);
              bytes += vectorBytes(page.length(slot));
              if (rows.slots() >= limit.rows() || bytes >= limit.bytes()) {
                lists.accept(rows);
                rows = new RowRefs(format, 0);
                bytes = 0;
              }
            }
          }
        };
    visit(firstSerial, endSerial, splitter);
    if (splitter.rows.slots() > 0) {
      lists.accept(splitter.rows);
    }
  }

  /** The places of those of some ascending serials that are not live. No live row lies between. */
  Positions deadAmong(long[] serials) {
    Positions dead = new Positions();
    int[] next = {0};
    visit(
        serials[0],
        serials[serials.length - 1] + 1,
        (page, slots, from, to) -> {
          for (int slot = slots.nextSetBit(from);
              slot >= 0 && slot < to;
              slot = slots.nextSetBit(slot + 1)) {
            for (long serial = page.serial(slot); serials[next[0]] < serial; next[0]++) {
              dead.add(next[0]);
            }
            next[0]++;
          }
        });
    IntStream.range(next[0], serials.length).forEach(dead::add);
    return dead;
  }

  private long vectorBytes(int rowBytes) {
    return rowBytes + (long) Long.BYTES * format.allColumns().size();
  }

  private void visit(long firstSerial, long endSerial, Visitor visitor) {
    for (int index = Math.max(0, pages.indexOf(firstSerial));
        index < pages.size() && pages.get(index).firstSerial() < endSerial;
        index++) {
      Page page = pages.get(index);
      int from = page.slotsBelow(firstSerial);
      int to = page.slotsBelow(endSerial);
      if (from < to) {
        visitor.visit(page, live[index], from, to);
      }
    }
  }
}
