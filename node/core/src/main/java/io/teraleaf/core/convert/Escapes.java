package io.teraleaf.core.convert;

/** MySQL's backslash escapes, which strings and loaded files share. */
public final class Escapes {
  private Escapes() {}

  /** What a character stands for after the escape character; most stand for themselves. */
  public static int meaning(int character) {
    return switch (character) {
      case '0' -> 0;
      case 'b' -> '\b';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'Z' -> 0x1A;
      default -> character;
    };
  }
}
