package io.teraleaf.cluster.placement;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the node that a statement names: by its id, its address, or a host or host name that no
 * other has.
 */
public record NodeNames(String kind, List<NodeEntry> nodes) {
  public static NodeNames ofLeaves(Catalog catalog) {
    return new NodeNames("leaf", catalog.leaves());
  }

  public static NodeNames ofAggregators(Catalog catalog) {
    return new NodeNames("aggregator", catalog.aggregators());
  }

  public NodeEntry require(String name) {
    return find(name).orElseThrow(() -> new SqlException(ErrorCode.BAD_ARGUMENTS, missing(name)));
  }

  /** Fails if the name fits several. */
  public Optional<NodeEntry> find(String name) {
    List<NodeEntry> found =
        nodes.stream()
            .filter(node ->
                Stream.of(
                        node.address().toString(),
                        node.id().toString(),
                        node.address().host(),
                        node.host())
                    .anyMatch(name::equalsIgnoreCase))
            .toList();
    if (found.size() > 1) {
      throw new SqlException(ErrorCode.BAD_ARGUMENTS, message("More than one", name));
    }
    return found.stream().findAny();
  }

  public String missing(String name) {
    return message("No", name);
  }

  private String message(String howMany, String name) {
    return "%s %s is named '%s'. The %s are %s"
        .formatted(
            howMany,
            kind,
            name,
            kind.equals("leaf") ? "leaves" : "aggregators",
            nodes.stream().map(NodeEntry::address).toList());
  }
}
