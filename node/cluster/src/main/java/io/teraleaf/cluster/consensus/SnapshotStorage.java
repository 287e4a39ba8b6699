package io.teraleaf.cluster.consensus;

import java.io.File;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.jspecify.annotations.Nullable;

/** A {@link SnapshotFolder} as Ratis sees it. */
record SnapshotStorage(SnapshotFolder folder) implements StateMachineStorage {
  @Override
  public @Nullable SnapshotInfo getLatestSnapshot() {
    return folder
        .latest()
        .map(latest ->
            new SingleFileSnapshotInfo(
                new FileInfo(latest.file(), null), latest.last().term(), latest.last().index()))
        .orElse(null);
  }

  @Override
  public File getSnapshotDir() {
    return folder.path().toFile();
  }

  // The snapshot is loaded before Ratis starts, and storing one deletes those before it.

  @Override
  public void init(RaftStorage storage) {}

  @Override
  public void format() {}

  @Override
  public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}
}
