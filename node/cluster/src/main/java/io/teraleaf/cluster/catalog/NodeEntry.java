package io.teraleaf.cluster.catalog;

import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.hardware.Processors;
import java.util.UUID;

/**
 * A node that has joined. It is known by its id; all else may change.
 *
 * @param life differs for each start of its process
 * @param host the machine that it shares with other nodes, or empty if that is unknown
 * @param zone empty if unknown
 * @param online false from the end of its lease until it is admitted again
 */
public record NodeEntry(
    UUID id,
    Role role,
    long life,
    Address address,
    String host,
    String zone,
    Processors processors,
    boolean online,
    Duty duty) {

  /** What a node may be given. Stored by position, so new duties go last. */
  public enum Duty {
    SERVING,
    /** It keeps its copies, but leads nothing that another node could. Ends with its life. */
    HANDING_OVER,
    /** Its copies move to other leaves. */
    DRAINING,
    /** As DRAINING, but copies without room elsewhere go too, and then the node is removed. */
    LEAVING
  }

  public int cores() {
    return processors.cores();
  }

  public NodeEntry withOnline(boolean changed) {
    return new NodeEntry(id, role, life, address, host, zone, processors, changed, duty);
  }

  public NodeEntry withDuty(Duty changed) {
    return new NodeEntry(id, role, life, address, host, zone, processors, online, changed);
  }

  public void write(ByteWriter out) {
    Ids.write(out, id);
    out.writeEnum(role);
    out.writeLong(life);
    address.write(out);
    out.writeString(host);
    out.writeString(zone);
    processors.write(out);
    out.writeBoolean(online);
    out.writeEnum(duty);
  }

  public static NodeEntry read(ByteReader in) {
    return new NodeEntry(
        Ids.read(in),
        in.readEnum(Role.class),
        in.readLong(),
        Address.read(in),
        in.readString(),
        in.readString(),
        Processors.read(in),
        in.readBoolean(),
        in.readEnum(Duty.class));
  }
}
