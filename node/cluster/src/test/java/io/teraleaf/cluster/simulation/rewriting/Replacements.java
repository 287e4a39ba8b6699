package io.teraleaf.cluster.simulation.rewriting;

import io.teraleaf.cluster.simulation.runtime.Monitors;
import io.teraleaf.cluster.simulation.runtime.OrderedCollections;
import io.teraleaf.cluster.simulation.runtime.OrderedConcurrentMap;
import io.teraleaf.cluster.simulation.runtime.Pool;
import io.teraleaf.cluster.simulation.runtime.Replaces;
import io.teraleaf.cluster.simulation.runtime.Surroundings;
import io.teraleaf.cluster.simulation.runtime.Threads;
import io.teraleaf.cluster.simulation.runtime.Waits;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which of the JDK's classes and methods the simulation replaces, and by what. */
final class Replacements {
  private static final Map<ClassDesc, ClassDesc> CLASSES =
      Map.of(
          describe(HashMap.class), describe(LinkedHashMap.class),
          describe(HashSet.class), describe(LinkedHashSet.class),
          describe(ConcurrentHashMap.class), describe(OrderedConcurrentMap.class),
          describe(ScheduledThreadPoolExecutor.class), describe(Pool.class));

  private static final Map<String, List<Method>> METHODS =
      Stream.of(
              Monitors.class,
              Waits.class,
              Threads.class,
              Surroundings.class,
              OrderedCollections.class)
          .flatMap(type -> Arrays.stream(type.getMethods()))
          .filter(method -> method.isAnnotationPresent(Replaces.class))
          .collect(Collectors.groupingBy(Method::getName));

  private Replacements() {}

  static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }

  /** The class to make where this one is asked for. */
  static ClassDesc ofClass(ClassDesc type) {
    return CLASSES.getOrDefault(type, type);
  }

  /**
   * @param parameters without the receiver
   */
  static Optional<DirectMethodHandleDesc> ofMethod(
      ClassDesc owner, String name, List<ClassDesc> parameters, boolean isStatic) {
    for (Method method : METHODS.getOrDefault(name, List.of())) {
      MethodTypeDesc type =
          MethodType.methodType(method.getReturnType(), method.getParameterTypes())
              .describeConstable()
              .orElseThrow();
      if (type.parameterList().stream().skip(isStatic ? 0 : 1).toList().equals(parameters)
          && isKindOf(owner, method.getAnnotation(Replaces.class).value())) {
        return Optional.of(
            java.lang.constant.MethodHandleDesc.ofMethod(
                DirectMethodHandleDesc.Kind.STATIC,
                describe(method.getDeclaringClass()),
                name,
                type));
      }
    }
    return Optional.empty();
  }

  private static boolean isKindOf(ClassDesc owner, Class<?> replaced) {
    try {
      return replaced == Object.class
          || (owner.descriptorString().startsWith("Ljava/")
              && replaced.isAssignableFrom(
                  owner.resolveConstantDesc(MethodHandles.publicLookup())));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
