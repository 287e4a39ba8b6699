package io.teraleaf.server.metrics;

import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Figures that their owners keep anyway, read at each scrape. */
public final class Readings {
  private static final String PREFIX = "teraleaf_";

  private static final double NANOS_PER_SECOND = 1e9;

  private final List<Collector.MetricFamilySamples> families = new ArrayList<>();

  private Readings() {}

  public static Collector collector(Consumer<Readings> read) {
    return new Collector() {
      @Override
      public List<MetricFamilySamples> collect() {
        Readings readings = new Readings();
        read.accept(readings);
        return readings.families;
      }
    };
  }

  public void gauge(String name, long value, String help) {
    families.add(new GaugeMetricFamily(PREFIX + name, help, (double) value));
  }

  public void gauge(String name, Duration time, String help) {
    families.add(new GaugeMetricFamily(PREFIX + name, help, seconds(time.toNanos())));
  }

  public void counter(String name, Duration time, String help) {
    families.add(new CounterMetricFamily(PREFIX + name, help, seconds(time.toNanos())));
  }

  static double seconds(long nanos) {
    return (double) nanos / NANOS_PER_SECOND;
  }

  public void counter(String name, long value, String help) {
    families.add(new CounterMetricFamily(PREFIX + name, help, (double) value));
  }

  /** A gauge with one label. */
  public void gauges(String name, String label, Map<String, Long> values, String help) {
    GaugeMetricFamily family = new GaugeMetricFamily(PREFIX + name, help, List.of(label));
    new TreeMap<>(values)
        .forEach((key, value) -> family.addMetric(List.of(key), value.doubleValue()));
    families.add(family);
  }

  /** A gauge with several labels, whose values are the keys. */
  public void gauges(
      String name, List<String> labels, Map<List<String>, Double> values, String help) {
    GaugeMetricFamily family = new GaugeMetricFamily(PREFIX + name, help, labels);
    values.forEach(family::addMetric);
    families.add(family);
  }

  /** A counter with one label. */
  public void counters(String name, String label, Map<String, Long> values, String help) {
    CounterMetricFamily family = new CounterMetricFamily(PREFIX + name, help, List.of(label));
    new TreeMap<>(values)
        .forEach((key, value) -> family.addMetric(List.of(key), value.doubleValue()));
    families.add(family);
  }
}
