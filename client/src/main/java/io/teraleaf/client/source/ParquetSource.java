package io.teraleaf.client.source;

import dev.hardwood.InputFile;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowReader;
import dev.hardwood.schema.SchemaNode;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file. The library reports damage by any kind of exception. */
final class ParquetSource implements RowSource {
  private static final Set<String> CODECS = Set.of("UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD");

  private final ParquetFileReader file;
  private final List<SchemaNode> columns;
  private final List<String> names;
  private final List<@Nullable String> types = new ArrayList<>();
  private final long rowCount;
  private final RowReader rows;
  private long row;

  private ParquetSource(ParquetFileReader file) throws IOException {
    this.file = file;
    columns = file.getFileSchema().getRootNode().children();
    if (columns.size() > MAX_COLUMNS) {
      throw new IOException("it has more than %d columns".formatted(MAX_COLUMNS));
    }
    if (columns.isEmpty()) {
      throw new IOException("it has no columns");
    }
    names = columns.stream().map(SchemaNode::name).toList();
    columns.forEach(column -> types.add(ParquetValues.sqlType(column)));
    rowCount = file.getFileMetaData().numRows();
    for (var group : file.getFileMetaData().rowGroups()) {
      for (var chunk : group.columns()) {
        String codec = chunk.metaData().codec().name();
        if (!CODECS.contains(codec)) {
          throw new IOException(
              "it is compressed with %s. Write it with Snappy, gzip or zstd".formatted(codec));
        }
      }
    }
    rows = file.rowReader();
  }

  static ParquetSource open(Path path) throws IOException {
    try {
      ParquetSizes.check(path);
      ParquetFileReader file = ParquetFileReader.open(InputFile.of(path));
      try {
        return new ParquetSource(file);
      } catch (IOException | RuntimeException failure) {
        file.close();
        throw failure;
      }
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
      throw damaged(failure);
    }
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable String declaredType(int column) {
    return types.get(column);
  }

  @Override
  public @Nullable Row next() throws IOException {
    try {
      if (!rows.hasNext()) {
        if (row != rowCount) {
          throw new IOException("it has %d rows, and its footer says %d".formatted(row, rowCount));
        }
        return null;
      }
      if (row >= rowCount) {
        throw new IOException("it has more rows than the %d of its footer".formatted(rowCount));
      }
      rows.next();
      List<@Nullable Cell> cells = new ArrayList<>(columns.size());
      for (int i = 0; i < columns.size(); i++) {
        cells.add(rows.isNull(i) ? null : ParquetValues.cell(columns.get(i), rows.getValue(i)));
      }
      return new Row(++row, cells, null);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
      throw damaged(failure);
    }
  }

  private static IOException damaged(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return new IOException(
        "it is damaged, or Parquet of an unsupported kind: " + Words.printable(reason), failure);
  }

  @Override
  public double progress() {
    return (double) row / Math.max(rowCount, 1);
  }

  @Override
  public void close() throws IOException {
    try (file) {
      rows.close();
    }
  }
}
