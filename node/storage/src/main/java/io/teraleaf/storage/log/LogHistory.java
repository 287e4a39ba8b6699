package io.teraleaf.storage.log;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Which epochs wrote a log, the deleted part too.
 *
 * @param spans the last record of each recent epoch, oldest first
 */
public record LogHistory(List<LogEnd> spans) {
  public static final LogHistory EMPTY = new LogHistory(List.of(new LogEnd(0, 0)));

  private static final int MAX_EPOCHS = 64;

  public LogEnd end() {
    return spans.getLast();
  }

  /**
   * Whether a log with that end is the start of this one. False if that is too long ago to tell.
   */
  public boolean continues(LogEnd other) {
    return spans.stream()
        .anyMatch(span -> span.epoch() == other.epoch() && span.sequence() >= other.sequence());
  }

  LogHistory plus(LogRecord record) {
    int kept = end().epoch() == record.epoch() ? spans.size() - 1 : spans.size();
    List<LogEnd> next = new ArrayList<>(spans.subList(kept < MAX_EPOCHS ? 0 : 1, kept));
    next.add(new LogEnd(record.epoch(), record.sequence()));
    return new LogHistory(next);
  }

  LogHistory plus(List<LogRecord> records) {
    LogHistory next = this;
    for (int index = 0; index < records.size(); index++) {
      LogRecord record = records.get(index);
      if (index == records.size() - 1 || records.get(index + 1).epoch() != record.epoch()) {
        next = next.plus(record);
      }
    }
    return next;
  }

  public void write(ByteWriter out) {
    out.writeList(spans, (_, span) -> span.write(out));
  }

  public static LogHistory read(ByteReader in) {
    return new LogHistory(in.readList(LogEnd::read));
  }
}
