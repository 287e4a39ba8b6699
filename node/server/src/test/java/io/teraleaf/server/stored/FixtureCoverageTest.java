package io.teraleaf.server.stored;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.storage.segment.Encoding;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.table.SegmentName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fails when the code can store something that no fixture has. docs/formats.md says what to do. */
class FixtureCoverageTest {
  /** Spill files do not outlive their process. */
  private static final String TEMPORARY = "TLSP";

  private static final int LOG_HEADER_BYTES = 32;
  private static final int RECORD_HEADER_BYTES = 32;

  /** An index piece's header, the length of its fields, and the ids of its segment and index. */
  private static final int PIECE_COLUMNS_OFFSET = 32;

  private static final List<Path> FILES = new ArrayList<>();
  private static final List<TableSchema> TABLES = new ArrayList<>();

  private static final Set<Encoding> ENCODINGS = EnumSet.noneOf(Encoding.class);

  @BeforeAll
  static void unpack(@TempDir Path folder) throws IOException {
    for (Fixture fixture : Fixture.unpackAll(folder)) {
      FILES.addAll(fixture.files("", ""));
      Map<String, TableSchema> tables = fixture.catalog("single").databases().get("shop").tables();
      TABLES.addAll(tables.values());
      for (Path file : fixture.files("single", ".segment")) {
        noteEncodings(file, tables.get("readings"));
      }
    }
  }

  private static void noteEncodings(Path file, TableSchema table) {
    SegmentName name = SegmentName.of(file).orElseThrow();
    if (name.tableId() == table.id()) {
      try (Segment segment = Segment.open(new LocalDisk(), file, name.id(), table.types())) {
        segment.columns().forEach(column -> ENCODINGS.add(column.encoding()));
      }
    }
  }

  @Test
  void everyFormatHasAFileOfItsVersion() throws Exception {
    Set<String> headers = new HashSet<>();
    for (Path file : FILES) {
      ByteReader in = new ByteReader(Files.readAllBytes(file));
      if (in.remaining() >= FileFormat.HEADER_BYTES) {
        headers.add(header(in.readInt(), in.readInt()));
      }
    }
    assertThat(formatsOfTheCode().stream().map(format -> header(format.magic(), format.version())))
        .isNotEmpty()
        .filteredOn(header -> !header.startsWith(TEMPORARY) && !headers.contains(header))
        .isEmpty();
  }

  @Test
  void everyEncodingIsInASegment() {
    assertThat(ENCODINGS).contains(Encoding.values());
  }

  @Test
  void everyKindOfIndexPieceIsThere() throws Exception {
    Set<Integer> kinds = new HashSet<>();
    for (Path file : filesEnding(".index").toList()) {
      ByteReader in = new ByteReader(Files.readAllBytes(file));
      in.skip(PIECE_COLUMNS_OFFSET);
      in.readList(ByteReader::readCount);
      kinds.add(in.readByte());
    }
    assertThat(kinds)
        .hasSameSizeAs(
            Class.forName("io.teraleaf.storage.index.IndexPiece$Kind").getEnumConstants());
  }

  @Test
  void everyChangeThatNeedsNoFailureIsInALog() throws IOException {
    Set<Character> letters = new HashSet<>(Set.of('A'));
    for (Path file : filesEnding(".log").toList()) {
      ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
      for (int at = LOG_HEADER_BYTES;
          at + RECORD_HEADER_BYTES < log.limit() && log.getInt(at) > 0;
          at += RECORD_HEADER_BYTES + log.getInt(at)) {
        letters.add((char) log.get(at + RECORD_HEADER_BYTES));
      }
    }
    assertThat(letters).hasSameSizeAs(recordsOf(Change.class).toList());
  }

  @Test
  void everyTypeOfTableColumnDefaultAndKeyIsDefined() {
    assertThat(
            TABLES.stream()
                .map(table -> List.of(table.options().rowstore(), table.options().reference()))
                .distinct())
        .hasSize(4);
    for (boolean rowstore : List.of(false, true)) {
      List<TableSchema> tables =
          TABLES.stream().filter(table -> table.options().rowstore() == rowstore).toList();
      assertThat(tables.stream().flatMap(table -> table.types().stream()).map(SqlType::kind))
          .containsAll(EnumSet.complementOf(EnumSet.of(TypeKind.NULL)));
      List<IndexSchema> keys = tables.stream().flatMap(table -> table.indexes().stream()).toList();
      assertThat(keys).map(IndexSchema::kind).contains(IndexSchema.Kind.values());
      assertThat(keys).map(IndexSchema::hash).contains(false, true);
      assertThat(keys).anyMatch(key -> key.condition() != null);
    }
    assertThat(
            TABLES.stream()
                .flatMap(table -> table.columns().stream())
                .map(column -> column.defaultValue().getClass())
                .distinct())
        .hasSameSizeAs(recordsOf(ColumnDefault.class).toList());
  }

  private static Stream<Class<?>> recordsOf(Class<?> type) {
    return type.isSealed()
        ? Arrays.stream(type.getPermittedSubclasses()).flatMap(FixtureCoverageTest::recordsOf)
        : Stream.of(type);
  }

  private static Stream<Path> filesEnding(String ending) {
    return FILES.stream().filter(file -> file.toString().endsWith(ending));
  }

  private static String header(int magic, int version) {
    return new String(
            ByteBuffer.allocate(4).putInt(Integer.reverseBytes(magic)).array(), ISO_8859_1)
        + " "
        + version;
  }

  /** The constants of each class whose source makes a format. */
  private static List<FileFormat> formatsOfTheCode() throws Exception {
    List<FileFormat> formats = new ArrayList<>();
    try (DirectoryStream<Path> modules =
        Files.newDirectoryStream(Path.of(".."), Files::isDirectory)) {
      for (Path module : modules) {
        Path root = module.resolve("src/main/java");
        try (Stream<Path> files = Files.exists(root) ? Files.walk(root) : Stream.empty()) {
          for (Path file : files.filter(Files::isRegularFile).toList()) {
            if (Files.readString(file).contains("FileFormat.of(")) {
              String name = root.relativize(file).toString().replace('/', '.');
              formats.addAll(formatsIn(Class.forName(name.replaceAll("\\.java$", ""))));
            }
          }
        }
      }
    }
    return formats;
  }

  private static List<FileFormat> formatsIn(Class<?> owner) throws IllegalAccessException {
    List<FileFormat> formats = new ArrayList<>();
    for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
      if (field.getType() == FileFormat.class) {
        field.setAccessible(true);
        formats.add((FileFormat) field.get(null));
      }
    }
    assertThat(formats).as("the formats of %s", owner).isNotEmpty();
    return formats;
  }
}
