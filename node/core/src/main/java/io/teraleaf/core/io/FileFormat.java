package io.teraleaf.core.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * A kind of file. Each starts with its magic number and format version, four bytes apiece.
 *
 * <p>A small file that is always replaced whole goes on with its content and ends with the CRC-32C
 * of all that came before.
 */
public record FileFormat(String name, int magic, int version) {
  public static final int HEADER_BYTES = 8;

  /** The format whose files start with these four letters. */
  public static FileFormat of(String name, String letters, int version) {
    return new FileFormat(name, new ByteReader(letters.getBytes(US_ASCII)).readInt(), version);
  }

  public void writeHeader(ByteWriter out) {
    out.writeInt(magic);
    out.writeInt(version);
  }

  public void checkHeader(Path file, ByteReader in) {
    if (in.remaining() < HEADER_BYTES) {
      throw SqlException.corruptFile(file, "it is too short to be a " + name);
    }
    int foundMagic = in.readInt();
    if (foundMagic != magic) {
      throw SqlException.corruptFile(
          file, "a %s starts with %08x, found %08x".formatted(name, magic, foundMagic));
    }
    int foundVersion = in.readInt();
    if (foundVersion != version) {
      throw new SqlException(
          ErrorCode.CORRUPT_FILE,
          "File '%s' is damaged or from %s release: it has %s format %d, and this release reads %d"
              .formatted(
                  file,
                  foundVersion > version ? "a newer" : "an older",
                  name,
                  foundVersion,
                  version));
    }
  }

  public void writeWhole(Disk disk, Path file, Consumer<ByteWriter> content) {
    disk.replace(file, encode(content));
  }

  /** The bytes that {@link #writeWhole} stores. */
  public byte[] encode(Consumer<ByteWriter> content) {
    ByteWriter out = new ByteWriter();
    writeHeader(out);
    content.accept(out);
    out.writeInt(checksum(out.array(), 0, out.size()));
    return out.toByteArray();
  }

  /** The checked content of a file from {@link #writeWhole}. */
  public ByteReader readWhole(Disk disk, Path file) {
    return decode(file, disk.readAll(file));
  }

  /** As {@link #readWhole}, for a file whose bytes are at hand. */
  public ByteReader decode(Path file, byte[] bytes) {
    int end = Math.max(0, bytes.length - Integer.BYTES);
    ByteReader in = new ByteReader(bytes, 0, end);
    checkHeader(file, in);
    verify(
        file,
        "its content",
        new ByteReader(bytes, end, bytes.length).readInt(),
        checksum(bytes, 0, end));
    return in;
  }

  public static int checksum(byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, length);
    return (int) crc.getValue();
  }

  public static void verify(Path file, String part, int expected, int actual) {
    if (expected != actual) {
      throw SqlException.corruptFile(
          file, "the checksum of %s should be %08x but is %08x".formatted(part, expected, actual));
    }
  }
}
