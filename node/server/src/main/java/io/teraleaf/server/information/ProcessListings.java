package io.teraleaf.server.information;

import io.teraleaf.core.access.User;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.server.process.ClusterProcesses;
import io.teraleaf.server.process.ProcessEntry;
import io.teraleaf.sql.session.SystemTable;
import java.util.Optional;
import java.util.function.Function;

/** The system tables about connections, with those that one user may see. */
final class ProcessListings {
  private final ClusterProcesses processes;
  private final User user;

  ProcessListings(ClusterProcesses processes, User user) {
    this.processes = processes;
    this.user = user;
  }

  SystemTable local() {
    return withProcess(
        new ListedTable<ProcessEntry>(
            "PROCESSLIST", () -> processes.local().visibleTo(user).stream()),
        Optional::of);
  }

  SystemTable ofCluster() {
    ListedTable<ClusterProcesses.Placed> listing =
        new ListedTable<>("CLUSTER_PROCESSLIST", () -> processes.visibleTo(user));
    return withProcess(listing, ClusterProcesses.Placed::process)
        .word("AGGREGATOR_ID", each -> each.aggregator().id().toString())
        .word(
            "AGGREGATOR",
            each -> user.seesCluster() ? each.aggregator().address().toString() : null)
        .flag("IS_LOCAL", ClusterProcesses.Placed::local);
  }

  private static <T> ListedTable<T> withProcess(
      ListedTable<T> listing, Function<T, Optional<ProcessEntry>> process) {
    return listing
        .size("ID", each -> process.apply(each).map(ProcessEntry::id).orElse(null))
        .word("USER", each -> process.apply(each).map(ProcessEntry::user).orElse(null))
        .word("HOST", each -> process.apply(each).map(ProcessEntry::host).orElse(null))
        .name("DB", each -> process.apply(each).map(ProcessEntry::database).orElse(null))
        .word(
            "COMMAND", each -> process.apply(each).map(ProcessEntry::command).orElse("Unreachable"))
        .number(
            "TIME",
            SqlType.INT,
            each -> process.apply(each).map(ProcessEntry::seconds).orElse(null))
        .word("STATE", each -> process.apply(each).map(ProcessEntry::state).orElse(null))
        .text("INFO", each -> process.apply(each).map(ProcessEntry::info).orElse(null));
  }
}
