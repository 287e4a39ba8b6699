package io.teraleaf.client.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptTest {
  /** A byte at a time, as from a slow pipe. Each character is a byte. */
  private static List<String> steps(String text) throws IOException {
    InputStream input =
        new ByteArrayInputStream(text.getBytes(StandardCharsets.ISO_8859_1)) {
          @Override
          public synchronized int read(byte[] target, int from, int length) {
            return super.read(target, from, Math.min(length, 1));
          }
        };
    Script script = new Script(input, Script.USUAL_DELIMITER, () -> true);
    List<String> steps = new ArrayList<>();
    for (Step step = script.next(); step != null; step = script.next()) {
      steps.add(
          step.line()
              + " "
              + switch (step) {
                case Step.Command command -> command.name() + "(" + command.argument() + ")";
                case Step.Sql sql ->
                    new String(sql.text(), StandardCharsets.ISO_8859_1)
                        + (sql.ending() == Step.Ending.DELIMITER ? "" : " " + sql.ending());
              });
    }
    return steps;
  }

  @Test
  void delimitersInStringsNamesAndCommentsEndNothing() throws IOException {
    assertThat(steps("a ';\\';''', \";\" `\\`; b /* ; ' */ -- ;'\n# ;\n1--1;;\nc"))
        .containsExactly(
            "1 a ';\\';''', \";\" `\\`", "1 b /* ; ' */ -- ;'\n# ;\n1--1", "4 c END_OF_INPUT");
  }

  @Test
  void readsWhatDumpsHold() throws IOException {
    String dump =
        "\u00ef\u00bb\u00bf/*M!999999\\- enable the sandbox mode */\r\n--\r\n/*!40101 SET a */;\r\n"
            + "use shop\r\nINSERT '\u00ff\r\n';\r\n-- it's done";
    assertThat(steps(dump))
        .containsExactly("3 /*!40101 SET a */", "4 use shop", "5 INSERT '\u00ff\r\n'");
  }

  @Test
  void delimiterChangesOnlyBetweenStatements() throws IOException {
    assertThat(
            steps("DELIMITER ;;\na; b;;\ndelimiter '#'\nc#\ndelimiter ;\nd\ndelimiter x;delimiter"))
        .containsExactly("2 a; b", "4 c", "6 d\ndelimiter x", "7 delimiter()");
  }

  @Test
  void commandsTakeTheirLines() throws IOException {
    assertThat(steps("a\\G b\\c c \\N\\g\n\\format  csv;\nSOURCE my file.sql\nexits;exit;"))
        .containsExactly(
            "1 a VERTICAL",
            "1 c \\N",
            "2 \\format(csv)",
            "3 source(my file.sql)",
            "4 exits",
            "4 exit()");
  }

  @Test
  void whatIsLeftOpenIsNotLost() throws IOException {
    assertThat(steps("a; /* b;")).containsExactly("1 a", "1 /* b; END_OF_INPUT");
    assertThat(steps("a 'b;\\")).containsExactly("1 a 'b;\\ END_OF_INPUT");
  }

  @Test
  void refusesWhatIsNoScript() {
    assertThatThrownBy(() -> steps("\u00ff\u00fea\0")).hasMessageContaining("UTF-16");
    assertThatThrownBy(() -> steps("\nsource " + "x".repeat(5000)))
        .hasMessage("the command at line 2 is longer than 4096 bytes");
  }
}
