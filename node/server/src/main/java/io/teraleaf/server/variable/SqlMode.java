package io.teraleaf.server.variable;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Value;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/** The words of {@code sql_mode}. The engine has one mode, so only words that fit it are taken. */
enum SqlMode {
  ONLY_FULL_GROUP_BY,
  NO_AUTO_VALUE_ON_ZERO,
  STRICT_TRANS_TABLES,
  STRICT_ALL_TABLES,
  NO_ZERO_IN_DATE,
  NO_ZERO_DATE,
  ERROR_FOR_DIVISION_BY_ZERO,
  TRADITIONAL,
  NO_ENGINE_SUBSTITUTION;

  private static final Set<SqlMode> ALWAYS_ON =
      EnumSet.complementOf(EnumSet.of(NO_AUTO_VALUE_ON_ZERO, STRICT_ALL_TABLES, TRADITIONAL));
  private static final Set<SqlMode> STRICT =
      EnumSet.of(STRICT_TRANS_TABLES, STRICT_ALL_TABLES, TRADITIONAL);

  static final String DEFAULT = spell(ALWAYS_ON);

  /**
   * Any strict mode is taken. Checks that it leaves out stay on, with a warning: they refuse
   * statements, and never change what an accepted one does.
   */
  static Value accept(Proposal proposal) {
    Set<SqlMode> modes = EnumSet.noneOf(SqlMode.class);
    for (String word : proposal.string().split(",", -1)) {
      if (!word.isBlank()) {
        modes.add(
            Arrays.stream(values())
                .filter(mode -> mode.name().equalsIgnoreCase(word.strip()))
                .findAny()
                .orElseThrow(() -> proposal.notSupported(word.strip())));
      }
    }
    if (Collections.disjoint(modes, STRICT)) {
      throw SqlException.notSupported("sql_mode without STRICT_TRANS_TABLES");
    }
    if (modes.addAll(ALWAYS_ON)) {
      proposal.warnings().warn(ErrorCode.NOT_SUPPORTED, "These modes are always on: " + DEFAULT);
    }
    return Value.of(spell(modes));
  }

  private static String spell(Set<SqlMode> modes) {
    return modes.stream().map(SqlMode::name).collect(Collectors.joining(","));
  }
}
