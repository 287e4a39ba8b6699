package io.teraleaf.sql.statement;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.plan.Query;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What ALTER TABLE or RENAME TABLE makes of one table.
 *
 * @param table the version that it was bound to, and for which alone it is good
 * @param altered its new indexes have the id 0
 * @param earlyIndexes by their places in {@code altered}, the new indexes that can be built
 *     beforehand, each as an index of {@code table}
 * @param requirements what the rows must meet, before any of them is copied
 * @param copy null if the stored rows stay as they are
 * @param replay null without a copy
 * @param newKeys the foreign keys to other tables that it adds, as {@link ForeignKey#validating}
 * @param rules what the rows must meet once altered, given a form of the table that can be scanned
 * @param counter null if AUTO_INCREMENT needs no new counter
 */
public record TableChange(
    TableSchema table,
    TableSchema altered,
    SortedMap<Integer, IndexSchema> earlyIndexes,
    List<Requirement> requirements,
    @Nullable Copy copy,
    @Nullable Replay replay,
    List<ForeignKey> newKeys,
    Function<TableSchema, List<Requirement>> rules,
    @Nullable Counter counter) {
  /** Whether the foreign keys that refer to the table must follow it. */
  public boolean renamesParent() {
    return !table.name().equals(altered.name())
        || !table.constraints().referenced().equals(altered.constraints().referenced());
  }

  /** The change fails with this error if the query gives a row. */
  public record Requirement(Query violations, ErrorCode code, String message) {}

  /**
   * Writes the rows anew.
   *
   * @param target the table that takes them, which has the indexes of the altered one
   * @param columns its column for each of the query's
   * @param logged the old columns for a {@link ChangeLog}; none if writers must wait meanwhile
   */
  public record Copy(TableSchema target, Query rows, List<Integer> columns, List<Integer> logged) {
    public Statement.Insert insert(TableSchema into, Query source) {
      return new Statement.Insert(
          into, columns, new InsertSource.FromQuery(source), new OnDuplicate.Fail());
    }
  }

  /** Plans how a copy catches up with the writes that a {@link ChangeLog} has noted. */
  public interface Replay {

    /** Gives a row unless the log is empty. */
    Query anyNote(TableSchema log);

    /** Deletes the rows of the copy that equal a note. */
    Statement.Delete staleRows(TableSchema target, TableSchema log);

    /** As {@link Copy#rows}, for the rows that equal a note. */
    Query freshRows(TableSchema log);

    Statement.Delete allNotes(TableSchema log);
  }

  /**
   * A new AUTO_INCREMENT counter.
   *
   * @param largest after {@code AUTO_INCREMENT = n}, gives the largest value in use, if any;
   *     without it, the new counter goes on from the old
   */
  public record Counter(@Nullable Query largest) {}
}
