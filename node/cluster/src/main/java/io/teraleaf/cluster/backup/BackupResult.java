package io.teraleaf.cluster.backup;

/** A new backup, with the sizes of the data files that its location lacked and had. */
public record BackupResult(BackupSummary backup, long bytesWritten, long bytesReused) {}
