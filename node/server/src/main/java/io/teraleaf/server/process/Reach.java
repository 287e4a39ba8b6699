package io.teraleaf.server.process;

import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.Privilege;
import io.teraleaf.core.access.User;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/** The connections that someone may see or stop: those of their user name, or all. */
record Reach(String user, boolean all) {
  static Reach of(User user, Privilege overOthers) {
    return new Reach(user.account().user(), user.has(Need.global(overOthers)));
  }

  boolean covers(ProcessEntry entry) {
    return all || entry.user().equals(user);
  }

  void write(ByteWriter out) {
    out.writeString(user);
    out.writeBoolean(all);
  }

  static Reach read(ByteReader in) {
    return new Reach(in.readString(), in.readBoolean());
  }
}
