package io.teraleaf.sql.parser;

import java.util.SortedMap;
import java.util.TreeMap;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.misc.IntervalSet;

/** The words that the grammar knows. */
public final class Keywords {
  private Keywords() {}

  /** In order, each with whether it needs quotes to be a name. */
  public static SortedMap<String, Boolean> all() {
    ATN rules = SqlParser._ATN;
    IntervalSet names = rules.nextTokens(rules.ruleToStartState[SqlParser.RULE_identifier]);
    SortedMap<String, Boolean> words = new TreeMap<>();
    GrammarTokens.TYPES.forEach((spelling, type) -> {
      if (Character.isLetter(spelling.charAt(0))) {
        words.put(spelling, !names.contains(type));
      }
    });
    return words;
  }
}
