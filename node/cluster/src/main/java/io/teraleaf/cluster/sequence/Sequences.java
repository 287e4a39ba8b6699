package io.teraleaf.cluster.sequence;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The AUTO_INCREMENT counters of all tables, and the file that keeps them.
 *
 * <pre>
 * file = list of (table id, ceiling), eight bytes each
 * </pre>
 *
 * No value above a table's ceiling has been used. A table that is not listed has used none.
 */
public final class Sequences implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Sequences.class.getName());
  private static final FileFormat FORMAT = FileFormat.of("sequences", "TLSQ", 1);

  private final Disk disk;
  private final Path file;
  private final Supplier<Catalog> catalog;
  private final Map<Long, Sequence> sequences = new ConcurrentHashMap<>();

  /** What the file holds. */
  private volatile Map<Long, Long> ceilings = Map.of();

  public Sequences(Disk disk, Path file, Supplier<Catalog> catalog) {
    this.disk = disk;
    this.file = file;
    this.catalog = catalog;
    if (disk.exists(file)) {
      ceilings =
          FORMAT
              .readWhole(disk, file)
              .readList(in -> Map.entry(in.readLong(), in.readLong()))
              .stream()
              .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    } else if (tables().anyMatch(table -> columnOf(table) >= 0)) {
      throw SqlException.corruptFile(file, "it is missing, and AUTO_INCREMENT would repeat values");
    } else {
      store(Map.of());
    }
  }

  /** The position of a table's AUTO_INCREMENT column, or -1. */
  public static int columnOf(TableSchema table) {
    List<ColumnSchema> columns = table.columns();
    for (int column = 0; column < columns.size(); column++) {
      if (columns.get(column).autoIncrement()) {
        return column;
      }
    }
    return -1;
  }

  /** The counter of a table that has an AUTO_INCREMENT column. */
  public Sequence of(TableSchema table) {
    Sequence known = sequences.get(table.id());
    if (known != null) {
      return known;
    }
    long first = table.options().firstAutoIncrement();
    return sequences.computeIfAbsent(
        table.id(),
        id ->
            new Sequence(
                table,
                ceilings.getOrDefault(id, first == 0 ? 0 : first - 1),
                ceiling -> store(Map.of(id, ceiling))));
  }

  /** Records some ceilings durably, and forgets the tables that are gone. */
  private synchronized void store(Map<Long, Long> changed) {
    Map<Long, Long> next = new HashMap<>(ceilings);
    next.putAll(changed);
    Set<Long> existing = tables().map(TableSchema::id).collect(Collectors.toSet());
    next.keySet().retainAll(existing);
    FORMAT.writeWhole(
        disk,
        file,
        out ->
            out.writeList(
                List.copyOf(next.entrySet()),
                (entryOut, entry) -> {
                  entryOut.writeLong(entry.getKey());
                  entryOut.writeLong(entry.getValue());
                }));
    sequences.keySet().removeIf(id -> ceilings.containsKey(id) && !next.containsKey(id));
    ceilings = next;
  }

  private Stream<TableSchema> tables() {
    return catalog.get().databases().values().stream()
        .flatMap(database -> database.tables().values().stream());
  }

  /** Gives back the values that were reserved and not used, so that a restart leaves no gap. */
  @Override
  public void close() {
    Map<Long, Long> used = new HashMap<>();
    sequences.forEach((id, sequence) -> used.put(id, sequence.stop()));
    try {
      if (!used.isEmpty()) {
        store(used);
      }
    } catch (SqlException e) {
      LOG.log(System.Logger.Level.WARNING, "AUTO_INCREMENT will skip values after the restart", e);
    }
  }
}
