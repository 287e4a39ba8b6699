package io.teraleaf.server.write;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.load.StrictEvaluator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the foreign keys that one try of a statement touches. It is told of each change before it
 * is made, and does nothing about those of other tables. For one thread at a time.
 *
 * <p>No parent is locked. Each side makes its own change first and then looks at the other, waiting
 * for uncommitted rows and deletes. Of a new child and the delete of its parent, at least one thus
 * meets the other, and what guards the parent is as durable as the child itself.
 */
final class References implements AutoCloseable {
  /** For so many rows it also waits before the change, which avoids most deadlocks. */
  private static final int FEW_ROWS = 256;

  private record Need(long table, String key, ChildKeys.Need need) {}

  private final WriteContext context;
  private final StrictEvaluator.Engine engine;
  private final SpoolFolder spools;
  private final Relatives relatives;
  private final boolean enforced;
  private final Map<Need, ChildKeys> written = new LinkedHashMap<>(0);
  private @Nullable Cascades cascades;
  private long rowsSoFar;

  References(WriteContext context, StrictEvaluator.Engine engine, SpoolFolder spools) {
    this.context = context;
    this.engine = engine;
    this.spools = spools;
    enforced = context.keepsForeignKeys();
    relatives = new Relatives(context.scope());
  }

  Relatives relatives() {
    return relatives;
  }

  /** The foreign keys of a table that are to be kept. */
  List<ForeignKey> keysOf(TableSchema table) {
    return enforced ? table.constraints().readyForeignKeys() : List.of();
  }

  boolean guards(TableSchema parent) {
    return enforced && !parent.constraints().referenced().isEmpty();
  }

  /** {@code screened} says that IGNORE has left out the rows whose parents were missing. */
  void inserting(TableSchema table, Batch rows, boolean screened) {
    boolean few = isFew(rows);
    for (ForeignKey key : keysOf(table)) {
      Reference reference = new Reference(table, key);
      add(reference, needOf(reference, screened), rows.select(reference.childColumns()), few);
    }
  }

  /** {@code rows} has the listed columns. */
  void deleting(TableSchema table, List<Integer> columns, Batch rows) {
    if (guards(table)) {
      List<Integer> referenced = table.indexesOf(table.constraints().referenced());
      if (!columns.containsAll(referenced)) {
        // The statement was planned before the foreign key was made.
        throw Catalog.changed(table);
      }
      Batch keys = rows.select(referenced.stream().map(columns::indexOf).toList());
      cascades().removing(table, keys, null, isFew(rows));
    }
  }

  void updating(TableSchema table, Batch before, Batch after, boolean screened) {
    boolean few = isFew(before);
    for (ForeignKey key : keysOf(table)) {
      Reference reference = new Reference(table, key);
      List<Integer> columns = reference.childColumns();
      Batch keys = after.select(columns);
      int[] changed = KeyValues.changed(before.select(columns), keys);
      if (changed.length > 0) {
        cascades().noteChanged(reference);
        add(reference, needOf(reference, screened), KeyValues.only(keys, changed), few);
      }
      if (changed.length < keys.size() && mayMove(table, before, after)) {
        add(reference, ChildKeys.Need.WAIT, keys, few);
      }
    }
    if (guards(table)) {
      List<Integer> referenced = table.indexesOf(table.constraints().referenced());
      Batch old = before.select(referenced);
      Batch keys = after.select(referenced);
      int[] changed = KeyValues.changed(old, keys);
      if (changed.length > 0) {
        cascades()
            .removing(table, KeyValues.only(old, changed), KeyValues.only(keys, changed), few);
      }
    }
  }

  /** Carries out what the keys that are gone so far mean for their children. */
  void followRemovals() {
    if (cascades != null) {
      cascades.run();
    }
  }

  /** For changes that have been undone. */
  void forgetRemovals() {
    if (cascades != null) {
      cascades.close();
    }
  }

  /** Comes after the statement's last change. */
  void settle() {
    followRemovals();
    written.values().forEach(keys -> keys.check(relatives));
  }

  private boolean isFew(Batch rows) {
    rowsSoFar += rows.size();
    return rowsSoFar <= FEW_ROWS;
  }

  private static ChildKeys.Need needOf(Reference reference, boolean screened) {
    return screened && !reference.isToItself()
        ? ChildKeys.Need.PARENT_AS_BEFORE
        : ChildKeys.Need.PARENT;
  }

  private static boolean mayMove(TableSchema table, Batch before, Batch after) {
    List<Integer> shardKey = table.shardKey();
    return !table.options().reference()
        && (shardKey.isEmpty()
            || KeyValues.changed(before.select(shardKey), after.select(shardKey)).length > 0);
  }

  private void add(Reference reference, ChildKeys.Need need, Batch keys, boolean waits) {
    Batch kept =
        written
            .computeIfAbsent(
                new Need(reference.child().id(), reference.key().name(), need),
                _ -> new ChildKeys(reference, need, spools.newSpool(context.query().memory())))
            .add(keys);
    if (waits && need != ChildKeys.Need.PARENT_AS_BEFORE) {
      var _ = relatives.haveParents(reference, kept);
    }
  }

  private Cascades cascades() {
    if (cascades == null) {
      cascades = new Cascades(this, context, engine, spools);
    }
    return cascades;
  }

  @Override
  public void close() {
    forgetRemovals();
    written.values().forEach(ChildKeys::close);
  }
}
