package io.teraleaf.storage.table;

/**
 * An address names one version of one row of a table within a partition: a container, and a
 * position in it. A flush or merge gives a row a new address, and none is ever used again.
 */
public final class Addresses {
  /** Stands for a version that has been deleted, or whose whereabouts are no longer known. */
  public static final long GONE = -1;

  public static final int POSITION_BITS = 20;
  public static final int MAX_POSITIONS = 1 << POSITION_BITS;
  private static final int KIND_SHIFT = 40;

  private Addresses() {}

  public static long of(long container, int position) {
    return container << POSITION_BITS | position;
  }

  public static long container(long address) {
    return address >>> POSITION_BITS;
  }

  public static int position(long address) {
    return (int) address & (MAX_POSITIONS - 1);
  }

  public static long ofSegment(SegmentFile file) {
    return file.description().id();
  }

  /** A container of committed rows in memory, by a number that its table gives it. */
  public static long ofMemory(long number) {
    return 1L << KIND_SHIFT | number;
  }

  /** A container of uncommitted rows in memory, by a number that their transaction gives it. */
  public static long ofUncommitted(long number) {
    return 2L << KIND_SHIFT | number;
  }
}
