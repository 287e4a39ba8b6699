package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.exchange.BatchMessages;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The result of a fragment that runs on another node.
 *
 * <pre>
 * message = new warnings, [profile so far], [batch]; one without a batch is the last
 * </pre>
 *
 * Warnings and profile go with every batch, so a reader that stops early has them too.
 */
final class RemoteResult implements ResultStream {
  private final Channel channel;
  private final Runnable closeInputs;
  private final Plan fragment;
  private final QueryContext context;
  private @Nullable OperatorProfile profile;
  private boolean finished;

  RemoteResult(Channel channel, Plan fragment, Runnable closeInputs, QueryContext context) {
    this.closeInputs = closeInputs;
    this.channel = channel;
    this.fragment = fragment;
    this.context = context;
    context.onCancel(channel::close);
  }

  /** The leaf's side: sends all of a result, as fast as the reader takes it. */
  static void send(ResultStream result, QueryContext context, Channel channel) {
    ByteWriter message = new ByteWriter();
    long sentWarnings = 0;
    Deque<Batch> pieces = new ArrayDeque<>();
    Batch batch;
    do {
      Batch whole = pieces.isEmpty() ? result.next() : null;
      if (whole != null) {
        pieces.addAll(whole.split(BatchMessages.MAX_BATCH_BYTES));
      }
      batch = pieces.poll();
      message.truncate(0);
      sentWarnings = WarningsCodec.write(message, context.warnings(), sentWarnings);
      message.writeBoolean(context.options().profile());
      if (context.options().profile()) {
        result.profile().write(message);
      }
      message.writeBoolean(batch != null);
      if (batch != null) {
        VectorCodec.writeBatch(message, batch);
        channel.send(message);
      }
    } while (batch != null);
    channel.answer(message);
  }

  @Override
  public @Nullable Batch next() {
    if (finished) {
      return null;
    }
    ByteReader message = channel.receive();
    WarningsCodec.read(message, context.warnings());
    if (message.readBoolean()) {
      profile = OperatorProfile.read(message);
    }
    finished = !message.readBoolean();
    if (finished) {
      // Rows must not pile up for an input that was never read.
      closeInputs.run();
      return null;
    }
    return VectorCodec.readBatch(message);
  }

  @Override
  public OperatorProfile profile() {
    return profile != null ? profile : unreadProfile(fragment);
  }

  /** Has the shape of a real profile, to which those of other leaves are added. */
  private OperatorProfile unreadProfile(Plan plan) {
    return new OperatorStats()
        .toProfile(
            PlanText.name(plan),
            PlanText.detail(plan, context.bindings().parameters()),
            Plans.inputsOf(plan).stream().map(this::unreadProfile).toList());
  }

  @Override
  public void close() {
    channel.close();
    closeInputs.run();
  }
}
