package io.teraleaf.storage.transaction;

import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.RowSet;
import java.util.ArrayList;
import java.util.List;

/** The rows that one transaction has deleted from one table, by the steps that could undo that. */
final class OwnDeletes {
  /** What each step is charged. A large one takes more: about a bit for each row of a segment. */
  static final long STEP_BYTES = 256;

  private record Step(int number, RowSet rows) {}

  private final WriteMemory memory;
  private final List<Step> steps = new ArrayList<>(1);
  private final RowSet undone = new RowSet();
  private final RowSet all = new RowSet();

  OwnDeletes(WriteMemory memory) {
    this.memory = memory;
  }

  /** Includes the transaction's own rows whose insertion has been undone. */
  RowSet all() {
    return all;
  }

  /** Whether it is a row of the transaction that nothing can bring back. */
  boolean isUndone(long address) {
    return undone.contains(address);
  }

  /**
   * What the steps before a statement have deleted. The set may be the one that goes on changing.
   */
  RowSet before(int statement) {
    RowSet rows = all;
    for (Step step : steps.reversed()) {
      if (step.number() < statement) {
        break;
      }
      rows = rows == all ? all.copy() : rows;
      step.rows().forEach(rows::remove);
    }
    return rows;
  }

  void add(long address, int step) {
    if (all.add(address)) {
      if (steps.isEmpty() || steps.getLast().number() != step) {
        steps.add(new Step(step, new RowSet()));
        memory.charge(STEP_BYTES);
      }
      steps.getLast().rows().add(address);
    }
  }

  void addUndone(long address) {
    undone.add(address);
    all.add(address);
  }

  void undoFrom(int step) {
    while (!steps.isEmpty() && steps.getLast().number() >= step) {
      steps.removeLast().rows().forEach(all::remove);
      memory.release(STEP_BYTES);
    }
  }

  /** Adds the rows' new addresses. The old ones stay, for snapshots that still read those. */
  void forward(Forwarding forwarding) {
    for (Step step : steps) {
      step.rows().addAll(forwarding.forward(step.rows()));
    }
    undone.addAll(forwarding.forward(undone));
    all.addAll(forwarding.forward(all));
  }

  /** For a chunk that is gone, with all steps that could have deleted from it. */
  void forget(long container) {
    undone.removeContainers(other -> other == container);
    all.removeContainers(other -> other == container);
  }

  void free() {
    if (!steps.isEmpty()) {
      memory.release(STEP_BYTES * steps.size());
      steps.clear();
    }
  }
}
