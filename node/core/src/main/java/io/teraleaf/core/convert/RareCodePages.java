package io.teraleaf.core.convert;

import io.teraleaf.core.type.CharacterSet;
import java.util.stream.IntStream;

/** The character sets of one byte that the JDK lacks. A question mark above ASCII is a gap. */
final class RareCodePages {
  private static final String ASCII = range(0, 0x7F);
  private static final String WITH_CONTROLS = range(0, 0xA0);

  private RareCodePages() {}

  /** The character of each code from 0 on; empty for any other set. */
  static String characters(CharacterSet set) {
    return switch (set) {
      case ARMSCII8 ->
          WITH_CONTROLS
              + "❁§։)(»«—.՝,-՟…՜՛՞ԱաԲբԳգԴդԵեԶզԷէԸըԹթԺժԻիԼլԽխԾծԿկՀհՁձՂղՃճՄմՅյՆնՇշՈոՉչՊպՋջՌռՍսՎվՏտՐրՑցՒւՓփՔքՕօՖֆ’'";
      case DEC8 ->
          WITH_CONTROLS
              + withGaps(
                  "¡¢£?¥?§¤©ª«????°±²³?µ¶·?¹º»¼½?¿ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏ?ÑÒÓÔÕÖŒØÙÚÛÜŸ?ßàáâãäåæçèéêëìíîï?ñòóôõöœøùúûüÿ");
      case GEOSTD8 ->
          ASCII
              + withGaps("€?‚?„…†‡?‰?‹?????‘’“”•–—???›????")
              + range(0xA0, 0xBF)
              + withGaps("აბგდევზჱთიკლმნჲოპჟრსტჳუფქღყშჩცძწჭხჴჯჰჵ???????????????????????№");
      case HP8 ->
          WITH_CONTROLS
              + "ÀÂÈÊËÎÏ´ˋˆ¨˜ÙÛ₤¯Ýý°ÇçÑñ¡¿¤£¥§ƒ¢âêôûáéóúàèòùäëöüÅîØÆåíøæÄìÖÜÉïßÔÁÃãÐðÍÌÓÒÕõŠšÚŸÿÞþ·µ¶¾—¼½ªº«■»±";
      case KEYBCS2 ->
          ASCII
              + "ČüéďäĎŤčěĚĹÍľĺÄÁÉžŽôöÓůÚýÖÜŠĽÝŘťáíóúňŇŮÔšřŕŔ¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧"
              + "╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00A0";
      case SWE7 ->
          range(0, '?') + "É" + range('A', 'Z') + "ÄÖÅÜ_é" + range('a', 'z') + withGaps("äöåü?");
      default -> "";
    };
  }

  private static String withGaps(String characters) {
    return characters.replace('?', CodePage.NONE);
  }

  private static String range(int first, int last) {
    return new String(IntStream.rangeClosed(first, last).toArray(), 0, last - first + 1);
  }
}
