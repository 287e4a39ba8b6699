package io.teraleaf.storage.replica;

import io.teraleaf.core.io.Disk;
import io.teraleaf.storage.log.LogEnd;
import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.SegmentName;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Takes one primary's records into a follower. */
public final class CopySink implements AutoCloseable {
  private final Journal journal;
  private final Arrivals arrivals;
  private final Runnable afterChange;
  private final Runnable onClose;

  public CopySink(
      Disk disk,
      Path directory,
      SegmentFolder folder,
      Journal journal,
      Runnable afterChange,
      Runnable onClose) {
    this.journal = journal;
    this.afterChange = afterChange;
    this.onClose = onClose;
    // A former primary may have applied records that it has yet to write.
    journal.sync();
    journal.settle();
    arrivals = new Arrivals(disk, directory, folder::isDoomed);
  }

  public LogEnd end() {
    return journal.log().history().end();
  }

  public Arrivals arrivals() {
    return arrivals;
  }

  /**
   * Syncs and applies the next records.
   *
   * @param fetch has segments received by {@link #arrivals}
   * @param onDurable runs between the two
   */
  public void append(
      List<LogRecord> records, Consumer<List<SegmentName>> fetch, Runnable onDurable) {
    try {
      journal.recordCopies(
          records,
          files -> arrivals.claim(files.stream().map(SegmentFile::name).toList(), fetch),
          onDurable);
    } finally {
      afterChange.run();
    }
  }

  @Override
  public void close() {
    arrivals.withdrawAll();
    onClose.run();
  }
}
