package io.teraleaf.server.process;

import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The open sessions of a node, by the ids of their connections. */
public final class ProcessList {
  private final Map<Long, ClientProcess> byId = new ConcurrentHashMap<>();

  public void add(long id, ClientProcess process) {
    byId.put(id, process);
  }

  public void remove(long id) {
    byId.remove(id);
  }

  public int size() {
    return byId.size();
  }

  /** In the order of their ids. */
  public List<ProcessEntry> entries() {
    return byId.values().stream()
        .map(ClientProcess::describe)
        .sorted(Comparator.comparingLong(ProcessEntry::id))
        .toList();
  }

  /** Those of a user's own name, or all with the PROCESS privilege. */
  public List<ProcessEntry> visibleTo(User user) {
    return within(Reach.of(user, Privilege.PROCESS));
  }

  List<ProcessEntry> within(Reach reach) {
    return entries().stream().filter(reach::covers).toList();
  }

  void kill(long id, boolean queryOnly, Reach reach) {
    ClientProcess process = byId.get(id);
    if (process == null) {
      throw new SqlException(
          ErrorCode.UNKNOWN_CONNECTION, "Unknown thread id: " + Long.toUnsignedString(id));
    }
    if (!reach.covers(process.describe())) {
      throw new SqlException(ErrorCode.NOT_CONNECTION_OWNER, "You are not owner of thread " + id);
    }
    if (queryOnly) {
      process.killQuery();
    } else {
      process.killConnection();
    }
  }
}
