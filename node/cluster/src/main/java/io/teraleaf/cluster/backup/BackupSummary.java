package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.backup.format.Manifest;

/**
 * What a user may want to know of a backup.
 *
 * @param bytes the size of its data files, also of those that other backups share
 */
public record BackupSummary(
    String id,
    String database,
    long snapshotMicros,
    int tables,
    long rows,
    long bytes,
    String comment) {
  static BackupSummary of(Manifest manifest) {
    return new BackupSummary(
        manifest.id(),
        manifest.database(),
        manifest.snapshotMicros(),
        manifest.tables().size(),
        manifest.rows(),
        manifest.bytes(),
        manifest.comment());
  }
}
