package io.teraleaf.storage.segment;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.PackedInts;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A column whose rows are codes, packed one a row or one a run.
 *
 * <pre>
 * fields = C, book, has-runs byte, packed codes, [packed ends of the runs]
 * book   = D and the fields of a {@link StoredDictionary}, or P, base, factor, size
 * </pre>
 */
public final class CodedData implements ColumnData {
  static final int TAG = 'C';

  private final Path file;
  private final Supplier<CodeBook> book;
  private final @Nullable StoredDictionary dictionary;
  private final PackedInts codes;
  private final @Nullable PackedInts runEnds;

  CodedData(Chunks.Reader in, Layout layout, int rowCount, boolean hasNulls) {
    file = in.file;
    ByteReader fields = in.fields();
    if (fields.readByte() == 'D') {
      dictionary = new StoredDictionary(in, layout, hasNulls);
      book = dictionary::decoded;
    } else {
      CodeBook progression =
          new CodeBook.Progression(
              fields.readLong(), fields.readLong(), fields.readCount(), hasNulls, layout);
      Structure.require(
          progression.codeLimit() > 0 && (layout == Layout.LONG || layout == Layout.WIDE),
          "its codes stand for no integers");
      dictionary = null;
      book = () -> progression;
    }
    boolean hasRuns = fields.readBoolean();
    codes = hasRuns ? in.packed() : in.packed(rowCount);
    runEnds = hasRuns ? in.packed(codes.count()) : null;
    if (runEnds != null) {
      Structure.requireEnds(runEnds, rowCount);
    }
  }

  /** Writes the only code of a book for all rows. */
  static void writeOneRun(Chunks.Writer out, CodeBook book, int rows) {
    out.packed(new int[1], 1, writeBook(out, book, true));
    out.packed(new int[] {rows}, 1, PackedInts.widthOf(rows));
  }

  /** Gives the width of its codes. */
  private static int writeBook(Chunks.Writer out, CodeBook book, boolean asRuns) {
    ByteWriter fields = out.fields();
    fields.writeByte(TAG);
    switch (book) {
      case CodeBook.Dictionary dictionary -> {
        fields.writeByte('D');
        StoredDictionary.write(out, dictionary.entries());
      }
      case CodeBook.Progression progression -> {
        fields.writeByte('P');
        fields.writeLong(progression.base());
        fields.writeLong(progression.factor());
        fields.writeCount(progression.size());
      }
    }
    fields.writeBoolean(asRuns);
    return PackedInts.widthOf(book.codeLimit() - 1L);
  }

  /** Writes a code for each row; the array is overwritten. */
  static void write(Chunks.Writer out, CodeBook book, int[] rowCodes, boolean asRuns) {
    int width = writeBook(out, book, asRuns);
    int rows = rowCodes.length;
    if (!asRuns) {
      out.packed(rowCodes, rows, width);
      return;
    }
    int[] ends = new int[rows];
    int runs = 0;
    for (int row = 0; row < rows; row++) {
      if (row + 1 == rows || rowCodes[row + 1] != rowCodes[row]) {
        rowCodes[runs] = rowCodes[row];
        ends[runs++] = row + 1;
      }
    }
    out.packed(rowCodes, runs, width);
    out.packed(ends, runs, PackedInts.widthOf(rows));
  }

  @Override
  public Encoding encoding() {
    if (hasRuns()) {
      return Encoding.RUN_LENGTH;
    }
    return dictionary == null ? Encoding.INTEGER_VALUE : Encoding.DICTIONARY;
  }

  public CodeBook book() {
    return book.get();
  }

  public boolean hasRuns() {
    return runEnds != null;
  }

  /** A code for each run if the column {@link #hasRuns()}, and otherwise for each row. */
  public PackedInts codes() {
    return codes;
  }

  /** The first row after a run. */
  public int runEnd(int run) {
    return requireNonNull(runEnds).get(run);
  }

  public int runOf(int row) {
    return Ends.indexOf(requireNonNull(runEnds), row);
  }

  /** Gives each row's code, under the rules of {@link Kernels#unpack}. */
  public void unpack(Kernels kernels, int from, int count, int[] rowCodes) {
    if (!hasRuns()) {
      kernels.unpack(codes, from, count, rowCodes);
      return;
    }
    for (int done = 0, run = runOf(from); done < count; run++) {
      int end = Math.min(count, runEnd(run) - from);
      Arrays.fill(rowCodes, done, end, codes.get(run));
      done = end;
    }
  }

  /** Gives the codes of the listed rows, which are in ascending order. */
  public void seekCodes(int[] rows, int count, int[] rowCodes) {
    if (!hasRuns()) {
      codes.gather(rows, 0, count, 0, rowCodes);
      return;
    }
    int end = 0;
    int code = 0;
    for (int i = 0; i < count; i++) {
      if (rows[i] >= end) {
        int run = runOf(rows[i]);
        end = runEnd(run);
        code = codes.get(run);
      }
      rowCodes[i] = code;
    }
  }

  @Override
  public Value get(int row) {
    int code = codes.get(hasRuns() ? runOf(row) : row);
    try {
      return dictionary == null ? book().value(code) : dictionary.value(code);
    } catch (RuntimeException failure) {
      throw Structure.blame(file, failure);
    }
  }

  @Override
  public ColumnVector read(Kernels kernels, int from, int count) {
    int skipped = from % PackedInts.LANES;
    int[] rowCodes = new int[skipped + count + PackedInts.LANES];
    unpack(kernels, from - skipped, skipped + count, rowCodes);
    System.arraycopy(rowCodes, skipped, rowCodes, 0, count);
    try {
      return book().decode(rowCodes, count);
    } catch (RuntimeException failure) {
      throw Structure.blame(file, failure);
    }
  }

  @Override
  public ColumnVector seek(int[] rows, int count) {
    int[] rowCodes = new int[count];
    seekCodes(rows, count, rowCodes);
    try {
      return dictionary == null
          ? book().decode(rowCodes, count)
          : dictionary.decode(rowCodes, count);
    } catch (RuntimeException failure) {
      throw Structure.blame(file, failure);
    }
  }
}
