package io.teraleaf.cluster.peers;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * What each end of a new connection tells the other.
 *
 * @param cluster empty until the node has first joined one
 * @param address where it listens; the host may be a wildcard
 * @param hostOfOther where it sees the other end
 * @param aggregators those that it knows at first hand or from a catalog
 */
record Introduction(
    UUID id,
    long life,
    Role role,
    Optional<UUID> cluster,
    Address address,
    String hostOfOther,
    List<Hint> aggregators) {
  record Hint(UUID id, Role role, Address address) {}

  void write(ByteWriter out) {
    Ids.write(out, id);
    out.writeLong(life);
    out.writeEnum(role);
    out.writeList(cluster.stream().toList(), Ids::write);
    address.write(out);
    out.writeString(hostOfOther);
    out.writeList(
        aggregators,
        (list, hint) -> {
          Ids.write(list, hint.id());
          list.writeEnum(hint.role());
          hint.address().write(list);
        });
  }

  static Introduction read(ByteReader in) {
    return new Introduction(
        Ids.read(in),
        in.readLong(),
        in.readEnum(Role.class),
        in.readList(Ids::read).stream().findFirst(),
        Address.read(in),
        in.readString(),
        in.readList(
            list -> new Hint(Ids.read(list), list.readEnum(Role.class), Address.read(list))));
  }
}
