package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.exchange.Source;
import io.teraleaf.cluster.exchange.Supply;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.QueryContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A supply on another node.
 *
 * <pre>
 * leaf: the sources; aggregator: an empty message, to stop; leaf: warnings, profile
 * </pre>
 */
final class RemoteSupply implements Supply {
  private final Channel channel;
  private final Runnable closeInputs;
  private final QueryContext context;
  private @Nullable List<Source> sources;
  private boolean stopped;

  RemoteSupply(Channel channel, Runnable closeInputs, QueryContext context) {
    this.channel = channel;
    this.closeInputs = closeInputs;
    this.context = context;
    context.onCancel(channel::close);
  }

  /** The leaf's side. */
  static void serve(Supply supply, QueryContext context, Channel channel) {
    OperatorProfile profile;
    try {
      ByteWriter ready = new ByteWriter();
      ready.writeList(supply.sources(), Source::write);
      channel.send(ready);
      channel.receive();
    } finally {
      profile = supply.finish();
    }
    ByteWriter last = new ByteWriter();
    var _ = WarningsCodec.write(last, context.warnings(), 0);
    profile.write(last);
    channel.answer(last);
  }

  @Override
  public List<Source> sources() {
    if (sources == null) {
      sources = channel.receive().readList(Source::read);
    }
    return sources;
  }

  @Override
  public void stop() {
    if (!stopped) {
      stopped = true;
      try {
        channel.send(new ByteWriter(0));
      } catch (SqlException _) {
        // The next read gives this failure too.
      }
    }
  }

  @Override
  public OperatorProfile finish() {
    try (channel) {
      stop();
      var _ = sources();
      ByteReader last = channel.receive();
      WarningsCodec.read(last, context.warnings());
      return OperatorProfile.read(last);
    } finally {
      closeInputs.run();
    }
  }
}
