package io.teraleaf.server.session;

import io.teraleaf.cluster.admin.Administration;
import io.teraleaf.cluster.admin.Operation;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.placement.NodeNames;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.sql.statement.Statement;
import java.util.Optional;
import java.util.stream.Stream;

/** The statements that administer the cluster. Each first commits the open transaction. */
final class ClusterStatements {
  private final Directory directory;
  private final Administration administration;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;

  ClusterStatements(
      Directory directory, SessionTransaction transaction, Cancellation cancellation) {
    this.directory = directory;
    this.transaction = transaction;
    this.cancellation = cancellation;
    administration = new Administration(directory);
  }

  void run(Statement.Administer statement, Warnings warnings) {
    // A handover would otherwise wait for this session's own transaction.
    transaction.commitBeforeDefinition();
    Optional<Operation> operation =
        switch (statement) {
          case Statement.AlterDatabase alter ->
              Optional.of(
                  administration.setRedundancy(alter.name(), alter.replicas(), alter.minInSync()));
          case Statement.Rebalance rebalance ->
              Optional.of(administration.rebalance(Optional.ofNullable(rebalance.database())));
          case Statement.ChangeDuty change -> changeDuty(change, warnings);
        };
    if (!statement.noWait()) {
      operation.ifPresent(work -> work.await(cancellation::isCancelled));
    }
  }

  private Optional<Operation> changeDuty(Statement.ChangeDuty change, Warnings warnings) {
    Catalog catalog = directory.catalog();
    NodeNames names =
        change.leaf() ? NodeNames.ofLeaves(catalog) : NodeNames.ofAggregators(catalog);
    return switch (change.action()) {
      case HAND_OVER -> Optional.of(administration.handOver(names.require(change.node()).id()));
      case DRAIN -> Optional.of(administration.drain(names.require(change.node()).id()));
      case RESUME -> Optional.of(administration.resume(names.require(change.node()).id()));
      case REMOVE -> remove(change, names, warnings);
    };
  }

  /** A name that no node has may be that of one which is removed already. */
  private Optional<Operation> remove(
      Statement.ChangeDuty change, NodeNames names, Warnings warnings) {
    Optional<NodeEntry> node = names.find(change.node());
    if (node.isEmpty()) {
      refuseOtherRole(change);
      warnings.warn(ErrorCode.BAD_ARGUMENTS, names.missing(change.node()));
    } else if (change.leaf() && node.get().role().isAggregator()) {
      throw new SqlException(
          ErrorCode.OPERATION_REFUSED,
          "Leaf %s is also an aggregator. Empty it with DRAIN LEAF, or remove the whole node with REMOVE AGGREGATOR"
              .formatted(node.get().address()));
    }
    return node.map(found -> administration.remove(found.id()));
  }

  /** Only an id or an address counts, as a host may have had a node of each role. */
  private void refuseOtherRole(Statement.ChangeDuty change) {
    for (NodeEntry node : directory.catalog().nodes()) {
      if (Stream.of(node.id(), node.address())
          .anyMatch(name -> name.toString().equalsIgnoreCase(change.node()))) {
        throw new SqlException(
            ErrorCode.BAD_ARGUMENTS,
            "Node %s has the role '%s'. Use REMOVE %s"
                .formatted(node.address(), node.role(), change.leaf() ? "AGGREGATOR" : "LEAF"));
      }
    }
  }
}
