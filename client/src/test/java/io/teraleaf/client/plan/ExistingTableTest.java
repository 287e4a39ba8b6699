package io.teraleaf.client.plan;

import static io.teraleaf.client.plan.Imported.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.client.value.CsvFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ExistingTableTest extends FilesTestBase {
  private final List<Column> orders = table("order_id INT", "note VARCHAR(9)", "day DATE");

  @Test
  void namesMatchInAnyCaseSpellingAndOrder() {
    Imported file = readInto(orders, "DAY ,Order ID\n20240105,7.0\n");
    assertThat(file.rows()).containsExactly("2024-01-05|7.0");
    assertThat(file.notes()).singleElement().asString().endsWith("lacks: note");
  }

  @Test
  void noColumnIsDroppedUnasked() {
    String text = "order_id,extra\n1,x\n";
    assertRefused(() -> readInto(orders, text), "'extra'", "--ignore-column");
    assertThat(readInto(orders, text, "--ignore-column=EXTRA").rows()).containsExactly("1");
    assertRefused(() -> readInto(orders, "order_id,OrderId\n1,2\n"), "two columns");
  }

  @Test
  void withoutAHeaderColumnsGoByPosition() {
    assertThat(readInto(orders, "1,x,\n", "--no-header").rows()).containsExactly("1|x|~");
    assertRefused(() -> readInto(orders, "1,x\n", "--no-header"), "--columns");
  }

  @Test
  void whatTheServerWouldCutIsBad() {
    Imported file =
        readInto(
            orders, "order_id,day\n1.5,\n2,2024-01-05 09:30\n3,45296\n4,2024-01-05T00:00:00Z\n");
    assertThat(file.rows()).containsExactly("4|2024-01-05");
    assertThat(String.join("\n", file.bad()))
        .matches("2: .*whole number\n3: .*time of day.*\n4: .*not a date");
  }

  @Test
  void roundingIsCounted() {
    Imported file =
        readInto(
            table("p DECIMAL(5,1)", "t TIMESTAMP"),
            "p,t\n1.50,2024-01-05T09:30:00.5+01:00\n1.55,2024-01-05 09:30:00.0\n");
    assertThat(file.rows())
        .containsExactly("1.50|2024-01-05 08:30:00.500+00:00", "1.55|2024-01-05 09:30:00");
    assertThat(file.notes()).filteredOn(note -> note.contains("rounds 1 of")).hasSize(2);
  }

  @Test
  void textIsNeverReadAsANumberOrADate() {
    assertThat(readInto(table("a TEXT", "b TEXT"), "a;b\n1.234;01/02/2024\n").rows())
        .containsExactly("1.234|01/02/2024");
  }

  @Test
  void textThatCannotBeNullKeepsItsWords() {
    assertThat(
            readInto(table("a CHAR(2) NOT NULL", "n INT"), "a,n\nNA,1\n,\"\"\n\\N,3\n,4\n").rows())
        .containsExactly("NA|1", "|~", "~|3", "|4");
  }

  @Test
  void twoSpellingsInOneColumnNeedAFlag() {
    assertRefused(() -> readInto(table("n DOUBLE", "t TEXT"), "n;t\n1.5;a\n1,5;b\n"), "--decimal");
    assertRefused(
        () -> readInto(orders, "day\n13/01/2024\n01/13/2024\n01/02/2024\n"), "--date-order");
  }

  @Test
  void bitsAreNumbers() {
    assertThat(readInto(table("b BIT(16)"), "b\n0\nyes\n255\n256\n").rows())
        .containsExactly("00", "01", "ff", "0100");
  }

  @Test
  void anyExportedTextComesBack() {
    String[] pieces = {
      "",
      " ",
      "\t",
      "\n",
      "\r",
      "\"",
      ",",
      ";",
      "|",
      "NA",
      "\\N",
      "\\x",
      "00",
      "1",
      ".",
      "é",
      "\u00a0",
      "\ufeff",
      "Total",
      "a",
      "b",
      "null",
      "\0",
      "{",
      "2024-01-05"
    };
    Random random = new Random(1);
    for (int round = 0; round < 150; round++) {
      int width = 1 + random.nextInt(2);
      StringBuilder text = new StringBuilder(width == 1 ? "a\n" : "a,b\n");
      List<String> expected = new ArrayList<>();
      for (int row = random.nextInt(5); row >= 0; row--) {
        List<String> values = new ArrayList<>();
        while (values.size() < width) {
          values.add(
              random
                  .ints(random.nextInt(3), 0, pieces.length)
                  .mapToObj(i -> pieces[i])
                  .collect(Collectors.joining()));
        }
        expected.add(String.join("|", values));
        text.append(
            values.stream().map(CsvFields::ofText).collect(Collectors.joining(",", "", "\n")));
      }
      assertThat(readInto(table("a TEXT", "b TEXT"), text.toString()).rows())
          .as(text.toString())
          .isEqualTo(expected);
    }
  }
}
