package io.teraleaf.server.write;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.load.StrictEvaluator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The referenced keys that a statement has deleted or changed, and what follows for their children:
 * first every CASCADE and SET NULL, a generation at a time, and then every RESTRICT.
 */
final class Cascades implements AutoCloseable {
  /** As in InnoDB, counting the statement's own rows. */
  static final int MAX_DEPTH = 15;

  /** How a change came about: after how many cascades, and through updates of which tables. */
  private record Origin(int depth, Set<Long> updatedTables) {
    static final Origin STATEMENT = new Origin(0, Set.of());
  }

  /** Its rows have the table's referenced columns, and after an update their new values. */
  private record Removal(TableSchema parent, boolean deleted, Origin origin, RowSpool rows) {}

  private record Restriction(Reference reference, RowSpool keys) {}

  private final References references;
  private final Relatives relatives;
  private final WriteContext context;
  private final StrictEvaluator.Engine engine;
  private final SpoolFolder folder;
  private final Deque<Removal> removals = new ArrayDeque<>();
  private final List<Restriction> restrictions = new ArrayList<>();
  private final List<RowSpool> spools = new ArrayList<>();

  /** The foreign keys that have had new values, by table id and name. */
  private final Set<List<Object>> changedKeys = new HashSet<>();

  private Origin origin = Origin.STATEMENT;

  Cascades(
      References references,
      WriteContext context,
      StrictEvaluator.Engine engine,
      SpoolFolder folder) {
    this.references = references;
    this.context = context;
    this.engine = engine;
    this.folder = folder;
    relatives = references.relatives();
  }

  void noteChanged(Reference reference) {
    changedKeys.add(nameOf(reference));
  }

  private static List<Object> nameOf(Reference reference) {
    return List.of(reference.child().id(), reference.key().name());
  }

  /**
   * Both batches have the table's referenced columns; without {@code after}, the rows are deleted.
   *
   * @param waits whether to wait now for the transactions that are adding children
   */
  void removing(TableSchema parent, Batch before, @Nullable Batch after, boolean waits) {
    Removal last = removals.peekLast();
    if (last == null
        || last.parent.id() != parent.id()
        || last.deleted != (after == null)
        || !last.origin.equals(origin)) {
      last = new Removal(parent, after == null, origin, newSpool());
      removals.add(last);
    }
    Batch rows = after == null ? before : sideBySide(before, after);
    last.rows.add(rows);
    if (waits && origin.depth == 0) {
      for (Reference reference : knownTo(parent)) {
        Batch keys = keysOf(last, reference, rows);
        var _ = relatives.haveChildren(reference, ChildChange.oldKeys(reference, keys));
      }
    }
  }

  void run() {
    for (Removal removal = removals.poll(); removal != null; removal = removals.poll()) {
      follow(removal);
    }
    for (Restriction restriction : restrictions) {
      RowSpool spool = restriction.keys;
      for (Batch keys = spool.next(); keys != null; keys = spool.next()) {
        relatives.requireChildless(
            restriction.reference, ChildChange.oldKeys(restriction.reference, keys));
      }
    }
    close();
  }

  private void follow(Removal removal) {
    List<Reference> children = knownTo(removal.parent);
    List<RowSpool> keys = Stream.generate(this::newSpool).limit(children.size()).toList();
    for (Batch rows = removal.rows.next(); rows != null; rows = removal.rows.next()) {
      for (int index = 0; index < keys.size(); index++) {
        keys.get(index).add(keysOf(removal, children.get(index), rows));
      }
    }
    removal.rows.close();
    Set<Long> updated = new HashSet<>(removal.origin.updatedTables);
    if (!removal.deleted) {
      updated.add(removal.parent.id());
    }
    origin = new Origin(removal.origin.depth + 1, updated);
    for (int index = 0; index < keys.size(); index++) {
      act(removal, children.get(index), keys.get(index));
    }
  }

  private void act(Removal removal, Reference reference, RowSpool keys) {
    ForeignKey key = reference.key();
    ForeignKey.Action action = removal.deleted ? key.onDelete() : key.onUpdate();
    // As in InnoDB, no update comes full circle.
    if (!action.changesChildren() || origin.updatedTables.contains(reference.child().id())) {

      restrictions.add(new Restriction(reference, keys));
      return;
    }
    try (keys;
        RowSpool changed = newSpool()) {
      new ChildChange(reference, action, references, context, engine)
          .run(
              keys,
              changed,
              origin.depth >= MAX_DEPTH,
              !removal.deleted && changedKeys.contains(nameOf(reference)));
    }
  }

  /** Whoever has made a foreign key since the statement began waits for its transaction. */
  private List<Reference> knownTo(TableSchema parent) {
    List<Reference> known = new ArrayList<>();
    for (Reference reference : relatives.referencesToRemoved(parent)) {
      if (!placesOf(reference, parent).contains(-1)) {
        known.add(reference);
      } else if (!reference.child().isTemporary()) {
        throw Catalog.changed(parent);
      }
    }
    return known;
  }

  private static List<Integer> placesOf(Reference reference, TableSchema parent) {
    List<Integer> referenced = parent.indexesOf(parent.constraints().referenced());
    return reference.key().parentColumns().stream()
        .map(column -> referenced.indexOf(parent.indexOf(column).orElse(-1)))
        .toList();
  }

  /** The values of one foreign key that have gone, and after an update their successors. */
  private static Batch keysOf(Removal removal, Reference reference, Batch rows) {
    List<Integer> places = placesOf(reference, removal.parent);
    Batch old = rows.select(places);
    if (removal.deleted) {
      return KeyValues.only(old, KeyValues.present(old, IntStream.range(0, old.size())));
    }
    int width = rows.columns().size() / 2;
    Batch successors = rows.select(places.stream().map(place -> width + place).toList());
    return KeyValues.only(
        sideBySide(old, successors),
        KeyValues.present(old, Arrays.stream(KeyValues.changed(old, successors))));
  }

  private static Batch sideBySide(Batch left, Batch right) {
    return new Batch(Lists.concat(left.columns(), right.columns()), left.size());
  }

  private RowSpool newSpool() {
    RowSpool spool = folder.newSpool(context.query().memory());
    spools.add(spool);
    return spool;
  }

  /** Drops all that is noted. It can be used again. */
  @Override
  public void close() {
    spools.forEach(RowSpool::close);
    spools.clear();
    removals.clear();
    restrictions.clear();
    changedKeys.clear();
    origin = Origin.STATEMENT;
  }
}
