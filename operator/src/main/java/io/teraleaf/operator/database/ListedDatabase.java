package io.teraleaf.operator.database;

/** A database's options, and how many of its partitions are in each state but the healthy one. */
public record ListedDatabase(
    String name,
    int replicas,
    int minInSync,
    int creating,
    int unavailable,
    int readOnly,
    int underReplicated,
    int moving,
    boolean balanced) {
  public boolean takesWrites() {
    return unavailable + readOnly == 0;
  }

  public boolean hasAllCopies() {
    return takesWrites() && underReplicated == 0;
  }

  public boolean isAtRest() {
    return hasAllCopies() && creating + moving == 0;
  }
}
