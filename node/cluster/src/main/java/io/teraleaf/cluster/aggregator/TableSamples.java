package io.teraleaf.cluster.aggregator;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.sql.session.ValueStatistics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Samples of tables for planning. One is drawn when it is first asked for, and serves until much of
 * its table has been written. Safe for many threads.
 */
public final class TableSamples {
  private static final int SAMPLE_ROWS = 16_384;
  private static final long MAX_SAMPLE_BYTES = 4 << 20;
  private static final long MAX_KEPT_BYTES = 32 << 20;
  private static final int MAX_TABLES = 16_384;

  /** So that a small table which changes all the time is not sampled all the time. */
  private static final long LEAST_WRITTEN = 1000;

  /** The writes of other aggregators are not counted here. */
  private static final Duration MAX_AGE = Duration.ofMinutes(10);

  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(2);

  /** {@code values} is worked out when it is first needed. */
  public static final class Sample {
    private final Batch rows;
    private final List<SqlType> types;
    private final double tableRows;
    private volatile @Nullable ValueStatistics values;

    private Sample(Batch rows, List<SqlType> types, double tableRows) {
      this.rows = rows;
      this.types = types;
      this.tableRows = tableRows;
    }

    /** At least one. */
    public Batch rows() {
      return rows;
    }

    public ValueStatistics values() {
      ValueStatistics known = values;
      if (known == null) {
        known = ValueCounts.of(rows, types, tableRows);
        values = known;
      }
      return known;
    }
  }

  /** A version lasts until the table's count of written rows passes {@code lastWritten}. */
  private record Version(long number, long lastWritten) {}

  /** {@code magnitude} is the number of bits in the count of rows. */
  private record Key(
      long table, long version, int magnitude, List<Integer> slots, List<SqlType> types) {}

  private final Coordinator coordinator;
  private final TableSizes sizes;
  private final AtomicLong lastVersion = new AtomicLong();
  private final Map<Long, Version> versions = new ConcurrentHashMap<>();
  private final Cache<Key, Sample> samples =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterWrite(MAX_AGE)
          .maximumWeight(MAX_KEPT_BYTES)
          .weigher((Key _, Sample sample) -> 1024 + 2 * (int) sample.rows.sizeBytes())
          .build();
  private final Cache<Long, SqlException> failures =
      Caffeine.newBuilder().executor(Runnable::run).expireAfterWrite(PAUSE_AFTER_FAILURE).build();

  TableSamples(Coordinator coordinator, TableSizes sizes) {
    this.coordinator = coordinator;
    this.sizes = sizes;
  }

  /** Changes once half as many rows as the table had have been inserted or deleted. */
  public long version(TableSchema table) {
    long written = coordinator.rowsWritten(table);
    Version known = versions.get(table.id());
    if (known == null || written > known.lastWritten) {
      long rows = sizes.approximateRows(table);
      known =
          new Version(lastVersion.incrementAndGet(), written + Math.max(LEAST_WRITTEN, rows / 2));
      if (versions.size() >= MAX_TABLES) {
        versions.clear();
      }
      versions.put(table.id(), known);
    }
    return known.number;
  }

  /** Has the table counted and sampled afresh. */
  public void forget(TableSchema table) {
    sizes.forgetRows(table);
    versions.remove(table.id());
  }

  /** Nothing if the table is empty, a column may hold huge values, or the leaves cannot answer. */
  public Optional<Sample> of(TableSchema table, List<Integer> columns) {
    List<SqlType> types = columns.stream().map(each -> table.columns().get(each).type()).toList();
    long rows = sizes.approximateRows(table);
    if (rows == 0 || types.stream().anyMatch(type -> type.length() > SqlType.TEXT_BYTES)) {
      return Optional.empty();
    }
    int magnitude = Long.SIZE - Long.numberOfLeadingZeros(rows);
    Key key =
        new Key(table.id(), version(table), magnitude, table.stored().placesOf(columns), types);
    Sample sample = samples.getIfPresent(key);
    if (sample == null && failures.getIfPresent(table.id()) == null) {
      try {
        BatchBuilder drawn = new BatchBuilder(types, 0);
        sizes
            .sample(table, columns, Math.min(1, (double) SAMPLE_ROWS / rows), MAX_SAMPLE_BYTES)
            .forEach(drawn::append);
        sample = new Sample(drawn.build(), types, (double) Math.max(rows, drawn.size()));
        samples.put(key, sample);
      } catch (SqlException failure) {
        // The statement that is being planned will wait for the leaves, or report their error.
        failures.put(table.id(), failure);
      }
    }
    return Optional.ofNullable(sample).filter(each -> each.rows.size() > 0);
  }
}
