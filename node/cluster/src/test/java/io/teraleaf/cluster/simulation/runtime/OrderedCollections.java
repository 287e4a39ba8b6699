package io.teraleaf.cluster.simulation.runtime;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collector;
import java.util.stream.Collectors;

/**
 * Sets and maps that iterate in the order of insertion. The JDK's own follow identity hashes, and
 * the immutable ones a salt that differs for each JVM.
 */
public final class OrderedCollections {
  private OrderedCollections() {}

  /** Links a call to {@code Set.of} or {@code Map.of}, which have a dozen overloads each. */
  public static CallSite linkOf(MethodHandles.Lookup caller, String name, MethodType type)
      throws ReflectiveOperationException {
    Class<?> result = type.returnType();
    MethodHandle varargs =
        caller.findStatic(
            OrderedCollections.class,
            result == Set.class ? "setOf" : "mapOf",
            MethodType.methodType(result, Object[].class));
    return new ConstantCallSite(varargs.asType(type));
  }

  public static Set<Object> setOf(Object... elements) {
    return copyOf(List.of(elements));
  }

  public static Map<Object, Object> mapOf(Object... keysAndValues) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int key = 0; key < keysAndValues.length; key += 2) {
      map.put(keysAndValues[key], keysAndValues[key + 1]);
    }
    return Collections.unmodifiableMap(map);
  }

  @Replaces(Set.class)
  public static <T> Set<T> copyOf(Collection<T> elements) {
    return Collections.unmodifiableSet(new LinkedHashSet<>(elements));
  }

  @Replaces(Map.class)
  public static <K, V> Map<K, V> copyOf(Map<K, V> entries) {
    return Collections.unmodifiableMap(new LinkedHashMap<>(entries));
  }

  @Replaces(ConcurrentHashMap.class)
  public static <T> Set<T> newKeySet() {
    return Collections.newSetFromMap(new OrderedConcurrentMap<>());
  }

  @Replaces(Collectors.class)
  public static <T> Collector<T, ?, Set<T>> toSet() {
    return Collectors.toCollection(LinkedHashSet::new);
  }

  @Replaces(Collectors.class)
  public static <T> Collector<T, ?, Set<T>> toUnmodifiableSet() {
    return Collectors.collectingAndThen(OrderedCollections.<T>toSet(), OrderedCollections::copyOf);
  }

  @Replaces(Collectors.class)
  public static <T, K, V> Collector<T, ?, Map<K, V>> toMap(
      Function<T, K> key, Function<T, V> value) {
    return toMap(
        key,
        value,
        (first, second) -> {
          throw new IllegalStateException("One key for " + first + " and " + second);
        });
  }

  @Replaces(Collectors.class)
  public static <T, K, V> Collector<T, ?, Map<K, V>> toMap(
      Function<T, K> key, Function<T, V> value, BinaryOperator<V> merge) {
    return Collectors.toMap(key, value, merge, LinkedHashMap::new);
  }

  @Replaces(Collectors.class)
  public static <T, K, V> Collector<T, ?, Map<K, V>> toUnmodifiableMap(
      Function<T, K> key, Function<T, V> value) {
    return Collectors.collectingAndThen(toMap(key, value), OrderedCollections::copyOf);
  }

  @Replaces(Collectors.class)
  public static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> key) {
    return groupingBy(key, Collectors.toList());
  }

  @Replaces(Collectors.class)
  public static <T, K, V> Collector<T, ?, Map<K, V>> groupingBy(
      Function<T, K> key, Collector<T, ?, V> values) {
    return Collectors.groupingBy(key, LinkedHashMap::new, values);
  }
}
