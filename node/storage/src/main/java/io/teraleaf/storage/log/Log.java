package io.teraleaf.storage.log;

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
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Numbered records in numbered files, with group commit and no thread of its own.
 *
 * <p>An appender that finds nobody writing takes the turn: it writes and syncs all waiting records,
 * then applies them in order. So what has been applied is a prefix of what is durable, but for
 * records that need no sync: those are kept in memory, and are the start of the next write.
 *
 * <p>A file whose write or sync fails is never written again. It is cut back to its last synced
 * record, and until that has succeeded the log takes nothing more.
 */
public final class Log implements AutoCloseable {
  private static final int MAX_GROUP_BYTES = 16 << 20;

  /** The start of a new file, and what {@link #writtenBytes()} was there. */
  public record Cut(LogPosition position, long writtenBytes) {}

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

  private final Disk disk;
  private final Path directory;
  private final Runnable onSync;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition turnEnded = lock.newCondition();
  private final Queue<Entry> waiting = new ArrayDeque<>();
  private boolean turnTaken;
  private int waitingForTurn;

  // Changed only by whoever has the turn.
  private @Nullable LogFile file;
  private @Nullable LogFile failedFile;
  private final List<ByteWriter> unwritten = new ArrayList<>();
  private volatile boolean hasUnwritten;
  private long nextSequence;
  private boolean closed;
  private volatile long fileNumber;
  private final AtomicLong writtenBytes = new AtomicLong();

  private Log(Disk disk, Path directory, LogReader recovered, Runnable onSync) {
    this.disk = disk;
    this.directory = directory;
    this.onSync = onSync;
    nextSequence = recovered.nextSequence();
    fileNumber = recovered.fileNumber();
    writtenBytes.set(recovered.replayedBytes());
  }

  /** Replays every record from a position on. It needs no free space on the disk. */
  public static Log open(
      Disk disk, Path directory, LogPosition start, Consumer<ByteReader> replay, Runnable onSync) {
    LogReader reader = new LogReader(disk, directory, replay);
    reader.read(start);
    return new Log(disk, directory, reader, onSync);
  }

  /** The number of the newest file. */
  public long fileNumber() {
    return fileNumber;
  }

  /** The size of all records that were replayed or written since opening. */
  public long writtenBytes() {
    return writtenBytes.get();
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
    if (hasUnwritten) {
      awaitTurn();
      useTurn(List.of(), this::writeUnwritten);
    }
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
    awaitTurn();
    useTurn(List.of(), this::cutFailedFile);
  }

  /** Starts a new file, and runs an action while exactly the records before it are applied. */
  public Cut roll(Runnable action) {
    List<Cut> cut = new ArrayList<>();
    awaitTurn();
    useTurn(
        List.of(),
        () -> {
          writeUnwritten();
          closeFile();
          openFile();
          action.run();
          cut.add(new Cut(new LogPosition(fileNumber, nextSequence), writtenBytes()));
        });
    return cut.getFirst();
  }

  public void deleteBefore(LogPosition position) {
    for (Path path : disk.list(directory)) {
      if (LogFormat.numberOf(path).orElse(Long.MAX_VALUE) < position.fileNumber()) {
        disk.delete(path);
      }
    }
  }

  @Override
  public void close() {
    awaitTurn();
    useTurn(
        List.of(),
        () -> {
          closed = true;
          closeFile();
        });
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
    int applied = 0;
    try {
      List<ByteWriter> payloads = new ArrayList<>(group.size());
      boolean needsSync = closed || failedFile != null;
      for (Entry entry : group) {
        payloads.add(entry.payload);
        needsSync |= entry.needsSync;
      }
      SqlException refusal = null;
      if (needsSync) {
        refusal = write(payloads);
      } else {
        unwritten.addAll(payloads);
        hasUnwritten = true;
      }
      if (refusal != null) {
        for (Entry entry : group) {
          entry.failure = refusal;
        }
        return;
      }
      for (; applied < group.size(); applied++) {
        group.get(applied).apply.run();
      }
    } catch (RuntimeException | Error e) {
      SqlException unknown =
          new SqlException(
              ErrorCode.COMMIT_OUTCOME_UNKNOWN,
              "The write may or may not have been kept: " + e.getMessage(),
              e);
      group.subList(applied, group.size()).forEach(entry -> entry.failure = unknown);
    }
  }

  private void writeUnwritten() {
    SqlException refusal = unwritten.isEmpty() ? null : write(List.of());
    if (refusal != null) {
      throw refusal;
    }
  }

  /** Gives the reason if the records are certainly not in the log, and throws if they may be. */
  private @Nullable SqlException write(List<ByteWriter> payloads) {
    List<ByteWriter> group = new ArrayList<>(unwritten);
    group.addAll(payloads);
    LogFile target;
    try {
      target = openFile();
    } catch (SqlException e) {
      return e;
    }
    try {
      writtenBytes.addAndGet(target.write(nextSequence, group));
    } catch (RuntimeException | Error e) {
      failedFile = target;
      closeFile();
      cutFailedFile();
      if (e instanceof SqlException refusal) {
        return refusal;
      }
      throw e;
    }
    nextSequence += group.size();
    unwritten.clear();
    hasUnwritten = false;
    onSync.run();
    return null;
  }

  private LogFile openFile() {
    if (file == null) {
      cutFailedFile();
      long number = fileNumber + 1;
      file = LogFile.create(disk, directory, new LogPosition(number, nextSequence));
      fileNumber = number;
    }
    return file;
  }

  private void cutFailedFile() {
    if (closed) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }
    if (failedFile != null) {
      disk.truncate(failedFile.path(), failedFile.syncedBytes());
      failedFile = null;
    }
  }

  private void closeFile() {
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
