package io.teraleaf.execution.function.call;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;

/** The strings of one result, within the limit for each and the statement's memory for all. */
public final class TextBuilder {
  public static final int MAX_STRING_BYTES = 64 << 20;

  private final Workspace workspace;
  private final ByteWriter bytes = new ByteWriter();
  private int start;
  private boolean tooLong;

  TextBuilder(Workspace workspace) {
    this.workspace = workspace;
  }

  int startString() {
    start = bytes.size();
    tooLong = false;
    return start;
  }

  int endString() {
    if (tooLong) {
      bytes.truncate(start);
    }
    return bytes.size();
  }

  byte[] data() {
    return bytes.array();
  }

  /** Whether the current string has passed the limit, after which appending does nothing. */
  public boolean isTooLong() {
    return tooLong;
  }

  public void append(int oneByte) {
    if (admit(1)) {
      bytes.writeByte(oneByte);
    }
  }

  public void append(byte[] source, int from, int to) {
    if (admit(to - from)) {
      bytes.writeRaw(source, from, to - from);
    }
  }

  public void append(BytesVector strings, int row) {
    append(strings.data(), strings.starts()[row], strings.ends()[row]);
  }

  public void append(ByteWriter written) {
    append(written.array(), 0, written.size());
  }

  public void appendCodePoint(int codePoint) {
    if (codePoint < 0x80) {
      append(codePoint);
      return;
    }
    int following = 1 + (codePoint >= 0x800 ? 1 : 0) + (codePoint >= 0x1_0000 ? 1 : 0);
    append((0xFF80 >> following) | (codePoint >> (6 * following)));
    for (int i = following - 1; i >= 0; i--) {
      append(0x80 | ((codePoint >> (6 * i)) & 0x3F));
    }
  }

  public void appendAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      append(text.charAt(i));
    }
  }

  /** Appends a number that is not negative, with leading zeros up to the width. */
  public void appendDigits(long number, int width) {
    if (number >= 10 || width > 1) {
      appendDigits(number / 10, width - 1);
    }
    append('0' + (int) (number % 10));
  }

  public void appendRepeated(byte[] source, int from, int to, long times) {
    int length = to - from;
    long total = length * Math.clamp(times, 0, MAX_STRING_BYTES + 1L);
    if (total > 0 && admit(total)) {
      int offset = bytes.extend((int) total);
      byte[] target = bytes.array();
      System.arraycopy(source, from, target, offset, length);
      for (int done = length; done < total; done *= 2) {
        System.arraycopy(target, offset, target, offset + done, (int) Math.min(done, total - done));
      }
    }
  }

  /** Appends a value as MySQL prints it; for types whose text is short. */
  public void appendValue(SqlType type, ColumnVector values, int row) {
    int before = bytes.size();
    ValueText.appendShown(bytes, type, values, row);
    workspace.chargeGrowing(bytes.size() - before);
  }

  private boolean admit(long length) {
    tooLong |= bytes.size() - start + length > MAX_STRING_BYTES;
    if (tooLong) {
      return false;
    }
    if (bytes.size() + length > VectorBuilder.MAX_DATA_BYTES) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "The strings of one batch exceed the limit of "
              + VectorBuilder.MAX_DATA_BYTES
              + " bytes");
    }
    workspace.chargeGrowing(length);
    return true;
  }
}
