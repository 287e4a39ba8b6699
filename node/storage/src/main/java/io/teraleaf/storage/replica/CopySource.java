package io.teraleaf.storage.replica;

import io.teraleaf.core.io.Disk;
import io.teraleaf.storage.log.LogCursor;
import io.teraleaf.storage.log.LogEnd;
import io.teraleaf.storage.log.LogPosition;
import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.state.Checkpoint;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.SegmentName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Brings another copy up to date. Until it is closed, the partition deletes no log or segment. */
public final class CopySource implements AutoCloseable {
  /** A batch of records ends once it has this size. */
  public static final int BATCH_BYTES = 1 << 20;

  private final Disk disk;
  private final Path directory;
  private final SegmentFolder folder;
  private final Journal journal;
  private final Consumer<Runnable> whileOpen;
  private LogPosition start;
  private LogCursor cursor;

  /** {@code whileOpen} runs work during which the partition is not closed, or throws. */
  public CopySource(
      Disk disk,
      Path directory,
      SegmentFolder folder,
      Journal journal,
      Consumer<Runnable> whileOpen) {
    this.whileOpen = whileOpen;
    this.disk = disk;
    this.directory = directory;
    this.folder = folder;
    this.journal = journal;
    folder.hold();
    start = journal.hold();
    cursor = new LogCursor(disk, directory, start);
  }

  /** Whether a log with that end is the start of this one, and the rest is still here. */
  public boolean canContinue(LogEnd other) {
    return journal.log().history().continues(other) && other.sequence() + 1 >= start.sequence();
  }

  /** Takes a checkpoint, from which the log can then be continued. */
  public CopyImage image() {
    Set<SegmentName> obsolete = new HashSet<>(folder.known());
    folder.inUse().forEach(obsolete::remove);
    List<Checkpoint> taken = new ArrayList<>(1);
    whileOpen.accept(() -> taken.add(journal.export()));
    Checkpoint checkpoint = taken.getFirst();
    start = checkpoint.position();
    cursor = new LogCursor(disk, directory, start);
    Map<SegmentName, Integer> segments = new TreeMap<>(Comparator.comparingLong(SegmentName::id));
    for (SegmentName name : folder.known()) {
      if (!obsolete.contains(name)) {
        segments.put(name, Segment.checksumOf(disk, name.in(directory)));
      }
    }
    return new CopyImage(segments, checkpoint);
  }

  /** Some of the durable records that follow one; none if it is the last. Calls go forward only. */
  public List<LogRecord> after(long sequence) {
    long last = journal.log().history().end().sequence();
    return sequence >= last ? List.of() : cursor.read(sequence + 1, last, BATCH_BYTES);
  }

  /** Runs work during which the log does not grow. */
  public void pausing(Runnable work) {
    journal.log().pausing(work);
  }

  @Override
  public void close() {
    journal.release();
    folder.release();
  }
}
