package io.teraleaf.client.script;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * The bytes of a stream, with a view of the next few. It waits only for those that are asked for.
 */
final class Lookahead {
  static final int END = -1;
  static final int MAX_DISTANCE = 1 << 16;

  private final InputStream input;
  private final byte[] buffer = new byte[MAX_DISTANCE];
  private int position;
  private int limit;
  private boolean ended;
  private long line = 1;

  Lookahead(InputStream input) {
    this.input = input;
  }

  /** The line of the next byte. */
  long line() {
    return line;
  }

  int peek(int distance) throws IOException {
    while (position + distance >= limit) {
      if (ended) {
        return END;
      }
      System.arraycopy(buffer, position, buffer, 0, limit - position);
      limit -= position;
      position = 0;
      int count = input.read(buffer, limit, buffer.length - limit);
      ended = count < 0;
      limit += Math.max(count, 0);
    }
    return buffer[position + distance] & 0xFF;
  }

  int take() throws IOException {
    int next = peek(0);
    position += next == END ? 0 : 1;
    line += next == '\n' ? 1 : 0;
    return next;
  }

  void skip(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      take();
    }
  }

  boolean startsWith(byte[] bytes) throws IOException {
    for (int i = 0; i < bytes.length; i++) {
      if (peek(i) != (bytes[i] & 0xFF)) {
        return false;
      }
    }
    return true;
  }

  /** The next bytes, for as long as they pass a test and at most so many. None is taken. */
  byte[] peekWhile(IntPredicate test, int maxBytes) throws IOException {
    int length = 0;
    while (length < maxBytes && peek(length) != END && test.test(peek(length))) {
      length++;
    }
    return Arrays.copyOfRange(buffer, position, position + length);
  }
}
