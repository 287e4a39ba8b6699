package io.teraleaf.execution.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.execution.load.MalformedLine.Fault;
import io.teraleaf.sql.statement.LoadFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The slow twin of the chunk reader and field decoder: a whole file, a character at a time. */
final class SimpleSplitter {
  private record Field(String text, boolean isNull, boolean isAbsent, boolean endsLine) {}

  private final String file;
  private final LoadFormat format;
  private final int fields;
  private final String fieldEnd;
  private final String lineEnd;
  private final List<String> results = new ArrayList<>();
  private int at;
  private long line;
  private boolean sawTerminator;

  SimpleSplitter(String file, LoadFormat format, int fields) {
    this.file = file;
    this.format = format;
    this.fields = fields;
    fieldEnd = new String(format.fieldTerminator(), UTF_8);
    lineEnd = new String(format.lineTerminator(), UTF_8);
  }

  /** Each row as its line and values, and then any fault. */
  List<String> split() {
    try {
      readLines();
    } catch (MalformedLine malformed) {
      results.add(line + ": " + malformed.fault);
    }
    return results;
  }

  private void startLine() {
    char lineBreak = lineEnd.endsWith("\r") ? '\r' : '\n';
    line = 1 + file.substring(0, at).chars().filter(c -> c == lineBreak).count();
  }

  private void readLines() {
    for (long left = format.ignoredLines(); left > 0 && at < file.length(); left--) {
      startLine();
      Field last;
      do {
        last = readField(false, true);
      } while (!last.endsLine());
    }
    String prefix = new String(format.linePrefix(), UTF_8);
    while (at < file.length() && file.indexOf(prefix, at) >= 0) {
      at = file.indexOf(prefix, at);
      startLine();
      at += prefix.length();
      readRow();
    }
  }

  /** Whether any line had a terminator. */
  boolean sawTerminator() {
    return sawTerminator;
  }

  private void readRow() {
    List<Field> row = new ArrayList<>();
    Field last;
    do {
      boolean enclosed = at < file.length() && file.charAt(at) == format.enclosure();
      last = readField(enclosed, row.size() >= fields - 1);
      if (row.size() < fields) {
        row.add(last);
      } else if (!last.isAbsent() || !last.endsLine()) {
        throw fault(Fault.TOO_MANY_FIELDS);
      }
    } while (!last.endsLine());
    if (row.size() == 1 && fields > 1 && last.isAbsent()) {
      return;
    }
    if (row.size() < fields && !format.trailingNullColumns()) {
      throw fault(Fault.TOO_FEW_FIELDS);
    }
    results.add(
        line
            + ": "
            + IntStream.range(0, fields)
                .mapToObj(
                    i -> i >= row.size() || row.get(i).isNull() ? "<null>" : row.get(i).text())
                .toList());
  }

  private Field readField(boolean enclosed, boolean isLast) {
    at += enclosed ? 1 : 0;
    int start = at;
    StringBuilder text = new StringBuilder();
    boolean sawLoneEnclosure = false;
    int afterLooseBreak = -1;
    while (true) {
      if (enclosed && at == file.length()) {
        throw fault(Fault.UNCLOSED_ENCLOSURE);
      }
      int current = at < file.length() ? file.charAt(at) : -2;
      int next = at + 1 < file.length() ? file.charAt(at + 1) : -2;
      boolean isEnclosure = current == format.enclosure();
      if (isEnclosure && next == current && (enclosed || current == format.escape())) {
        text.append((char) current);
        at += 2;
        continue;
      }
      if (current == format.escape() && !isEnclosure && next >= 0) {
        int letter = "0bnrtZ".indexOf(next);
        text.append(letter < 0 ? (char) next : "\0\b\n\r\t\032".charAt(letter));
        at += 2;
        continue;
      }
      if (!enclosed || isEnclosure) {
        int after = enclosed ? at + 1 : at;
        int lineEndLength = lineEndLength(after, isLast);
        if (lineEndLength >= 0 || file.startsWith(fieldEnd, after)) {
          if (!enclosed && lineEndLength >= 0 && afterLooseBreak == at && lineEnd.isBlank()) {
            throw fault(Fault.OTHER_TERMINATOR);
          }
          String raw = file.substring(start, at);
          at = after + (lineEndLength >= 0 ? lineEndLength : fieldEnd.length());
          sawTerminator |= lineEndLength > 0 && file.startsWith(lineEnd, at - lineEnd.length());
          boolean isNull = isNull(raw, text.toString(), enclosed);
          return new Field(text.toString(), isNull, !enclosed && raw.isEmpty(), lineEndLength >= 0);
        }
        sawLoneEnclosure |= enclosed;
      } else if (sawLoneEnclosure && file.startsWith(lineEnd, at)) {
        throw fault(Fault.STRAY_ENCLOSURE);
      }
      text.append((char) current);
      at++;
      afterLooseBreak = current == '\r' || current == '\n' ? at : -1;
    }
  }

  private int lineEndLength(int from, boolean isLast) {
    String rest = file.substring(from);
    if (rest.isEmpty()
        || (lineEnd.equals("\n") && (rest.equals("\r") || rest.startsWith("\r\n")))) {
      return Math.min(2, rest.length());
    }
    return rest.startsWith(lineEnd) && (isLast || !lineEnd.equals(fieldEnd))
        ? lineEnd.length()
        : -1;
  }

  private boolean isNull(String raw, String text, boolean enclosed) {
    byte[] nullText = format.nullText();
    return (format.escape() != format.enclosure() && raw.equals((char) format.escape() + "N"))
        || (!enclosed && format.enclosure() != LoadFormat.NONE && text.equals("NULL"))
        || (nullText != null
            && text.equals(new String(nullText, UTF_8))
            && (!enclosed || format.nullTextMayBeEnclosed()));
  }

  private static MalformedLine fault(Fault fault) {
    return new MalformedLine(fault, 0, 0, 0, new byte[0]);
  }
}
