package io.teraleaf.server.workload;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.sql.statement.Digest;

/**
 * One run that took longer than its session's threshold.
 *
 * @param aggregator its node address
 * @param errorCode zero if it succeeded
 * @param text the start of the statement, or its shape if it might hold a secret
 * @param whole whether the text is all of the statement, with its values
 */
public record SlowStatement(
    long endMicros,
    long nanos,
    String aggregator,
    long connectionId,
    Caller caller,
    String host,
    long rowsReturned,
    long rowsAffected,
    int errorCode,
    Digest digest,
    String text,
    boolean whole) {
  public static final int MAX_TEXT_CHARACTERS = 8192;

  void write(ByteWriter out) {
    out.writeLong(endMicros);
    out.writeLong(nanos);
    out.writeString(aggregator);
    out.writeLong(connectionId);
    caller.write(out);
    out.writeString(host);
    out.writeLong(rowsReturned);
    out.writeLong(rowsAffected);
    out.writeCount(errorCode);
    digest.write(out);
    out.writeString(text);
    out.writeBoolean(whole);
  }

  static SlowStatement read(ByteReader in) {
    return new SlowStatement(
        in.readLong(),
        in.readLong(),
        in.readString(),
        in.readLong(),
        Caller.read(in),
        in.readString(),
        in.readLong(),
        in.readLong(),
        in.readCount(),
        Digest.read(in),
        in.readString(),
        in.readBoolean());
  }
}
