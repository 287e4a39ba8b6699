package io.teraleaf.client.source;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads Thrift's compact protocol, in which Parquet describes itself. It keeps numbers, lists and
 * structures, passes over all else, and believes no length that the file cannot hold.
 */
final class Thrift {
  private static final int MAX_DEPTH = 32;
  private static final int LONG_LIST = 15;

  private static final int TRUE = 1;
  private static final int FALSE = 2;
  private static final int BYTE = 3;
  private static final int SHORT = 4;
  private static final int INT = 5;
  private static final int LONG = 6;
  private static final int DOUBLE = 7;
  private static final int BINARY = 8;
  private static final int LIST = 9;
  private static final int STRUCT = 12;

  /** Fields by their numbers. One that is absent, or of another type, reads as zero or empty. */
  record Struct(Map<Long, Object> fields) {
    private static final Struct EMPTY = new Struct(Map.of());

    long number(long field) {
      return fields.get(field) instanceof Long number ? number : 0;
    }

    Struct struct(long field) {
      return fields.get(field) instanceof Struct struct ? struct : EMPTY;
    }

    List<Struct> structs(long field) {
      return fields.get(field) instanceof List<?> list
          ? list.stream().filter(Struct.class::isInstance).map(Struct.class::cast).toList()
          : List.of();
    }
  }

  private final MemorySegment file;
  private long position;

  Thrift(MemorySegment file, long position) throws IOException {
    this.file = file;
    skip(position);
  }

  /** Gives the length back. */
  long skip(long length) throws IOException {
    position += within(length);
    return length;
  }

  Struct struct() throws IOException {
    return struct(0);
  }

  private Struct struct(int depth) throws IOException {
    Map<Long, Object> fields = new HashMap<>();
    long field = 0;
    for (int header = nextByte(); header != 0; header = nextByte()) {
      field = header >> 4 == 0 ? signed() : field + (header >> 4);
      int type = header & 0xF;
      if (type != TRUE && type != FALSE && fields.put(field, value(type, depth + 1)) != null) {
        throw new IOException("a field comes twice");
      }
    }
    return new Struct(fields);
  }

  private Object value(int type, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new IOException("its description is nested too deep");
    }
    return switch (type) {
      case TRUE, FALSE, BYTE -> (long) nextByte();
      case SHORT, INT, LONG -> signed();
      case DOUBLE -> skip(Double.BYTES);
      case BINARY -> skip(unsigned());
      case LIST -> list(depth);
      case STRUCT -> struct(depth);
      default -> throw new IOException("a field has the unknown type " + type);
    };
  }

  private List<Object> list(int depth) throws IOException {
    int header = nextByte();
    List<Object> items = new ArrayList<>();
    for (long left = within(header >> 4 == LONG_LIST ? unsigned() : header >> 4);
        left > 0;
        left--) {
      items.add(value(header & 0xF, depth + 1));
    }
    return items;
  }

  private long signed() throws IOException {
    long zigzag = unsigned();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  private long unsigned() throws IOException {
    long number = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int part = nextByte();
      number |= (long) (part & 0x7F) << shift;
      if (part < 0x80) {
        return number;
      }
    }
    throw new IOException("a number has more than 64 bits");
  }

  private int nextByte() throws IOException {
    within(1);
    return file.get(ValueLayout.JAVA_BYTE, position++) & 0xFF;
  }

  private long within(long length) throws IOException {
    if (length < 0 || length > file.byteSize() - position) {
      throw new IOException("a part of it lies beyond its end");
    }
    return length;
  }
}
