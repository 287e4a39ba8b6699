package io.teraleaf.core.schema;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key of a table.
 *
 * @param id given by the catalog from the same numbers as table ids; 0 until then
 * @param hash whether it serves only equality on all of its columns
 * @param condition the target of a partial index; what is built may still be an earlier one's
 * @param implicit whether it was made for a foreign key, and gives way to one that serves as well
 * @param invisible whether queries pass it over; it is kept up and enforced all the same
 */
public record IndexSchema(
    long id,
    String name,
    Kind kind,
    boolean hash,
    List<Integer> columns,
    State state,
    String comment,
    @Nullable IndexCondition condition,
    Builder builder,
    boolean implicit,
    boolean invisible) {
  public static final String PRIMARY_NAME = "PRIMARY";
  public static final int MAX_COLUMNS = 16;
  public static final int MAX_PER_TABLE = 64;

  /** Stored by position, so new kinds go last. */
  public enum Kind {
    PRIMARY,
    UNIQUE,
    PLAIN
  }

  /** The steps of CREATE INDEX and DROP INDEX. Stored by position, so new states go last. */
  public enum State {
    /** Segments are getting their pieces. Nothing is enforced. */
    BUILDING,
    /** Writes may not add duplicates, and the rows that were there before are being checked. */
    CHECKING,
    READY,
    /** Still whole and enforced, while DROP INDEX waits for writers and may yet give up. */
    DROPPING
  }

  /** Who brings the rows that are stored up to the target. Stored by position. */
  public enum Builder {
    /** Each partition, by itself. */
    BACKGROUND,
    /** An ALTER INDEX that is under way. */
    STATEMENT,
    /** Nobody, until BUILD INDEX. */
    DEFERRED
  }

  /** An index that was asked for. */
  public IndexSchema(
      long id,
      String name,
      Kind kind,
      boolean hash,
      List<Integer> columns,
      State state,
      String comment,
      @Nullable IndexCondition condition,
      Builder builder) {
    this(id, name, kind, hash, columns, state, comment, condition, builder, false, false);
  }

  /** An index of all rows. */
  public IndexSchema(
      long id,
      String name,
      Kind kind,
      boolean hash,
      List<Integer> columns,
      State state,
      String comment) {
    this(id, name, kind, hash, columns, state, comment, null, Builder.BACKGROUND);
  }

  /** Whether partitions build what it lacks without being asked. */
  public boolean isBuiltInBackground() {
    return builder == Builder.BACKGROUND && state != State.BUILDING;
  }

  /** Whether writes are refused that would repeat a key. */
  public boolean isEnforced() {
    return kind != Kind.PLAIN && state != State.BUILDING;
  }

  /** Whether the table is known to hold no key twice. */
  public boolean isUnique() {
    return kind != Kind.PLAIN && state == State.READY;
  }

  /** Whether any number of rows may agree in so many of its first columns. */
  public boolean letsRowsShare(int firstColumns) {
    return kind == Kind.PLAIN || firstColumns < columns.size();
  }

  /** The list without the implicit indexes whose work another does. */
  public static List<IndexSchema> withoutNeedless(List<IndexSchema> indexes) {
    List<IndexSchema> kept = new ArrayList<>(indexes);
    for (IndexSchema index : indexes) {
      if (index.implicit
          && kept.stream().anyMatch(other -> !other.equals(index) && other.servesFor(index))) {
        kept.remove(index);
      }
    }
    return kept;
  }

  private boolean servesFor(IndexSchema other) {
    return state == State.READY && findsBy(other.columns);
  }

  /** Whether it finds all rows that have given values in some columns. */
  public boolean findsBy(List<Integer> sought) {
    return condition == null
        && (hash ? columns.size() == sought.size() : columns.size() >= sought.size())
        && columns.subList(0, sought.size()).equals(sought);
  }

  public IndexSchema withId(long newId) {
    return new IndexSchema(
        newId, name, kind, hash, columns, state, comment, condition, builder, implicit, invisible);
  }

  public IndexSchema withName(String newName) {
    return new IndexSchema(
        id, newName, kind, hash, columns, state, comment, condition, builder, implicit, invisible);
  }

  public IndexSchema withColumns(List<Integer> changed) {
    return new IndexSchema(
        id, name, kind, hash, changed, state, comment, condition, builder, implicit, invisible);
  }

  public IndexSchema withState(State newState) {
    return new IndexSchema(
        id, name, kind, hash, columns, newState, comment, condition, builder, implicit, invisible);
  }

  public IndexSchema withTarget(@Nullable IndexCondition target, Builder newBuilder) {
    return new IndexSchema(
        id, name, kind, hash, columns, state, comment, target, newBuilder, implicit, invisible);
  }

  public IndexSchema asImplicit() {
    return new IndexSchema(
        id, name, kind, hash, columns, state, comment, condition, builder, true, invisible);
  }

  public IndexSchema withInvisible(boolean changed) {
    return new IndexSchema(
        id, name, kind, hash, columns, state, comment, condition, builder, implicit, changed);
  }
}
