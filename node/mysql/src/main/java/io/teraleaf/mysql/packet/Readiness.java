package io.teraleaf.mysql.packet;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread at a time wait for a socket that does not block. It holds file descriptors from
 * the first wait until {@link #release}.
 */
final class Readiness {
  private static final System.Logger LOG = System.getLogger(Readiness.class.getName());

  private final SocketChannel channel;
  private volatile @Nullable SelectionKey key;
  private volatile boolean ended;

  Readiness(SocketChannel channel) {
    this.channel = channel;
  }

  /** Waits until the operation is possible; false after a timeout, an interrupt or the end. */
  boolean await(int operation, Duration timeout) throws IOException {
    SelectionKey current = key;
    if (current == null) {
      current = register();
    }
    try {
      current.interestOps(operation);
    } catch (CancelledKeyException _) {
      return false;
    }
    long millis = timeout.toMillis();
    long startNanos = System.nanoTime();
    long waitedMillis = 0;
    while (waitedMillis < millis && !ended && !Thread.currentThread().isInterrupted()) {
      if (current.selector().select(_ -> {}, millis - waitedMillis) > 0) {
        return true;
      }
      waitedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }
    return false;
  }

  /** Ends the current wait and all later ones; for any thread. */
  void end() {
    ended = true;
    SelectionKey current = key;
    if (current != null) {
      current.selector().wakeup();
    }
  }

  void release() {
    SelectionKey current = key;
    key = null;
    if (current != null) {
      try {
        current.selector().close();
      } catch (IOException e) {
        LOG.log(System.Logger.Level.WARNING, "Cannot close the selector of a connection", e);
      }
    }
  }

  private SelectionKey register() throws IOException {
    Selector selector = Selector.open();
    try {
      SelectionKey registered = channel.register(selector, 0);
      key = registered;
      return registered;
    } catch (IOException e) {
      selector.close();
      throw e;
    }
  }
}
