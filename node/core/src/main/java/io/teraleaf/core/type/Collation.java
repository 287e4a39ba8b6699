package io.teraleaf.core.type;

import java.util.Arrays;

/** An order and equality of strings. None pads with spaces. Ranges are {@code [from, to)}. */
public enum Collation {
  BINARY("binary", 63),
  UTF8MB4_BIN("utf8mb4_bin", 46),
  /** Ignores case and accents, by the primary weights of Unicode 9.0. */
  UTF8MB4_0900_AI_CI("utf8mb4_0900_ai_ci", 255);

  public static final Collation DEFAULT = UTF8MB4_0900_AI_CI;

  private final String sqlName;
  private final int id;

  Collation(String sqlName, int id) {
    this.sqlName = sqlName;
    this.id = id;
  }

  public String sqlName() {
    return sqlName;
  }

  /** MySQL's number for this collation. */
  public int id() {
    return id;
  }

  public static Collation ofId(int id) {
    return Arrays.stream(values())
        .filter(collation -> collation.id == id)
        .findAny()
        .orElseThrow(() -> new IllegalArgumentException("unknown collation " + id));
  }

  /** Whether equal strings always have equal bytes. */
  public boolean isExact() {
    return this != UTF8MB4_0900_AI_CI;
  }

  public int compare(byte[] left, byte[] right) {
    return compare(left, 0, left.length, right, 0, right.length);
  }

  public int compare(
      byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    return isExact()
        ? Arrays.compareUnsigned(left, leftFrom, leftTo, right, rightFrom, rightTo)
        : PrimaryWeights.compare(left, leftFrom, leftTo, right, rightFrom, rightTo);
  }

  /** A hash that equal strings share. It places rows, so it is the same in every release. */
  public long hash(byte[] data, int from, int to) {
    return isExact() ? Hashes.ofBytes(data, from, to) : PrimaryWeights.hash(data, from, to);
  }

  /** Bytes whose unsigned order is this collation's order. */
  public byte[] sortKey(byte[] data, int from, int to) {
    return isExact() ? Arrays.copyOfRange(data, from, to) : PrimaryWeights.sortKey(data, from, to);
  }
}
