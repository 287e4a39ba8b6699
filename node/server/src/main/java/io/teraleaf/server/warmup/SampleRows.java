package io.teraleaf.server.warmup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;

/**
 * Made-up readings of sensors. Their columns differ in encoding and in the width of their codes.
 */
final class SampleRows {
  /** Enough for a scan to go to the pool's threads, and no whole number of chunks. */
  private static final int ROWS = 36_000;

  private static final int SENSORS = 700;
  private static final int SITES = 50;
  private static final int STATES = 4;
  private static final int LEVELS = 600;
  private static final int BATCH_ROWS = 5000;

  private SampleRows() {}

  static byte[] csv() {
    SplittableRandom random = new SplittableRandom(0);
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < ROWS; row++) {
      text.append(row * 7L).append(",s").append(random.nextInt(SENSORS));
      text.append(',').append(random.nextInt(SITES));
      text.append(',').append(random.nextInt(STATES));
      text.append(',').append(random.nextInt(LEVELS)).append('.').append(random.nextInt(100));
      text.append(',').append(row / BATCH_ROWS);
      text.append(",2020-01-01 ").append(10 + row / BATCH_ROWS).append(":30:00.");
      text.append(random.nextInt(1000)).append('\n');
    }
    return text.toString().getBytes(US_ASCII);
  }
}
