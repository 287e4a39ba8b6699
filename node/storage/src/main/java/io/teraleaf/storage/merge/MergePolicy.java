package io.teraleaf.storage.merge;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.columnstore.StoredRun;
import io.teraleaf.storage.table.TableLimits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * Chooses runs to merge. A background merge takes only runs of like size, so each merge multiplies
 * the size of a row's run, and a row is rewritten a logarithmic number of times.
 *
 * <p>Without a sort key, only neighbours are combined and full segments are left alone.
 */
public final class MergePolicy {
  /** The most runs that are read at once. */
  public static final int MAX_RUNS = 128;

  /** A run below this share of a segment is small. */
  private static final double SMALL_FILL = 0.5;

  private record Tiering(int minRuns, int maxRuns, int minGrowth) {}

  private static final Tiering SMALL = new Tiering(4, MAX_RUNS, 3);
  private static final Tiering LARGE = new Tiering(8, 32, 4);

  private final TableLimits limits;

  public MergePolicy(TableLimits limits) {
    this.limits = limits;
  }

  /** Small runs that are worth combining now; often none. */
  public List<StoredRun> pickSmall(TableSchema table, List<StoredRun> runs) {
    return groups(table, runs, run -> isSmall(run) && !run.run().isDamaged()).stream()
        .map(group -> pickTier(group, SMALL))
        .filter(picked -> !picked.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /**
   * Sorted runs of full segments that are worth merging when the node is quiet; often none. It
   * reads footers, so the caller must hold the segments and no lock.
   */
  public List<StoredRun> pickLarge(TableSchema table, List<StoredRun> runs) {
    List<StoredRun> large =
        runs.stream().filter(run -> !isSmall(run) && !run.run().isDamaged()).toList();
    return table.sortKey().isEmpty() || large.size() < LARGE.minRuns()
        ? List.of()
        : Overlaps.choose(table, large, some -> pickTier(smallestFirst(some, _ -> true), LARGE));
  }

  /** The groups that each become one run when the user asks for it. */
  public List<List<StoredRun>> pickAll(TableSchema table, List<StoredRun> runs, boolean full) {
    boolean everyRun = full && !table.sortKey().isEmpty();
    return groups(table, runs, run -> everyRun || isSmall(run)).stream()
        .filter(group -> group.size() > 1)
        .toList();
  }

  /** The eligible runs, in groups within which any stretch may be merged. */
  private List<List<StoredRun>> groups(
      TableSchema table, List<StoredRun> runs, Predicate<StoredRun> eligible) {
    if (!table.sortKey().isEmpty()) {
      return List.of(smallestFirst(runs, eligible));
    }
    List<List<StoredRun>> groups = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= runs.size(); end++) {
      if (end == runs.size() || !eligible.test(runs.get(end))) {
        groups.add(runs.subList(start, end));
        start = end + 1;
      }
    }
    return groups;
  }

  private List<StoredRun> smallestFirst(List<StoredRun> runs, Predicate<StoredRun> eligible) {
    return runs.stream().filter(eligible).sorted(Comparator.comparingDouble(this::fill)).toList();
  }

  /** The first stretch, as long as can be, whose largest run is a small part of the whole. */
  private List<StoredRun> pickTier(List<StoredRun> runs, Tiering tiering) {
    double[] fills = runs.stream().mapToDouble(this::fill).toArray();
    for (int start = 0; start + tiering.minRuns() <= fills.length; start++) {
      int longest = 0;
      double total = 0;
      double largest = 0;
      for (int count = 1; count <= Math.min(tiering.maxRuns(), fills.length - start); count++) {
        total += fills[start + count - 1];
        largest = Math.max(largest, fills[start + count - 1]);
        if (count >= tiering.minRuns() && total >= largest * tiering.minGrowth()) {
          longest = count;
        }
      }
      if (longest > 0) {
        return runs.subList(start, start + longest);
      }
    }
    return List.of();
  }

  private boolean isSmall(StoredRun run) {
    return fill(run) < SMALL_FILL;
  }

  private double fill(StoredRun stored) {
    return limits.fill(stored.rows(), stored.rawBytes());
  }
}
