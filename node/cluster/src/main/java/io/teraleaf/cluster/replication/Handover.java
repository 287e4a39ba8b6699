package io.teraleaf.cluster.replication;

import io.teraleaf.storage.Partition;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Finds a moment at which a primary has no open transaction. New ones are held back only in short
 * spells, since an open one may be waiting for a lock that a held one has elsewhere.
 */
final class Handover {
  private static final Duration FIRST_SPELL = Duration.ofMillis(100);
  private static final Duration LONGEST_SPELL = Duration.ofSeconds(2);

  /** After this long, the open transactions are rolled back. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Partition partition;
  private final long startNanos = System.nanoTime();
  private Duration spell = FIRST_SPELL;

  /** Those that outlasted the last spell; another is pointless until they have ended. */
  private Set<Long> stragglers = Set.of();

  Handover(Partition partition) {
    this.partition = partition;
  }

  /** Tells whether the primary is to stop now. */
  boolean advance() {
    boolean overdue = System.nanoTime() - startNanos > PATIENCE.toNanos();
    if (!overdue && partition.active().stream().anyMatch(stragglers::contains)) {
      return false;
    }
    stragglers = partition.replica().drain(spell);
    spell = Collections.min(List.of(spell.multipliedBy(2), LONGEST_SPELL));
    return stragglers.isEmpty() || overdue;
  }
}
