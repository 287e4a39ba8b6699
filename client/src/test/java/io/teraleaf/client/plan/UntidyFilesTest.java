package io.teraleaf.client.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file as people save it loads as the clean one does, or the refusal names the flag. */
class UntidyFilesTest extends FilesTestBase {
  private static final String CLEAN =
      """
      name,zip,amount,day
      Zoë €,01234,1234.50,2024-01-05
      Bob,90210,-7.25,2024-02-23
      Ann,10001,,2023-12-31
      """;

  static Stream<String> variants() {
    String semicolons = CLEAN.replace(',', ';');
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n  \n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(',', '|'),
        CLEAN.replace(",,", ",NA,"),
        CLEAN.replace(",", "\", \"").replaceAll("(?m)^(.+)$", "\"$1\""),
        CLEAN.replace("1234.50", "\"1,234.50\""),
        semicolons.replace('.', ','),
        semicolons.replace("1234.50", "1.234,50").replace("-7.25", "−7,25"),
        CLEAN.replaceAll("(\\d{4})-(..)-(..)", "$3.$2.$1"),
        CLEAN.replaceAll("(\\d{4})-(..)-(..)", "$2/$3/$1"),
        "sep=;\n" + semicolons,
        "Sales\n" + CLEAN,
        "Sales, north\n\n" + semicolons,
        "Sales,,,\nExported,2024-03-01,,\n,,,\n" + CLEAN,
        "Customer,,Order,\n" + CLEAN);
  }

  @ParameterizedTest
  @MethodSource("variants")
  void variantLoadsAsTheCleanFile(String text) {
    assertClean(read(text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void byteOrderMarkNamesTheEncoding(String encoding) {
    assertClean(read(("\ufeff" + CLEAN).getBytes(Charset.forName(encoding))));
  }

  @Test
  void encodingWithoutAMarkIsFound() throws IOException {
    assertClean(read(CLEAN.getBytes(Charset.forName("UTF-16LE"))));
    Imported western = read(gzip(CLEAN.getBytes(Charset.forName("windows-1252"))));
    assertClean(western);
    assertThat(western.notes()).anyMatch(note -> note.contains("Windows-1252, since line 2"));
  }

  private static void assertClean(Imported file) {
    assertThat(file.columns()).isEqualTo("name text, zip text, amount DECIMAL(18,2), day DATE");
    assertThat(file.rows())
        .containsExactly(
            "Zoë €|01234|1234.50|2024-01-05",
            "Bob|90210|-7.25|2024-02-23",
            "Ann|10001|~|2023-12-31");
    assertThat(file.bad()).isEmpty();
  }

  @Test
  void otherScriptsAndMixedEncodingsAreNotTakenForWestern() {
    byte[] cyrillic = "city\nМосква\n".getBytes(Charset.forName("windows-1251"));
    assertRefused(() -> read(cyrillic), "line 2", "--encoding");
    assertThat(read(cyrillic, "--encoding=windows-1251").rows()).containsExactly("Москва");
    byte[] mixed = "city\nKöln\nx?\n".getBytes(UTF_8);
    mixed[mixed.length - 2] = (byte) 0xe9;
    assertRefused(() -> read(mixed), "line 3", "--encoding");
  }

  @Test
  void filesOfOtherKindsAreNamed() throws IOException {
    assertRefused(() -> read(""), "empty");
    assertRefused(() -> read("PK\3\4rest"), "workbook");
    assertRefused(() -> read("[{\"a\": 1}]"), "JSON array");
    byte[] packed = gzip(CLEAN.getBytes(UTF_8));
    assertRefused(() -> read(Arrays.copyOf(packed, packed.length - 4)), "cut short");
    assertRefused(() -> Imported.of(List.of(folder.resolve("none")), List.of()), "no such file");
  }

  @Test
  void firstRowThatLooksLikeDataNeedsAFlag() {
    assertRefused(() -> read("a,2023\nb,5\n"), "line 1", "--no-header", "--header");
    assertThat(read("a,2023\nb,5\n", "--header").columns()).isEqualTo("a text, 2023 BIGINT");
    assertThat(read("a,2023\nb,5\n", "--no-header", "--columns=k,v").rows())
        .containsExactly("a|2023", "b|5");
  }

  @Test
  void oneColumnIsNotCutAtItsCommas() {
    String names = "name\nDoe, Jane\nRoe, Rick\n";
    assertRefused(() -> read(names), "--skip 1", "--delimiter none");
    assertThat(read(names, "--delimiter=none").rows()).containsExactly("Doe, Jane", "Roe, Rick");
    assertRefused(() -> read("price\n1,5\n2,5\n"), "--delimiter none");
    assertThat(read("what was said\nyes\nno;never\n").rows()).containsExactly("yes", "no;never");
    assertRefused(() -> read("Towns\n\nname\nOslo\n"), "--skip 2");
    assertThat(read("\"Towns\n\nname\nOslo\n", "--skip=2").rows()).containsExactly("Oslo");
  }

  @Test
  void twoPossibleDelimitersNeedAFlag() {
    String text = "name;price, EUR\nbolt;1,5\n";
    assertRefused(() -> read(text), "','", "';'", "--delimiter");
    assertThat(read(text, "--delimiter=;").rows()).containsExactly("bolt|1.5");
  }

  @Test
  void rowsThatAreNoDataAreBad() {
    String text = "item,kg,m\n,kilos,metres\na,1,2\nb,3\nitem,kg,m\nc,5,6,7\nd,8,9\nTotal,9,11\n";
    Imported file = read(text);
    assertThat(file.columns()).isEqualTo("item text, kg BIGINT, m BIGINT");
    assertThat(file.rows()).containsExactly("a|1|2", "d|8|9");
    assertThat(String.join("\n", file.bad()))
        .matches("2: .*units.*\n4: .*2 fields.*\n5: .*repeats.*\n6: .*4 fields.*\n8: .*totals.*");
    assertThat(read("a,n\nx,1\nTotal,1\n", "--footer=1").rows()).containsExactly("x|1");
    assertThat(read("a,n\nx,1\nTotal,1\n", "--footer=0").rows()).containsExactly("x|1", "Total|1");
  }

  @Test
  void brokenQuotesAreRefusedAtTheirLine() {
    assertRefused(() -> read("a,b\n\"x\ny\",1\n\"open,2\nz,3\n"), "line 4", "--no-quotes");
    String tabs = "a\tb\n\"Hi\" there\t5\" disk\n";
    assertRefused(() -> read(tabs), "line 2", "--no-quotes");
    assertThat(read(tabs, "--no-quotes").rows()).containsExactly("\"Hi\" there|5\" disk");
  }

  @Test
  void quotesKeepSpacesBreaksAndEmptyFieldsBetweenTabs() {
    assertThat(read("a\tb\tc\n\t\" x\r\n\"\"\"\t\n\"\"\t\t\"NA\"\n").rows())
        .containsExactly("~| x\r\n\"|~", "|~|NA");
  }

  @Test
  void namesAreMadeFitForATable() {
    Imported file = read(",a,A,\"x\ny\"," + "n".repeat(70) + "\n1,2,3,4,5\n");
    assertThat(file.columns().replace(" BIGINT", ""))
        .isEqualTo("column_1, a, A_2, x y, " + "n".repeat(64));
    assertThat(Names.ofFile(Path.of("in/Sales 2024 (2).CSV.gz"))).isEqualTo("Sales_2024_2");
  }

  @Test
  void tooManyColumnsAreRefused() {
    assertRefused(() -> read("a,".repeat(5000) + "z\n", "--delimiter=,"), "4096 fields");
  }
}
