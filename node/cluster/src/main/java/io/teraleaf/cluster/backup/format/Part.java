package io.teraleaf.cluster.backup.format;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a table: a segment less its deleted rows, or rows that were in memory.
 *
 * @param segmentId the one in the segment's footer; 0 for other rows
 * @param rows not counting the deleted ones
 */
public record Part(Content content, long segmentId, @Nullable Content deleted, int rows) {
  public Stream<Content> files() {
    return deleted == null ? Stream.of(content) : Stream.of(content, deleted);
  }

  public void write(ByteWriter out) {
    content.write(out);
    out.writeLongCount(segmentId);
    out.writeBoolean(deleted != null);
    if (deleted != null) {
      deleted.write(out);
    }
    out.writeCount(rows);
  }

  public static Part read(ByteReader in) {
    return new Part(
        Content.read(in),
        in.readLongCount(),
        in.readBoolean() ? Content.read(in) : null,
        in.readCount());
  }
}
