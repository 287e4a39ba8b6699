package io.teraleaf.cluster.replication;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.log.LogRecord;
import io.teraleaf.storage.replica.Arrivals;
import io.teraleaf.storage.replica.CopyImage;
import io.teraleaf.storage.replica.CopyRebuild;
import io.teraleaf.storage.replica.CopySink;
import io.teraleaf.storage.table.SegmentName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A follower's end of one {@link Link}. */
final class Inflow {
  final long epoch;
  final long number = UUID.randomUUID().getLeastSignificantBits();

  private final PartitionId partition;
  private final CopyFolder folder;
  private final Connection connection;
  private final Channel stream;
  private final Runnable onRebuilt;
  private final Set<Channel> transfers = new LinkedHashSet<>();
  private @Nullable Arrivals arrivals;
  private boolean closed;

  // Only for the thread that runs the stream.
  private @Nullable CopySink sink;

  Inflow(
      PartitionId partition,
      long epoch,
      CopyFolder folder,
      Connection connection,
      Channel stream,
      Runnable onRebuilt) {
    this.partition = partition;
    this.epoch = epoch;
    this.folder = folder;
    this.connection = connection;
    this.stream = stream;
    this.onRebuilt = onRebuilt;
  }

  /** Takes the primary's messages until the stream fails or is closed. */
  void run() {
    try {
      greet();
      while (true) {
        ByteReader in = stream.receive();
        StreamMessage message = in.readEnum(StreamMessage.class);
        switch (message) {
          case RECORDS ->
              requireNonNull(sink).append(in.readList(LogRecord::read), this::fetch, this::confirm);
          case IMAGE -> rebuild(CopyImage.read(in));
          default -> throw message.unexpected();
        }
      }
    } finally {
      endTransfers();
      closeSink();
    }
  }

  private void greet() {
    Partition open = folder.partition();
    ByteWriter greeting = new ByteWriter();
    greeting.writeLong(number);
    if (open != null && folder.damage() == null && open.replica().isUsable()) {
      greeting.writeBoolean(true);
      openSink(open).end().write(greeting);
    } else {
      greeting.writeBoolean(false);
    }
    stream.send(greeting);
  }

  private void rebuild(CopyImage image) {
    closeSink();
    CopyRebuild rebuild = folder.startRebuild();
    expect(rebuild.arrivals());
    rebuild.install(image, this::fetch);
    openSink(folder.finishRebuild());
    onRebuilt.run();
    confirm();
  }

  private CopySink openSink(Partition open) {
    CopySink opened = open.replica().openSink(this::askForFlush);
    sink = opened;
    expect(opened.arrivals());
    return opened;
  }

  private void closeSink() {
    if (sink != null) {
      sink.close();
      sink = null;
    }
  }

  private void fetch(List<SegmentName> segments) {
    ByteWriter out = StreamMessage.MISSING.start(0);
    out.writeList(segments, (_, segment) -> segment.write(out));
    stream.send(out);
    StreamMessage answer = stream.receive().readEnum(StreamMessage.class);
    if (answer != StreamMessage.SENT) {
      throw answer.unexpected();
    }
  }

  private void confirm() {
    stream.send(StreamMessage.SYNCED.start(0));
  }

  private void askForFlush(long tableId) {
    ByteWriter request = Request.FLUSH_BUFFER.with(partition::write);
    request.writeLongCount(epoch);
    request.writeLongCount(tableId);
    try {
      connection.call(request);
    } catch (SqlException e) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, e.getMessage(), e);
    }
  }

  void receiveSegment(ByteReader in, Channel transfer) {
    Arrivals target;
    synchronized (this) {
      requireOpen();
      target = requireNonNull(arrivals);
      transfers.add(transfer);
    }
    try {
      target.receive(SegmentName.read(in), in.readLongCount(), transfer::receive);
    } finally {
      synchronized (this) {
        transfers.remove(transfer);
        notifyAll();
      }
    }
    transfer.answer(new ByteWriter(0));
  }

  /** Under the lock, so that it cannot reach a file of the next stream. */
  synchronized void withdraw(SegmentName segment) {
    if (!closed && arrivals != null) {
      arrivals.withdraw(segment);
    }
  }

  private synchronized void expect(Arrivals next) {
    arrivals = next;
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw Site.notPrimary(partition, "the stream from its primary has ended");
    }
  }

  /** Has {@link #run} end soon. */
  void close() {
    stream.close();
  }

  private synchronized void endTransfers() {
    closed = true;
    List.copyOf(transfers).forEach(Channel::close);
    try {
      while (!transfers.isEmpty()) {
        wait();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
