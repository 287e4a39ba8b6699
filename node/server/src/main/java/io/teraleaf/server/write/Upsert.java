package io.teraleaf.server.write;

import io.teraleaf.cluster.sequence.Sequences;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.sql.statement.OnDuplicate;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * IGNORE, REPLACE and ON DUPLICATE KEY UPDATE. Rows are handled in batches, with the outcome of
 * handling them one by one. For one thread at a time.
 */
final class Upsert {
  private final TableSchema table;
  private final OnDuplicate onDuplicate;
  private final @Nullable GeneratedIds ids;
  private final @Nullable RowAssigner assigner;
  private final RowRules rules;

  /** Whether REPLACE is a delete that children notice, and so never an update. */
  private final boolean isParent;

  /** Whether a row may decide what the foreign keys make of the next. */
  private final boolean goesOneByOne;

  private final WriteContext context;
  private final MemoryBudget memory;
  private long warningsSoFar;

  Upsert(
      TableSchema table,
      OnDuplicate onDuplicate,
      @Nullable GeneratedIds ids,
      RowRules rules,
      StrictEvaluator.Engine engine,
      WriteContext context) {
    this.table = table;
    this.onDuplicate = onDuplicate;
    this.ids = ids;
    this.rules = rules;
    this.context = context;
    isParent = rules.references().guards(table);
    goesOneByOne =
        isParent
            && (ignores() || onDuplicate instanceof OnDuplicate.Replace)
            && rules.references().relatives().isOwnAncestor(table);
    memory = context.query().memoryFor("rows with the same keys");
    assigner =
        onDuplicate instanceof OnDuplicate.Update update
            ? new RowAssigner(table, update.assignments(), engine, context.evaluation())
            : null;
  }

  boolean ignores() {
    return ignores(onDuplicate);
  }

  static boolean ignores(OnDuplicate onDuplicate) {
    return onDuplicate instanceof OnDuplicate.Ignore
        || (onDuplicate instanceof OnDuplicate.Update update && update.ignore());
  }

  /**
   * Writes a batch.
   *
   * @param rowsBefore how many rows of the statement came before it
   * @param closeGaps whether to go over it twice if that makes the inserted ids consecutive
   */
  Tally write(GeneratedIds.Numbered given, long rowsBefore, boolean closeGaps) {
    if (!goesOneByOne) {
      return writeAtOnce(given, rowsBefore, closeGaps);
    }
    Tally tally = new Tally();
    for (int row = 0; row < given.rows().size(); row++) {
      context.query().checkCancelled();
      tally.add(writeAtOnce(given.only(row), rowsBefore + row, false));
    }
    return tally;
  }

  private Tally writeAtOnce(GeneratedIds.Numbered given, long rowsBefore, boolean closeGaps) {
    GeneratedIds.Numbered numbered = given;
    for (int attempt = 1; ; attempt++) {
      Outcome outcome = new Outcome(numbered.rows(), rowsBefore);
      if (ids != null && closeGaps) {
        Optional<GeneratedIds.Numbered> dense = ids.closeGaps(numbered, outcome.inserted);
        if (dense.isPresent()) {
          numbered = dense.get();
          outcome = new Outcome(numbered.rows(), rowsBefore);
        }
      }
      if (outcome.rows.write(attempt, rules)) {
        if (ids != null) {
          ids.noteInserted(numbered, outcome.inserted);
          if (outcome.lastChanged != KeyedRows.NONE) {
            ids.noteChanged(outcome.rows.pool(), outcome.lastChanged);
          }
        }
        warningsSoFar += outcome.tally.notes.count();
        return outcome.tally;
      }
    }
  }

  /** What a batch comes to. Its rows are the first of the pool. */
  private final class Outcome {
    final KeyedRows rows = new KeyedRows(table, context.scope(), memory);
    final Tally tally = new Tally();
    final boolean[] inserted;
    int lastChanged = KeyedRows.NONE;
    private final long rowsBefore;
    private final Faults violations;
    private final Faults orphans;

    Outcome(Batch batch, long rowsBefore) {
      this.rowsBefore = rowsBefore;
      inserted = new boolean[batch.size()];
      violations = rules.violations(batch);
      orphans = rules.orphans(batch);
      rows.lookUp(rows.add(batch), batch.size());
      if (assigner == null) {
        for (int row = 0; row < inserted.length; row++) {
          if (onDuplicate instanceof OnDuplicate.Replace) {
            replace(row);
          } else {
            insertOrSkip(row);
          }
        }
      } else if (assigner.assignsUniqueKey()) {
        updateOneByOne(assigner);
      } else {
        updateInRounds(assigner);
      }
    }

    private void insertOrSkip(int row) {
      if (insertOrFind(row) != KeyedRows.NONE) {
        rows.warnOfDuplicate(rows.takenKey(row, KeyedRows.NONE), row, tally.notes, warningsSoFar);
      }
    }

    private void replace(int row) {
      countInserted(row);
      int first = KeyedRows.NONE;
      for (int key = 0; key < rows.keyCount(); key++) {
        int holder = rows.holder(key, row, KeyedRows.NONE);
        if (holder == KeyedRows.NONE) {
          continue;
        }
        // MySQL overwrites the row that has the last key, and counts nothing if that changes
        // nothing.
        if (!isParent && key == rows.keyCount() - 1 && rows.areIdentical(holder, row)) {
          return;
        }
        rows.delete(holder);
        tally.deleted++;
        first = first == KeyedRows.NONE ? holder : first;
      }
      if (first == KeyedRows.NONE || isParent) {
        rows.insert(row);
      } else {
        rows.replace(first, row);
      }
    }

    /** Inserts or skips a row, or gives the row that is in its way. */
    private int insertOrFind(int row) {
      if (violations.skips(row, tally.notes)) {
        return KeyedRows.NONE;
      }
      int key = rows.takenKey(row, KeyedRows.NONE);
      if (key != KeyedRows.NONE) {
        return rows.holder(key, row, KeyedRows.NONE);
      }
      if (!orphans.skips(row, tally.notes)) {
        rows.insert(row);
        countInserted(row);
      }
      return KeyedRows.NONE;
    }

    private void countInserted(int row) {
      inserted[row] = true;
      tally.inserted++;
    }

    /** A change of a key decides what the next row meets. */
    private void updateOneByOne(RowAssigner assignments) {
      for (int row = 0; row < inserted.length; row++) {
        int target = insertOrFind(row);
        if (target == KeyedRows.NONE) {
          continue;
        }
        int updated = assign(assignments, IntArrayList.of(target), IntArrayList.of(row))[0];
        if (updated == target) {
          continue;
        }
        rows.lookUp(updated, 1);
        int key = rows.takenKey(updated, target);
        if (key == KeyedRows.NONE) {
          change(target, updated);
        } else if (ignores()) {
          rows.warnOfDuplicate(key, updated, tally.notes, warningsSoFar);
          tally.unchanged++;
        } else {
          throw rows.duplicate(key, updated);
        }
      }
    }

    /** Keys stay as they are, so round {@code n} can make the nth change of every row at once. */
    private void updateInRounds(RowAssigner assignments) {
      int[] targets = new int[inserted.length];
      int[] changes = new int[rows.pool().size()];
      List<IntArrayList> rounds = new ArrayList<>();
      for (int row = 0; row < targets.length; row++) {
        targets[row] = insertOrFind(row);
        if (targets[row] != KeyedRows.NONE) {
          int round = changes[targets[row]]++;
          if (round == rounds.size()) {
            rounds.add(new IntArrayList());
          }
          rounds.get(round).add(row);
        }
      }
      int[] newest = new int[changes.length];
      Arrays.setAll(newest, row -> row);
      for (IntArrayList round : rounds) {
        IntArrayList current = new IntArrayList(round.size());
        round.forEach((int row) -> current.add(newest[targets[row]]));
        int[] updated = assign(assignments, current, round);
        for (int i = 0; i < updated.length; i++) {
          if (updated[i] != current.getInt(i)) {
            change(current.getInt(i), updated[i]);
            newest[targets[round.getInt(i)]] = updated[i];
          }
        }
      }
    }

    /**
     * Gives the row that each target becomes, which is not live; or the target if it is the same.
     */
    private int[] assign(RowAssigner assignments, IntArrayList targets, IntArrayList newRows) {
      Batch before = rows.rows(targets);
      List<ColumnVector> input = new ArrayList<>(before.columns());
      input.addAll(rows.rows(newRows).columns());
      Batch after =
          assignments.apply(
              new Batch(input, before.size()),
              tally.notes,
              i -> rowsBefore + newRows.getInt(i) + 1);
      int[] changed = allowed(assignments.changedRows(before, after), before, after);
      int[] updated = targets.toIntArray();
      tally.unchanged += updated.length - changed.length;
      if (changed.length > 0) {
        if (ids != null && assignments.assigns(Sequences.columnOf(table))) {
          ids.passOver(after);
        }
        int first =
            rows.add(
                changed.length == after.size() ? after : after.gather(changed, changed.length));
        for (int i = 0; i < changed.length; i++) {
          updated[changed[i]] = first + i;
        }
      }
      return updated;
    }

    /** Those of some rows whose change breaks no constraint. */
    private int[] allowed(int[] changed, Batch before, Batch after) {
      if (!rules.limitsChanges()) {
        return changed;
      }
      Faults faults =
          rules.faultsOf(KeyValues.only(before, changed), KeyValues.only(after, changed));
      return Arrays.stream(faults.keep(tally.notes)).map(index -> changed[index]).toArray();
    }

    private void change(int target, int updated) {
      rows.replace(target, updated);
      tally.changed++;
      lastChanged = updated;
    }
  }
}
