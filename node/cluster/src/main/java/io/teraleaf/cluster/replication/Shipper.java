package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.log.LogEnd;
import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.replica.CopyImage;
import io.teraleaf.storage.replica.CopySource;
import io.teraleaf.storage.replica.Replica;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one follower level with the primary, on a thread of its own.
 *
 * <pre>
 * dial -> catch up, from the log or from an image -> level: writers send to it -> in sync
 * any failure -> out of the in-sync set -> pause -> dial
 * </pre>
 */
final class Shipper {
  private static final System.Logger LOG = System.getLogger(Shipper.class.getName());
  private static final Duration FIRST_PAUSE = Duration.ofMillis(25);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(4);

  /** Once a batch has fewer records, the rest is sent while writers wait. */
  private static final int FEW_RECORDS = 64;

  private final Site site;
  private final PartitionId partition;
  private final Replica replica;
  private final Reign reign;
  private final UUID follower;
  private final Semaphore wakeups = new Semaphore(0);
  private final Semaphore changes = new Semaphore(0);
  private volatile @Nullable Link link;

  /** The follower's life that the catalog has online, if any. */
  private volatile Optional<Long> onlineLife = Optional.empty();

  private volatile boolean stopped;

  /** By {@link System#nanoTime}; null while the follower is level. */
  private volatile @Nullable Long behindSince = System.nanoTime();

  private boolean logLacksSegments;
  private String lastTrouble = "";

  Shipper(Site site, PartitionId partition, Replica replica, Reign reign, UUID follower) {
    this.site = site;
    this.partition = partition;
    this.replica = replica;
    this.reign = reign;
    this.follower = follower;
  }

  void start() {
    Thread.ofVirtual().name("shipper").start(this::run);
  }

  boolean isOnline() {
    return onlineLife.isPresent();
  }

  /** For how long the follower has not been level. Empty if it is. */
  Optional<Duration> lag() {
    return Optional.ofNullable(behindSince)
        .map(since -> Duration.ofNanos(System.nanoTime() - since));
  }

  /** With each catalog, any of which may have given the follower what it lacked. */
  void noteOnline(Optional<Long> life) {
    onlineLife = life;
    if (life.isPresent()) {
      wakeups.release();
      changes.release();
    } else {
      closeLink("it is offline");
    }
  }

  void tick() {
    Optional.ofNullable(link).ifPresent(Link::tick);
  }

  void stop() {
    stopped = true;
    closeLink("it is no longer wanted");
    wakeups.release();
  }

  private void closeLink(String reason) {
    Optional.ofNullable(link).ifPresent(open -> open.close(reason));
  }

  private void run() {
    Duration pause = FIRST_PAUSE;
    while (!stopped) {
      long start = System.nanoTime();
      attempt(this::serve);
      if (!stopped && reign.isServing()) {
        attempt(() -> reign.inSync.exclude(follower::equals));
      }
      boolean lasted = System.nanoTime() - start > LONGEST_PAUSE.toNanos();
      pause = lasted ? FIRST_PAUSE : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      try {
        Thread.sleep(FIRST_PAUSE);
        if (wakeups.tryAcquire(pause.minus(FIRST_PAUSE).toNanos(), TimeUnit.NANOSECONDS)) {
          wakeups.drainPermits();
        }
      } catch (InterruptedException _) {
        return;
      }
    }
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (SqlException e) {
      boolean passing = e.code() == ErrorCode.NOT_PRIMARY || e.code() == ErrorCode.INTERRUPTED;
      if (!passing && !stopped && isOnline() && !e.getMessage().equals(lastTrouble)) {
        lastTrouble = e.getMessage();
        log(Level.WARNING, "is behind: " + lastTrouble);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.log(Level.ERROR, "Partition " + Site.nameOf(partition) + " failed to ship its log", e);
    }
  }

  private void serve() {
    if (!isOnline()) {
      return;
    }
    Link opened = new Link(site, partition, reign.epoch, follower);
    link = opened;
    try {
      // A life that the leader has yet to admit would leave the set when the last one times out.
      if (stopped || !onlineLife.equals(Optional.of(opened.life))) {
        return;
      }
      catchUp(opened);
      behindSince = null;
      lastTrouble = "";
      keepInSync(opened);
      String reason = opened.awaitEnd();
      if (!stopped) {
        site.lostFollowers.increment();
        log(Level.INFO, "is out of sync: " + reason);
      }
    } finally {
      if (behindSince == null) {
        behindSince = System.nanoTime();
      }
      opened.close("it could not catch up");
      reign.dismiss(opened);
    }
  }

  /** Until the link ends, as a removal that was proposed for an earlier link may commit late. */
  private void keepInSync(Link level) {
    level.onEnd(changes::release);
    while (level.isOpen()) {
      if (reign.inSync.placement().inSync().contains(follower)) {
        changes.acquireUninterruptibly();
        changes.drainPermits();
      } else {
        attempt(() -> reign.inSync.include(level));
        Site.pause(FIRST_PAUSE);
      }
    }
  }

  private void catchUp(Link to) {
    Optional<LogEnd> end = to.followersEnd();
    try (CopySource source = replica.openSource()) {
      boolean continues = end.filter(source::canContinue).isPresent() && !logLacksSegments;
      long first = continues ? end.orElseThrow().sequence() : rebuild(to, source);
      logLacksSegments = false;
      try {
        long sent = sendLog(to, source, first, FEW_RECORDS);
        to.startHoldingUpWriters();
        source.pausing(() -> {
          sendLog(to, source, sent, 1);
          reign.admit(to);
        });
      } catch (SqlException e) {
        // Merges have deleted segments that the records name, or the log is damaged.
        logLacksSegments = e.code() == ErrorCode.CORRUPT_FILE;
        // That is no news for the operator, unless it also happens after an image.
        throw logLacksSegments && continues
            ? Site.notPrimary(partition, "the follower needs an image")
            : e;
      }
      if (continues && replica.history().end().sequence() > first) {
        site.catchUps.increment();
      }
    }
  }

  /** Gives the last record that the image includes. */
  private long rebuild(Link to, CopySource source) {
    reign.inSync.exclude(follower::equals);
    if (!site.authority.holdsLease()) {
      throw Site.notPrimary(partition, "the leaf has no lease");
    }
    try {
      CopyImage image = source.image();
      ByteWriter message = StreamMessage.IMAGE.start(image.checkpoint().state().remaining());
      image.write(message);
      to.send(message);
      to.awaitSynced();
      site.rebuilds.increment();
      log(Level.INFO, "has been rebuilt");
      return image.checkpoint().history().end().sequence();
    } catch (SqlException e) {
      // The follower checks what arrives, but the damage is most likely here.
      if (e.code() == ErrorCode.CORRUPT_FILE) {
        replica.suspect();
      }
      throw e;
    }
  }

  /**
   * Goes on while batches have at least so many records, or large ones. Gives the last one sent.
   */
  private static long sendLog(Link to, CopySource source, long after, int fewestRecords) {
    long sent = after;
    for (List<LogRecord> batch = source.after(sent); !batch.isEmpty(); batch = source.after(sent)) {
      ByteWriter message = StreamMessage.of(batch);
      to.send(message);
      to.awaitSynced();
      sent = batch.getLast().sequence();
      if (batch.size() < fewestRecords && message.size() < CopySource.BATCH_BYTES) {
        break;
      }
    }
    return sent;
  }

  private void log(Level level, String news) {
    LOG.log(
        level,
        "The copy of partition %s on %s %s"
            .formatted(
                Site.nameOf(partition),
                site.peers.addressOf(follower).map(Address::toString).orElse(follower.toString()),
                news));
  }
}
