package io.teraleaf.server.write;

import io.teraleaf.core.error.Warnings;

/** What became of the rows of an INSERT or LOAD DATA, counted as MySQL does. */
final class Tally {
  /** Apart from the query's warnings, which are errors in a write. */
  final Warnings notes = new Warnings();

  long records;
  long inserted;
  long deleted;
  long changed;

  /** Rows that an upsert found and left as they were. */
  long unchanged;

  /** Whether IGNORE was given, under which a duplicate is any row that wrote nothing. */
  boolean ignoring;

  void add(Tally other) {
    notes.addAll(other.notes.entries(), other.notes.count());
    inserted += other.inserted;
    deleted += other.deleted;
    changed += other.changed;
    unchanged += other.unchanged;
  }

  long affectedRows() {
    return inserted + deleted + 2 * changed;
  }

  long foundRows() {
    return affectedRows() + unchanged;
  }

  String ofInsert() {
    long duplicates = ignoring ? records - inserted - changed : deleted + changed;
    return "Records: " + records + "  Duplicates: " + duplicates;
  }

  String ofLoad() {
    return "Records: " + records + "  Deleted: " + deleted + "  Skipped: " + (records - inserted);
  }
}
