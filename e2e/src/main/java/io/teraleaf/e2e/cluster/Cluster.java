package io.teraleaf.e2e.cluster;

import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** The processes of one database. Each counts as a machine of its own. */
public final class Cluster implements AutoCloseable {
  public static final String SECRET = "a secret for the test cluster";

  private final Path folder;
  private final Function<Path, NodeCommand> commands;
  private final Map<Role, Integer> added = new EnumMap<>(Role.class);
  private final List<Member> members = new CopyOnWriteArrayList<>();

  /** {@code commands} gives the launcher and the settings of the node with a data folder. */
  public Cluster(Path folder, Function<Path, NodeCommand> commands) {
    this.folder = folder.toAbsolutePath();
    this.commands = commands;
  }

  /** Adds a node that is yet to be launched. */
  public Member add(Role role, Host host) throws IOException {
    String name = role.toString() + added.merge(role, 1, Integer::sum);
    NodeCommand command =
        commands
            .apply(folder.resolve(name))
            .on(host)
            .withVariable("TERALEAF_CLUSTER_SECRET", SECRET);
    if (!host.address().equals(NodeCommand.LOOPBACK)) {
      command = command.withVariable("TERALEAF_ROOT_PASSWORD", "a password for the test cluster");
    }
    Member member = new Member(this, name, role, command);
    members.add(member);
    return member;
  }

  /** Stops a node that the cluster has removed. */
  public void discard(Member member) {
    member.kill();
    members.remove(member);
  }

  /** Launches all nodes at once, and waits until the cluster is whole. */
  public void start() throws IOException, InterruptedException {
    for (Member member : members) {
      member.launch();
    }
    awaitWhole();
  }

  public List<Member> members() {
    return List.copyOf(members);
  }

  public List<Member> aggregators() {
    return members.stream().filter(member -> member.role() != Role.LEAF).toList();
  }

  public List<Member> leaves() {
    return members.stream().filter(member -> member.role() != Role.AGGREGATOR).toList();
  }

  public Member at(String address) {
    return members.stream()
        .filter(member -> member.address().equals(address))
        .findAny()
        .orElseThrow(() -> new IllegalStateException("No node is at " + address));
  }

  /** Connects to the first aggregator. */
  public Connection connect() throws SQLException {
    return aggregators().getFirst().connect();
  }

  public Status status() throws SQLException {
    try (Connection connection = connect()) {
      return Status.read(connection);
    }
  }

  public Member leader() throws SQLException {
    return at(status().leader());
  }

  /** The leaf with the most primaries. */
  public Member busiestLeaf() throws SQLException {
    Status status = status();
    return Collections.max(
        leaves(), Comparator.comparingLong(leaf -> status.primariesOn(leaf.address())));
  }

  public static List<Member> without(List<Member> members, Member left) {
    return members.stream().filter(member -> !member.equals(left)).toList();
  }

  /** Waits until every node is ready and online, and every copy is in sync. */
  public void awaitWhole() throws IOException, InterruptedException {
    for (Member member : members) {
      member.awaitReady();
    }
    List<String> addresses = members.stream().map(Member::address).toList();
    Status.await(aggregators().getFirst(), "a whole cluster", status -> status.isWhole(addresses));
  }

  @Override
  public void close() {
    members.forEach(Member::kill);
  }
}
