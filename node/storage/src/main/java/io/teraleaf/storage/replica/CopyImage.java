package io.teraleaf.storage.replica;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.storage.state.Checkpoint;
import io.teraleaf.storage.table.SegmentName;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * All that a new copy starts from.
 *
 * @param segments those that the checkpoint names and perhaps more, each with its checksum
 */
public record CopyImage(Map<SegmentName, Integer> segments, Checkpoint checkpoint) {
  public void write(ByteWriter out) {
    out.writeList(
        segments.entrySet(),
        (_, segment) -> {
          segment.getKey().write(out);
          out.writeInt(segment.getValue());
        });
    checkpoint.write(out);
  }

  public static CopyImage read(ByteReader in) {
    Map<SegmentName, Integer> segments = new LinkedHashMap<>();
    for (int left = in.readCount(); left > 0; left--) {
      segments.put(SegmentName.read(in), in.readInt());
    }
    return new CopyImage(segments, Checkpoint.read(in));
  }
}
