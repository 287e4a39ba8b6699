package io.teraleaf.core.codec;

import io.teraleaf.core.access.Grants;
import io.teraleaf.core.access.Level;
import io.teraleaf.core.access.Password;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.access.Users;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Accounts as bytes, field by field in the order of their records. */
public final class UserCodec {
  private UserCodec() {}

  public static void write(ByteWriter out, Users users) {
    out.writeLongCount(users.nextId());
    out.writeList(users.stored().values(), UserCodec::writeUser);
  }

  public static Users read(ByteReader in) {
    return Users.of(in.readLongCount(), in.readList(UserCodec::readUser));
  }

  private static void writeUser(ByteWriter out, User user) {
    out.writeLongCount(user.id());
    ObjectCodec.writeAccount(out, user.account());
    out.writeString(user.settings().password().hashes());
    out.writeBoolean(user.settings().locked());
    out.writeBoolean(user.settings().requiresTls());
    out.writeString(user.settings().comment());
    out.writeList(
        user.grants().byLevel().entrySet(),
        (_, grant) -> {
          out.writeEnum(grant.getKey().kind());
          out.writeString(grant.getKey().database());
          out.writeString(grant.getKey().name());
          out.writeList(grant.getValue(), ByteWriter::writeEnum);
        });
  }

  private static User readUser(ByteReader in) {
    return new User(
        in.readLongCount(),
        ObjectCodec.readAccount(in),
        new User.Settings(
            Password.ofHashes(in.readString()).orElseThrow(),
            in.readBoolean(),
            in.readBoolean(),
            in.readString()),
        readGrants(in));
  }

  private static Grants readGrants(ByteReader in) {
    SortedMap<Level, Set<Privilege>> byLevel = new TreeMap<>();
    for (int left = in.readCount(); left > 0; left--) {
      byLevel.put(
          new Level(in.readEnum(Level.Kind.class), in.readString(), in.readString()),
          Set.copyOf(in.readList(_ -> in.readEnum(Privilege.class))));
    }
    return new Grants(byLevel);
  }
}
