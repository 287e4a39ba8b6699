package io.teraleaf.sql.statement;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the statements that differ only in their values have in common.
 *
 * @param id a hash of the whole shape, which is the same on every node and in every database
 * @param database the current one, to which the names refer
 * @param text the start of the shape, which holds no value
 */
public record Digest(long id, @Nullable String database, String text) {
  /** The id stands for the text, which is too long to compare for every statement. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Digest that && id == that.id && Objects.equals(database, that.database);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(id) ^ Objects.hashCode(database);
  }

  public String hex() {
    return HexFormat.of().toHexDigits(id);
  }

  public void write(ByteWriter out) {
    out.writeLong(id);
    out.writeString(database == null ? "" : database);
    out.writeString(text);
  }

  public static Digest read(ByteReader in) {
    long id = in.readLong();
    String database = in.readString();
    return new Digest(id, database.isEmpty() ? null : database, in.readString());
  }
}
