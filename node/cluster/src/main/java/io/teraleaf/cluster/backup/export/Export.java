package io.teraleaf.cluster.backup.export;

import io.teraleaf.cluster.backup.format.Content;
import io.teraleaf.cluster.backup.format.Part;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One partition's rows at a snapshot. They stay readable until it is closed, whatever is merged or
 * dropped and whichever copy leads, and no timestamp need stay in use. For one thread at a time.
 */
public interface Export extends AutoCloseable {
  /** Rows in memory come first, since a rowstore keeps old versions until they have been read. */
  enum Stage {
    MEMORY,
    SEGMENTS
  }

  record Offer(long tableId, Part part) {}

  /** Null once the stage is over. The stages are taken in order. */
  @Nullable Offer next(Stage stage);

  /** Fills the target with a file of the last offer. */
  void copy(Content.Kind file, MemorySegment target);

  @Override
  void close();
}
