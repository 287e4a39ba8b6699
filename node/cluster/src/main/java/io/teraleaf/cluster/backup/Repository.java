package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.backup.format.Content;
import io.teraleaf.cluster.backup.format.Manifest;
import io.teraleaf.cluster.backup.store.FileStore;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The backups at one location, as one statement sees them. */
final class Repository implements AutoCloseable {
  /** A manifest's bytes, and what is decoded from them. */
  private static final int MANIFEST_MEMORY_FACTOR = 6;

  private final String location;
  private final FileStore store;

  Repository(String location, FileStore store) {
    this.location = location;
    this.store = store;
  }

  FileStore store() {
    return store;
  }

  /** The size of each manifest by its id, oldest first. */
  NavigableMap<String, Long> listManifests() {
    NavigableMap<String, Long> found = new TreeMap<>();
    store.list(
        Manifest.FOLDER,
        file -> Manifest.idIn(file.name()).ifPresent(id -> found.put(id, file.bytes())));
    return found;
  }

  /** Without an id the newest; one that cannot be read is an error, and is never passed over. */
  Manifest find(String database, Optional<String> id, MemoryBudget memory) {
    return listManifests().descendingMap().entrySet().stream()
        .filter(listed -> id.map(listed.getKey()::equals).orElse(true))
        .flatMap(listed -> readManifest(listed.getKey(), listed.getValue(), memory).stream())
        .filter(manifest -> manifest.database().equals(database))
        .findFirst()
        .orElseThrow(
            () -> lacks(id.map(given -> "'" + given + "' ").orElse("") + "of '" + database + "'"));
  }

  /** Empty if it has been dropped since it was listed. The budget is resized to hold it. */
  Optional<Manifest> readManifest(String id, long bytes, MemoryBudget memory) {
    String name = Manifest.nameOf(id);
    if (bytes > Manifest.MAX_BYTES) {
      throw damaged(name, "it is too large to be a manifest");
    }
    memory.resize(MANIFEST_MEMORY_FACTOR * bytes);
    byte[] content = new byte[(int) bytes];
    OptionalLong size = store.read(name, MemorySegment.ofArray(content));
    if (size.isEmpty()) {
      return Optional.empty();
    }
    requireSize(name, bytes, size.getAsLong());
    return Optional.of(decoding(name, () -> Manifest.decode(id, content)));
  }

  void writeManifest(Manifest manifest) {
    byte[] content = manifest.encode();
    if (content.length > Manifest.MAX_BYTES) {
      throw SqlException.notSupported("a backup whose manifest exceeds 256 MiB");
    }
    store.write(Manifest.nameOf(manifest.id()), MemorySegment.ofArray(content));
  }

  /** Fills a target of the file's size, and verifies it. */
  void read(Content file, MemorySegment target) {
    long size =
        store.read(file.name(), target).orElseThrow(() -> damaged(file.name(), "it is missing"));
    requireSize(file.name(), file.bytes(), size);
    if (!file.matches(target)) {
      throw damaged(file.name(), "its SHA-256 is not the one in its name");
    }
  }

  private void requireSize(String name, long expected, long found) {
    if (found != expected) {
      throw damaged(name, "it should have " + expected + " bytes but has " + found);
    }
  }

  /** Runs a decoder, whose failures then name the file and the location. */
  <T> T decoding(String name, Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (SqlException e) {
      throw e.code() == ErrorCode.CORRUPT_FILE ? located(e) : e;
    } catch (RuntimeException e) {
      throw damaged(name, "it cannot be decoded (" + e + ")");
    }
  }

  SqlException damaged(String name, String problem) {
    return located(SqlException.corruptFile(Path.of(name), problem));
  }

  private SqlException located(SqlException error) {
    return new SqlException(error.code(), "At '" + location + "': " + error.getMessage());
  }

  SqlException lacks(String backup) {
    return new SqlException(
        ErrorCode.NO_SUCH_BACKUP, "There is no backup " + backup + " at '" + location + "'");
  }

  @Override
  public void close() {
    store.close();
  }
}
