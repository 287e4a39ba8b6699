package io.teraleaf.cluster.remote;

import io.teraleaf.cluster.exchange.BatchMessages;
import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.leaf.WriteTarget;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Peers.Peer;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.transport.Channel;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Answers the requests that change, lock and end transactions.
 *
 * <pre>
 * answer to a change or lock = failed, (error | result), the leaf's clock
 * </pre>
 */
final class TransactionServer {
  private interface Call {
    void answer(Peer caller, ByteReader in, ByteWriter reply);
  }

  private interface Locking {
    void answer(WriteTarget target, ByteReader in, ByteWriter reply);
  }

  private interface Ending {
    void answer(List<Primary> primaries, long transaction, ByteReader in, ByteWriter reply);
  }

  private final Peers peers;
  private final LocalLeaf leaf;
  private final Map<UUID, Contact> contacts = new ConcurrentHashMap<>();

  TransactionServer(Peers peers, LocalLeaf leaf) {
    this.peers = peers;
    this.leaf = leaf;
  }

  void start() {
    serveChanges();
    serveCommits();
    serve(Request.WAITS, (_, _, reply) -> reply.writeList(leaf.waits(), LeafCodec::writeWait));
    serve(Request.INTERRUPT, (_, in, _) -> leaf.interrupt(in.readLong(), LeafCodec.readError(in)));
    serve(
        Request.OUTCOME,
        (_, in, reply) ->
            LeafCodec.writeOutcome(
                reply, leaf.outcome(Primary.read(in), in.readLong(), in.readLong())));
    serve(
        Request.SYNC_OUTCOMES,
        (_, in, reply) ->
            reply.writeList(leaf.syncOutcomes(in.readList(Primary::read)), LeafCodec::writeDoubts));
  }

  private void serveChanges() {
    peers.serve(Request.WRITE, this::write);
    serveLocking(Request.APPEND, (target, in, _) -> leaf.append(target, VectorCodec.readBatch(in)));
    serveLocking(
        Request.LOCK,
        (target, in, reply) ->
            LeafCodec.writeFlags(
                reply,
                leaf.lock(target, LeafCodec.readAddresses(in), in.readEnum(LockPolicy.class))));
    serveLocking(
        Request.DELETE, (target, in, _) -> leaf.delete(target, LeafCodec.readAddresses(in)));
    serveLocking(
        Request.LOCK_KEYS,
        (target, in, reply) -> {
          IndexSchema index = LeafCodec.readIndexOf(in, target.table());
          LeafCodec.writeMatches(reply, leaf.lockKeys(target, index, VectorCodec.readBatch(in)));
        });
    serveLocking(
        Request.FIND_KEYS,
        (target, in, reply) -> {
          IndexSchema index = LeafCodec.readIndexOf(in, target.table());
          LeafCodec.writeFlags(reply, leaf.findKeys(target, index, VectorCodec.readBatch(in)));
        });
    serve(
        Request.UNDO_FROM,
        (caller, in, _) ->
            contactOf(caller)
                .change(() -> leaf.undoFrom(Primary.read(in), in.readLong(), in.readCount())));
  }

  private void serveCommits() {
    serve(
        Request.WRITE_OUT, (_, in, _) -> leaf.writeOut(in.readList(Primary::read), in.readLong()));
    serveEnding(
        Request.PREPARE,
        (primaries, transaction, in, reply) ->
            reply.writeLong(leaf.prepare(primaries, transaction, in.readCount())));
    serveEnding(
        Request.COMMIT,
        (home, transaction, in, reply) ->
            reply.writeLong(
                leaf.commit(
                    home.getFirst(),
                    transaction,
                    in.readLong(),
                    in.readList(ByteReader::readCount))));
    serve(
        Request.COMMIT_PREPARED,
        (_, in, _) ->
            leaf.commitPrepared(in.readList(Primary::read), in.readLong(), in.readLong()));
    serve(
        Request.ABORT,
        (caller, in, _) -> {
          List<Primary> primaries = in.readList(Primary::read);
          long transaction = in.readLong();
          Contact contact = contactOf(caller);
          contact.change(() -> leaf.abort(primaries, transaction));
          contact.forget(primaries, transaction);
        });
  }

  private void write(Peer caller, ByteReader in, Channel channel) {
    Contact contact = contactOf(caller);
    WriteTarget target = readTarget(caller, in);
    answerWithClock(
        channel,
        _ -> {
          for (Batch next; (next = BatchMessages.receive(channel)) != null; ) {
            Batch rows = next;
            contact.change(target, () -> leaf.append(target, rows));
          }
        });
  }

  private void serve(Request request, Call call) {
    peers.serve(
        request,
        (caller, in, channel) -> {
          ByteWriter reply = new ByteWriter();
          call.answer(caller, in, reply);
          channel.answer(reply);
        });
  }

  private void serveLocking(Request request, Locking call) {
    peers.serve(
        request,
        (caller, in, channel) -> {
          WriteTarget target = readTarget(caller, in);
          answerWithClock(
              channel,
              reply -> contactOf(caller).change(target, () -> call.answer(target, in, reply)));
        });
  }

  /** If it fails, the coordinator sends an abort or the contact ends. */
  private void serveEnding(Request request, Ending call) {
    serve(
        request,
        (caller, in, reply) -> {
          Contact contact = contactOf(caller);
          List<Primary> primaries = in.readList(Primary::read);
          long transaction = in.readLong();
          call.answer(primaries, transaction, in, reply);
          contact.forget(primaries, transaction);
        });
  }

  private void answerWithClock(Channel channel, Consumer<ByteWriter> work) {
    ByteWriter reply = new ByteWriter();
    try {
      reply.writeBoolean(false);
      work.accept(reply);
    } catch (SqlException e) {
      reply.truncate(0);
      reply.writeBoolean(true);
      LeafCodec.writeError(reply, e);
    }
    reply.writeLong(leaf.latestTimestamp());
    channel.answer(reply);
  }

  /** Its waits are reported to the aggregator, and end when that is lost. */
  private static WriteTarget readTarget(Peer caller, ByteReader in) {
    return LeafCodec.readTarget(
        in, waiter -> caller.connection().call(Request.WAITING.with(out -> out.writeLong(waiter))));
  }

  private Contact contactOf(Peer caller) {
    Contact known = contacts.get(caller.id());
    return known != null && known.isOver(caller.connection()) ? known : newContact(caller);
  }

  private synchronized Contact newContact(Peer caller) {
    Connection connection = caller.connection();
    Contact known = contacts.get(caller.id());
    if (known != null && known.isOver(connection)) {
      return known;
    }
    if (!connection.isOpen()) {
      throw connection.awaitEnd();
    }
    Contact contact = new Contact(leaf, connection, known);
    contacts.put(caller.id(), contact);
    connection.onEnd(() ->
        Thread.startVirtualThread(() -> {
          contact.end();
          contacts.remove(caller.id(), contact);
        }));
    return contact;
  }
}
