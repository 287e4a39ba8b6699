package io.teraleaf.crds.backup;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** One backup of one database. */
public record DatabaseBackup(
    @JsonPropertyDescription("The database.") String database,
    @JsonPropertyDescription("The backup's id, by which a restore can name it.") String id,
    @JsonPropertyDescription("The moment that it shows.") String snapshotTime,
    @JsonPropertyDescription("Its rows.") long rows,
    @JsonPropertyDescription("The size of its files, some of which other backups may share.")
        long bytes) {}
