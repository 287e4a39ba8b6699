package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.storage.log.LogEnd;
import io.teraleaf.storage.table.SegmentName;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A primary's stream to one follower. One thread at a time exchanges messages, while any may send
 * segments. The first failure closes it for good.
 */
final class Link {
  /** A follower that takes nothing for this many ticks is given up. */
  private static final int MAX_STALLED_TICKS = 12;

  private static final int PART_BYTES = 256 << 10;

  final UUID follower;
  final long life;

  private final Site site;
  private final PartitionId partition;
  private final Connection connection;
  private final Channel stream;
  private final Set<Channel> transfers = ConcurrentHashMap.newKeySet();
  private final Set<SegmentName> sentAhead = ConcurrentHashMap.newKeySet();
  private final Queue<SegmentName> toWithdraw = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<String> ended = new CompletableFuture<>();
  private final AtomicLong progress = new AtomicLong();
  private volatile long number;
  private volatile boolean awaitsAnswer;
  private volatile boolean holdsUpWriters;

  // Only for the ticking thread.
  private long progressAtTick;
  private int stalledTicks;

  Link(Site site, PartitionId partition, long epoch, UUID follower) {
    this.site = site;
    this.partition = partition;
    this.follower = follower;
    Peers.Peer peer = site.peers.dial(follower);
    life = peer.life();
    connection = peer.connection();
    ByteWriter request = Request.FOLLOW.with(partition::write);
    request.writeLongCount(epoch);
    stream = connection.open(request);
    stream.onEnd(() -> close("its stream ended"));
  }

  /** The first exchange. Empty if the follower's copy is missing or damaged. */
  Optional<LogEnd> followersEnd() {
    ByteReader in = stream.receive();
    number = in.readLong();
    return in.readBoolean() ? Optional.of(LogEnd.read(in)) : Optional.empty();
  }

  void send(ByteWriter message) {
    awaitsAnswer = true;
    stream.send(message);
    site.shippedBytes.add(message.size());
  }

  /** Waits until the follower has synced the last message, and sends the segments that it needs. */
  void awaitSynced() {
    ByteReader in = stream.receive();
    StreamMessage answer = in.readEnum(StreamMessage.class);
    if (answer == StreamMessage.MISSING) {
      in.readList(SegmentName::read).forEach(this::sendSegment);
      stream.send(StreamMessage.SENT.start(0));
      answer = stream.receive().readEnum(StreamMessage.class);
    }
    if (answer != StreamMessage.SYNCED) {
      throw answer.unexpected();
    }
    awaitsAnswer = false;
    progress.incrementAndGet();
  }

  /** Sends a segment before any record names it, so that its commit is quick. */
  void sendAhead(SegmentName segment) {
    sendSegment(segment);
    sentAhead.add(segment);
  }

  void noteDeleted(SegmentName segment) {
    if (sentAhead.remove(segment)) {
      toWithdraw.add(segment);
    }
  }

  private void sendSegment(SegmentName segment) {
    Path path = segment.in(site.folderOf(partition));
    if (!site.disk.exists(path)) {
      throw SqlException.corruptFile(path, "it is missing");
    }
    try (Disk.Mapping mapping = site.disk.map(path)) {
      MemorySegment file = mapping.memory();
      ByteWriter request = about(Request.SEGMENT_FILE);
      segment.write(request);
      request.writeLongCount(file.byteSize());
      Channel transfer = connection.open(request);
      transfers.add(transfer);
      try (transfer) {
        requireOpen();
        sendParts(file, transfer);
        transfer.receive();
      } finally {
        transfers.remove(transfer);
      }
    }
  }

  private void sendParts(MemorySegment file, Channel transfer) {
    ByteWriter part = new ByteWriter((int) Math.min(PART_BYTES, file.byteSize()));
    for (long offset = 0; offset < file.byteSize(); offset += PART_BYTES) {
      int length = (int) Math.min(PART_BYTES, file.byteSize() - offset);
      part.truncate(0);
      int start = part.extend(length);
      MemorySegment.copy(file, ValueLayout.JAVA_BYTE, offset, part.array(), start, length);
      transfer.send(part);
      site.shippedBytes.add(length);
      progress.incrementAndGet();
    }
  }

  /** From now on commits wait for the follower, so it may not stall. */
  void startHoldingUpWriters() {
    holdsUpWriters = true;
  }

  /**
   * Twice a second. Stalls are counted in ticks, so that our own pause is not blamed on another.
   */
  void tick() {
    long now = progress.get();
    boolean waiting = holdsUpWriters && (awaitsAnswer || !transfers.isEmpty());
    stalledTicks = waiting && now == progressAtTick ? stalledTicks + 1 : 0;
    progressAtTick = now;
    if (stalledTicks >= MAX_STALLED_TICKS) {
      close("it stopped answering");
    }
    for (SegmentName segment = toWithdraw.poll();
        segment != null && isOpen();
        segment = toWithdraw.poll()) {
      ByteWriter request = about(Request.WITHDRAW_SEGMENTS);
      segment.write(request);
      connection.open(request).close();
    }
  }

  private ByteWriter about(Request request) {
    ByteWriter out = request.with(partition::write);
    out.writeLong(number);
    return out;
  }

  boolean isOpen() {
    return !ended.isDone();
  }

  private void requireOpen() {
    if (!isOpen()) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, ended.join());
    }
  }

  /** The action must not block. */
  void onEnd(Runnable action) {
    var _ = ended.thenRun(action);
  }

  /** Gives the reason. */
  String awaitEnd() {
    return ended.join();
  }

  /** Never blocks, and wakes whoever waits for the follower. */
  void close(String reason) {
    if (ended.complete(reason)) {
      stream.close();
      transfers.forEach(Channel::close);
    }
  }
}
