package io.teraleaf.execution.scan;

import org.jspecify.annotations.Nullable;

/** Tests a scan's rows against a join's keys, for one thread. While most pass, it only samples. */
final class KeyTest {
  private static final int SAMPLE_ROWS = 8192;
  private static final int CHUNKS_BETWEEN_SAMPLES = 128;

  private final WantedKeys wanted;
  private int tested;
  private int passed;
  private int chunksToWave;

  KeyTest(WantedKeys wanted) {
    this.wanted = wanted;
  }

  /** Null if the chunk is to pass untested. Otherwise {@link #note} follows the test. */
  @Nullable KeySet setFor(Chunk chunk) {
    if (chunksToWave > 0) {
      chunksToWave--;
      return null;
    }
    KeySet set = wanted.forRows(chunk.selected());
    tested += set == null ? 0 : chunk.selected();
    return set;
  }

  void note(Chunk chunk) {
    passed += chunk.selected();
    if (tested >= SAMPLE_ROWS) {
      chunksToWave = passed > tested - tested / 4 ? CHUNKS_BETWEEN_SAMPLES : 0;
      tested = 0;
      passed = 0;
    }
  }
}
