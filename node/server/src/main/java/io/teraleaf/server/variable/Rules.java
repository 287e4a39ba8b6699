package io.teraleaf.server.variable;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.session.OptimizerRules;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The rules that system variables share. */
final class Rules {
  /** The protocol carries UTF-8, which a client that names one of these reads correctly. */
  private static final Set<String> CHARACTER_SETS = Set.of("utf8mb4", "utf8mb3", "ascii", "binary");

  /** Language-neutral collations that ignore case and accents, as the default one does. */
  private static final Pattern LIKE_DEFAULT_COLLATION =
      Pattern.compile("(utf8(mb[34])?|ascii)_(general|unicode|unicode_520|0900_ai|uca1400_ai)_ci");

  private Rules() {}

  static Rule readOnly() {
    return proposal -> {
      throw new SqlException(
          ErrorCode.READ_ONLY_VARIABLE,
          "Variable '" + proposal.variable() + "' is a read only variable");
    };
  }

  static Value flag(Proposal proposal) {
    return switch (proposal.text().toUpperCase(Locale.ROOT)) {
      case "1", "ON", "TRUE" -> Value.of(1);
      case "0", "OFF", "FALSE" -> Value.of(0);
      default -> throw proposal.badValue(proposal.text());
    };
  }

  static Value text(Proposal proposal) {
    return Value.of(proposal.string());
  }

  /** An integer. One out of range moves to the nearer bound with a warning, as in MySQL. */
  static Rule range(long least, long most) {
    return proposal -> {
      if (proposal.isNull() || !proposal.given().type().isInteger()) {
        throw proposal.wrongType();
      }
      BigInteger given = new BigInteger(proposal.text());
      BigInteger kept = given.max(BigInteger.valueOf(least)).min(BigInteger.valueOf(most));
      if (!kept.equals(given)) {
        proposal
            .warnings()
            .warn(
                ErrorCode.TRUNCATED_WRONG_VALUE,
                "Truncated incorrect %s value: '%s'".formatted(proposal.variable(), given));
      }
      return Value.of(kept.longValueExact());
    };
  }

  static Rule oneOf(List<String> choices) {
    return proposal ->
        choices.stream()
            .filter(proposal.text()::equalsIgnoreCase)
            .findAny()
            .map(Value::of)
            .orElseThrow(() -> proposal.badValue(proposal.text()));
  }

  static Value timeZone(Proposal proposal) {
    String name = proposal.string();
    ZoneId zone = Temporals.zone(name);
    if (name.equalsIgnoreCase("SYSTEM") || name.equalsIgnoreCase("UTC")) {
      return Value.of(name.toUpperCase(Locale.ROOT));
    }
    return Value.of(zone.equals(ZoneOffset.UTC) ? "+00:00" : zone.getId());
  }

  static Value optimizerRules(Proposal proposal) {
    return OptimizerRules.parse(proposal.string())
        .map(rules -> Value.of(rules.toString()))
        .orElseThrow(() -> proposal.badValue(proposal.text()));
  }

  static Value sqlMode(Proposal proposal) {
    boolean none = proposal.text().equals("0");
    return Value.of(SqlMode.parse(none ? "" : proposal.string()).toString());
  }

  static Value isolation(Proposal proposal) {
    if (proposal.text().equalsIgnoreCase("SERIALIZABLE")) {
      throw proposal.notSupported("SERIALIZABLE");
    }
    return oneOf(List.of("READ-UNCOMMITTED", "READ-COMMITTED", "REPEATABLE-READ")).accept(proposal);
  }

  static Value characterSet(Proposal proposal) {
    String given = proposal.string().toLowerCase(Locale.ROOT);
    String name = given.equals("utf8") ? "utf8mb3" : given;
    if (!CHARACTER_SETS.contains(name)) {
      throw SqlException.notSupported("character set " + name);
    }
    return Value.of(name);
  }

  static Value characterSetOrNull(Proposal proposal) {
    return proposal.isNull() ? Value.NULL : characterSet(proposal);
  }

  static Value connectionCollation(Proposal proposal) {
    String name = proposal.string().toLowerCase(Locale.ROOT);
    if (!LIKE_DEFAULT_COLLATION.matcher(name).matches()) {
      throw proposal.notSupported(name);
    }
    return Value.of(name);
  }
}
