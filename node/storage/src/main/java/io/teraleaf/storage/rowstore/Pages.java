package io.teraleaf.storage.rowstore;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's pages in order of their serials. A list never changes, though its last page grows. */
final class Pages {
  private final Page[] pages;
  private final long[] firstSerials;
  private final int size;

  private Pages(Page[] pages, long[] firstSerials, int size) {
    this.pages = pages;
    this.firstSerials = firstSerials;
    this.size = size;
  }

  static Pages of(List<Page> pages) {
    return new Pages(
        pages.toArray(Page[]::new),
        pages.stream().mapToLong(Page::firstSerial).toArray(),
        pages.size());
  }

  /** May be called once, since the lists share their arrays. */
  Pages with(Page last) {
    boolean full = size == pages.length;
    Page[] longer = full ? Arrays.copyOf(pages, 2 * size + 1) : pages;
    long[] serials = full ? Arrays.copyOf(firstSerials, 2 * size + 1) : firstSerials;
    longer[size] = last;
    serials[size] = last.firstSerial();
    return new Pages(longer, serials, size + 1);
  }

  int size() {
    return size;
  }

  Page get(int index) {
    return pages[index];
  }

  /** The only page that may hold a row, or -1 if all of them come after it. */
  int indexOf(long serial) {
    if (size == 0 || serial < firstSerials[0]) {
      return -1;
    }
    int index = 0;
    for (int left = size; left > 1; left -= left >> 1) {
      int middle = index + (left >> 1);
      index = firstSerials[middle] <= serial ? middle : index;
    }
    return index;
  }

  @Nullable Page find(long serial) {
    int index = indexOf(serial);
    return index < 0 ? null : pages[index];
  }

  long bytes() {
    return size == 0 ? 0 : Footprint.ofReferences(pages.length) + Footprint.of(firstSerials);
  }
}
