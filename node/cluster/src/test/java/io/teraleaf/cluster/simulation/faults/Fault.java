package io.teraleaf.cluster.simulation.faults;

/** Something that befalls one machine, or starts from it, and is undone after a time. */
public enum Fault {
  KILL,
  POWER_CUT,
  /** Of all machines at once. */
  BLACKOUT,
  FREEZE,
  /** From all other machines. */
  ISOLATION,
  /** Of two groups of machines. */
  SPLIT,
  /** From some machines, while the rest still reach both sides. */
  BROKEN_LINKS,
  ONE_WAY_LINKS,
  LAG,
  RESETS,
  FULL_DISK,
  SLOW_DISK,
  CLOCK_JUMP,
  STALLED_THREADS,
  /** With a handover, as on SIGTERM. */
  RESTART,
  HANDOVER,
  DRAIN,
  CHANGE_OF_REPLICAS,
  NEW_LEAF,
  /** A power cut after which the folder is empty. */
  WIPE
}
