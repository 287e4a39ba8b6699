package io.teraleaf.storage.table;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A set of {@link Addresses}. Many threads may read one that nobody changes. */
public final class RowSet {
  private final Map<Long, Positions> containers = new HashMap<>(2);

  public boolean isEmpty() {
    return containers.isEmpty();
  }

  public boolean contains(long address) {
    Positions positions = in(Addresses.container(address));
    return positions != null && positions.contains(Addresses.position(address));
  }

  /** The positions in one container, if there are any. */
  public @Nullable Positions in(long container) {
    return containers.isEmpty() ? null : containers.get(container);
  }

  /** Tells whether it was missing. */
  public boolean add(long address) {
    return containers
        .computeIfAbsent(Addresses.container(address), _ -> new Positions())
        .add(Addresses.position(address));
  }

  public void remove(long address) {
    containers.computeIfPresent(
        Addresses.container(address),
        (_, positions) -> {
          positions.remove(Addresses.position(address));
          return positions.size() == 0 ? null : positions;
        });
  }

  public void removeContainers(LongPredicate unwanted) {
    containers.keySet().removeIf(unwanted::test);
  }

  public void forEach(LongConsumer action) {
    forEachContainer((container, positions) ->
        positions.forEach(position -> action.accept(Addresses.of(container, position))));
  }

  public void forEachContainer(BiConsumer<Long, Positions> action) {
    containers.forEach(action);
  }

  public void addAll(RowSet others) {
    others.forEach(this::add);
  }

  /** The part in some containers. It shares their positions, so neither set may change those. */
  public RowSet only(LongPredicate wanted) {
    RowSet part = new RowSet();
    containers.forEach((container, positions) -> {
      if (wanted.test(container)) {
        part.containers.put(container, positions);
      }
    });
    return part;
  }

  public RowSet copy() {
    RowSet copy = new RowSet();
    copy.addAll(this);
    return copy;
  }

  public void write(ByteWriter out) {
    out.writeCount(containers.size());
    containers.forEach((container, positions) -> {
      out.writeLongCount(container);
      positions.write(out);
    });
  }

  public static RowSet read(ByteReader in) {
    RowSet rows = new RowSet();
    for (int left = in.readCount(); left > 0; left--) {
      rows.containers.put(in.readLongCount(), Positions.read(in));
    }
    return rows;
  }
}
