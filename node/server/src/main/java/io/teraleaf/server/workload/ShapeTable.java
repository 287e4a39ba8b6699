package io.teraleaf.server.workload;

import static java.util.Objects.requireNonNull;

import io.teraleaf.sql.digest.Digests;
import io.teraleaf.sql.statement.Digest;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The figures of an aggregator's statements, by account and shape. Counting a run of a known shape
 * takes no lock and allocates nothing.
 *
 * <p>A full table keeps the half with the most time and, so that a new shape can build up its time,
 * the quarter that ran last. The rest are added up in one row, so that no run is lost from the
 * sums.
 */
public final class ShapeTable {
  static final int MAX_SHAPES = 4000;

  private record Entry(
      Caller caller, Digest digest, SharedFigures figures, long totalNanos, long lastEndNanos) {}

  private final int capacity;
  private final InstantSource wallClock;
  private final Map<Caller, Map<Digest, SharedFigures>> byCaller = new ConcurrentHashMap<>();
  private int size;
  private @Nullable Shape others;

  ShapeTable(int capacity, InstantSource wallClock) {
    this.capacity = capacity;
    this.wallClock = wallClock;
  }

  /** Counts a run, which ended at a time of {@link System#nanoTime}. */
  public void add(
      Caller caller,
      Digest digest,
      long nanos,
      long endNanos,
      boolean failed,
      long returned,
      long affected) {
    Map<Digest, SharedFigures> own = byCaller.get(caller);
    SharedFigures figures = own == null ? null : own.get(digest);
    while (figures == null || !figures.add(nanos, endNanos, failed, returned, affected)) {
      figures = admit(caller, digest, endNanos);
    }
  }

  private synchronized SharedFigures admit(Caller caller, Digest digest, long endNanos) {
    SharedFigures known = byCaller.getOrDefault(caller, Map.of()).get(digest);
    if (known != null) {
      return known;
    }
    if (size == capacity) {
      makeRoom();
    }
    SharedFigures fresh = new SharedFigures(endNanos, nowMicros());
    byCaller.computeIfAbsent(caller, _ -> new ConcurrentHashMap<>()).put(digest, fresh);
    size++;
    return fresh;
  }

  private void makeRoom() {
    entries().stream()
        .sorted(Comparator.comparingLong(Entry::totalNanos).reversed())
        .skip(capacity / 2)
        .sorted(Comparator.comparingLong(Entry::lastEndNanos).reversed())
        .skip(capacity / 4)
        .forEach(this::fold);
    byCaller.values().removeIf(Map::isEmpty);
  }

  private void fold(Entry entry) {
    entry.figures.close();
    requireNonNull(byCaller.get(entry.caller)).remove(entry.digest);
    size--;
    Digest label = others == null ? Digests.labelled("(other statements)", null) : others.digest();
    Shape folded = entry.figures.read(Caller.VARIOUS, label, System.nanoTime(), nowMicros());
    others = others == null ? folded : others.plus(folded);
  }

  List<Shape> list() {
    List<Shape> shapes = new ArrayList<>();
    List<Entry> entries;
    synchronized (this) {
      entries = entries();
      Optional.ofNullable(others).ifPresent(shapes::add);
    }
    long nowNanos = System.nanoTime();
    long nowMicros = nowMicros();
    entries.forEach(
        each -> shapes.add(each.figures.read(each.caller, each.digest, nowNanos, nowMicros)));
    // The first run of a shape may be about to be added.
    shapes.removeIf(shape -> shape.figures().calls() == 0);
    return shapes;
  }

  synchronized void clear() {
    byCaller.clear();
    size = 0;
    others = null;
  }

  /** With the figures to sort by as they are now, since those of running shapes change. */
  private List<Entry> entries() {
    List<Entry> entries = new ArrayList<>(size);
    byCaller.forEach((caller, own) ->
        own.forEach((digest, figures) ->
            entries.add(
                new Entry(caller, digest, figures, figures.totalNanos(), figures.lastEndNanos()))));
    return entries;
  }

  private long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, wallClock.instant());
  }
}
