package io.teraleaf.storage.state;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a partition's transactions stand on their way to a commit: undecided, prepared, or lately
 * committed. Its state's lock guards it.
 */
final class Ledger {
  private final WriteMemory memory;
  private final Map<Long, Undecided> undecided = new LinkedHashMap<>();
  private final Map<Long, Change.Prepare> prepared = new LinkedHashMap<>();
  private final Map<Long, Long> decisions = new LinkedHashMap<>();
  private final RecentCommits recent = new RecentCommits();

  /** The rows of prepared transactions are charged to {@code memory}. */
  Ledger(WriteMemory memory) {
    this.memory = memory;
  }

  void announce(long transactionId, long timestamp, List<Write> writes) {
    undecided.put(transactionId, new Undecided(transactionId, timestamp, writes));
  }

  /** A prepared transaction stays undecided. */
  void withdraw(long transactionId) {
    if (!prepared.containsKey(transactionId)) {
      undecided.remove(transactionId);
    }
  }

  boolean isUndecided(long transactionId) {
    return undecided.containsKey(transactionId);
  }

  /** Those that a reader of the table at this timestamp may have to wait for. */
  List<Undecided> undecidedOn(long tableId, long timestamp) {
    if (undecided.isEmpty()) {
      return List.of();
    }
    List<Undecided> found = new ArrayList<>();
    for (Undecided transaction : undecided.values()) {
      if (transaction.concerns(tableId, timestamp)) {
        found.add(transaction);
      }
    }
    return found;
  }

  void prepare(Change.Prepare prepare) {
    memory.charge(rowBytes(prepare));
    keep(prepare);
  }

  /** Has a prepared transaction delete rows at their new addresses too. */
  void addDeletes(long transactionId, Write.Deletes moved) {
    Change.Prepare old = requireNonNull(prepared.get(transactionId));
    List<Write> writes = new ArrayList<>(old.writes());
    writes.add(moved);
    keep(new Change.Prepare(transactionId, old.timestamp(), old.home(), writes));
  }

  /** Gives its writes, unless it was not prepared. It stays undecided until it is withdrawn. */
  Optional<List<Write>> endPrepared(long transactionId) {
    Change.Prepare prepare = prepared.remove(transactionId);
    if (prepare == null) {
      return Optional.empty();
    }
    memory.release(rowBytes(prepare));
    return Optional.of(prepare.writes());
  }

  Change.@Nullable Prepare preparedAs(long transactionId) {
    return prepared.get(transactionId);
  }

  List<Change.Prepare> prepared() {
    return List.copyOf(prepared.values());
  }

  void noteCommit(Change.Commit commit) {
    recent.add(commit.transactionId(), commit.timestamp());
    if (commit.decides()) {
      decisions.put(commit.transactionId(), commit.timestamp());
    }
  }

  boolean hasDecision(long transactionId) {
    return decisions.containsKey(transactionId);
  }

  void forgetDecision(long transactionId) {
    decisions.remove(transactionId);
  }

  List<Decision> decisions() {
    return decisions.entrySet().stream()
        .map(entry -> new Decision(entry.getKey(), entry.getValue()))
        .toList();
  }

  Outcome outcomeOf(long transactionId, long floor) {
    Long decided = decisions.get(transactionId);
    return decided != null
        ? new Outcome.Committed(decided)
        : recent.outcomeOf(transactionId, floor);
  }

  void write(ByteWriter out) {
    out.writeList(prepared.values(), ChangeCodec::write);
    out.writeList(
        decisions(),
        (_, decision) -> {
          out.writeLongCount(decision.transactionId());
          out.writeLong(decision.timestamp());
        });
  }

  /** Of the commits up to {@code newestTimestamp}, only decisions have been written. */
  void read(ByteReader in, SegmentFolder folder, long newestTimestamp) {
    recent.noteForgotten(newestTimestamp);
    in.readList(_ -> (Change.Prepare) ChangeCodec.read(in, folder)).forEach(this::prepare);
    in.readList(_ -> new Decision(in.readLongCount(), in.readLong()))
        .forEach(decision -> decisions.put(decision.transactionId(), decision.timestamp()));
  }

  void close() {
    for (Change.Prepare prepare : prepared.values()) {
      prepare.newRuns().forEach(Run::release);
      memory.release(rowBytes(prepare));
    }
    prepared.clear();
    undecided.clear();
  }

  private void keep(Change.Prepare prepare) {
    prepared.put(prepare.transactionId(), prepare);
    announce(prepare.transactionId(), prepare.timestamp(), prepare.writes());
  }

  private static long rowBytes(Change.Prepare prepare) {
    long bytes = 0;
    for (Write write : prepare.writes()) {
      bytes += write instanceof Write.Rows ? write.rawBytes() : 0;
    }
    return bytes;
  }
}
