package io.teraleaf.cluster.backup.format;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.lang.foreign.MemorySegment;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;

/**
 * A file of a backup, which is named by its bytes.
 *
 * @param digest their SHA-256, in hexadecimal
 */
public record Content(Kind kind, String digest, int bytes) {
  public static final String FOLDER = "data";

  private static final int DIGEST_BYTES = 32;
  private static final int BYTES_BETWEEN_YIELDS = 1 << 20;

  /** Stored by position, so new kinds go last. */
  public enum Kind {
    SEGMENT,
    DELETED,
    ROWS
  }

  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are never preempted.
  public static Content of(Kind kind, MemorySegment bytes) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
    for (long from = 0; from < bytes.byteSize(); from += BYTES_BETWEEN_YIELDS) {
      long length = Math.min(BYTES_BETWEEN_YIELDS, bytes.byteSize() - from);
      digest.update(bytes.asSlice(from, length).asByteBuffer());
      if (Thread.currentThread().isVirtual()) {
        // Its carrier also runs heartbeats and commits.
        Thread.yield();
      }
    }
    return new Content(
        kind, HexFormat.of().formatHex(digest.digest()), Math.toIntExact(bytes.byteSize()));
  }

  public String name() {
    return FOLDER + "/" + digest + "." + kind.name().toLowerCase(Locale.ROOT);
  }

  public boolean matches(MemorySegment found) {
    return equals(of(kind, found));
  }

  void write(ByteWriter out) {
    out.writeEnum(kind);
    out.writeRaw(HexFormat.of().parseHex(digest), 0, DIGEST_BYTES);
    out.writeCount(bytes);
  }

  static Content read(ByteReader in) {
    Kind kind = in.readEnum(Kind.class);
    int from = in.skip(DIGEST_BYTES);
    String digest = HexFormat.of().formatHex(in.array(), from, from + DIGEST_BYTES);
    return new Content(kind, digest, in.readCount());
  }
}
