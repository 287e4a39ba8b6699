package io.teraleaf.cluster.simulation.runtime;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Stands in for {@link ConcurrentHashMap}, with a fixed order and a simulated monitor. An iterator
 * shows the entries that there were when it was made.
 */
public final class OrderedConcurrentMap<K, V> extends AbstractMap<K, V>
    implements ConcurrentMap<K, V> {
  private final Map<K, V> entries;

  public OrderedConcurrentMap() {
    entries = new LinkedHashMap<>();
  }

  public OrderedConcurrentMap(int capacity) {
    entries = new LinkedHashMap<>(capacity);
  }

  @Override
  public V get(Object key) {
    return entries.get(requireNonNull(key));
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public V put(K key, V value) {
    return change(() -> entries.put(requireNonNull(key), requireNonNull(value)));
  }

  @Override
  public V putIfAbsent(K key, V value) {
    return change(() -> entries.putIfAbsent(requireNonNull(key), requireNonNull(value)));
  }

  @Override
  public V remove(Object key) {
    return change(() -> entries.remove(key));
  }

  @Override
  public boolean remove(Object key, Object value) {
    return change(() -> entries.remove(key, value));
  }

  @Override
  public V replace(K key, V value) {
    return change(() -> entries.replace(key, value));
  }

  @Override
  public boolean replace(K key, V expected, V value) {
    return change(() -> entries.replace(key, expected, value));
  }

  @Override
  public V compute(K key, BiFunction<? super K, ? super V, ? extends V> next) {
    return change(() -> {
      V value = next.apply(key, get(key));
      return entries.compute(key, (_, _) -> value);
    });
  }

  @Override
  public V computeIfAbsent(K key, Function<? super K, ? extends V> first) {
    return compute(key, (_, value) -> value == null ? first.apply(key) : value);
  }

  @Override
  public V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> next) {
    return compute(key, (_, value) -> value == null ? null : next.apply(key, value));
  }

  @Override
  public V merge(K key, V given, BiFunction<? super V, ? super V, ? extends V> merged) {
    return compute(key, (_, value) -> value == null ? given : merged.apply(value, given));
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return entries.size();
      }

      @Override
      public Iterator<Entry<K, V>> iterator() {
        return new Snapshot();
      }
    };
  }

  private <T> T change(Supplier<T> work) {
    Monitors.enter(entries);
    try {
      return work.get();
    } finally {
      Monitors.exit(entries);
    }
  }

  private final class Snapshot implements Iterator<Entry<K, V>> {
    private final List<Entry<K, V>> seen = new ArrayList<>(entries.size());
    private int next;

    Snapshot() {
      entries.forEach((key, value) -> seen.add(Map.entry(key, value)));
    }

    @Override
    public boolean hasNext() {
      return next < seen.size();
    }

    @Override
    public Entry<K, V> next() {
      return seen.get(next++);
    }

    @Override
    public void remove() {
      OrderedConcurrentMap.this.remove(seen.get(next - 1).getKey());
    }
  }
}
