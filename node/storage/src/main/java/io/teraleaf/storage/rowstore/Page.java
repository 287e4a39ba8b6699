package io.teraleaf.storage.rowstore;

import io.teraleaf.core.vector.Batch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that lie one after another in one array, in order of their {@link Serials}. One thread
 * appends while others read. A row's bytes never change, and an array that is outgrown stays good
 * for the rows that it has.
 */
final class Page {
  static final int MAX_ROWS = 8192;

  /** A row that is larger has a page of its own. */
  static final int MAX_BYTES = 1 << 20;

  private static final int OWN_BYTES = 48;

  private final RowFormat format;
  private final long firstSerial;
  private final int stride;
  private final Lifetimes lifetimes = new Lifetimes();
  private volatile byte[] data = {};

  /** The bounds of the rows; null if they are all of one length. */
  private volatile int @Nullable [] bounds;

  /** Each row's serial less the first; null while they follow one another. */
  private volatile int @Nullable [] distances;

  /** Written last, so that a reader finds the arrays ready for this many rows. */
  private volatile int count;

  private int purgedBytes;

  Page(RowFormat format, long firstSerial) {
    this.format = format;
    this.firstSerial = firstSerial;
    this.stride = format.stride();
    this.bounds = stride == 0 ? new int[1] : null;
  }

  /** That of the table when the page was begun. */
  RowFormat format() {
    return format;
  }

  long firstSerial() {
    return firstSerial;
  }

  int count() {
    return count;
  }

  byte[] data() {
    return data;
  }

  Lifetimes lifetimes() {
    return lifetimes;
  }

  int start(int slot) {
    int[] known = bounds;
    return known == null ? slot * stride : known[slot];
  }

  int length(int slot) {
    return start(slot + 1) - start(slot);
  }

  long serial(int slot) {
    int[] known = distances;
    return firstSerial + (known == null ? slot : known[slot]);
  }

  /** Writes the starts and serials of some slots, from {@code at} on. */
  void locate(int from, int length, int[] starts, long[] serials, int at) {
    int[] knownBounds = bounds;
    int[] knownDistances = distances;
    for (int row = 0; row < length; row++) {
      int slot = from + row;
      starts[at + row] = knownBounds == null ? slot * stride : knownBounds[slot];
      serials[at + row] = firstSerial + (knownDistances == null ? slot : knownDistances[slot]);
    }
  }

  /** The slot of a row, or -1. */
  int slotOf(long serial) {
    int rows = count;
    int slot = slotsBelow(serial, rows);
    return slot < rows && serial(slot) == serial ? slot : -1;
  }

  /** The number of rows with smaller serials. */
  int slotsBelow(long serial) {
    return slotsBelow(serial, count);
  }

  private int slotsBelow(long serial, int rows) {
    int[] known = distances;
    int distance = Math.clamp(serial - firstSerial, 0, Integer.MAX_VALUE);
    if (known == null) {
      return Math.min(distance, rows);
    }
    int found = Arrays.binarySearch(known, 0, rows, distance);
    return found >= 0 ? found : -1 - found;
  }

  /** Whether a page may hold rows with both of these serials. */
  static boolean spans(long firstSerial, long lastSerial) {
    return lastSerial - firstSerial < Integer.MAX_VALUE;
  }

  /** Appends as many rows as fit, which an empty page takes one of at least; gives their number. */
  int append(Batch rows, int[] lengths, long[] serials, int from, long timestamp) {
    int first = count;
    int used = start(first);
    int most = Math.min(MAX_ROWS - first, rows.size() - from);
    int[] added = new int[most + 1];
    added[0] = used;
    int taken = 0;
    while (taken < most
        && (lengths[from + taken] <= MAX_BYTES - added[taken] || first + taken == 0)
        && spans(firstSerial, serials[from + taken])) {
      added[taken + 1] = added[taken] + lengths[from + taken];
      taken++;
    }
    if (taken == 0) {
      return 0;
    }
    reserve(first + taken, added[taken], serials[from + taken - 1]);
    format.write(rows, from, data, taken == most ? added : Arrays.copyOf(added, taken + 1));
    for (int row = 0; row < taken; row++) {
      describe(first + row, added[row + 1], serials[from + row]);
    }
    lifetimes.bear(first, taken, timestamp);
    count = first + taken;
    return taken;
  }

  /** A page with the rows of some neighbours that have not been purged; null if there are none. */
  static @Nullable Page rewrite(List<Page> sources) {
    List<Page> filled = sources.stream().filter(page -> page.keptRows() > 0).toList();
    if (filled.isEmpty()) {
      return null;
    }
    Page first = filled.getFirst();
    Page last = filled.getLast();
    Page page = new Page(first.format, first.serial(first.kept().nextSetBit(0)));
    page.reserve(
        filled.stream().mapToInt(Page::keptRows).sum(),
        filled.stream().mapToInt(Page::keptBytes).sum(),
        last.serial(last.kept().length() - 1));
    int rows = 0;
    int used = 0;
    for (Page source : filled) {
      BitSet kept = source.kept();
      for (int slot = kept.nextSetBit(0); slot >= 0; slot = kept.nextSetBit(slot + 1)) {
        int length = source.length(slot);
        System.arraycopy(source.data, source.start(slot), page.data, used, length);
        used += length;
        page.describe(rows, used, source.serial(slot));
        page.lifetimes.copy(source.lifetimes, slot, rows++);
      }
    }
    page.count = rows;
    return page;
  }

  /** Gives up the room for more rows. */
  void trim() {
    int size = start(count) + Cell.SLACK_BYTES;
    if (data.length > size) {
      data = Arrays.copyOf(data, size);
    }
    int[] knownBounds = bounds;
    if (knownBounds != null) {
      bounds = Arrays.copyOf(knownBounds, count + 1);
    }
    int[] knownDistances = distances;
    if (knownDistances != null) {
      distances = Arrays.copyOf(knownDistances, count);
    }
  }

  /** See {@link Lifetimes#purge}. */
  long purge(long horizon, RowRefs purged) {
    return lifetimes.purge(
        horizon,
        slot -> {
          purgedBytes += length(slot);
          purged.add(this, slot);
        });
  }

  /** Whether a quarter of it has been purged. */
  boolean isRewriteDue() {
    return 4L * lifetimes.purgedCount() >= count || 4L * purgedBytes >= start(count);
  }

  BitSet kept() {
    return lifetimes.kept(count);
  }

  int keptRows() {
    return count - lifetimes.purgedCount();
  }

  int keptBytes() {
    return start(count) - purgedBytes;
  }

  long bytes() {
    return OWN_BYTES
        + Footprint.ARRAY_HEADER_BYTES
        + data.length
        + Footprint.of(bounds)
        + Footprint.of(distances)
        + lifetimes.bytes();
  }

  private void reserve(int rows, int bytes, long lastSerial) {
    if (bytes + Cell.SLACK_BYTES > data.length) {
      data = Arrays.copyOf(data, grown(start(count), bytes, MAX_BYTES) + Cell.SLACK_BYTES);
    }
    int[] knownBounds = bounds;
    if (knownBounds != null && rows >= knownBounds.length) {
      bounds = Arrays.copyOf(knownBounds, grown(count, rows, MAX_ROWS) + 1);
    }
    int[] knownDistances = distances;
    if (knownDistances == null && lastSerial != firstSerial + rows - 1) {
      distances = IntStream.range(0, rows).toArray();
    } else if (knownDistances != null && rows > knownDistances.length) {
      distances = Arrays.copyOf(knownDistances, grown(count, rows, MAX_ROWS));
    }
  }

  private static int grown(int used, int needed, int most) {
    return Math.max(needed, Math.min(2 * used, most));
  }

  private void describe(int slot, int end, long serial) {
    int[] knownBounds = bounds;
    if (knownBounds != null) {
      knownBounds[slot + 1] = end;
    }
    int[] knownDistances = distances;
    if (knownDistances != null) {
      knownDistances[slot] = (int) (serial - firstSerial);
    }
  }
}
