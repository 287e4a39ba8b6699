package io.teraleaf.server.workload;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Sums over runs of statements, with a histogram of their times. Not safe for several writers. */
public final class Figures {
  /** Four for each doubling, from about a microsecond to over an hour. */
  private static final int BUCKETS = 128;

  private static final int FIRST_POWER = 10;

  private final long[] histogram = new long[BUCKETS];
  private long calls;
  private long errors;
  private long totalNanos;
  private long minNanos = Long.MAX_VALUE;
  private long maxNanos;
  private long rowsReturned;
  private long rowsAffected;

  void add(long nanos, boolean failed, long returned, long affected) {
    histogram[bucketOf(nanos)]++;
    calls++;
    errors += failed ? 1 : 0;
    totalNanos += nanos;
    minNanos = Math.min(minNanos, nanos);
    maxNanos = Math.max(maxNanos, nanos);
    rowsReturned += returned;
    rowsAffected += affected;
  }

  void add(Figures other) {
    Arrays.setAll(histogram, bucket -> histogram[bucket] + other.histogram[bucket]);
    calls += other.calls;
    errors += other.errors;
    totalNanos += other.totalNanos;
    minNanos = Math.min(minNanos, other.minNanos);
    maxNanos = Math.max(maxNanos, other.maxNanos);
    rowsReturned += other.rowsReturned;
    rowsAffected += other.rowsAffected;
  }

  public long calls() {
    return calls;
  }

  public long errors() {
    return errors;
  }

  public long totalNanos() {
    return totalNanos;
  }

  public long meanNanos() {
    return totalNanos / calls;
  }

  public long minNanos() {
    return Math.min(minNanos, maxNanos);
  }

  public long maxNanos() {
    return maxNanos;
  }

  public long rowsReturned() {
    return rowsReturned;
  }

  public long rowsAffected() {
    return rowsAffected;
  }

  /** The time within which so many in a hundred runs ended, off by a quarter at most. */
  public long percentileNanos(int percent) {
    long rank = Math.ceilDiv(calls * percent, 100);
    for (int bucket = 0; bucket < BUCKETS - 1 && rank < calls; bucket++) {
      if (rank <= histogram[bucket]) {
        long width = startOf(bucket + 1) - startOf(bucket);
        long within = (long) ((rank - 0.5) / histogram[bucket] * width);
        return Math.clamp(startOf(bucket) + within, minNanos(), maxNanos);
      }
      rank -= histogram[bucket];
    }
    return maxNanos;
  }

  private static int bucketOf(long nanos) {
    long time = Math.max(nanos, 1L << FIRST_POWER);
    int power = Long.SIZE - 1 - Long.numberOfLeadingZeros(time);
    return Math.min(4 * (power - FIRST_POWER) + (int) ((time >> (power - 2)) & 3), BUCKETS - 1);
  }

  private static long startOf(int bucket) {
    return (4L + bucket % 4) << (bucket / 4 + FIRST_POWER - 2);
  }

  void write(ByteWriter out) {
    Arrays.stream(histogram).forEach(out::writeLongCount);
    LongStream.of(calls, errors, totalNanos, minNanos, maxNanos, rowsReturned, rowsAffected)
        .forEach(out::writeLong);
  }

  static Figures read(ByteReader in) {
    Figures read = new Figures();
    Arrays.setAll(read.histogram, _ -> in.readLongCount());
    read.calls = in.readLong();
    read.errors = in.readLong();
    read.totalNanos = in.readLong();
    read.minNanos = in.readLong();
    read.maxNanos = in.readLong();
    read.rowsReturned = in.readLong();
    read.rowsAffected = in.readLong();
    return read;
  }
}
