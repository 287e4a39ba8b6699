package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.backup.store.FileStore;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * An empty file by which a backup or a sweep keeps the other kind away from a location, also across
 * clusters. Each writes its own marker and then looks for the other's, so at least one sees the
 * other. The marker of a process that has died expires by the store's clock; its owner trusts it
 * for half of that time, by its own.
 */
final class Marker implements AutoCloseable {
  static final String FOLDER = "running";

  private static final Duration RENEWAL = Duration.ofSeconds(15);
  private static final Duration TRUST = Duration.ofSeconds(90);
  private static final Duration EXPIRY = TRUST.multipliedBy(2);
  private static final System.Logger LOG = System.getLogger(Marker.class.getName());

  enum Kind {
    BACKUP(".backup"),
    SWEEP(".sweep"),
    /** Says that some files may be unused. It has no owner, and is expired from the start. */
    LITTER(".litter");

    private final String suffix;

    Kind(String suffix) {
      this.suffix = suffix;
    }
  }

  /** The other markers of a location. */
  record Others(Set<Kind> live, List<String> expired) {}

  private final FileStore store;
  private final String name;
  private final Worker renewer = new Worker("backup-marker", RENEWAL);
  private volatile long renewedNanos = System.nanoTime();
  private volatile boolean lapsed;

  Marker(FileStore store, Kind kind) {
    this.store = store;
    name = newName(kind);
    write(store, name);
    renewer.start(this::renew);
  }

  /** Has the next backup sweep. Never fails, as only space is at stake. */
  static void noteLitter(FileStore store) {
    try {
      write(store, newName(Kind.LITTER));
    } catch (SqlException e) {
      LOG.log(System.Logger.Level.WARNING, "Unused files may be left: " + e.getMessage());
    }
  }

  private static String newName(Kind kind) {
    return FOLDER + "/" + UUID.randomUUID() + kind.suffix;
  }

  /** Being empty, it fits on a full disk, which a sweep may be about to free. */
  private static void write(FileStore store, String name) {
    store.write(name, MemorySegment.ofArray(new byte[0]));
  }

  private boolean renew() {
    long start = System.nanoTime();
    if (start - renewedNanos > RENEWAL.toNanos() / 2) {
      write(store, name);
      lapsed |= isOverdue();
      renewedNanos = start;
    }
    return true;
  }

  private boolean isOverdue() {
    return System.nanoTime() - renewedNanos > TRUST.toNanos();
  }

  Others others() {
    List<FileStore.Entry> files = new ArrayList<>();
    store.list(FOLDER, files::add);
    Instant now =
        files.stream()
            .filter(file -> file.name().equals(name))
            .findAny()
            .orElseThrow(this::lost)
            .modified();
    Others others = new Others(EnumSet.noneOf(Kind.class), new ArrayList<>());
    for (FileStore.Entry file : files) {
      for (Kind kind : Kind.values()) {
        if (file.name().endsWith(kind.suffix) && !file.name().equals(name)) {
          if (kind == Kind.LITTER || file.modified().plus(EXPIRY).isBefore(now)) {
            others.expired().add(file.name());
          } else {
            others.live().add(kind);
          }
        }
      }
    }
    return others;
  }

  /** Fails unless the marker has kept the others away all along. */
  void requireHeld() {
    if (isOverdue() || lapsed) {
      throw lost();
    }
  }

  private SqlException lost() {
    return new SqlException(
        ErrorCode.STORAGE_FAILURE,
        "The marker '" + name + "' was removed or not renewed in time; try again");
  }

  @Override
  public void close() {
    renewer.close();
    try {
      store.delete(name);
    } catch (SqlException e) {
      LOG.log(System.Logger.Level.WARNING, "A marker is left to expire: " + e.getMessage());
    }
  }
}
