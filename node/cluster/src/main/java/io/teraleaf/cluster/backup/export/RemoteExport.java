package io.teraleaf.cluster.backup.export;

import io.teraleaf.cluster.backup.format.Content;
import io.teraleaf.cluster.backup.format.Part;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.execution.query.QueryContext;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The export of a partition on another node, over one channel. The leaf answers the request with an
 * empty message once it has its snapshots, and then each of these:
 *
 * <pre>
 * N, stage -> a table id and a part, or an empty message at the end of the stage
 * C, kind  -> that file, in messages of up to 256 KiB
 * </pre>
 */
final class RemoteExport implements Export {
  private static final int MESSAGE_BYTES = 256 << 10;

  private final Channel channel;

  private RemoteExport(Channel channel) {
    this.channel = channel;
  }

  static RemoteExport open(Connection leaf, ExportRequest request, QueryContext context) {
    Channel channel = leaf.open(Request.EXPORT.with(request::write));
    context.onCancel(channel::close);
    channel.receive();
    return new RemoteExport(channel);
  }

  @Override
  public @Nullable Offer next(Stage stage) {
    ask('N', stage);
    ByteReader in = channel.receive();
    return in.remaining() == 0 ? null : new Offer(in.readLongCount(), Part.read(in));
  }

  @Override
  public void copy(Content.Kind file, MemorySegment target) {
    ask('C', file);
    ByteBuffer rest = target.asByteBuffer();
    while (rest.hasRemaining()) {
      ByteReader in = channel.receive();
      int length = in.remaining();
      rest.put(in.array(), in.skip(length), length);
    }
  }

  private void ask(char command, Enum<?> argument) {
    ByteWriter out = new ByteWriter(2);
    out.writeByte(command);
    out.writeEnum(argument);
    channel.send(out);
  }

  @Override
  public void close() {
    channel.close();
  }

  /** The leaf's end, which fails when the channel is closed. */
  static void serve(LocalExport export, Channel channel) {
    channel.send(new ByteWriter(0));
    while (true) {
      ByteReader in = channel.receive();
      switch (in.readByte()) {
        case 'N' -> send(export.next(in.readEnum(Stage.class)), channel);
        case 'C' -> send(export.bytesOf(in.readEnum(Content.Kind.class)), channel);
        default -> throw Request.EXPORT.unexpected();
      }
    }
  }

  private static void send(@Nullable Offer offer, Channel channel) {
    ByteWriter out = new ByteWriter();
    if (offer != null) {
      out.writeLongCount(offer.tableId());
      offer.part().write(out);
    }
    channel.send(out);
  }

  private static void send(MemorySegment file, Channel channel) {
    ByteBuffer rest = file.asByteBuffer();
    while (rest.hasRemaining()) {
      int length = Math.min(MESSAGE_BYTES, rest.remaining());
      ByteWriter out = new ByteWriter(length);
      int from = out.extend(length);
      rest.get(out.array(), from, length);
      channel.send(out);
    }
  }
}
