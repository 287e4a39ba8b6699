package io.teraleaf.storage;

import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.replica.Followers;
import io.teraleaf.storage.table.SegmentName;
import java.util.List;

/** Followers that do nothing, unless a test overrides that. */
class FakeFollowers implements Followers {
  static Partition alone(Partition partition) {
    partition.replica().lead(1, new FakeFollowers());
    return partition;
  }

  @Override
  public void requireCurrent() {}

  @Override
  public boolean isAnyBehind() {
    return false;
  }

  @Override
  public void requireEnough() {}

  @Override
  public void requireOpen() {}

  @Override
  public boolean send(List<LogRecord> records) {
    return false;
  }

  @Override
  public void awaitSynced() {}

  @Override
  public void onWriteFailure(boolean sent) {}

  @Override
  public void onWritten(SegmentName segment) {}

  @Override
  public void onDeleted(SegmentName segment) {}
}
