package io.teraleaf.storage.transaction;

import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.Forwarding;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;

/** Where a table's recent flushes and merges have moved its rows. The table's latch guards it. */
final class Forwardings {
  /** No snapshot at or above {@code expiry} has the old addresses. */
  private record Entry(Forwarding forwarding, long expiry, long bytes) {}

  private final WriteMemory memory;
  private final Deque<Entry> entries = new ArrayDeque<>();
  private final Long2ObjectOpenHashMap<Forwarding> bySource = new Long2ObjectOpenHashMap<>();
  private volatile long chargedBytes;

  Forwardings(WriteMemory memory) {
    this.memory = memory;
  }

  /** Needs no latch. */
  long chargedBytes() {
    return chargedBytes;
  }

  void add(Forwarding forwarding, long expiry) {
    Entry entry = new Entry(forwarding, expiry, forwarding.retainedBytes());
    if (entry.bytes() > 0) {
      entries.add(entry);
      forwarding.sources().forEach(source -> bySource.put((long) source, forwarding));
      memory.charge(entry.bytes());
      long total = chargedBytes + entry.bytes();
      chargedBytes = total;
    }
  }

  /** The next address of a row: the same if it has not moved or that is forgotten, or GONE. */
  long next(long address) {
    Forwarding forwarding =
        address == Addresses.GONE ? null : bySource.get(Addresses.container(address));
    return forwarding == null ? address : forwarding.forward(address);
  }

  /** The last address that is known of a row, or GONE. */
  long resolve(long address) {
    long current = address;
    for (long next = next(current); next != current; next = next(current)) {
      current = next;
    }
    return current;
  }

  void releaseBefore(long timestamp) {
    while (!entries.isEmpty() && entries.getFirst().expiry() <= timestamp) {
      forgetOldest();
    }
  }

  /** A writer that needed it then gets a write conflict. */
  void forgetOldest() {
    Entry entry = entries.pollFirst();
    if (entry != null) {
      entry.forwarding().sources().forEach(source -> bySource.remove((long) source));
      memory.release(entry.bytes());
      long total = chargedBytes - entry.bytes();
      chargedBytes = total;
    }
  }
}
