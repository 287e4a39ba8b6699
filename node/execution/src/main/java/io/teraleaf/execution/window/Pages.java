package io.teraleaf.execution.window;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillFile;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sorted rows that a window may still read, in memory while the budget allows and otherwise in
 * spill files. Rows have positions from 0 on, which dropping earlier pages does not change.
 */
final class Pages {
  /** What stays in memory regardless, so that small partitions are never spilled. */
  private static final int MIN_HELD_PAGES = 3;

  private static final int CACHED_PAGES = 4;

  /** A run of rows. */
  static final class Page {
    final long number;
    final long first;
    final long end;

    /** The position of the first row in it that begins a partition, or -1. */
    final long firstPartitionStart;

    /** The position of the first row in it that is no peer of the row before, or -1. */
    final long firstPeerStart;

    private final long bytes;
    private @Nullable Batch held;
    private @Nullable SpillFile file;

    private Page(long number, long first, Batch rows) {
      this.number = number;
      this.first = first;
      end = first + rows.size();
      firstPartitionStart = firstWith(rows, Boundaries.PARTITION);
      firstPeerStart = firstWith(rows, Boundaries.PEERS);
      bytes = rows.sizeBytes();
    }

    private long firstWith(Batch rows, long boundary) {
      long[] boundaries = Boundaries.in(rows);
      for (int row = 0; row < rows.size(); row++) {
        if (boundaries[row] >= boundary) {
          return first + row;
        }
      }
      return -1;
    }
  }

  private final SpillSpace space;
  private final QueryContext context;
  private final int cursors;
  private final List<Page> pages = new ArrayList<>();
  private final Deque<SpillFile> files = new ArrayDeque<>();
  private final LinkedHashMap<Page, Batch> cache = new LinkedHashMap<>();
  private @Nullable SpillFile writing;
  private long dropped;
  private long rowCount;
  private int heldPages;
  private long largestPageBytes;

  /** At most {@code cursors} pages are in use at a time. */
  Pages(SpillSpace space, QueryContext context, int cursors) {
    this.space = space;
    this.context = context;
    this.cursors = cursors;
  }

  /** The size of pages such that those in use take a small part of the budget. */
  static long bytesPerPage(QueryContext context, int cursors) {
    long share = 16L * (cursors + CACHED_PAGES + MIN_HELD_PAGES) * context.workers().threads();
    return Math.clamp(context.memory().effectiveLimitBytes() / share, 512, 512 << 10);
  }

  /** The number that the next page will have. */
  long count() {
    return dropped + pages.size();
  }

  long rowCount() {
    return rowCount;
  }

  /** The last column of the rows is that of their {@link Boundaries}. */
  Page add(Batch rows) {
    Page page = new Page(count(), rowCount, rows);
    if (heldPages < MIN_HELD_PAGES) {
      space.memory().reserve(page.bytes);
      hold(page, rows);
    } else if (hasRoomFor(page)) {
      hold(page, rows);
    } else {
      spill(page, rows);
    }
    pages.add(page);
    rowCount = page.end;
    return page;
  }

  /** The room to read spilled pages again is set aside before held ones can take it. */
  private boolean hasRoomFor(Page page) {
    if (page.bytes > largestPageBytes) {
      space.memory().reserve((page.bytes - largestPageBytes) * (cursors + CACHED_PAGES));
      largestPageBytes = page.bytes;
    }
    return space.memory().tryGrow(page.bytes);
  }

  private void hold(Page page, Batch rows) {
    page.held = rows;
    heldPages++;
  }

  private void spill(Page page, Batch rows) {
    if (writing == null) {
      writing = space.newFile();
      files.add(writing);
    }
    writing.write((int) page.number, rows);
    page.file = writing;
  }

  Page get(long number) {
    return pages.get((int) (number - dropped));
  }

  Page containing(long position) {
    int low = 0;
    int high = pages.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (pages.get(middle).end <= position) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return pages.get(low);
  }

  Batch rowsOf(Page page) {
    context.checkCancelled();
    if (page.held != null) {
      return page.held;
    }
    Batch rows = cache.get(page);
    if (rows == null) {
      // A file that has been read takes no more pages.
      writing = null;
      rows = requireNonNull(requireNonNull(page.file).read((int) page.number).next());
    }
    cache.putLast(page, rows);
    if (cache.size() > CACHED_PAGES) {
      cache.pollFirstEntry();
    }
    return rows;
  }

  /** Frees the pages that lie wholly before a position. */
  void dropBefore(long position) {
    int count = 0;
    for (; count < pages.size() && pages.get(count).end <= position; count++) {
      Page page = pages.get(count);
      if (page.file == null) {
        space.memory().release(page.bytes);
        heldPages--;
      }
      while (page.file != null && !page.file.equals(files.getFirst())) {
        files.removeFirst().close();
      }
    }
    pages.subList(0, count).clear();
    dropped += count;
  }
}
