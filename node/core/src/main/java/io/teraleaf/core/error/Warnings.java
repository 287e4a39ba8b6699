package io.teraleaf.core.error;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The notes and warnings of one statement. Safe for use by many threads. */
public final class Warnings {
  /** Entries beyond this many are counted but not kept. */
  public static final int MAX_KEPT = 1024;

  public enum Level {
    NOTE,
    WARNING,
    ERROR
  }

  public record Entry(Level level, ErrorCode code, String message, @Nullable Signal signal) {
    public Entry(Level level, ErrorCode code, String message) {
      this(level, code, message, null);
    }

    public int number() {
      return signal == null ? code.number() : signal.number();
    }

    public String sqlState() {
      return signal == null ? code.sqlState() : signal.sqlState();
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private long count;

  public void warn(ErrorCode code, String message) {
    add(new Entry(Level.WARNING, code, message));
  }

  public void note(ErrorCode code, String message) {
    add(new Entry(Level.NOTE, code, message));
  }

  public synchronized void add(Entry entry) {
    count++;
    if (entries.size() < MAX_KEPT) {
      entries.add(entry);
    }
  }

  /** Adds what another node collected: {@code total} warnings, of which it kept {@code kept}. */
  public synchronized void addAll(List<Entry> kept, long total) {
    kept.forEach(this::add);
    count += total - kept.size();
  }

  /** For a statement that is tried again. */
  public synchronized void clear() {
    entries.clear();
    count = 0;
  }

  public synchronized long count() {
    return count;
  }

  public synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }
}
