package io.teraleaf.server.variable;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.text.CharacterSets;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/** The rules that system variables share. */
final class Rules {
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
        proposal.warnOfTruncation();
      }
      return Value.of(kept.longValueExact());
    };
  }

  /** Seconds with a fraction, kept as microseconds and bounded as in {@link #range}. */
  static Rule seconds(long most) {
    return proposal -> {
      if (proposal.isNull() || !proposal.given().type().isNumeric()) {
        throw proposal.wrongType();
      }
      BigDecimal given = new BigDecimal(proposal.text());
      BigDecimal kept = given.max(BigDecimal.ZERO).min(BigDecimal.valueOf(most));
      if (kept.compareTo(given) != 0) {
        proposal.warnOfTruncation();
      }
      return Value.of(kept.movePointRight(6).longValue());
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
    CharacterSet set = CharacterSets.named(proposal.string());
    if (!set.extendsAscii()) {
      throw proposal.badValue(set.sqlName());
    }
    return Value.of(set.sqlName());
  }

  static Value characterSetOrNull(Proposal proposal) {
    return proposal.isNull() ? Value.NULL : characterSet(proposal);
  }

  static Value connectionCollation(Proposal proposal) {
    Collation collation = CharacterSets.collation(proposal.string());
    if (collation == Collation.BINARY || !collation.characterSet().extendsAscii()) {
      throw proposal.notSupported(collation.sqlName());
    }
    return Value.of(collation.sqlName());
  }
}
