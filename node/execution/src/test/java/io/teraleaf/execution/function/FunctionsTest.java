package io.teraleaf.execution.function;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.execution.function.number.Operators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  @Test
  void theReferenceNamesEveryFunction() throws IOException {
    Set<String> words =
        Set.copyOf(
            List.of(Files.readString(Path.of("../../docs/functions.md")).split("[^A-Z0-9_]+", -1)));
    List<String> written =
        Functions.names().stream()
            .filter(name -> Character.isLetter(name.charAt(0)) && !name.equals(Operators.NEGATE))
            .map(name -> name.toUpperCase(Locale.ROOT))
            .toList();
    assertThat(words).containsAll(written);
  }
}
