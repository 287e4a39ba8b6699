package io.teraleaf.cluster.sequence;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.cluster.leader.LeaderService;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The counters of all tables during one term, and the consensus value that keeps them.
 *
 * <pre>
 * value   = list of (table id, ceiling), eight bytes each
 * request = question, table id, the value before its first, its largest value, argument
 * </pre>
 *
 * No value above a table's ceiling has been used. A table that is not listed has used none.
 */
final class Counters implements LeaderService {
  /** Sent by position, so new questions go last. */
  enum Question {
    TAKE,
    ADVANCE,
    LAST
  }

  private static final System.Logger LOG = System.getLogger(Counters.class.getName());
  private static final String NAME = "counters";

  private final Consensus.Term term;
  private final Supplier<Catalog> catalog;
  private final Map<Long, Counter> counters = new ConcurrentHashMap<>();

  /** What consensus holds. */
  private volatile Map<Long, Long> ceilings;

  private volatile boolean closed;

  Counters(Consensus.Term term, Supplier<Catalog> catalog) {
    this.term = term;
    this.catalog = catalog;
    ceilings =
        term.read(NAME).stream()
            .flatMap(value ->
                new ByteReader(value)
                    .readList(in -> Map.entry(in.readLong(), in.readLong())).stream())
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public void answer(UUID caller, ByteReader in, ByteWriter out) {
    Question question = in.readEnum(Question.class);
    Counter counter = counterOf(in.readLong(), in.readLong(), in.readLong());
    long argument = in.readLong();
    if (closed || term.isOver()) {
      throw moved();
    }
    out.writeLong(
        switch (question) {
          case TAKE -> counter.take(argument);
          case ADVANCE -> counter.advanceTo(argument);
          case LAST -> {
            // A deposed leader's values are still unique, but its counter may be behind.
            term.confirm();
            yield counter.advanceTo(0);
          }
        });
  }

  private Counter counterOf(long table, long beforeFirst, long maximum) {
    Counter known = counters.get(table);
    return known != null
        ? known
        : counters.computeIfAbsent(
            table,
            id ->
                new Counter(
                    ceilings.getOrDefault(id, beforeFirst),
                    maximum,
                    ceiling -> store(Map.of(id, ceiling))));
  }

  /** The call is then made again, of the next leader. */
  static SqlException moved() {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE, "The AUTO_INCREMENT counters are moving to another leader");
  }

  /** Records some ceilings durably, and forgets the tables that are gone. */
  private synchronized void store(Map<Long, Long> changed) {
    Map<Long, Long> next = new TreeMap<>(ceilings);
    next.putAll(changed);
    next.keySet().retainAll(Sequences.countersOf(catalog.get()));
    ByteWriter value = new ByteWriter();
    value.writeList(
        next.entrySet(),
        (out, entry) -> {
          out.writeLong(entry.getKey());
          out.writeLong(entry.getValue());
        });
    term.write(NAME, value.toByteArray());
    counters.keySet().removeIf(id -> ceilings.containsKey(id) && !next.containsKey(id));
    ceilings = next;
  }

  /** Gives back the values that were reserved and not used, so that the next term leaves no gap. */
  @Override
  public void close() {
    closed = true;
    Map<Long, Long> used = new HashMap<>();
    counters.forEach((id, counter) -> used.put(id, counter.stop()));
    try {
      if (!used.isEmpty() && !term.isOver()) {
        store(used);
      }
    } catch (SqlException e) {
      LOG.log(System.Logger.Level.WARNING, "AUTO_INCREMENT will skip values: {0}", e.getMessage());
    }
  }
}
