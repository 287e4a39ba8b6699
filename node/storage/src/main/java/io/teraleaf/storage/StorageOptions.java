package io.teraleaf.storage;

import io.teraleaf.storage.segment.Segment;
import java.time.Duration;

/**
 * The thresholds of an engine. Bytes of rows are counted as in memory, before encoding.
 *
 * @param segmentRows the most rows of a segment
 * @param segmentBytes a segment of wide rows ends at this size, or at an eighth of the budget
 * @param bufferRows a table's buffer is flushed at this many rows
 * @param bufferBytes or at this size
 * @param logBytes a partition takes a checkpoint when its log has grown by this much
 * @param waitLimit how long a reader waits for an undecided commit, and a writer for memory
 * @param quietPeriod how long after the last bulk write full-size runs may be merged
 * @param background false leaves all upkeep to {@link Partition#maintain()}, for seeded tests
 */
public record StorageOptions(
    int segmentRows,
    long segmentBytes,
    int bufferRows,
    long bufferBytes,
    long logBytes,
    Duration waitLimit,
    Duration quietPeriod,
    boolean background) {
  public static final StorageOptions DEFAULT =
      new StorageOptions(
          Segment.MAX_ROWS,
          128L << 20,
          65_536,
          16L << 20,
          64L << 20,
          Duration.ofSeconds(30),
          Duration.ofSeconds(60),
          true);

  public StorageOptions {
    if (segmentRows < 1 || segmentRows > Segment.MAX_ROWS) {
      throw new IllegalArgumentException(
          "A segment holds from 1 to " + Segment.MAX_ROWS + " rows, not " + segmentRows);
    }
    if (bufferRows < 1) {
      throw new IllegalArgumentException("A buffer holds at least 1 row, not " + bufferRows);
    }
  }

  public StorageOptions withRows(int newSegmentRows, int newBufferRows) {
    return new StorageOptions(
        newSegmentRows,
        segmentBytes,
        newBufferRows,
        bufferBytes,
        logBytes,
        waitLimit,
        quietPeriod,
        background);
  }

  public StorageOptions withBytes(long newSegmentBytes, long newBufferBytes, long newLogBytes) {
    return new StorageOptions(
        segmentRows,
        newSegmentBytes,
        bufferRows,
        newBufferBytes,
        newLogBytes,
        waitLimit,
        quietPeriod,
        background);
  }

  public StorageOptions withTimes(Duration newWaitLimit, Duration newQuietPeriod) {
    return new StorageOptions(
        segmentRows,
        segmentBytes,
        bufferRows,
        bufferBytes,
        logBytes,
        newWaitLimit,
        newQuietPeriod,
        background);
  }

  public StorageOptions withoutBackground() {
    return new StorageOptions(
        segmentRows,
        segmentBytes,
        bufferRows,
        bufferBytes,
        logBytes,
        waitLimit,
        quietPeriod,
        false);
  }
}
