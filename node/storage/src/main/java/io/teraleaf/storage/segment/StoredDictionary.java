package io.teraleaf.storage.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.teraleaf.core.codec.VectorCodec;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** A dictionary in a file. Decoded ones are kept by content, in a sixteenth of the heap at most. */
final class StoredDictionary {
  private static final Cache<BigInteger, CodeBook.Dictionary> DECODED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 16)
          .weigher((BigInteger _, CodeBook.Dictionary dictionary) ->
              (int) dictionary.entries().sizeBytes() + 256)
          .build();

  private final MemorySegment bytes;
  private final BigInteger digest;

  StoredDictionary(MemorySegment bytes) {
    this.bytes = bytes;
    try {
      digest =
          new BigInteger(
              MessageDigest.getInstance("SHA-256").digest(bytes.toArray(ValueLayout.JAVA_BYTE)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  CodeBook decoded() {
    return DECODED.get(
        digest,
        _ ->
            new CodeBook.Dictionary(
                VectorCodec.readVector(Chunks.copy(bytes, 0, bytes.byteSize()))));
  }
}
