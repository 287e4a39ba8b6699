package io.teraleaf.cluster.replication;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.storage.log.LogRecord;
import java.util.List;

/**
 * The first byte of each message on a {@code FOLLOW} channel after the opening two. Sent by
 * position.
 *
 * <pre>
 * primary:   FOLLOW partition, epoch
 * follower:  the stream's number, whether its copy is sound, and if so the end of its log
 * then, any number of times:
 * primary:   RECORDS or IMAGE
 * follower:  MISSING, if it lacks segments; the primary sends each on a channel of its own, and SENT
 * follower:  SYNCED
 * </pre>
 */
enum StreamMessage {
  RECORDS,
  IMAGE,
  MISSING,
  SENT,
  SYNCED;

  ByteWriter start(int expectedBytes) {
    ByteWriter out = new ByteWriter(expectedBytes + 1);
    out.writeEnum(this);
    return out;
  }

  static ByteWriter of(List<LogRecord> records) {
    int bytes = 0;
    for (LogRecord record : records) {
      bytes += record.payload().length + 3 * Long.BYTES;
    }
    ByteWriter out = RECORDS.start(bytes);
    out.writeList(records, (_, record) -> record.write(out));
    return out;
  }

  IllegalArgumentException unexpected() {
    return new IllegalArgumentException("a replication stream has " + this + " out of turn");
  }
}
