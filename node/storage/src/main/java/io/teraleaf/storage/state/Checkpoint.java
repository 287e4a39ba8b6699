package io.teraleaf.storage.state;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.storage.log.Log;
import io.teraleaf.storage.log.LogHistory;
import io.teraleaf.storage.log.LogPosition;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * The file with a partition's whole state at the start of one log file.
 *
 * <pre>
 * checkpoint = header, log file number, first sequence, the log's history, the state, CRC-32C
 * </pre>
 */
public record Checkpoint(LogPosition position, LogHistory history, ByteReader state) {
  private static final FileFormat FORMAT = FileFormat.of("checkpoint", "TLCP", 1);

  public static Path pathIn(Path directory) {
    return directory.resolve("checkpoint");
  }

  static Checkpoint read(Disk disk, Path directory) {
    Path file = pathIn(directory);
    if (!disk.exists(file)) {
      throw SqlException.corruptFile(file, "it is missing");
    }
    return read(FORMAT.readWhole(disk, file));
  }

  public static Checkpoint read(ByteReader in) {
    return new Checkpoint(
        new LogPosition(in.readLongCount(), in.readLongCount()), LogHistory.read(in), in);
  }

  public void write(ByteWriter out) {
    writeStart(out, position, history);
    out.writeRaw(state.array(), state.skip(0), state.remaining());
  }

  /** Makes it the start of a folder that has its segments, and no log. */
  public void install(Disk disk, Path directory) {
    Log.startAt(disk, directory, position);
    FORMAT.writeWhole(disk, pathIn(directory), this::write);
  }

  static void store(
      Disk disk,
      Path directory,
      LogPosition position,
      LogHistory history,
      Consumer<ByteWriter> state) {
    FORMAT.writeWhole(
        disk,
        pathIn(directory),
        out -> {
          writeStart(out, position, history);
          state.accept(out);
        });
  }

  private static void writeStart(ByteWriter out, LogPosition position, LogHistory history) {
    out.writeLongCount(position.fileNumber());
    out.writeLongCount(position.sequence());
    history.write(out);
  }
}
