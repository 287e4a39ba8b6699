package io.teraleaf.cluster.consensus;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * What the log adds up to at one of its entries, as a snapshot holds it.
 *
 * <pre>
 * file = term, index, list of voters, list of (name, value), draft
 * </pre>
 *
 * @param draft the value whose parts are arriving, or no bytes
 */
record Image(Position last, List<UUID> voters, Map<String, byte[]> values, byte[] draft) {
  private static final FileFormat FORMAT = FileFormat.of("consensus snapshot", "TLCS", 1);

  void store(Disk disk, Path file) {
    FORMAT.writeWhole(
        disk,
        file,
        out -> {
          last.write(out);
          out.writeList(voters, Ids::write);
          out.writeCount(values.size());
          values.forEach((name, value) -> {
            out.writeString(name);
            out.writeBytes(value);
          });
          out.writeBytes(draft);
        });
  }

  static Image load(Disk disk, Path file) {
    ByteReader in = FORMAT.readWhole(disk, file);
    Position last = Position.read(in);
    List<UUID> voters = in.readList(Ids::read);
    Map<String, byte[]> values = new HashMap<>();
    for (int left = in.readCount(); left > 0; left--) {
      values.put(in.readString(), in.readBytes());
    }
    return new Image(last, voters, values, in.readBytes());
  }
}
