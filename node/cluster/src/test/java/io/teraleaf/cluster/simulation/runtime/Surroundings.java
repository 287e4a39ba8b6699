package io.teraleaf.cluster.simulation.runtime;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Chance, logs and native memory. */
public final class Surroundings {
  private static final byte POISON = (byte) 0xA5;

  private Surroundings() {}

  @Replaces(UUID.class)
  public static UUID randomUUID() {
    return new UUID(Scheduler.random().nextLong(), Scheduler.random().nextLong());
  }

  @Replaces(ThreadLocalRandom.class)
  public static Random current() {
    return Scheduler.random();
  }

  @Replaces(System.class)
  public static System.Logger getLogger(String name) {
    return new TraceLogger(name);
  }

  /**
   * Memory that the collector frees, since a killed process closes nothing. Closing overwrites it,
   * so that a late read shows.
   */
  @Replaces(Arena.class)
  public static Arena ofShared() {
    Arena memory = Arena.ofAuto();
    List<MemorySegment> given = new ArrayList<>();
    return new Arena() {
      @Override
      public MemorySegment allocate(long bytes, long alignment) {
        // It waits for the collector when native memory is short.
        given.add(VirtualThreads.pinned(() -> memory.allocate(bytes, alignment)));
        return given.getLast();
      }

      @Override
      public MemorySegment.Scope scope() {
        return memory.scope();
      }

      @Override
      public void close() {
        given.forEach(segment -> segment.fill(POISON));
      }
    };
  }
}
