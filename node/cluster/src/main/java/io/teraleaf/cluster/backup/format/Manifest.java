package io.teraleaf.cluster.backup.format;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ObjectCodec;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One backup of a database.
 *
 * <pre>
 * file  = id, time of the snapshot (8), database, comment, collation, list of (schema, list of part),
 *         views and procedures
 * part  = content, segment id, has-deleted (1), [content], rows
 * content = kind (1), SHA-256 (32), size
 * </pre>
 */
public record Manifest(
    String id,
    long snapshotMicros,
    String database,
    String comment,
    Collation collation,
    List<Table> tables,
    StoredObjects objects) {
  public static final String FOLDER = "backups";
  public static final int MAX_BYTES = 256 << 20;

  private static final String SUFFIX = ".manifest";
  private static final FileFormat FORMAT = FileFormat.of("backup manifest", "TLBM", 1);
  private static final Pattern ID = Pattern.compile("\\d{8}-\\d{6}-\\d{6}-[0-9a-f]{4}");
  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSSSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** A table, whose schema holds the next AUTO_INCREMENT value as its first. */
  public record Table(TableSchema schema, List<Part> parts) {}

  /** Ids sort by time. */
  public static String newId(long snapshotMicros) {
    return ID_TIME.format(Instant.EPOCH.plus(snapshotMicros, ChronoUnit.MICROS))
        + "-"
        + HexFormat.of().toHexDigits((short) ThreadLocalRandom.current().nextInt());
  }

  public static String nameOf(String id) {
    return FOLDER + "/" + id + SUFFIX;
  }

  /** Empty for a file that is no manifest. */
  public static Optional<String> idIn(String name) {
    return Optional.of(name)
        .filter(each -> each.endsWith(SUFFIX))
        .map(each -> each.substring(FOLDER.length() + 1, each.length() - SUFFIX.length()))
        .filter(ID.asMatchPredicate());
  }

  public long rows() {
    return parts().mapToLong(Part::rows).sum();
  }

  /** Each once. */
  public Stream<Content> files() {
    return parts().flatMap(Part::files).distinct();
  }

  /** The size of its files, but for the manifest itself. */
  public long bytes() {
    return files().mapToLong(Content::bytes).sum();
  }

  private Stream<Part> parts() {
    return tables.stream().flatMap(table -> table.parts().stream());
  }

  public byte[] encode() {
    return FORMAT.encode(out -> {
      out.writeString(id);
      out.writeLong(snapshotMicros);
      out.writeString(database);
      out.writeString(comment);
      out.writeCount(collation.storedId());
      out.writeList(
          tables,
          (_, table) -> {
            SchemaCodec.writeTable(out, table.schema());
            out.writeList(table.parts(), (_, part) -> part.write(out));
          });
      ObjectCodec.write(out, objects);
    });
  }

  public static Manifest decode(String id, byte[] bytes) {
    Path file = Path.of(nameOf(id));
    ByteReader in = FORMAT.decode(file, bytes);
    String foundId = in.readString();
    if (!foundId.equals(id)) {
      throw SqlException.corruptFile(file, "it holds backup " + foundId);
    }
    return new Manifest(
        id,
        in.readLong(),
        in.readString(),
        in.readString(),
        Collation.ofStoredId(in.readCount()),
        in.readList(_ -> new Table(SchemaCodec.readTable(in), in.readList(Part::read))),
        ObjectCodec.read(in));
  }
}
