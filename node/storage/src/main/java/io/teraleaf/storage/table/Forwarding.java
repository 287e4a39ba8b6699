package io.teraleaf.storage.table;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The new addresses of rows that have been rewritten as one run. It never changes. */
public final class Forwarding {
  /** Told of each row as it is written; those of one container come in ascending order. */
  public static final class Builder {
    private final Map<Long, Places> sources = new HashMap<>();

    /** Notes that the rows at some positions go to consecutive places of the run. */
    public void add(long container, int[] positions, int from, int count, long firstPlace) {
      Places places = sources.computeIfAbsent(container, _ -> new Places());
      for (int row = 0; row < count; row++) {
        places.add(positions[from + row], firstPlace + row);
      }
    }

    public Forwarding build(Run run) {
      return new Forwarding(sources, run);
    }
  }

  private final Map<Long, Places> sources;
  private final long[] targets;
  private final long[] firstPlaces;

  private Forwarding(Map<Long, Places> sources, Run run) {
    sources.values().forEach(Places::finish);
    this.sources = sources;
    targets = run.files().stream().mapToLong(Addresses::ofSegment).toArray();
    firstPlaces = new long[targets.length];
    for (int file = 1; file < targets.length; file++) {
      firstPlaces[file] = firstPlaces[file - 1] + run.files().get(file - 1).description().rows();
    }
  }

  /**
   * For the rows of one container that have been sorted.
   *
   * @param positions those of the rows that were given to the sort, ascending
   * @param order which of them was written in each place; null if they were in order
   */
  public static Forwarding ofSorted(
      long container, int[] positions, int @Nullable [] order, Run run) {
    int[] placeOf = new int[positions.length];
    for (int place = 0; place < placeOf.length; place++) {
      placeOf[order == null ? place : order[place]] = place;
    }
    Places places = new Places();
    for (int row = 0; row < positions.length; row++) {
      places.add(positions[row], placeOf[row]);
    }
    return new Forwarding(Map.of(container, places), run);
  }

  /** The containers of which it has any row. */
  public Set<Long> sources() {
    return sources.keySet();
  }

  /** The row's new address, or {@link Addresses#GONE} if it is not in the run. */
  public long forward(long address) {
    Places places = sources.get(Addresses.container(address));
    long place = places == null ? Places.NONE : places.placeOf(Addresses.position(address));
    if (place == Places.NONE) {
      return Addresses.GONE;
    }
    int found = Arrays.binarySearch(firstPlaces, place);
    int file = found >= 0 ? found : -2 - found;
    return Addresses.of(targets[file], (int) (place - firstPlaces[file]));
  }

  /** The new addresses of those rows that are in the run. */
  public RowSet forward(RowSet rows) {
    RowSet moved = new RowSet();
    rows.only(sources::containsKey)
        .forEach(address -> {
          long target = forward(address);
          if (target != Addresses.GONE) {
            moved.add(target);
          }
        });
    return moved;
  }

  public long retainedBytes() {
    return sources.values().stream().mapToLong(Places::retainedBytes).sum();
  }
}
