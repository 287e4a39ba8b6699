package io.teraleaf.server.metrics;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A figure that may be slow to get, or never come, without holding up a whole scrape. */
public final class Unhurried<T> {
  private final Supplier<T> source;
  private final Duration patience;
  private volatile T latest;
  private @Nullable Thread asking;

  public Unhurried(Supplier<T> source, T initial, Duration patience) {
    this.source = source;
    this.patience = patience;
    latest = initial;
  }

  /** A fresh answer if it comes in time, and otherwise the last one. */
  public T get() {
    try {
      var _ = ask().join(patience);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return latest;
  }

  /** One question at a time, however many scrapes meet a source that hangs. */
  private synchronized Thread ask() {
    if (asking == null || !asking.isAlive()) {
      asking = Thread.ofVirtual().name("metrics").start(() -> latest = source.get());
    }
    return asking;
  }
}
