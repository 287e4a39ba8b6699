package io.teraleaf.client.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferenceTest extends FilesTestBase {
  /** The values are separated by {@code &}. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          1&-2&+3&NA => BIGINT => 1&-2&3&~
          9223372036854775807&-9223372036854775808 => BIGINT => 9223372036854775807&-9223372036854775808
          9223372036854775808&1 => DECIMAL(38,0) => 9223372036854775808&1
          1.234&.5&n/a => DECIMAL(18,3) => 1.234&.5&~
          1,234.5&1'000 => DECIMAL(18,1) => 1234.5&1000
          1,5&1.234,5&1 000,25 => DECIMAL(18,2) => 1.5&1234.5&1000.25
          1e3&1012.3 => DOUBLE => 1e3&1012.3
          0.30000000000000004&48.053808600000004&1 => DOUBLE => 0.30000000000000004&48.053808600000004&1
          0.12345678901234567891&1 => DECIMAL(38,20) => 0.12345678901234567891&1
          007&12 => text => 007&12
          +4930123456&1 => text => +4930123456&1
          12E3&1234 => text => 12E3&1234
          10.100.200.250 => text => 10.100.200.250
          1.2.10&1.3.11 => text => 1.2.10&1.3.11
          1.5&1,5 => text => 1.5&1,5
          TRUE&false => BOOLEAN => 1&0
          2024/1/5&5 Jan 2024&January 5th, 2024&05-Jan-24 => DATE => 2024-01-05&2024-01-05&2024-01-05&2024-01-05
          01.02.2024 => DATE => 2024-02-01
          1/2/24&1/31/24 => DATE => 2024-01-02&2024-01-31
          2024-02-29&2023-02-29 => text => 2024-02-29&2023-02-29
          2024-01-05T09:30:00Z&2024-01-05 00:30+01:00 => DATETIME => 2024-01-05 09:30:00&2024-01-04 23:30:00
          1/13/2024 12:05 AM&1/14/2024 1:05:09.5 pm => DATETIME(3) => 2024-01-13 00:05:00&2024-01-14 13:05:09.500
          Fri, 05 Jan 2024 09:30:00 GMT => DATETIME => 2024-01-05 09:30:00
          9:30:00&23:59:59.1234 => TIME(6) => 09:30:00&23:59:59.123400
          9:30&2:10 => text => 9:30&2:10
          \\x00ff&\\x => VARBINARY(255) => 00ff&
          None&NULL&\\N&none&word => text => None&~&~&none&word
          """)
  void valuesDecideTheType(String values, String type, String expected) {
    Imported file = read("v\n" + values.replace('&', '\n'), "--delimiter=tab");
    assertThat(file.columns()).isEqualTo("v " + type);
    assertThat(String.join("&", file.rows())).isEqualTo(expected);
  }

  @Test
  void theLastRowCountsAsMuchAsTheFirst() {
    Imported file = read("n,t\n" + "1,a\n".repeat(3000) + "about 2," + "é".repeat(256));
    assertThat(file.columns()).isEqualTo("n text, t TEXT");
    assertThat(file.notes())
        .singleElement()
        .asString()
        .contains("'about 2' at line 3002", "--type");
  }

  @Test
  void fractionOrThousandsNeedsAFlagOrAnotherColumn() {
    assertRefused(() -> read("a;b\nx;1.234\n"), "line 2", "'1.234'", "--decimal");
    assertRefused(() -> read("a,b\nx,\"1,234\"\n"), "'1,234'", "--decimal");
    assertThat(read("a;b\nx;1.234\n", "--decimal=comma").rows()).containsExactly("x|1234");
    assertThat(read("a;b\n2,5;1.234\n").rows()).containsExactly("2.5|1234");
    assertThat(read("a,b\n2.5,\"1,234\"\n").rows()).containsExactly("2.5|1234");
  }

  @Test
  void oneOddValueDoesNotTurnFractionsIntoThousands() {
    assertRefused(() -> read("a,b\nx,1.234\ny,\"1,5\"\n"), "--decimal");
    assertRefused(() -> read("a;b\nx;1,234\ny;1.5\n"), "--decimal");
  }

  @Test
  void dayOrMonthNeedsAFlagOrAnotherColumn() {
    assertRefused(() -> read("d\n01/02/2024\n"), "line 2", "--date-order dmy or --date-order mdy");
    assertRefused(() -> read("d\n31/01/24\n"), "--date-order dmy or --date-order ymd");
    assertThat(read("d\n01/02/2024\n", "--date-order=mdy").rows()).containsExactly("2024-01-02");
    assertThat(read("d,e\n01/02/2024,13/02/2024\n").rows())
        .containsExactly("2024-02-01|2024-02-13");
  }

  @Test
  void naAmongCodesNeedsAFlag() {
    String text = "country,n\nNO,1\nNA,NA\n";
    assertRefused(() -> read(text), "line 3", "--null NA", "--null ''");
    assertThat(read(text, "--null", "").rows()).containsExactly("NO|1", "NA|~");
    assertThat(read(text, "--null=NA").rows()).containsExactly("NO|1", "~|~");
  }

  @Test
  void needlessQuotesMeanTextUnlessAllFieldsHaveThem() {
    assertThat(read("a,b\n\"1\",2\n").columns()).isEqualTo("a text, b BIGINT");
    assertThat(read("a,b\n\"1\",\"2\"\n").columns()).isEqualTo("a BIGINT, b BIGINT");
  }

  @Test
  void givenTypeWins() {
    Imported file = read("zip,n\n007,1\n8,x\n", "--type=ZIP=INT", "--type=n=SMALLINT");
    assertThat(file.columns()).isEqualTo("zip INT, n SMALLINT");
    assertThat(file.rows()).containsExactly("007|1");
    assertThat(file.bad()).singleElement().asString().startsWith("3: 'x' in column 'n'");
    assertRefused(() -> read("a\n1\n", "--type=b=INT"), "--type", "'b'");
  }

  @Test
  void filesOfOneTableKeepTheirOwnSpellings() {
    Imported both = Imported.of(List.of(save("a,b\n1.5,1\n"), save("B;A;c\nx;2,25;\n")), List.of());
    assertThat(both.columns()).isEqualTo("a DECIMAL(18,2), b text, c text");
    assertThat(both.rows()).containsExactly("1.5|1", "x|2.25|~");
  }
}
