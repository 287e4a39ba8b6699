package io.teraleaf.cluster.consensus;

import org.apache.ratis.conf.Parameters;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;

/** Plugs {@link PeerRpc} and {@link Appender} into Ratis, which makes this class by its name. */
public final class PeerRpcType implements RpcType {
  private static final String RPC = "teraleaf.rpc";

  static Parameters parametersFor(PeerRpc rpc) {
    Parameters parameters = new Parameters();
    parameters.put(RPC, rpc, PeerRpc.class);
    return parameters;
  }

  @Override
  public String name() {
    return PeerRpcType.class.getName();
  }

  @Override
  public ServerFactory newFactory(Parameters parameters) {
    return new ServerFactory() {
      @Override
      public RpcType getRpcType() {
        return PeerRpcType.this;
      }

      @Override
      public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return parameters.getNonNull(RPC, PeerRpc.class);
      }

      @Override
      public LogAppender newLogAppender(
          RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
        return new Appender(server, leader, follower);
      }
    };
  }
}
