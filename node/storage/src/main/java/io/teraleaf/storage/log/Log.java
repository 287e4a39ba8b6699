package io.teraleaf.storage.log;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Numbered records in numbered files, with group commit and no thread of its own.
 *
 * <p>An appender that finds nobody writing takes the turn: it writes and syncs all waiting records,
 * waits for the other copies to have them, and then applies them in order. So what has been applied
 * is a prefix of what is durable, but for records that need no sync: those are kept in memory, and
 * are the start of the next write.
 */
public final class Log implements AutoCloseable {
  private static final int MAX_GROUP_BYTES = 16 << 20;

  /** The start of a new file, and what {@link #writtenBytes()} was there. */
  public record Cut(LogPosition position, LogHistory history, long writtenBytes) {}

  private static final class Entry {
    final ByteWriter payload;
    final Runnable apply;
    final boolean needsSync;
    @Nullable SqlException failure;
    boolean done;

    Entry(ByteWriter payload, Runnable apply, boolean needsSync) {
      this.needsSync = needsSync;
      this.payload = payload;
      this.apply = apply;
    }
  }

  private final LogFiles files;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition turnEnded = lock.newCondition();
  private final Queue<Entry> waiting = new ArrayDeque<>();
  private boolean turnTaken;
  private int waitingForTurn;

  // Changed only by whoever has the turn.
  private final List<LogRecord> unwritten = new ArrayList<>();

  private long epoch;

  /** Null unless this copy is the primary. */
  private @Nullable LogShipping shipping;

  private Log(LogFiles files) {
    this.files = files;
  }

  /**
   * Replays every record from a position on. It needs no free space on the disk.
   *
   * @param before the history up to that position
   * @param onSync is told the nanoseconds that each sync took
   */
  public static Log open(
      Disk disk,
      Path directory,
      LogPosition start,
      LogHistory before,
      Consumer<ByteReader> replay,
      LongConsumer onSync) {
    LogReader reader = new LogReader(disk, directory, before, replay);
    reader.read(start);
    return new Log(new LogFiles(disk, directory, reader, onSync));
  }

  /** Makes the empty file that a checkpoint from another copy expects. */
  public static void startAt(Disk disk, Path directory, LogPosition position) {
    LogFile.create(disk, directory, position).close();
  }

  /** The number of the newest file. */
  public long fileNumber() {
    return files.fileNumber();
  }

  /** The size of all records that were replayed or written since opening. */
  public long writtenBytes() {
    return files.writtenBytes();
  }

  /** Of the durable records. */
  public LogHistory history() {
    return files.history();
  }

  /** From now on the log takes appends, and stamps them with this epoch. */
  public void lead(long newEpoch, LogShipping newShipping) {
    pausing(() -> {
      epoch = newEpoch;
      shipping = newShipping;
    });
  }

  /** From now on it takes only {@link #appendCopies}. */
  public void stopLeading() {
    pausing(() -> shipping = null);
  }

  /** Runs work during which no record is written. */
  public void pausing(Runnable work) {
    awaitTurn();
    useTurn(List.of(), work);
  }

  /** Writes and syncs the primary's next records, and then runs {@code apply}. */
  public void appendCopies(List<LogRecord> records, Runnable apply) {
    pausing(() -> {
      if (shipping != null
          || !unwritten.isEmpty()
          || records.getFirst().sequence() != files.nextSequence()) {
        throw new IllegalStateException("record " + records.getFirst().sequence() + " is not due");
      }
      SqlException refusal = files.write(records, null);
      if (refusal != null) {
        throw refusal;
      }
      apply.run();
    });
  }

  /**
   * Returns once the record is durable and {@code apply} has run, perhaps on another thread. After
   * a failure the record is not in the log, unless the code is {@code COMMIT_OUTCOME_UNKNOWN}.
   */
  public void append(ByteWriter payload, Runnable apply) {
    append(new Entry(payload, apply, /* needsSync= */ true));
  }

  /** As {@link #append}, but a crash before the next sync takes the record back. */
  public void appendUnsynced(ByteWriter payload, Runnable apply) {
    append(new Entry(payload, apply, /* needsSync= */ false));
  }

  /** Makes all that has been applied durable. */
  public void sync() {
    pausing(this::writeUnwritten);
  }

  private void append(Entry entry) {
    enqueue(entry);
    for (List<Entry> group = nextGroup(entry); !group.isEmpty(); group = nextGroup(entry)) {
      List<Entry> taken = group;
      useTurn(taken, () -> writeAndApply(taken));
    }
    SqlException failure = entry.failure;
    if (failure != null) {
      throw new SqlException(failure.code(), failure.getMessage(), failure);
    }
  }

  /** Adds a record that may be lost to whatever group is written next. */
  public void appendLazily(ByteWriter payload) {
    enqueue(new Entry(payload, () -> {}, /* needsSync= */ false));
  }

  /** Makes sure that no record whose append failed can come back after a restart. */
  public void settle() {
    pausing(files::cutFailedFile);
  }

  /** Starts a new file, and runs an action while exactly the records before it are applied. */
  public Cut roll(Runnable action) {
    List<Cut> cut = new ArrayList<>();
    pausing(() -> {
      writeUnwritten();
      LogPosition position = files.startNewFile();
      action.run();
      cut.add(new Cut(position, history(), writtenBytes()));
    });
    return cut.getFirst();
  }

  public void deleteBefore(LogPosition position) {
    files.deleteBefore(position);
  }

  @Override
  public void close() {
    pausing(files::close);
  }

  private void enqueue(Entry entry) {
    lock.lock();
    try {
      waiting.add(entry);
    } finally {
      lock.unlock();
    }
  }

  /** Takes the turn and the records to write in it; none if another thread has done the entry. */
  private List<Entry> nextGroup(Entry own) {
    lock.lock();
    try {
      while (!own.done && (turnTaken || waitingForTurn > 0)) {
        turnEnded.awaitUninterruptibly();
      }
      if (own.done) {
        return List.of();
      }
      turnTaken = true;
      List<Entry> group = new ArrayList<>();
      for (long bytes = 0; bytes < MAX_GROUP_BYTES && !waiting.isEmpty(); ) {
        group.add(waiting.remove());
        bytes += group.getLast().payload.size();
      }
      return group;
    } finally {
      lock.unlock();
    }
  }

  /** Goes ahead of appenders, whose stream may never pause. */
  private void awaitTurn() {
    lock.lock();
    try {
      waitingForTurn++;
      while (turnTaken) {
        turnEnded.awaitUninterruptibly();
      }
      waitingForTurn--;
      turnTaken = true;
    } finally {
      lock.unlock();
    }
  }

  private void useTurn(List<Entry> group, Runnable work) {
    // An interrupt meant for one caller would fail disk calls that are made for all of them.
    boolean interrupted = Thread.interrupted();
    try {
      work.run();
    } finally {
      lock.lock();
      try {
        group.forEach(entry -> entry.done = true);
        turnTaken = false;
        turnEnded.signalAll();
      } finally {
        lock.unlock();
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void writeAndApply(List<Entry> group) {
    try {
      SqlException refusal = take(group);
      if (refusal != null) {
        fail(group, refusal);
        return;
      }
    } catch (RuntimeException | Error e) {
      fail(group, unknown(e));
      return;
    }
    if (unwritten.isEmpty()) {
      try {
        requireNonNull(shipping).awaitSynced();
      } catch (RuntimeException | Error e) {
        // They are applied all the same, so that this copy can go on as a follower.
        fail(group, unknown(e));
      }
    }
    int applied = 0;
    try {
      for (; applied < group.size(); applied++) {
        group.get(applied).apply.run();
      }
    } catch (RuntimeException | Error e) {
      fail(group.subList(applied, group.size()), unknown(e));
    }
  }

  /** Gives the reason if the records are certainly not in the log, and throws if they may be. */
  private @Nullable SqlException take(List<Entry> group) {
    if (shipping == null) {
      return new SqlException(ErrorCode.NOT_PRIMARY, "This copy is not the partition's primary");
    }
    try {
      shipping.requireOpen();
    } catch (SqlException e) {
      return e;
    }
    int earlier = unwritten.size();
    boolean needsSync = files.isInTrouble();
    try {
      for (Entry entry : group) {
        long sequence = files.nextSequence() + unwritten.size();
        unwritten.add(new LogRecord(epoch, sequence, entry.payload.toByteArray()));
        needsSync |= entry.needsSync;
      }
      SqlException refusal = needsSync ? files.write(unwritten, shipping) : null;
      earlier = refusal != null ? earlier : needsSync ? 0 : unwritten.size();
      return refusal;
    } finally {
      unwritten.subList(earlier, unwritten.size()).clear();
    }
  }

  private void writeUnwritten() {
    if (unwritten.isEmpty()) {
      return;
    }
    SqlException refusal = files.write(unwritten, shipping);
    if (refusal != null) {
      throw refusal;
    }
    unwritten.clear();
    if (shipping != null) {
      shipping.awaitSynced();
    }
  }

  private static void fail(List<Entry> entries, SqlException failure) {
    for (Entry entry : entries) {
      entry.failure = failure;
    }
  }

  private static SqlException unknown(Throwable cause) {
    return new SqlException(
        ErrorCode.COMMIT_OUTCOME_UNKNOWN,
        "The write may or may not have been kept: " + cause.getMessage(),
        cause);
  }
}
