package io.teraleaf.client.value;

/** What stands before the fraction of a number. The other of the two may group thousands. */
public enum DecimalMark {
  POINT('.'),
  COMMA(',');

  final char symbol;

  DecimalMark(char symbol) {
    this.symbol = symbol;
  }

  public DecimalMark other() {
    return this == POINT ? COMMA : POINT;
  }
}
