package io.teraleaf.server.metrics;

import io.teraleaf.cluster.backup.BackupResult;
import io.teraleaf.cluster.catalog.Catalog;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** The backups that one aggregator has taken since it started. */
public final class BackupMetrics {
  private final LongAdder bytesWritten = new LongAdder();
  private final LongAdder bytesReused = new LongAdder();
  private final Map<String, Long> snapshotSeconds = new ConcurrentHashMap<>();

  public void taken(BackupResult result) {
    bytesWritten.add(result.bytesWritten());
    bytesReused.add(result.bytesReused());
    snapshotSeconds.merge(
        result.backup().database(),
        TimeUnit.MICROSECONDS.toSeconds(result.backup().snapshotMicros()),
        Math::max);
  }

  public void read(Catalog catalog, Readings out) {
    snapshotSeconds.keySet().removeIf(name -> catalog.database(name).isEmpty());
    out.gauges(
        "backup_snapshot_timestamp_seconds",
        "database",
        snapshotSeconds,
        "The time of the snapshot in a database's newest backup.");
    out.counters(
        "backup_bytes_total",
        "files",
        Map.of("written", bytesWritten.sum(), "reused", bytesReused.sum()),
        "Size of the files of completed backups.");
  }
}
