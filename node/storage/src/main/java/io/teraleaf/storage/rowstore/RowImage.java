package io.teraleaf.storage.rowstore;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.rowstore.LiveRows.Size;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Saves the live rows of a table for a checkpoint. Rows never change and new ones come last, so the
 * files of earlier checkpoints stay good, and only need a note of their dead rows.
 *
 * <pre>
 * rows = { FILE, file, first serial, end serial, dead positions | INLINE, rows, serials }, END
 * </pre>
 *
 * <p>A file is written again when a quarter of it is dead, or joined with what follows when that
 * has grown to half its size, so a row is written a logarithmic number of times.
 */
final class RowImage {
  /** So few rows are kept in the checkpoint itself, which saves the sync of a file. */
  private static final long MAX_INLINE_BYTES = 256 << 10;

  /** Bounds the scratch memory of writing a file. */
  private static final long MAX_FILE_BYTES = 32 << 20;

  /** Stored by position, so new kinds go last. */
  private enum Part {
    END,
    FILE,
    INLINE
  }

  /** A range of serials, and the file that can stand for it as it is. */
  private record Span(long firstSerial, long endSerial, Size size, @Nullable SavedFile file) {}

  private final TableSchema table;
  private final RowFormat format;
  private final SegmentFolder folder;
  private final SavedFiles files;
  private final Size fileLimit;
  private final Size inlineLimit;
  private final LiveRows live;
  private final long endSerial;
  private final List<SavedFile> before;
  private final List<SavedFile> after = new ArrayList<>();
  private boolean written;

  RowImage(
      TableSchema table,
      Snapshot latest,
      SegmentFolder folder,
      SavedFiles files,
      TableLimits limits) {
    this.table = table;
    this.format = latest.format();
    this.folder = folder;
    this.files = files;
    fileLimit = new Size(limits.segmentRows(), Math.min(limits.segmentBytes(), MAX_FILE_BYTES));
    inlineLimit = new Size(limits.bufferRows(), Math.min(limits.bufferBytes(), MAX_INLINE_BYTES));
    live = new LiveRows(format, latest.pages());
    endSerial = latest.endSerial();
    before = files.retainAll();
  }

  /** Reads what {@link #write} wrote, in order of serials. */
  static void read(
      ByteReader in, SegmentFolder folder, Consumer<SavedFile> files, SavedFile.Loader inline) {
    for (Part part = in.readEnum(Part.class); part != Part.END; part = in.readEnum(Part.class)) {
      if (part == Part.FILE) {
        files.accept(SavedFile.read(in, folder));
      } else {
        inline.load(VectorCodec.readBatch(in), ((LongVector) VectorCodec.readVector(in)).values());
      }
    }
  }

  void write(ByteWriter out) {
    Size inlined = new Size(0, 0);
    for (Span span : plan()) {
      SavedFile kept = span.file();
      if (kept != null) {
        name(out, kept);
      } else if (fits(inlined.plus(span.size()), inlineLimit)) {
        inlined = inlined.plus(span.size());
        live.split(
            span.firstSerial(),
            span.endSerial(),
            fileLimit,
            rows -> {
              out.writeEnum(Part.INLINE);
              VectorCodec.writeBatch(out, rows.read(format.allColumns()));
              VectorCodec.writeVector(out, new LongVector(rows.serials(), null, rows.slots()));
            });
      } else {
        live.split(
            span.firstSerial(),
            span.endSerial(),
            fileLimit,
            rows -> name(out, SavedFile.write(folder, table, format, rows)));
      }
    }
    out.writeEnum(Part.END);
    written = true;
  }

  /** See {@link TableStore.Image#finish}. */
  void finish(boolean durable) {
    if (written) {
      files.replace(before, after, durable);
    } else {
      new Run(SavedFiles.without(after, before)).discard();
    }
    SavedFiles.runOf(before).release();
  }

  private void name(ByteWriter out, SavedFile file) {
    after.add(file);
    out.writeEnum(Part.FILE);
    file.write(out);
  }

  private List<Span> plan() {
    List<Span> spans = new ArrayList<>();
    long next = 0;
    for (SavedFile file : before) {
      push(spans, new Span(next, file.firstSerial(), live.sizeOf(next, file.firstSerial()), null));
      Size size = live.sizeOf(file.firstSerial(), file.endSerial());
      push(spans, new Span(file.firstSerial(), file.endSerial(), size, reuse(file, size.rows())));
      next = file.endSerial();
    }
    push(spans, new Span(next, endSerial, live.sizeOf(next, endSerial), null));
    return spans;
  }

  /** The file with its dead rows up to date, or null if its rows are to be written again. */
  private @Nullable SavedFile reuse(SavedFile file, long liveRows) {
    long deadRows = file.rows() - liveRows;
    if (file.file().isDamaged()) {
      return file;
    }
    if (4 * deadRows > file.rows()) {
      return null;
    }
    try {
      return deadRows == file.dead().size() ? file : file.withDeaths(table, live);
    } catch (SqlException _) {
      // The file cannot be read, but memory has its rows.
      return null;
    }
  }

  private void push(List<Span> spans, Span added) {
    if (added.size().rows() == 0 && added.file() == null) {
      return;
    }
    Span last = added;
    while (!spans.isEmpty() && shouldJoin(spans.getLast(), last)) {
      Span earlier = spans.removeLast();
      last =
          new Span(earlier.firstSerial(), last.endSerial(), earlier.size().plus(last.size()), null);
    }
    spans.add(last);
  }

  private boolean shouldJoin(Span earlier, Span later) {
    if (isDamaged(earlier) || isDamaged(later)) {
      return false;
    }
    return (earlier.file() == null && later.file() == null)
        || (earlier.size().bytes() <= 2 * later.size().bytes()
            && fits(earlier.size().plus(later.size()), fileLimit));
  }

  private static boolean isDamaged(Span span) {
    SavedFile file = span.file();
    return file != null && file.file().isDamaged();
  }

  private static boolean fits(Size size, Size limit) {
    return size.rows() <= limit.rows() && size.bytes() <= limit.bytes();
  }
}
