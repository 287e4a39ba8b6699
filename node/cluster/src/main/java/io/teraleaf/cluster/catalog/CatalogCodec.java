package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.ObjectCodec;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.UserCodec;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.FileFormat;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** A catalog as bytes and as a file, field by field in the order of its records. */
public final class CatalogCodec {
  private static final FileFormat FORMAT = FileFormat.of("catalog", "TLCA", 1);

  private CatalogCodec() {}

  public static void store(Disk disk, Path file, Catalog catalog) {
    FORMAT.writeWhole(disk, file, out -> write(out, catalog));
  }

  public static Catalog load(Disk disk, Path file) {
    return read(FORMAT.readWhole(disk, file));
  }

  public static void write(ByteWriter out, Catalog catalog) {
    Ids.write(out, catalog.clusterId());
    out.writeList(catalog.history(), (_, revision) -> revision.write(out));
    out.writeLongCount(catalog.nextId());
    out.writeList(catalog.nodes(), (_, node) -> node.write(out));
    out.writeList(catalog.databases().values(), CatalogCodec::writeDatabase);
    out.writeList(catalog.removed(), Ids::write);
    Maps.write(out, catalog.claims(), ByteWriter::writeLongCount, (_, claim) -> claim.write(out));
    Maps.write(out, catalog.marks(), Ids::write, ByteWriter::writeLong);
    UserCodec.write(out, catalog.users());
    out.writeList(catalog.tableLocks(), (_, lock) -> lock.write(out));
    Maps.write(out, catalog.globals(), ByteWriter::writeString, ByteWriter::writeLong);
  }

  public static Catalog read(ByteReader in) {
    return new Catalog(
        Ids.read(in),
        in.readList(Revision::read),
        in.readLongCount(),
        in.readList(NodeEntry::read),
        byName(in.readList(CatalogCodec::readDatabase), Database::name),
        in.readList(Ids::read),
        Maps.read(in, ByteReader::readLongCount, Claim::read),
        Maps.read(in, Ids::read, ByteReader::readLong),
        UserCodec.read(in),
        in.readList(TableLock::read),
        Maps.read(in, ByteReader::readString, ByteReader::readLong));
  }

  private static void writeDatabase(ByteWriter out, Database database) {
    out.writeLongCount(database.id());
    out.writeString(database.name());
    out.writeCount(database.collation().storedId());
    out.writeCount(database.redundancy().replicas());
    out.writeCount(database.redundancy().minInSync());
    out.writeList(database.partitions(), (_, placement) -> placement.write(out));
    out.writeList(database.tables().values(), SchemaCodec::writeTable);
    ObjectCodec.write(out, database.objects());
  }

  private static Database readDatabase(ByteReader in) {
    return new Database(
        in.readLongCount(),
        in.readString(),
        Collation.ofStoredId(in.readCount()),
        new Redundancy(in.readCount(), in.readCount()),
        in.readList(Placement::read),
        byName(in.readList(SchemaCodec::readTable), TableSchema::catalogName),
        ObjectCodec.read(in));
  }

  private static <T> SortedMap<String, T> byName(List<T> items, Function<T, String> name) {
    SortedMap<String, T> named = new TreeMap<>();
    items.forEach(item -> named.put(name.apply(item), item));
    return named;
  }
}
