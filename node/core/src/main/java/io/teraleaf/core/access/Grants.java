package io.teraleaf.core.access;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The privileges of one account, by the levels at which they were granted. */
public record Grants(SortedMap<Level, Set<Privilege>> byLevel) {
  public static final Grants NONE = new Grants(new TreeMap<>());

  private static final Level FIRST_DATABASE = Level.ofDatabase("");
  private static final Level FIRST_TABLE = Level.ofTable("", "");

  public Grants {
    SortedMap<Level, Set<Privilege>> kept = new TreeMap<>();
    byLevel.forEach((level, privileges) -> {
      if (!privileges.isEmpty()) {
        kept.put(level, Collections.unmodifiableSet(EnumSet.copyOf(privileges)));
      }
    });
    byLevel = Collections.unmodifiableSortedMap(kept);
  }

  /** What was granted at just this level. */
  public Set<Privilege> at(Level level) {
    return byLevel.getOrDefault(level, Set.of());
  }

  /** What holds on something, through its own level or any above it. */
  public Set<Privilege> on(Level subject) {
    return held(subject, Wildcards.literal(subject.database()));
  }

  /** What holds on all that a grant at this level would reach. */
  public Set<Privilege> throughout(Level level) {
    return level.kind() == Level.Kind.DATABASE
        ? held(level, Wildcards.of(level.database()))
        : on(level);
  }

  private Set<Privilege> held(Level level, Wildcards databases) {
    Set<Privilege> held = EnumSet.noneOf(Privilege.class);
    held.addAll(at(Level.GLOBAL));
    if (held.contains(Privilege.SUPER)) {
      Arrays.stream(Privilege.values()).filter(Privilege::isAdministrative).forEach(held::add);
    }
    if (level.kind() == Level.Kind.GLOBAL) {
      return held;
    }
    byLevel
        .subMap(FIRST_DATABASE, FIRST_TABLE)
        .forEach((granted, privileges) -> {
          if (Wildcards.of(granted.database()).covers(databases)) {
            held.addAll(privileges);
          }
        });
    if (level.kind() != Level.Kind.DATABASE) {
      held.addAll(at(level));
    }
    return held;
  }

  /** Whether anything may be done with it or, for a database, with something in it. */
  public boolean reach(Level subject) {
    if (!Collections.disjoint(on(subject), Privilege.allAt(subject.kind()))) {
      return true;
    }
    return subject.kind() == Level.Kind.DATABASE
        && byLevel.tailMap(FIRST_TABLE).keySet().stream()
            .anyMatch(level -> level.database().equals(subject.database()));
  }

  public Grants with(Level level, Set<Privilege> more) {
    return edited(level, privileges -> privileges.addAll(more));
  }

  public Grants without(Level level, Set<Privilege> fewer) {
    return edited(level, privileges -> privileges.removeAll(fewer));
  }

  private Grants edited(Level level, Consumer<Set<Privilege>> edit) {
    Set<Privilege> privileges = new HashSet<>(at(level));
    edit.accept(privileges);
    SortedMap<Level, Set<Privilege>> changed = new TreeMap<>(byLevel);
    changed.put(level, privileges);
    return new Grants(changed);
  }
}
