package io.teraleaf.cluster.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.cluster.leaf.RowWriter;
import io.teraleaf.cluster.membership.Member;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** One statement's rows on their way to the partitions of a table. */
final class TableInsert {
  private record Outlet(Participant participant, RowWriter writer) {}

  private final TableSchema table;
  private final Database database;
  private final Map<UUID, Member> members;
  private final RowRouter router;
  private final Set<PartitionId> begun;
  private final long transaction;
  private final int statement;
  private final Map<Integer, Outlet> outlets = new LinkedHashMap<>();
  private boolean finished;

  TableInsert(
      TableSchema table,
      Database database,
      Map<UUID, Member> members,
      RowRouter router,
      Set<PartitionId> begun,
      long transaction,
      int statement) {
    this.table = table;
    this.database = database;
    this.members = members;
    this.router = router;
    this.begun = begun;
    this.transaction = transaction;
    this.statement = statement;
  }

  TableSchema table() {
    return table;
  }

  RowRouter router() {
    return router;
  }

  void append(Batch rows) {
    router.route(rows, (partition, share) -> writerOf(partition).append(share));
  }

  private synchronized RowWriter writerOf(int partition) {
    return outlets.computeIfAbsent(partition, this::open).writer();
  }

  private Outlet open(int index) {
    PartitionId partition = new PartitionId(database.id(), index);
    Member member = requireNonNull(members.get(database.placement().get(index)));
    return new Outlet(
        new Participant(partition, member),
        member
            .leaf()
            .openWriter(partition, transaction, statement, table, !begun.contains(partition)));
  }

  /** Waits until no row is on its way, and gives the failures of the first such call. */
  synchronized List<RuntimeException> finish() {
    if (finished) {
      return List.of();
    }
    finished = true;
    return Parallel.attemptEach(outlets.values(), outlet -> outlet.writer().finish());
  }

  synchronized List<Participant> participants() {
    return outlets.values().stream().map(Outlet::participant).toList();
  }
}
