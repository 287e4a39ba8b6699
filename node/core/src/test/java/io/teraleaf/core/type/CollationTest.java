package io.teraleaf.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollationTest {
  @Test
  void aCharacterWithoutWeightChangesNoHash() {
    String text = "The quick brown fox, naïve";
    for (int length = 0; length <= text.length(); length++) {
      for (int place = 0; place <= length; place++) {
        byte[] plain = text.substring(0, length).getBytes(UTF_8);
        byte[] marked =
            (text.substring(0, place) + "\u0001" + text.substring(place, length)).getBytes(UTF_8);
        assertThat(Collation.DEFAULT.hash(marked, 0, marked.length))
            .isEqualTo(Collation.DEFAULT.hash(plain, 0, plain.length));
      }
    }
  }

  @Test
  void aShortStringHashesAsItsLongerEqualWhateverLiesAroundIt() {
    Random random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      byte[] data = new byte[12];
      for (int at = 0; at < data.length; at++) {
        data[at] = (byte) random.nextInt(128);
      }
      int from = random.nextInt(5);
      int length = random.nextInt(9);
      // Zero bytes have no weight.
      byte[] padded = new byte[9];
      System.arraycopy(data, from, padded, 0, length);
      assertThat(Collation.DEFAULT.hash(data, from, from + length))
          .isEqualTo(Collation.DEFAULT.hash(padded, 0, padded.length));
    }
  }

  /** The weights are those that MySQL's WEIGHT_STRING gives. */
  @ParameterizedTest
  @CsvSource({"й,208d", "一,fb40ce00", "가,3bf53c73", "l·,1d77028b", "𠀀,fb848000", "𗀀,fb008000"})
  void weighsAsMySqlDoes(String text, String weights) {
    byte[] bytes = text.getBytes(UTF_8);
    assertThat(HexFormat.of().formatHex(Collation.DEFAULT.sortKey(bytes, 0, bytes.length)))
        .isEqualTo(weights);
  }

  @ParameterizedTest
  @CsvSource({
    "abc,ABC,0",
    "résumé,RESUME,0",
    "Straße,strasse,0",
    "a,'a ',-1",
    "a,B,-1",
    "_,1,-1",
    "9,a,-1",
    "z,Ω,-1",
    "'',a,-1"
  })
  void ignoresCaseAndAccentsButNotSpaces(String left, String right, int order) {
    assertThat(
            Integer.signum(Collation.DEFAULT.compare(left.getBytes(UTF_8), right.getBytes(UTF_8))))
        .isEqualTo(order);
    assertThat(Collation.UTF8MB4_BIN.compare(left.getBytes(UTF_8), right.getBytes(UTF_8)))
        .isNotZero();
  }

  @Test
  void comparesAnyBytesAsTheirSortKeysDo() {
    Random random = new Random(1);
    byte[] alphabet = {
      0, 1, ' ', 'a', 'A', 'b', (byte) 0xC3, (byte) 0xA1, (byte) 0xE4, (byte) 0xFF
    };
    for (int round = 0; round < 20_000; round++) {
      byte[] text = new byte[8];
      for (int i = 0; i < text.length; i++) {
        text[i] = alphabet[random.nextInt(alphabet.length)];
      }
      int split = random.nextInt(text.length);
      int byKeys =
          Arrays.compareUnsigned(
              Collation.DEFAULT.sortKey(text, 0, split),
              Collation.DEFAULT.sortKey(text, split, text.length));
      assertThat(
              Integer.signum(Collation.DEFAULT.compare(text, 0, split, text, split, text.length)))
          .isEqualTo(Integer.signum(byKeys));
    }
  }

  @Test
  void everyOrderAgreesWithItsSortKeysAndHashes() {
    String[] letters = {"a", "A", "e", "s", "I", "i", "\0", "[", "ä", "ß", "ж", "Ж", "あ", "😀"};
    Random random = new Random(1);
    Supplier<byte[]> texts =
        () ->
            random
                .ints(random.nextInt(3), 0, letters.length)
                .mapToObj(letter -> letters[letter])
                .collect(Collectors.joining("", "abc", ""))
                .getBytes(UTF_8);
    for (Collation collation : Collation.all().stream().map(Collation::order).distinct().toList()) {
      for (int round = 0; round < 500 && collation != Collation.UTF8MB4_0900_AS_CI; round++) {
        byte[] left = texts.get();
        byte[] right = texts.get();
        int order =
            Arrays.compareUnsigned(
                collation.sortKey(left, 0, left.length), collation.sortKey(right, 0, right.length));
        assertThat(Integer.signum(collation.compare(left, right)))
            .as("%s", collation)
            .isEqualTo(Integer.signum(order));
        if (order == 0) {
          assertThat(collation.hash(left, 0, left.length))
              .isEqualTo(collation.hash(right, 0, right.length));
        }
      }
    }
  }

  @Test
  void aStoredNumberKeepsTheOrderThatItWasWrittenWith() {
    Collation swedish = Collation.named("latin1_swedish_ci").orElseThrow();
    Collation stored = Collation.ofStoredId(8);

    assertThat(stored.sqlName()).isEqualTo(swedish.sqlName());
    assertThat(stored.isDefault()).isTrue();
    assertThat(stored.order()).isSameAs(Collation.DEFAULT);
    assertThat(stored.storedId()).isEqualTo(8);
    assertThat(Collation.ofStoredId(1032)).isSameAs(swedish);
  }
}
