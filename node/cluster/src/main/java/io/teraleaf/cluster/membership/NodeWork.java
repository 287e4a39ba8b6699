package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import java.util.List;

/** What a node's heartbeats report on and steer. Only their thread calls this. */
public interface NodeWork {
  /** The node as it describes itself now. */
  NodeEntry entry();

  List<CopyReport> reports();

  /** No statement of this node reads below this, now or later. */
  long oldestInUse();

  /** Stores the catalog and acts on it. After a failure it is asked again. */
  void apply(Catalog catalog);

  void releaseBefore(long timestamp);
}
