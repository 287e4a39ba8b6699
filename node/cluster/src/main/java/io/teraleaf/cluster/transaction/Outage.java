package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A failed call to some primaries, which other primaries or a later try may get through.
 *
 * @param error for the client, if that does not happen
 */
record Outage(Kind kind, List<Primary> primaries, SqlException error) {
  enum Kind {
    /** The leaf does not serve them just now, is slow to answer, or was lost during the call. */
    PASSING,
    /** No contact could be made. */
    UNREACHABLE,
    /** Their files cannot be used, so only another copy can help. */
    DAMAGED
  }

  /** Whether a failure means that the transaction no longer has anything in the partition. */
  static boolean isLoss(RuntimeException failure) {
    return failure instanceof SqlException error
        && (error.code() == ErrorCode.NOT_PRIMARY
            || error.code() == ErrorCode.NODE_UNAVAILABLE
            || error.code() == ErrorCode.SHUTTING_DOWN);
  }

  /** Null if the failure of a call is the statement's own. */
  static @Nullable Outage of(SqlException failure, List<Primary> primaries, Catalog catalog) {
    if (isLoss(failure)) {
      return unavailable(Kind.PASSING, failure, primaries, catalog);
    }
    return failure.code() == ErrorCode.CORRUPT_FILE || failure.code() == ErrorCode.STORAGE_FAILURE
        ? new Outage(Kind.DAMAGED, primaries, failure)
        : null;
  }

  static Outage unavailable(
      Kind kind, SqlException failure, List<Primary> primaries, Catalog catalog) {
    String database =
        catalog
            .database(primaries.getFirst().partition().databaseId())
            .map(found -> "database '" + found.name() + "'")
            .orElse("a dropped database");
    String part = primaries.size() == 1 ? "Partition " + primaries.getFirst().index() : "A part";
    String message = part + " of " + database + " is unavailable: " + failure.getMessage();
    return new Outage(
        kind, primaries, new SqlException(ErrorCode.NODE_UNAVAILABLE, message, failure));
  }

  /** Whether another try would go elsewhere, or find the database gone. */
  boolean isOver(Catalog catalog) {
    return primaries.stream()
        .anyMatch(each ->
            each.isSupersededIn(catalog) || catalog.placementOf(each.partition()).isEmpty());
  }

  /** Whether it would take a person, or the return of the leaf, to end it. */
  boolean isHopeless(Catalog catalog) {
    return switch (kind) {
      case PASSING -> false;
      case UNREACHABLE -> !primaries.stream().allMatch(each -> canFailOver(each, catalog));
      case DAMAGED -> primaries.stream().noneMatch(each -> canFailOver(each, catalog));
    };
  }

  private static boolean canFailOver(Primary primary, Catalog catalog) {
    Placement placement = catalog.placementOf(primary.partition()).orElseThrow();
    return placement.inSync().stream()
        .filter(copy -> !copy.equals(placement.primary()))
        .anyMatch(copy -> catalog.node(copy).filter(NodeEntry::online).isPresent());
  }
}
