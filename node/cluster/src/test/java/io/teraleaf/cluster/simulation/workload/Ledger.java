package io.teraleaf.cluster.simulation.workload;

import io.teraleaf.cluster.simulation.runtime.Violation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * Every transaction, and what its client was told. Each one inserts a receipt with its number, so
 * the receipts in a snapshot name the transactions in it. Their changes commute, since they only
 * add to and delete rows whose insert was acknowledged. So the receipts decide every other row.
 */
public final class Ledger {
  enum Fate {
    OPEN,
    /** Its client has asked to commit, and has had no answer or error 1180. */
    UNKNOWN,
    ACKNOWLEDGED,
    ROLLED_BACK
  }

  static final class Entry {
    final int number;
    final List<Change> changes = new ArrayList<>();
    private Fate fate = Fate.OPEN;

    private Entry(int number) {
      this.number = number;
    }

    @Override
    public String toString() {
      return "T" + number;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final List<Change> acknowledgedInserts = new ArrayList<>();

  /** Acknowledged, or seen by a read that has ended. */
  private final BitSet certain = new BitSet();

  /** An entry whose only change so far is its receipt. */
  Entry open() {
    Entry entry = new Entry(entries.size());
    entry.changes.add(new Change(Change.Kind.INSERT, Schema.RECEIPTS, entry.number, 1, 0));
    entries.add(entry);
    return entry;
  }

  void record(Entry entry, Fate fate) {
    entry.fate = fate;
    if (fate == Fate.ACKNOWLEDGED) {
      certain.set(entry.number);
      entry.changes.stream()
          .filter(change ->
              change.kind() == Change.Kind.INSERT && Schema.ITEMS.contains(change.table()))
          .forEach(acknowledgedInserts::add);
    } else if (fate == Fate.ROLLED_BACK && certain.get(entry.number)) {
      throw new Violation("A transaction that was not committed is stored", entry + " was seen");
    }
  }

  List<Change> acknowledgedInserts() {
    return acknowledgedInserts;
  }

  /** The transactions that any read must see if it begins now. */
  public BitSet certain() {
    return (BitSet) certain.clone();
  }

  /**
   * Judges the receipts of a snapshot, and gives the transactions in it.
   *
   * @param due what was {@link #certain} before the read began
   */
  public BitSet checkReceipts(List<Row> receipts, BitSet due) {
    BitSet seen = new BitSet();
    receipts.forEach(row -> seen.set((int) row.id()));
    for (Entry entry : entries) {
      if (due.get(entry.number) && !seen.get(entry.number)) {
        throw new Violation(
            "A committed transaction is missing",
            entry + (entry.fate == Fate.ACKNOWLEDGED ? " was acknowledged" : " was seen before"));
      }
      if (seen.get(entry.number) && (entry.fate == Fate.OPEN || entry.fate == Fate.ROLLED_BACK)) {
        throw new Violation(
            "A transaction that was not committed is stored", entry + " is " + entry.fate);
      }
    }
    checkRows(Schema.RECEIPTS, receipts, seen);
    certain.or(seen);
    return seen;
  }

  /** Requires a table to hold all that these transactions have done to it, and nothing else. */
  public void checkRows(String table, List<Row> rows, BitSet transactions) {
    NavigableMap<Long, Long> expected = new TreeMap<>();
    transactions.stream()
        .mapToObj(entries::get)
        .flatMap(entry -> entry.changes.stream())
        .filter(change -> change.table().equals(table))
        .forEach(change -> change.applyTo(expected));
    for (Row row : rows) {
      Long value = expected.remove(row.id());
      if (value == null || value != row.value()) {
        throw torn(
            table,
            row.id(),
            "is " + row.value() + " instead of " + (value == null ? "absent" : value),
            transactions);
      }
    }
    if (!expected.isEmpty()) {
      throw torn(table, expected.firstKey(), "is absent", transactions);
    }
  }

  private Violation torn(String table, long id, String what, BitSet transactions) {
    StringJoiner history = new StringJoiner("\n  ", table + "[" + id + "] " + what + "\n  ", "");
    for (Entry entry : entries) {
      for (Change change : entry.changes) {
        if (change.table().equals(table) && change.from() <= id && id < change.to()) {
          String receipt = transactions.get(entry.number) ? "with" : "without";
          history.add("%s, %s, %s receipt: %s".formatted(entry, entry.fate, receipt, change));
        }
      }
    }
    return new Violation("A snapshot holds part of a transaction", history.toString());
  }
}
