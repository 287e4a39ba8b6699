package io.teraleaf.server.workload;

import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a line for each slow statement, up to a rate. A line has the shape and no values, since
 * the readers of a log need no grants.
 */
final class SlowLines {
  static final int MAX_PER_MINUTE = 60;

  private static final long MINUTE_MICROS = TimeUnit.MINUTES.toMicros(1);

  private final Consumer<String> log;
  private long minute;
  private int written;
  private long passedOver;

  SlowLines(Consumer<String> log) {
    this.log = log;
  }

  void write(SlowStatement slow) {
    long unlogged = admit(slow.endMicros() / MINUTE_MICROS);
    if (unlogged >= 0) {
      log.accept(line(slow) + (unlogged == 0 ? "" : " not_logged_before=" + unlogged));
    }
  }

  /** How many have had no line since the last, or -1 if this gets none either. */
  private synchronized long admit(long now) {
    if (now != minute) {
      minute = now;
      written = 0;
    }
    if (written == MAX_PER_MINUTE) {
      passedOver++;
      return -1;
    }
    written++;
    long unlogged = passedOver;
    passedOver = 0;
    return unlogged;
  }

  private static String line(SlowStatement slow) {
    return String.format(
        Locale.ROOT,
        "Slow statement: seconds=%.3f user=%s database=%s connection=%d returned=%d affected=%d"
            + " error=%d digest=%s shape=%s",
        slow.nanos() / 1e9,
        quoted(slow.caller().user()),
        quoted(slow.digest().database()),
        slow.connectionId(),
        slow.rowsReturned(),
        slow.rowsAffected(),
        slow.errorCode(),
        slow.digest().hex(),
        quoted(slow.digest().text()));
  }

  /** As a JSON string, in which nothing can end the field or the line, or steer a terminal. */
  private static String quoted(@Nullable String text) {
    StringBuilder out = new StringBuilder("\"");
    for (int index = 0; text != null && index < text.length(); index++) {
      char found = text.charAt(index);
      switch (Character.getType(found)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            out.append("\\u").append(HexFormat.of().toHexDigits(found));
        default -> out.append(found == '"' || found == '\\' ? "\\" : "").append(found);
      }
    }
    return out.append('"').toString();
  }
}
