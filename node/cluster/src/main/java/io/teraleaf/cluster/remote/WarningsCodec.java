package io.teraleaf.cluster.remote;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.Warnings;
import java.util.List;

/** The warnings that a leaf has raised since its last message. */
final class WarningsCodec {
  private WarningsCodec() {}

  /** Gives the number that have now been sent. */
  static long write(ByteWriter out, Warnings warnings, long alreadySent) {
    long count = warnings.count();
    out.writeLongCount(count - alreadySent);
    out.writeList(
        count == alreadySent
            ? List.<Warnings.Entry>of()
            : warnings.entries().stream().limit(count).skip(alreadySent).toList(),
        (_, entry) -> {
          out.writeString(entry.level().name());
          out.writeCount(entry.code().number());
          out.writeString(entry.message());
        });
    return count;
  }

  static void read(ByteReader in, Warnings into) {
    long count = in.readLongCount();
    into.addAll(in.readList(WarningsCodec::readEntry), count);
  }

  private static Warnings.Entry readEntry(ByteReader in) {
    return new Warnings.Entry(
        Warnings.Level.valueOf(in.readString()),
        ErrorCode.ofNumber(in.readCount()),
        in.readString());
  }
}
