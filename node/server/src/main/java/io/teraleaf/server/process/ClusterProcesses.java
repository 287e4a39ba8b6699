package io.teraleaf.server.process;

import io.teraleaf.cluster.aggregator.Canvass;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.placement.NodeNames;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and stops the connections of all aggregators. The one that is asked checks privileges. */
public final class ClusterProcesses {
  /** As much of a statement as {@code information_schema} shows. */
  private static final int MAX_SENT_CHARACTERS = 16_383;

  /** A connection, or without one an aggregator that has not told of its connections. */
  public record Placed(NodeEntry aggregator, boolean local, Optional<ProcessEntry> process) {}

  private final Directory directory;
  private final ProcessList local;

  public ClusterProcesses(Directory directory, ProcessList local) {
    this.directory = directory;
    this.local = local;
    directory
        .peers()
        .serve(
            Request.PROCESSES,
            (_, in, channel) -> {
              ByteWriter reply = new ByteWriter();
              reply.writeList(local.within(Reach.read(in)), ClusterProcesses::writeEntry);
              channel.answer(reply);
            });
    directory
        .peers()
        .serve(
            Request.KILL,
            (_, in, channel) -> {
              local.kill(in.readLong(), in.readBoolean(), Reach.read(in));
              channel.answer(new ByteWriter());
            });
  }

  public ProcessList local() {
    return local;
  }

  public Stream<Placed> visibleTo(User user) {
    Reach reach = Reach.of(user, Privilege.PROCESS);
    UUID self = directory.claim().node();
    Map<UUID, List<ProcessEntry>> answers =
        new HashMap<>(
            Canvass.ask(
                directory,
                directory.otherAggregators().stream().map(NodeEntry::id).toList(),
                other ->
                    call(other, Request.PROCESSES.with(reach::write))
                        .readList(ClusterProcesses::readEntry)));
    answers.put(self, local.within(reach));
    return directory.catalog().aggregators().stream()
        .flatMap(node -> {
          List<ProcessEntry> entries = answers.get(node.id());
          return entries == null
              ? Stream.of(new Placed(node, false, Optional.empty()))
              : entries.stream()
                  .map(entry -> new Placed(node, node.id().equals(self), Optional.of(entry)));
        });
  }

  /** Without the name of an aggregator, the connection is one of this one's. */
  public void kill(@Nullable String aggregator, long id, boolean queryOnly, User user) {
    Reach reach = Reach.of(user, Privilege.CONNECTION_ADMIN);
    NodeEntry node = aggregator == null ? null : find(aggregator, user);
    if (node == null || node.id().equals(directory.claim().node())) {
      local.kill(id, queryOnly, reach);
    } else if (node.online()) {
      call(
          node.id(),
          Request.KILL.with(out -> {
            out.writeLong(id);
            out.writeBoolean(queryOnly);
            reach.write(out);
          }));
    } else {
      throw new SqlException(
          ErrorCode.NODE_UNAVAILABLE,
          "Aggregator " + aggregator + " is unavailable: it is offline");
    }
  }

  /** Addresses are for those who may see the cluster; others name an aggregator by its id. */
  private NodeEntry find(String name, User user) {
    if (user.seesCluster()) {
      return NodeNames.ofAggregators(directory.catalog()).require(name);
    }
    return directory.catalog().aggregators().stream()
        .filter(node -> node.id().toString().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(() ->
            new SqlException(ErrorCode.BAD_ARGUMENTS, "No aggregator has the id '" + name + "'"));
  }

  private ByteReader call(UUID aggregator, ByteWriter request) {
    return directory.peers().dial(aggregator).connection().call(request);
  }

  private static void writeEntry(ByteWriter out, ProcessEntry entry) {
    out.writeLong(entry.id());
    out.writeString(entry.user());
    out.writeString(entry.host());
    writeText(out, entry.database());
    out.writeString(entry.command());
    out.writeLong(entry.seconds());
    out.writeString(entry.state());
    writeText(out, entry.info());
  }

  private static ProcessEntry readEntry(ByteReader in) {
    return new ProcessEntry(
        in.readLong(),
        in.readString(),
        in.readString(),
        readText(in),
        in.readString(),
        in.readLong(),
        in.readString(),
        readText(in));
  }

  private static void writeText(ByteWriter out, @Nullable String text) {
    out.writeBoolean(text != null);
    if (text != null) {
      out.writeString(text.substring(0, Math.min(text.length(), MAX_SENT_CHARACTERS)));
    }
  }

  private static @Nullable String readText(ByteReader in) {
    return in.readBoolean() ? in.readString() : null;
  }
}
