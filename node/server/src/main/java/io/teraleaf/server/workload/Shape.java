package io.teraleaf.server.workload;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.sql.statement.Digest;

/** What one account's statements of one shape have cost in one database. */
public record Shape(
    Caller caller, Digest digest, Figures figures, long firstSeenMicros, long lastSeenMicros) {
  Shape plus(Shape other) {
    Figures sum = new Figures();
    sum.add(figures);
    sum.add(other.figures);
    return new Shape(
        caller,
        digest,
        sum,
        Math.min(firstSeenMicros, other.firstSeenMicros),
        Math.max(lastSeenMicros, other.lastSeenMicros));
  }

  void write(ByteWriter out) {
    caller.write(out);
    digest.write(out);
    figures.write(out);
    out.writeLong(firstSeenMicros);
    out.writeLong(lastSeenMicros);
  }

  static Shape read(ByteReader in) {
    return new Shape(
        Caller.read(in), Digest.read(in), Figures.read(in), in.readLong(), in.readLong());
  }
}
