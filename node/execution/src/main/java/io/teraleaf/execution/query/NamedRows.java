package io.teraleaf.execution.query;

import static java.util.Objects.requireNonNull;

import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the Shared and Previous operators of a plan read, by id. Safe for use by many
 * threads.
 */
public final class NamedRows {
  private static final class Once {
    private @Nullable KeptRows rows;
  }

  private final SpillSpace statementSpace;
  private final Map<Integer, Once> shared;
  private final Map<Integer, KeptRows> previous;

  NamedRows(SpillSpace statementSpace) {
    this(statementSpace, new ConcurrentHashMap<>(0), Map.of());
  }

  private NamedRows(
      SpillSpace statementSpace, Map<Integer, Once> shared, Map<Integer, KeptRows> previous) {
    this.statementSpace = statementSpace;
    this.shared = shared;
    this.previous = previous;
  }

  /** The first reader works the rows out while others wait. They last until the statement ends. */
  public KeptRows shared(int id, OperatorStats stats, Consumer<KeptRows> fill) {
    Once once = shared.computeIfAbsent(id, _ -> new Once());
    synchronized (once) {
      if (once.rows == null) {
        KeptRows rows = new KeptRows(statementSpace.child("a common table", stats));
        try {
          fill.accept(rows);
        } catch (RuntimeException e) {
          rows.close();
          throw e;
        }
        once.rows = rows;
      }
      return once.rows;
    }
  }

  public KeptRows previous(int id) {
    return requireNonNull(previous.get(id), "Previous lies within the step of its Recursive");
  }

  public NamedRows withPrevious(int id, KeptRows rows) {
    Map<Integer, KeptRows> all = new HashMap<>(previous);
    all.put(id, rows);
    return new NamedRows(statementSpace, shared, all);
  }
}
