package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.backup.export.Export;
import io.teraleaf.cluster.backup.format.Content;
import io.teraleaf.cluster.backup.format.Part;
import io.teraleaf.cluster.backup.store.FileStore;
import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.execution.query.QueryContext;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Copies to a location those files of some exports that it lacks. */
final class BackupWriter implements AutoCloseable {
  static final int BYTES_PER_LISTED_FILE = 256;

  private static final int THREADS = 8;

  /** The rank of a part among its partition's, by which a restore takes the partitions in turn. */
  private record Ranked(int rank, int partition, Export.Offer offer) {}

  private final FileStore store;
  private final QueryContext context;
  private final Buffers buffers;
  private final MemoryBudget memory;
  private final Map<String, Long> storedSizes = new ConcurrentHashMap<>();
  private final Set<Content> written = ConcurrentHashMap.newKeySet();

  /** No sweep may run from now on. */
  BackupWriter(FileStore store, QueryContext context) {
    this.store = store;
    this.context = context;
    buffers = new Buffers(context);
    memory = context.memoryFor("the list of a backup's files");
    store.list(
        Content.FOLDER,
        file -> {
          context.checkCancelled();
          memory.reserve(BYTES_PER_LISTED_FILE);
          storedSizes.put(file.name(), file.bytes());
        });
  }

  /** Gives the parts by table id. */
  Map<Long, List<Part>> copy(DatabaseSnapshot snapshot) {
    Queue<Ranked> parts = new ConcurrentLinkedQueue<>();
    try (MemoryBudget listed = context.memoryFor("a backup's manifest")) {
      for (Export.Stage stage : Export.Stage.values()) {
        Crew.forEach(
            Lists.positions(snapshot.partitionCount()),
            THREADS,
            context,
            (partition, check) ->
                snapshot.read(
                    partition,
                    export -> {
                      Map<Long, Integer> counts = new HashMap<>();
                      for (var next = export.next(stage); next != null; next = export.next(stage)) {
                        check.run();
                        listed.reserve(BYTES_PER_LISTED_FILE);
                        next.part().files().forEach(file -> copy(export, file));
                        int rank = counts.merge(next.tableId(), 1, Integer::sum);
                        parts.add(new Ranked(rank, partition, next));
                      }
                    }));
      }
    }
    return parts.stream()
        .sorted(Comparator.comparingInt(Ranked::rank).thenComparingInt(Ranked::partition))
        .map(Ranked::offer)
        .collect(
            Collectors.groupingBy(
                Export.Offer::tableId,
                Collectors.mapping(Export.Offer::part, Collectors.toList())));
  }

  private void copy(Export export, Content file) {
    if (storedSizes.getOrDefault(file.name(), -1L) == file.bytes()) {
      return;
    }
    memory.reserve(BYTES_PER_LISTED_FILE);
    buffers.with(
        file.bytes(),
        buffer -> {
          export.copy(file.kind(), buffer);
          if (!file.matches(buffer)) {
            throw new SqlException(
                ErrorCode.STORAGE_FAILURE,
                "'" + file.name() + "' changed on its way from the leaf");
          }
          store.write(file.name(), buffer);
        });
    written.add(file);
    storedSizes.put(file.name(), (long) file.bytes());
  }

  /** The files that this has stored, for any snapshot. */
  Set<Content> written() {
    return written;
  }

  @Override
  public void close() {
    memory.close();
  }
}
