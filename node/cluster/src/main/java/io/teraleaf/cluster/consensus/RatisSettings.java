package io.teraleaf.cluster.consensus;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.util.ProtoUtils;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Where we depart from Ratis's defaults, which suit many busy groups on a large server. */
final class RatisSettings {
  static final RaftGroupId GROUP = RaftGroupId.valueOf(SeatFolder.GROUP);

  static final Duration HEARTBEAT = Duration.ofMillis(150);

  /** Ratis looks once for each timeout, so it notices silence after one to two of them. */
  static final Duration MIN_ELECTION_TIMEOUT = Duration.ofMillis(600);

  static final Duration MAX_ELECTION_TIMEOUT = Duration.ofMillis(900);

  /** The most of a value that one log entry holds. Ratis keeps a buffer for the largest entry. */
  static final int PART_BYTES = 256 << 10;

  static final SizeInBytes MAX_ENTRY = SizeInBytes.valueOf(2 * PART_BYTES);

  private static final int POOL_THREADS = 2;

  private RatisSettings() {}

  static RaftProperties of(Path folder) {
    RaftProperties properties = new RaftProperties();
    RaftConfigKeys.Rpc.setType(properties, new PeerRpcType());
    RaftServerConfigKeys.setStorageDir(properties, List.of(folder.toFile()));
    setElections(properties);
    setLog(properties);
    RaftServerConfigKeys.ThreadPool.setProxySize(properties, POOL_THREADS);
    RaftServerConfigKeys.ThreadPool.setServerSize(properties, POOL_THREADS);
    RaftServerConfigKeys.ThreadPool.setClientSize(properties, POOL_THREADS);
    RaftServerConfigKeys.RetryCache.setExpiryTime(properties, timeOf(Duration.ofSeconds(1)));
    return properties;
  }

  private static void setElections(RaftProperties properties) {
    RaftServerConfigKeys.Rpc.setTimeoutMin(properties, timeOf(MIN_ELECTION_TIMEOUT));
    RaftServerConfigKeys.Rpc.setTimeoutMax(properties, timeOf(MAX_ELECTION_TIMEOUT));
    // A lone voter thus leads at once. Elsewhere the pre-vote keeps this from deposing anyone.
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(properties, timeOf(Duration.ofMillis(5)));
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(properties, timeOf(Duration.ofMillis(20)));
    RaftServerConfigKeys.LeaderElection.setPreVote(properties, true);
    // Both the pause that ends a term, and how long one who lost the majority does not stand.
    RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(
        properties, timeOf(Duration.ofSeconds(4)));
    RaftServerConfigKeys.setCloseThreshold(properties, timeOf(Duration.ofDays(365)));
    RaftServerConfigKeys.LeaderElection.setMemberMajorityAdd(properties, true);
    RaftServerConfigKeys.setStagingTimeout(properties, timeOf(Duration.ofSeconds(3)));
  }

  private static void setLog(RaftProperties properties) {
    SizeInBytes segment = SizeInBytes.valueOf(4 * PART_BYTES);
    RaftServerConfigKeys.Log.Appender.setBufferByteLimit(properties, MAX_ENTRY);
    RaftServerConfigKeys.Log.Appender.setSnapshotChunkSizeMax(properties, MAX_ENTRY);
    RaftServerConfigKeys.Log.setWriteBufferSize(properties, SizeInBytes.valueOf(3 * PART_BYTES));
    RaftServerConfigKeys.Log.setSegmentSizeMax(properties, segment);
    RaftServerConfigKeys.Log.setPreallocatedSize(properties, SizeInBytes.valueOf(32 << 10));
    RaftServerConfigKeys.Log.setSegmentCacheNumMax(properties, 2);
    RaftServerConfigKeys.Log.setQueueElementLimit(properties, 256);
    // These entries would double the syncs, only to tell a restarted follower what is committed.
    RaftServerConfigKeys.Log.setLogMetadataEnabled(properties, false);
    // SeatFolder has made sure that the only damage is a last write that was torn.
    RaftServerConfigKeys.Log.setCorruptionPolicy(
        properties, RaftServerConfigKeys.Log.CorruptionPolicy.WARN_AND_RETURN);
    RaftServerConfigKeys.Log.setPurgeGap(properties, 1);
    RaftServerConfigKeys.Log.setPurgeUptoSnapshotIndex(properties, true);
    // SnapshotFolder are asked for by the bytes in the log, which Ratis does not count.
    RaftServerConfigKeys.Snapshot.setAutoTriggerEnabled(properties, false);
    RaftServerConfigKeys.Snapshot.setTriggerWhenStopEnabled(properties, false);
    RaftServerConfigKeys.Snapshot.setCreationGap(properties, 1);
  }

  private static TimeDuration timeOf(Duration duration) {
    return TimeDuration.valueOf(duration.toMillis(), TimeUnit.MILLISECONDS);
  }

  static RaftPeerId peerId(UUID node) {
    return RaftPeerId.valueOf(node.toString());
  }

  static UUID nodeId(RaftPeerId peer) {
    return UUID.fromString(peer.toString());
  }

  /** They have no addresses, since the transport finds a node by its id. */
  static List<RaftPeer> peers(List<UUID> nodes) {
    return nodes.stream().map(node -> RaftPeer.newBuilder().setId(peerId(node)).build()).toList();
  }

  /** A snapshot's voters as the log entry in which Ratis would note them. */
  static byte[] votersEntry(Image snapshot) {
    return LogEntryProto.newBuilder()
        .setTerm(snapshot.last().term())
        .setIndex(snapshot.last().index())
        .setConfigurationEntry(
            RaftConfigurationProto.newBuilder()
                .addAllPeers(ProtoUtils.toRaftPeerProtos(peers(snapshot.voters()))))
        .build()
        .toByteArray();
  }

  static List<UUID> nodeIds(Collection<RaftPeer> peers) {
    return peers.stream().map(peer -> nodeId(peer.getId())).sorted().toList();
  }
}
