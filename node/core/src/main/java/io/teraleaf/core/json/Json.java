package io.teraleaf.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.BytesVector;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A JSON value: a view of text in normal form. That is how MySQL prints one: a space after each
 * comma and colon and nowhere else, only the necessary escapes, and an object's keys once each, the
 * shorter first and then by their bytes. Nothing here checks that form.
 */
public final class Json {
  public static final int MAX_DEPTH = 100;

  /** The bytes of the comma or colon, and its space, between two values. */
  public static final int SEPARATOR_BYTES = 2;

  public static final Json NULL = of("null");

  /** In the order in which values of different kinds compare. */
  public enum Kind {
    NULL,
    NUMBER,
    STRING,
    OBJECT,
    ARRAY,
    BOOLEAN
  }

  private final byte[] data;
  private final int from;
  private final int to;

  public Json(byte[] data, int from, int to) {
    this.data = data;
    this.from = from;
    this.to = to;
  }

  public static Json of(String normalForm) {
    byte[] bytes = normalForm.getBytes(UTF_8);
    return new Json(bytes, 0, bytes.length);
  }

  public static Json of(BytesVector documents, int row) {
    return new Json(documents.data(), documents.starts()[row], documents.ends()[row]);
  }

  /** All that has been written, until more is. */
  public static Json of(ByteWriter text) {
    return new Json(text.array(), 0, text.size());
  }

  public static SqlException tooDeep() {
    return new SqlException(
        ErrorCode.JSON_TOO_DEEP, "The JSON document exceeds the maximum depth of " + MAX_DEPTH);
  }

  public byte[] data() {
    return data;
  }

  public int from() {
    return from;
  }

  public int to() {
    return to;
  }

  public int length() {
    return to - from;
  }

  public Kind kind() {
    return switch (data[from]) {
      case '{' -> Kind.OBJECT;
      case '[' -> Kind.ARRAY;
      case '"' -> Kind.STRING;
      case 'n' -> Kind.NULL;
      case 't', 'f' -> Kind.BOOLEAN;
      default -> Kind.NUMBER;
    };
  }

  public boolean isObject() {
    return data[from] == '{';
  }

  public boolean isArray() {
    return data[from] == '[';
  }

  public boolean isContainer() {
    return isObject() || isArray();
  }

  public boolean isTrue() {
    return data[from] == 't';
  }

  public BigDecimal number() {
    return new BigDecimal(toString());
  }

  /** The elements of an array or the members of an object; a scalar has none. */
  public Children children() {
    return new Children();
  }

  /** How many children it has. */
  public int size() {
    int size = 0;
    for (Children children = children(); children.next(); ) {
      size++;
    }
    return size;
  }

  /** The value of an object's member, by its key as a JSON string. */
  public @Nullable Json member(Json key) {
    for (Children members = children(); isObject() && members.next(); ) {
      if (Arrays.equals(
          data, members.start, members.valueFrom - SEPARATOR_BYTES, key.data, key.from, key.to)) {
        return members.value();
      }
    }
    return null;
  }

  /** How many arrays and objects lie within one another, at the most. */
  public int nesting() {
    int deepest = 0;
    int depth = 0;
    int at = from;
    while (at < to) {
      byte next = data[at];
      depth += step(next);
      deepest = Math.max(deepest, depth);
      at = next == '"' ? JsonStrings.end(data, at) : at + 1;
    }
    return deepest;
  }

  public void writeTo(ByteWriter out) {
    out.writeRaw(data, from, length());
  }

  /** Writes the characters of a string, and the text of anything else. */
  public void writeUnquoted(ByteWriter out) {
    if (kind() == Kind.STRING) {
      JsonStrings.unquote(out, data, from, to);
    } else {
      writeTo(out);
    }
  }

  @Override
  public String toString() {
    return new String(data, from, length(), UTF_8);
  }

  private static int step(byte character) {
    return switch (character) {
      case '[', '{' -> 1;
      case ']', '}' -> -1;
      default -> 0;
    };
  }

  /** A cursor, which starts before the first child. */
  public final class Children {
    private int start;
    private int valueFrom;

    /** As if a child had ended one separator before the first. */
    private int end = isContainer() ? from + 1 - SEPARATOR_BYTES : to;

    private Children() {}

    public boolean next() {
      if (end + SEPARATOR_BYTES >= to - 1) {
        return false;
      }
      start = end + SEPARATOR_BYTES;
      valueFrom = isObject() ? JsonStrings.end(data, start) + SEPARATOR_BYTES : start;
      end = endOfValue();
      return true;
    }

    private int endOfValue() {
      int depth = 0;
      int at = valueFrom;
      while (at < to - 1 && (depth > 0 || data[at] != ',')) {
        depth += step(data[at]);
        at = data[at] == '"' ? JsonStrings.end(data, at) : at + 1;
      }
      return at;
    }

    /** Where the child begins; a member, with its key. */
    public int start() {
      return start;
    }

    public int end() {
      return end;
    }

    public Json key() {
      return new Json(data, start, valueFrom - SEPARATOR_BYTES);
    }

    public Json value() {
      return new Json(data, valueFrom, end);
    }
  }
}
