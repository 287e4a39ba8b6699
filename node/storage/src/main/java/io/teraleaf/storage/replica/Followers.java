package io.teraleaf.storage.replica;

import io.teraleaf.storage.log.LogShipping;
import io.teraleaf.storage.table.SegmentFolder;

/** The other copies of a partition, as its primary sees them during one epoch. */
public interface Followers extends LogShipping, SegmentFolder.Listener {
  /** Fails with {@code NOT_PRIMARY} unless no other copy can have been promoted by now. */
  void requireCurrent();

  /** Fails if too few copies are in sync to take writes. */
  void requireEnough();

  /** Whether one is offline or catching up. */
  boolean isAnyBehind();
}
