package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.replica.CopyRebuild;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The storage of one copy, which is absent, open or damaged. One thread at a time changes it. */
final class CopyFolder {
  private static final System.Logger LOG = System.getLogger(CopyFolder.class.getName());

  private final Site site;
  private final Path path;
  private volatile @Nullable Partition partition;
  private volatile @Nullable SqlException damage;

  CopyFolder(Site site, PartitionId id) {
    this.site = site;
    path = site.folderOf(id);
  }

  @Nullable Partition partition() {
    return partition;
  }

  /** Why it could not be opened, or what has been found wrong in it since. */
  @Nullable SqlException damage() {
    return damage;
  }

  boolean exists() {
    return site.disk.exists(path) && !site.engine.isInUse(path);
  }

  /** A failure is also kept as its damage, so that a new database does not wait for this copy. */
  void create() {
    requireNoReaders();
    try {
      partition = site.engine.create(path);
      damage = null;
    } catch (SqlException e) {
      damage = e;
      throw e;
    }
  }

  /** A failure is kept as its damage. */
  void open() {
    try {
      requireNoReaders();
      partition = site.engine.open(path);
      damage = null;
    } catch (SqlException e) {
      noteDamage(e);
    }
  }

  /** Checks every segment. Any thread may call this. */
  void verify() {
    Partition checked = partition;
    try {
      if (checked != null && damage == null) {
        checked.replica().verify();
      }
    } catch (SqlException e) {
      if (e.code() == ErrorCode.CORRUPT_FILE && checked != null && checked.equals(partition)) {
        noteDamage(e);
      }
    }
  }

  private void noteDamage(SqlException cause) {
    LOG.log(Level.ERROR, "A copy of a partition is damaged: " + cause.getMessage());
    damage = cause;
  }

  /** Closes it, so that the rebuild may replace it. */
  CopyRebuild startRebuild() {
    close();
    requireNoReaders();
    damage = new SqlException(ErrorCode.NOT_PRIMARY, "The copy in " + path + " is being rebuilt");
    return new CopyRebuild(site.disk, path);
  }

  Partition finishRebuild() {
    Partition rebuilt = site.engine.open(path);
    partition = rebuilt;
    damage = null;
    return rebuilt;
  }

  private void requireNoReaders() {
    if (site.engine.isInUse(path)) {
      throw new SqlException(ErrorCode.NOT_PRIMARY, "An earlier copy in " + path + " has readers");
    }
  }

  void delete() {
    partition = null;
    damage = null;
    site.engine.delete(path);
  }

  void close() {
    Partition open = partition;
    partition = null;
    if (open != null) {
      open.close();
    }
  }
}
