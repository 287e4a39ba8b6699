package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where one partition's copies are, and which of them leads. Every change raises the revision.
 *
 * @param epoch rises with each start of a primary; 0 while the empty copies are being made
 * @param primaryLife the one life of the primary in which it may serve this epoch
 * @param copies the leaves that are to hold a copy; any other deletes its own
 * @param inSync those of them that have every acknowledged write; never empty after epoch 0
 * @param successor the in-sync copy to which the primary is asked to hand over
 * @param target the leaves on which the planner wants the copies to end up; never empty
 */
public record Placement(
    long revision,
    long epoch,
    UUID primary,
    long primaryLife,
    List<UUID> copies,
    List<UUID> inSync,
    @Nullable UUID successor,
    List<UUID> target) {

  public Placement {
    copies = List.copyOf(copies);
    inSync = List.copyOf(inSync);
    target = List.copyOf(target);
  }

  /** A partition that is yet to be made. Its first copy is to be the primary. */
  public static Placement planned(List<UUID> copies) {
    return new Placement(0, 0, copies.getFirst(), 0, copies, List.of(), null, copies);
  }

  /** For a partition that is yet to be made: makes it on the target's leaves instead. */
  public Placement replanned() {
    return new Placement(revision + 1, 0, target.getFirst(), 0, target, List.of(), null, target);
  }

  public boolean isPlanned() {
    return epoch == 0;
  }

  /** Whether this life of a node is the primary. */
  public boolean isLedBy(UUID node, long life) {
    return !isPlanned() && primary.equals(node) && primaryLife == life;
  }

  public Placement nextEpoch(NodeEntry leaf, List<UUID> stillInSync) {
    return new Placement(
        revision + 1, epoch + 1, leaf.id(), leaf.life(), copies, stillInSync, null, target);
  }

  /** Leaves out of the in-sync set whatever is no longer a copy. */
  public Placement withCopies(List<UUID> changed) {
    return new Placement(revision, epoch, primary, primaryLife, changed, inSync, successor, target)
        .withInSync(inSync);
  }

  /** Ignores leaves that are no copies, and calls off a handover to one that has left. */
  public Placement withInSync(List<UUID> changed) {
    List<UUID> kept = changed.stream().filter(copies::contains).toList();
    UUID next = successor != null && kept.contains(successor) ? successor : null;
    return new Placement(revision + 1, epoch, primary, primaryLife, copies, kept, next, target);
  }

  public Placement withSuccessor(@Nullable UUID next) {
    return new Placement(revision + 1, epoch, primary, primaryLife, copies, inSync, next, target);
  }

  public Placement withTarget(List<UUID> changed) {
    return new Placement(
        revision + 1, epoch, primary, primaryLife, copies, inSync, successor, changed);
  }

  public void write(ByteWriter out) {
    out.writeLongCount(revision);
    out.writeLongCount(epoch);
    Ids.write(out, primary);
    out.writeLong(primaryLife);
    out.writeList(copies, Ids::write);
    out.writeList(inSync, Ids::write);
    out.writeList(successor == null ? List.of() : List.of(successor), Ids::write);
    out.writeList(target, Ids::write);
  }

  public static Placement read(ByteReader in) {
    return new Placement(
        in.readLongCount(),
        in.readLongCount(),
        Ids.read(in),
        in.readLong(),
        in.readList(Ids::read),
        in.readList(Ids::read),
        in.readList(Ids::read).stream().findAny().orElse(null),
        in.readList(Ids::read));
  }
}
