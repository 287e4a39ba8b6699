package io.teraleaf.e2e.queries;

import io.teraleaf.e2e.harness.Dice;
import java.util.List;

/** Random expressions from {@code scalars.grammar}, over a table of awkward values. */
final class Scalars {
  static final Grammar GRAMMAR = new Grammar("scalars.grammar");
  static final String TABLE = "edges";

  private final Choices choices;
  private final Dice dice;

  Scalars(Choices choices) {
    this.choices = choices;
    this.dice = new Dice(choices);
  }

  Case statement() {
    return Case.expression(expand("QUERY", dice.between(1, 4)));
  }

  /** A rule that has a twin named {@code _LEAF} is recursive, and ends in that twin. */
  private String expand(String rule, int depth) {
    String leaf = rule + "_LEAF";
    if (!GRAMMAR.has(leaf)) {
      return fill(rule, depth);
    }
    return depth == 0 || dice.percent(10)
        ? fill(leaf, 0)
        : choices.part(() -> fill(rule, dice.below(depth)), () -> fill(leaf, 0));
  }

  private String fill(String rule, int depth) {
    List<String> forms = GRAMMAR.forms(rule);
    String form = rule.endsWith("_LITERAL") ? choices.literal(forms) : dice.of(forms);
    return Grammar.fill(form, dice, symbol -> expand(symbol, depth));
  }
}
