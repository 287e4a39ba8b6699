package io.teraleaf.storage.table;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which segment a file in a partition's folder holds. It is the same on every copy. */
public record SegmentName(long tableId, long id) {
  private static final Pattern FILE = Pattern.compile("(\\d{1,18})-(\\d{10,18})\\.segment");
  private static final Pattern PIECE_FILE =
      Pattern.compile("(\\d{1,18})-(\\d{10,18})\\.(\\d{1,18})(?:-(\\d{1,4}))?\\.index");

  /** One layer of a segment's piece of an index. */
  public record Piece(SegmentName segment, long indexId, int layer) {
    public static Optional<Piece> of(Path file) {
      Matcher name = PIECE_FILE.matcher(String.valueOf(file.getFileName()));
      return name.matches()
          ? Optional.of(
              new Piece(
                  from(name),
                  Long.parseLong(name.group(3)),
                  name.group(4) == null ? 0 : Integer.parseInt(name.group(4))))
          : Optional.empty();
    }

    Path in(Path directory) {
      return directory.resolve(
          segment + "." + indexId + (layer == 0 ? "" : "-" + layer) + ".index");
    }
  }

  public static Optional<SegmentName> of(Path file) {
    Matcher name = FILE.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? Optional.of(from(name)) : Optional.empty();
  }

  private static SegmentName from(Matcher name) {
    return new SegmentName(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)));
  }

  public Path in(Path directory) {
    return directory.resolve(this + ".segment");
  }

  public void write(ByteWriter out) {
    out.writeLongCount(tableId);
    out.writeLongCount(id);
  }

  public static SegmentName read(ByteReader in) {
    return new SegmentName(in.readLongCount(), in.readLongCount());
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%d-%010d", tableId, id);
  }
}
