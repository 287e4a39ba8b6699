package io.teraleaf.execution.load;

import io.teraleaf.execution.load.MalformedLine.Fault;
import io.teraleaf.sql.statement.LoadFormat;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds the fields of a file's lines by MySQL's rules. It is shown the file one window at a time
 * and takes whole lines only; the next window starts with what it left. It changes no byte.
 */
final class LineSplitter {
  /** The room that a window's array needs after its last byte. */
  static final int PADDING_BYTES = 1 + Stops.OVERREAD_BYTES;

  private static final int SAMPLE_BYTES = 4096;
  private static final int INCOMPLETE = -1;

  private final int fields;
  private final byte[] fieldTerminator;
  private final byte[] lineTerminator;
  private final byte[] prefix;
  private final int enclosure;
  private final int escape;
  private final boolean trailingNulls;
  private final boolean sameTerminators;

  /** With the line terminator {@code \n}, a {@code \r} just before it belongs to it. */
  private final boolean takesCrLf;

  /** Then another break just before the terminator is no data, but a sign of a wrong terminator. */
  private final boolean endsLinesWithBreak;

  /** What an editor counts lines by. */
  private final byte lineBreak;

  /** The field terminator if that one byte can mean nothing else, or else no byte's value. */
  private final int simpleTerminator;

  private final Stops stops;

  private long linesToIgnore;
  private long line = 1;
  private long rows;
  private long terminatedLines;
  private long crLfLines;

  private byte[] data = {};
  private int position;
  private int limit;
  private boolean endOfFile;

  /** A stop at or after this needs bytes of the next window to be understood. */
  private int undecidedFrom;

  // What is known of the line being read, and of its latest field.
  private int lineBreaks;
  private int fieldEnd;
  private byte fieldFlags;
  private boolean lineEnded;
  private boolean endedWithCrLf;
  private boolean endedWithFile;
  private int lineFlags;

  LineSplitter(LoadFormat format, int fields) {
    this.fields = fields;
    fieldTerminator = format.fieldTerminator();
    lineTerminator = format.lineTerminator();
    prefix = format.linePrefix();
    enclosure = format.enclosure();
    escape = format.escape();
    trailingNulls = format.trailingNullColumns();
    linesToIgnore = format.ignoredLines();
    sameTerminators = Arrays.equals(fieldTerminator, lineTerminator);
    takesCrLf = lineTerminator.length == 1 && lineTerminator[0] == '\n';
    lineBreak = (byte) (lineTerminator[lineTerminator.length - 1] == '\r' ? '\r' : '\n');
    endsLinesWithBreak = isBreak(lineTerminator[0]);
    int first = fieldTerminator[0] & 0xFF;
    boolean simple =
        fieldTerminator.length == 1
            && fieldTerminator[0] != lineTerminator[0]
            && first != lineBreak
            && first != escape
            && first != enclosure;
    simpleTerminator = simple ? first : LoadFormat.NONE;
    stops =
        new Stops(
            first,
            lineTerminator[0],
            lineBreak,
            escape == LoadFormat.NONE ? lineBreak : escape,
            enclosure == LoadFormat.NONE ? lineBreak : enclosure);
  }

  /** Moves on to {@code window[0, to)}, after which lie {@link #PADDING_BYTES} spare bytes. */
  void show(byte[] window, int to, boolean last) {
    data = window;
    position = 0;
    limit = to;
    endOfFile = last;
    int lookAhead = 2 + Math.max(fieldTerminator.length, lineTerminator.length);
    undecidedFrom = last ? Integer.MAX_VALUE : to - lookAhead;
    window[to] = lineBreak;
    stops.mark(window, to + 1);
  }

  /** Where the bytes start that it has not taken. */
  int position() {
    return position;
  }

  long rows() {
    return rows;
  }

  /** Whether some lines ended in {@code \r\n} and others in {@code \n}. */
  boolean sawMixedEndings() {
    return crLfLines > 0 && crLfLines < terminatedLines;
  }

  /** Adds rows until the chunk is full or no whole line is left; rows before a fault stay. */
  void split(Chunk chunk) {
    boolean mayBePlain =
        takesCrLf && prefix.length == 0 && simpleTerminator != LoadFormat.NONE && escape != '\n';
    while (!chunk.isFull() && position < limit) {
      if (mayBePlain && linesToIgnore == 0 && readPlainLines(chunk)) {
        continue;
      }
      lineBreaks = 0;
      lineFlags = 0;
      int next = linesToIgnore > 0 ? ignoreLine() : readLine(chunk);
      if (next == INCOMPLETE) {
        return;
      }
      position = next;
      line += lineBreaks;
      terminatedLines += endedWithFile ? 0 : 1;
      crLfLines += endedWithCrLf && !endedWithFile ? 1 : 0;
    }
  }

  /** The usual case: lines whose only stops are their terminators. Tells whether it read any. */
  private boolean readPlainLines(Chunk chunk) {
    byte[] bytes = data;
    int[][] starts = chunk.starts;
    int[][] ends = chunk.ends;
    int last = fields - 1;
    byte terminator = (byte) simpleTerminator;
    int firstRow = chunk.rows;
    int row = firstRow;
    int lineStart = position;
    int withCr = 0;
    for (; row < chunk.lines.length; row++) {
      int at = lineStart;
      int stop = stops.next(at);
      int field = 0;
      for (; field < last && bytes[stop] == terminator; field++) {
        starts[field][row] = at;
        ends[field][row] = stop;
        at = stop + 1;
        stop = stops.next(at);
      }
      if (field < last || bytes[stop] != '\n' || stop == limit) {
        break;
      }
      int cr = stop > at && bytes[stop - 1] == '\r' ? 1 : 0;
      if (stop - cr > at && bytes[stop - cr - 1] == '\r') {
        break;
      }
      starts[last][row] = at;
      ends[last][row] = stop - cr;
      withCr += cr;
      chunk.lines[row] = line + row - firstRow;
      lineStart = stop + 1;
    }
    int count = row - firstRow;
    chunk.rows = row;
    position = lineStart;
    line += count;
    rows += count;
    terminatedLines += count;
    crLfLines += withCr;
    return count > 0;
  }

  /** As in MySQL, enclosures mean nothing in an ignored line. */
  private int ignoreLine() {
    int at = position;
    do {
      at = finishPlainField(at, stops.next(at), true);
    } while (at != INCOMPLETE && !lineEnded);
    if (at != INCOMPLETE) {
      checkTerminatorIsUsed();
      linesToIgnore--;
    }
    return at;
  }

  private int readLine(Chunk chunk) {
    int at = prefix.length == 0 ? position : skipToPrefix();
    if (at == INCOMPLETE) {
      return INCOMPLETE;
    }
    int row = chunk.rows;
    int field = 0;
    int start;
    do {
      start = at;
      if ((data[at] & 0xFF) == enclosure && at < limit) {
        at = readEnclosedField(++start, field);
      } else {
        int stop = stops.next(at);
        if ((data[stop] & 0xFF) == simpleTerminator && stop < undecidedFrom && field < fields) {
          chunk.starts[field][row] = start;
          chunk.ends[field++][row] = stop;
          at = stop + 1;
          lineEnded = false;
          continue;
        }
        at = finishPlainField(start, stop, field >= fields - 1);
      }
      if (at == INCOMPLETE) {
        return INCOMPLETE;
      }
      if (field < fields) {
        chunk.starts[field][row] = start;
        chunk.ends[field][row] = fieldEnd;
        chunk.flags[field][row] = fieldFlags;
        lineFlags |= fieldFlags;
      } else if (!lineEnded || fieldEnd > start || fieldFlags != 0) {
        // MySQL lets a line end with one more field terminator.
        throw fault(Fault.TOO_MANY_FIELDS, field);
      }
      field++;
    } while (!lineEnded);
    checkTerminatorIsUsed();
    if (field < fields) {
      if (field == 1 && fieldEnd == start && fieldFlags == 0) {
        return at;
      }
      fillMissing(chunk, field);
    }
    chunk.lines[chunk.rows++] = line;
    rows++;
    return at;
  }

  private void fillMissing(Chunk chunk, int firstMissing) {
    if (!trailingNulls) {
      throw fault(Fault.TOO_FEW_FIELDS, firstMissing);
    }
    for (int field = firstMissing; field < fields; field++) {
      chunk.flags[field][chunk.rows] = Chunk.MISSING;
    }
  }

  /** A file that seems to be one line, yet has line breaks, was given the wrong terminator. */
  private void checkTerminatorIsUsed() {
    if (!endedWithFile
        || terminatedLines > 0
        || lineFlags != 0
        || hasBreak(fieldTerminator, 0, fieldTerminator.length)) {
      return;
    }
    // A terminator that never occurs is also a way to load a whole file as one value.
    boolean expectsLines = linesToIgnore > 0 || hasBreak(lineTerminator, 0, lineTerminator.length);
    if (expectsLines && hasBreak(data, position, fieldEnd)) {
      throw fault(Fault.OTHER_TERMINATOR, 0);
    }
  }

  private static boolean hasBreak(byte[] bytes, int from, int to) {
    return IntStream.range(from, to).anyMatch(at -> isBreak(bytes[at]));
  }

  private static boolean isBreak(byte value) {
    return value == '\n' || value == '\r';
  }

  /** Gives up all before the next prefix, whole lines too, and gives the place after it. */
  private int skipToPrefix() {
    int end = endOfFile ? limit : limit - prefix.length;
    for (; position < end; position++) {
      if (matches(position, prefix)) {
        lineBreaks = countBreaks(position, position + prefix.length);
        return position + prefix.length;
      }
      line += data[position] == lineBreak ? 1 : 0;
    }
    return INCOMPLETE;
  }

  /** Gives the place after the field's terminator. */
  private int finishPlainField(int start, int firstStop, boolean isLast) {
    fieldFlags = 0;
    int literalFrom = start;
    for (int stop = firstStop; stop < undecidedFrom; ) {
      int next;
      if (isEscapeAt(stop)) {
        fieldFlags = Chunk.ESCAPED;
        lineBreaks += data[stop + 1] == lineBreak ? 1 : 0;
        next = stop + 2;
        literalFrom = next;
      } else if ((next = readTerminator(stop, isLast)) != INCOMPLETE) {
        endedWithCrLf = takesCrLf && lineEnded && stop > literalFrom && data[stop - 1] == '\r';
        fieldEnd = endedWithCrLf ? stop - 1 : stop;
        if (lineEnded
            && endsLinesWithBreak
            && fieldEnd > literalFrom
            && isBreak(data[fieldEnd - 1])) {
          throw fault(Fault.OTHER_TERMINATOR, 0);
        }

        return next;
      } else {
        lineBreaks += data[stop] == lineBreak ? 1 : 0;
        next = stop + 1;
      }
      stop = stops.next(next);
    }
    return INCOMPLETE;
  }

  /** An enclosure closes its field only just before a terminator; elsewhere it is text. */
  private int readEnclosedField(int start, int field) {
    fieldFlags = Chunk.ENCLOSED;
    boolean hasLoneEnclosure = false;
    for (int at = start; ; ) {
      int stop = stops.next(at);
      if (stop >= undecidedFrom) {
        return INCOMPLETE;
      }
      if (stop == limit) {
        throw fault(Fault.UNCLOSED_ENCLOSURE, field);
      }
      at = stop + 1;
      boolean isEnclosure = (data[stop] & 0xFF) == enclosure;
      if (isEscapeAt(stop) || (isEnclosure && at < limit && data[at] == data[stop])) {
        fieldFlags |= Chunk.ESCAPED;
        lineBreaks += data[at++] == lineBreak ? 1 : 0;
      } else if (isEnclosure) {
        endedWithCrLf = takesCrLf && data[at] == '\r' && data[at + 1] == '\n';
        int next = readTerminator(endedWithCrLf ? at + 1 : at, field >= fields - 1);
        if (next != INCOMPLETE) {
          fieldEnd = stop;
          return next;
        }
        hasLoneEnclosure = true;
      } else if (hasLoneEnclosure && matches(stop, lineTerminator)) {
        throw fault(Fault.STRAY_ENCLOSURE, field);
      } else {
        lineBreaks += data[stop] == lineBreak ? 1 : 0;
      }
    }
  }

  /** When the enclosure is the escape character too, it escapes only itself. */
  private boolean isEscapeAt(int at) {
    return (data[at] & 0xFF) == escape
        && at + 1 < limit
        && (escape != enclosure || data[at + 1] == data[at]);
  }

  /** Gives the place after the terminator that starts here, if one does. */
  private int readTerminator(int at, boolean isLast) {
    endedWithFile = at == limit;
    if (endedWithFile) {
      lineEnded = true;
      return at;
    }
    lineEnded = matches(at, lineTerminator) && (isLast || !sameTerminators);
    if (!lineEnded && !matches(at, fieldTerminator)) {
      return INCOMPLETE;
    }
    int next = at + (lineEnded ? lineTerminator : fieldTerminator).length;
    lineBreaks += countBreaks(at, next);
    return next;
  }

  private boolean matches(int at, byte[] text) {
    return data[at] == text[0]
        && (text.length == 1
            || (at + text.length <= limit
                && Arrays.equals(data, at, at + text.length, text, 0, text.length)));
  }

  private int countBreaks(int from, int to) {
    int count = data[from] == lineBreak ? 1 : 0;
    for (int at = from + 1; at < to; at++) {
      count += data[at] == lineBreak ? 1 : 0;
    }
    return count;
  }

  /** A fault of the line that it has yet to take. */
  MalformedLine fault(Fault fault, int field) {
    byte[] sample = Arrays.copyOfRange(data, position, Math.min(limit, position + SAMPLE_BYTES));
    return new MalformedLine(fault, line, rows + 1, field, sample);
  }
}
