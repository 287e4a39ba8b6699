package io.teraleaf.storage.rowstore;

import io.teraleaf.core.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds, deletes and reclaims the rows in a table's pages. For one thread at a time. */
final class RowHeap {
  /** Copying a row to a new page takes about this much less time than purging one. */
  private static final int COPIES_PER_PURGE = 8;

  private RowFormat format;
  private Pages pages = Pages.of(List.of());
  private @Nullable Page open;
  private long liveRows;
  private long storedRows;
  private long pageBytes;
  private long oldestReadable = Long.MIN_VALUE;

  RowHeap(RowFormat format) {
    this.format = format;
  }

  RowFormat format() {
    return format;
  }

  /** Later rows get pages of their own, and those that are there stay as they are. */
  void switchTo(RowFormat changed) {
    format = changed;
    if (open != null) {
      long before = open.bytes();
      open.trim();
      pageBytes += open.bytes() - before;
      open = null;
    }
  }

  Pages pages() {
    return pages;
  }

  long liveRows() {
    return liveRows;
  }

  long deadRows() {
    return storedRows - liveRows;
  }

  long bytes() {
    return pageBytes + pages.bytes();
  }

  /** The newest timestamp that has been forgotten. */
  long oldestReadable() {
    return oldestReadable;
  }

  /** The serials ascend from above all earlier ones. */
  void add(Batch rows, long[] serials, long timestamp) {
    int[] lengths = format.lengths(rows);
    for (int from = 0; from < rows.size(); ) {
      Page page = open == null ? new Page(format, serials[from]) : open;
      long before = open == null ? 0 : page.bytes();
      from += page.append(rows, lengths, serials, from, timestamp);
      if (open == null) {
        pages = pages.with(page);
      }
      open = from < rows.size() ? null : page;
      if (open == null) {
        page.trim();
      }
      pageBytes += page.bytes() - before;
    }
    liveRows += rows.size();
    storedRows += rows.size();
  }

  /** False if there is no such row, or it has been deleted. */
  boolean delete(long serial, long timestamp) {
    Page page = pages.find(serial);
    int slot = page == null ? -1 : page.slotOf(serial);
    if (page == null || slot < 0) {
      return false;
    }
    long before = page.lifetimes().bytes();
    boolean deleted = page.lifetimes().delete(slot, timestamp);
    pageBytes += page.lifetimes().bytes() - before;
    liveRows -= deleted ? 1 : 0;
    return deleted;
  }

  /**
   * Frees what only readers before the horizon see.
   *
   * @param effort about how many rows to purge at most
   * @param purged told of the rows that go
   * @return false if there is more to do
   */
  boolean reclaim(long horizon, long effort, Consumer<RowRefs> purged) {
    long left = effort;
    boolean rewriteDue = false;
    for (int index = 0; index < pages.size() && left > 0; index++) {
      Page page = pages.get(index);
      long before = page.lifetimes().bytes();
      oldestReadable = Math.max(oldestReadable, page.lifetimes().settle(horizon));
      if (page.lifetimes().isPurgeDue(horizon)) {
        RowRefs rows = new RowRefs(format, 0);
        oldestReadable = Math.max(oldestReadable, page.purge(horizon, rows));
        purged.accept(rows);
        left -= rows.slots();
        if (page.isRewriteDue()) {
          rewriteDue = true;
          left -= page.keptRows() / COPIES_PER_PURGE;
        }
      }
      pageBytes += page.lifetimes().bytes() - before;
    }
    if (rewriteDue) {
      rewritePages();
    }
    return left > 0;
  }

  /** Rewrites the pages that are due, each together with those neighbours that are half empty. */
  private void rewritePages() {
    List<Page> result = new ArrayList<>(pages.size());
    for (int next = 0; next < pages.size(); ) {
      Page page = pages.get(next++);
      if (!page.isRewriteDue()) {
        result.add(page);
        continue;
      }
      List<Page> group = new ArrayList<>(List.of(page));
      while (!result.isEmpty() && mayJoin(result.getLast(), group)) {
        group.addFirst(result.removeLast());
      }
      while (next < pages.size() && mayJoin(pages.get(next), group)) {
        group.add(pages.get(next++));
      }
      for (Page source : group) {
        pageBytes -= source.bytes();
        storedRows -= source.lifetimes().purgedCount();
        open = source.equals(open) ? null : open;
      }
      Page rewritten = Page.rewrite(group);
      if (rewritten != null) {
        pageBytes += rewritten.bytes();
        result.add(rewritten);
      }
    }
    pages = Pages.of(result);
  }

  private static boolean mayJoin(Page page, List<Page> group) {
    long rows = page.keptRows();
    long bytes = page.keptBytes();
    if (rows == 0
        || rows > Page.MAX_ROWS / 2
        || bytes > Page.MAX_BYTES / 2
        || !page.format().equals(group.getFirst().format())) {
      return false;
    }
    for (Page member : group) {
      rows += member.keptRows();
      bytes += member.keptBytes();
    }
    Page last = page.firstSerial() > group.getLast().firstSerial() ? page : group.getLast();
    return rows <= Page.MAX_ROWS
        && bytes <= Page.MAX_BYTES
        && Page.spans(
            Math.min(page.firstSerial(), group.getFirst().firstSerial()),
            last.serial(last.count() - 1));
  }
}
