package io.teraleaf.cluster.transport;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One conversation on a connection: messages both ways until either end closes it. Any threads may
 * send; one receives.
 *
 * <p>A sender may be one window ahead of what the receiver has taken and then waits, so a slow
 * reader holds up its own channel and no other. The window starts small and doubles as it is used,
 * as far as the connection has bytes to lend, so that many channels cannot fill the heap.
 */
public final class Channel implements AutoCloseable {
  public static final int MAX_MESSAGE_BYTES = 1 << 30;
  static final int FIRST_WINDOW_BYTES = 128 << 10;
  static final int MAX_WINDOW_BYTES = 4 << 20;
  static final int MAX_PART_BYTES = 256 << 10;

  /** Charged for each frame, so that tiny messages cannot queue without bound. */
  private static final int FRAME_COST_BYTES = 64;

  /** A sender waits until it has credit for this much. */
  private static final int MIN_PART_BYTES = FIRST_WINDOW_BYTES / 4;

  private static final int MAX_FAILURE_CHARACTERS = 16_384;

  private record Part(ByteReader bytes, boolean last) {}

  private final Connection connection;
  private final long number;
  private final ReentrantLock sending = new ReentrantLock();
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Queue<Part> inbox = new ArrayDeque<>();
  private boolean opened;
  private int sendCredit = FIRST_WINDOW_BYTES;
  private int receiveCredit = FIRST_WINDOW_BYTES;
  private int receiveWindow = FIRST_WINDOW_BYTES;
  private int takenBytes;
  private boolean ended;
  private @Nullable SqlException failure;
  private Runnable onEnd = () -> {};

  Channel(Connection connection, long number, boolean openedByPeer) {
    this.connection = connection;
    this.number = number;
    this.opened = openedByPeer;
  }

  /** Sends a message, waiting for credit. Fails once the channel has ended. */
  public void send(ByteWriter message) {
    send(message, FrameType.MESSAGE);
  }

  /** Sends a last message and closes the channel, which spares both ends a frame for that. */
  public void answer(ByteWriter message) {
    send(message, FrameType.ANSWER);
    end(null);
  }

  private void send(ByteWriter message, FrameType lastType) {
    checkSize(message.size());
    sending.lock();
    try {
      int from = 0;
      do {
        from += sendPart(message.array(), from, message.size() - from, lastType);
      } while (from < message.size());
    } finally {
      sending.unlock();
    }
  }

  /** Gives how many of the remaining bytes it sent. */
  private int sendPart(byte[] bytes, int from, int remaining, FrameType lastType) {
    FrameType type;
    int length;
    lock.lock();
    try {
      while (!ended && sendCredit < Math.min(remaining, MIN_PART_BYTES) + FRAME_COST_BYTES) {
        changed.awaitUninterruptibly();
      }
      if (ended) {
        throw endFailure();
      }
      length = Math.min(remaining, Math.min(MAX_PART_BYTES, sendCredit - FRAME_COST_BYTES));
      boolean last = length == remaining;
      sendCredit -= length + FRAME_COST_BYTES;
      if (opened) {
        type = last ? lastType : FrameType.PART;
      } else {
        type = last ? FrameType.OPEN : FrameType.OPEN_PART;
      }
      opened = true;
    } finally {
      lock.unlock();
    }
    connection.send(type, number, bytes, from, length);
    return length;
  }

  /** Waits for the next message. After those that arrived, an ended channel gives its failure. */
  public ByteReader receive() {
    Part part = take();
    if (part.last()) {
      return part.bytes();
    }
    // Joined only at the end, so that each byte is copied once.
    List<ByteReader> parts = new ArrayList<>(List.of(part.bytes()));
    int size = part.bytes().remaining();
    while (!part.last()) {
      part = take();
      parts.add(part.bytes());
      size += part.bytes().remaining();
      checkSize(size);
    }
    ByteWriter whole = new ByteWriter(size);
    for (ByteReader bytes : parts) {
      int length = bytes.remaining();
      whole.writeRaw(bytes.array(), bytes.skip(length), length);
    }
    return new ByteReader(whole.array(), 0, size);
  }

  /** Waits for a limited time, and tells whether a message has begun or the channel has ended. */
  public boolean awaitReadable(long millis) {
    lock.lock();
    try {
      long nanos = TimeUnit.MILLISECONDS.toNanos(millis);
      while (inbox.isEmpty() && !ended && nanos > 0) {
        nanos = changed.awaitNanos(nanos);
      }
      return !inbox.isEmpty() || ended;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    } finally {
      lock.unlock();
    }
  }

  private Part take() {
    Part part;
    int granted = 0;
    lock.lock();
    try {
      while ((part = inbox.poll()) == null) {
        if (ended) {
          throw endFailure();
        }
        changed.awaitUninterruptibly();
      }
      takenBytes += part.bytes().remaining() + FRAME_COST_BYTES;
      if (!ended && takenBytes >= receiveWindow / 4) {
        granted = takenBytes + widenWindow();
        receiveCredit += granted;
        takenBytes = 0;
      }
    } finally {
      lock.unlock();
    }
    if (granted > 0) {
      ByteWriter credit = new ByteWriter(Long.BYTES);
      credit.writeCount(granted);
      connection.send(FrameType.CREDIT, number, credit.array(), 0, credit.size());
    }
    return part;
  }

  private int widenWindow() {
    if (receiveWindow == MAX_WINDOW_BYTES || !connection.windows.tryReserve(receiveWindow)) {
      return 0;
    }
    receiveWindow *= 2;
    return receiveWindow / 2;
  }

  /** Runs the action, which must not block, once the channel has ended for any reason. */
  public void onEnd(Runnable action) {
    lock.lock();
    try {
      if (!ended) {
        onEnd = action;
        return;
      }
    } finally {
      lock.unlock();
    }
    action.run();
  }

  /** Ends the channel. Any thread may call this, which wakes those that wait at both ends. */
  @Override
  public void close() {
    if (end(null)) {
      connection.send(FrameType.CLOSE, number, new byte[0], 0, 0);
    }
  }

  /** Ends the channel so that the peer gets this error. */
  void fail(SqlException error) {
    if (end(error)) {
      String message = error.getMessage();
      ByteWriter out = new ByteWriter();
      out.writeCount(error.code().number());
      out.writeString(message.substring(0, Math.min(message.length(), MAX_FAILURE_CHARACTERS)));
      connection.send(FrameType.FAILURE, number, out.array(), 0, out.size());
    }
  }

  void onFrame(FrameType type, ByteReader content) {
    switch (type) {
      case OPEN, MESSAGE -> onPart(new Part(content, true), true);
      case OPEN_PART, PART -> onPart(new Part(content, false), true);
      case ANSWER -> {
        // The end wakes the receiver, which then has nothing left to close.
        onPart(new Part(content, true), false);
        end(null);
      }
      case CREDIT -> onCredit(content.readCount());
      case CLOSE -> end(null);
      case FAILURE ->
          end(new SqlException(ErrorCode.ofNumber(content.readCount()), content.readString()));
      case HEARTBEAT -> throw new IllegalArgumentException("a heartbeat on a channel");
    }
  }

  private void onPart(Part part, boolean wake) {
    lock.lock();
    try {
      receiveCredit -= part.bytes().remaining() + FRAME_COST_BYTES;
      if (receiveCredit < 0) {
        throw new IllegalArgumentException("more bytes than it had credit for");
      }
      inbox.add(part);
      if (wake) {
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private void onCredit(int bytes) {
    lock.lock();
    try {
      sendCredit += bytes;
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Tells whether this call is the one that ended the channel. */
  boolean end(@Nullable SqlException cause) {
    Runnable action;
    lock.lock();
    try {
      if (ended) {
        return false;
      }
      ended = true;
      failure = cause;
      connection.windows.release(receiveWindow - FIRST_WINDOW_BYTES);
      action = onEnd;
      changed.signalAll();
    } finally {
      lock.unlock();
    }
    connection.forget(number);
    action.run();
    return true;
  }

  private SqlException endFailure() {
    return failure == null
        ? SqlException.interrupted()
        : new SqlException(failure.code(), failure.getMessage());
  }

  private static void checkSize(int bytes) {
    if (bytes > MAX_MESSAGE_BYTES) {
      throw new SqlException(
          ErrorCode.PACKET_TOO_LARGE,
          "A message between nodes is larger than " + MAX_MESSAGE_BYTES + " bytes");
    }
  }
}
