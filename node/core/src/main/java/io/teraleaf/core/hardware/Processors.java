package io.teraleaf.core.hardware;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.Optional;

/**
 * What a node computes with.
 *
 * @param threads the size of its scan pool
 * @param cores how many partitions of a new database a leaf counts for
 * @param vectorBits the width of its kernels; 0 if they are scalar
 * @param affinity empty where the system does not tell
 */
public record Processors(int threads, int cores, int vectorBits, Optional<Affinity> affinity) {
  /** So many cores, of which no more is known. */
  public static Processors of(int cores) {
    return new Processors(cores, cores, 0, Optional.empty());
  }

  /**
   * A thread for each CPU and a partition for each physical core: a second thread hides a core's
   * waits for memory, while a second partition would only add logs and smaller segments.
   *
   * @param usableCpus as the JVM counts them, which is fewer than the affinity's under a quota
   */
  public static Processors sizedFrom(int usableCpus, int vectorBits, Optional<Affinity> affinity) {
    int physicalCores = affinity.map(Affinity::physicalCores).orElse(usableCpus);
    return new Processors(usableCpus, Math.min(usableCpus, physicalCores), vectorBits, affinity);
  }

  /** Overrides both sizes. */
  public Processors withThreads(int count) {
    return new Processors(count, count, vectorBits, affinity);
  }

  public void write(ByteWriter out) {
    out.writeCount(threads);
    out.writeCount(cores);
    out.writeCount(vectorBits);
    out.writeBoolean(affinity.isPresent());
    affinity.ifPresent(known -> known.write(out));
  }

  public static Processors read(ByteReader in) {
    return new Processors(
        in.readCount(),
        in.readCount(),
        in.readCount(),
        in.readBoolean() ? Optional.of(Affinity.read(in)) : Optional.empty());
  }
}
