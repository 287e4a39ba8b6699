package io.teraleaf.cluster.simulation.faults;

/** Something that befalls one machine, or starts from it, and is undone after a time. */
public enum Fault {
  KILL(Part.PROCESS),
  POWER_CUT(Part.PROCESS),
  /** Of all machines at once. */
  BLACKOUT(Part.PROCESS),
  /**
   * A leaf is killed, and returns just as the other leaves are, so that it alone is up but stale.
   */
  RELAY(Part.PROCESS),
  FREEZE(Part.PROCESS),
  /** With a handover, as on SIGTERM. */
  RESTART(Part.PROCESS),
  /** A power cut after which the folder is empty. */
  WIPE(Part.DATA),
  /** A kill after which a log or a checkpoint is unsound. */
  DAMAGE(Part.DATA),
  /** From all other machines. */
  ISOLATION(Part.ANY),
  /** Of two groups of machines. */
  SPLIT(Part.ANY),
  /** From some machines, while the rest still reach both sides. */
  BROKEN_LINKS(Part.ANY),
  ONE_WAY_LINKS(Part.ANY),
  /** From the leader and the other leaves. The other aggregators learn late that it is deposed. */
  STRANDED_LEAF(Part.LEAF),
  LAG(Part.ANY),
  RESETS(Part.ANY),
  FULL_DISK(Part.ANY),
  SLOW_DISK(Part.ANY),
  FAILING_DISK(Part.ANY),
  CLOCK_JUMP(Part.ANY),
  /** Any thread, now and then, for up to two leases. */
  STALLED_THREADS(Part.ANY),
  /** The threads of some names, all the time. */
  SLOW_THREADS(Part.ANY),
  /** So that nodes act on old catalogs. */
  SLOW_HEARTBEATS(Part.ANY),
  HANDOVER(Part.ANY),
  DRAIN(Part.LEAF),
  CHANGE_OF_REPLICAS(Part.ANY),
  NEW_LEAF(Part.ANY);

  /** What it needs of its victim. */
  enum Part {
    ANY,
    LEAF,
    /** One that no other fault has stopped. */
    PROCESS,
    /** One whose data is all elsewhere too. */
    DATA
  }

  final Part part;

  Fault(Part part) {
    this.part = part;
  }
}
