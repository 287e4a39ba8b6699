package io.teraleaf.sql.session;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The value of {@code optimizer_rules}. */
public record OptimizerRules(Set<OptimizerRule> off) {
  public static final OptimizerRules ALL = new OptimizerRules(Set.of());

  private static final Pattern SWITCH = Pattern.compile("\\s*(\\w+)\\s*=\\s*(on|off)\\s*");

  /** Reads switches such as {@code all=off,join_order=on}; nothing if one of them is wrong. */
  public static Optional<OptimizerRules> parse(String text) {
    if (text.equals(ALL.toString())) {
      return Optional.of(ALL);
    }
    Set<OptimizerRule> off = EnumSet.noneOf(OptimizerRule.class);
    for (String item : text.toLowerCase(Locale.ROOT).split(",", -1)) {
      Matcher parts = SWITCH.matcher(item);
      List<OptimizerRule> named = parts.matches() ? named(parts.group(1)) : List.of();
      if (named.isEmpty()) {
        return Optional.empty();
      }
      named.forEach(parts.group(2).equals("on") ? off::remove : off::add);
    }
    return Optional.of(off.isEmpty() ? ALL : new OptimizerRules(Set.copyOf(off)));
  }

  private static List<OptimizerRule> named(String name) {
    return Stream.of(OptimizerRule.values())
        .filter(rule -> name.equals("all") || name.equals(rule.sqlName()))
        .toList();
  }

  public boolean has(OptimizerRule rule) {
    return !off.contains(rule);
  }

  /** As {@link #parse} reads it. */
  @Override
  public String toString() {
    if (off.isEmpty()) {
      return "all=on";
    }
    return off.size() == OptimizerRule.values().length
        ? "all=off"
        : off.stream()
            .sorted()
            .map(rule -> rule.sqlName() + "=off")
            .collect(Collectors.joining(","));
  }
}
