package io.teraleaf.server.workload;

import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * The account that has sent a statement. A new account of the same name is another caller.
 *
 * @param user null for statements that belong to no one account
 */
public record Caller(long accountId, @Nullable String user) {
  static final Caller VARIOUS = new Caller(-1, null);

  /** As in the process list, the statements of others need PROCESS. */
  boolean isVisibleTo(User reader) {
    return accountId == reader.id() || reader.has(Need.global(Privilege.PROCESS));
  }

  void write(ByteWriter out) {
    out.writeLong(accountId);
    out.writeString(user == null ? "" : user);
  }

  static Caller read(ByteReader in) {
    Caller caller = new Caller(in.readLong(), in.readString());
    return caller.accountId == VARIOUS.accountId ? VARIOUS : caller;
  }
}
