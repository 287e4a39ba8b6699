package io.teraleaf.server.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.sql.statement.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SlowLogTest {
  private static SlowStatement slow(String user, long endMicros, String shape) {
    Caller caller = new Caller(user.hashCode(), user);
    Digest digest = new Digest(255, "shop", shape);
    return new SlowStatement(
        endMicros, 1_500_000_000, "", 7, caller, "", 1, 0, 0, digest, "with values", true);
  }

  @Test
  void anAccountThatFloodsTheListLosesOnlyItsOwnEntries() {
    SlowList list = new SlowList(4);
    list.add(slow("ann", 0, ""));
    LongStream.rangeClosed(1, 10).forEach(time -> list.add(slow("bob", time, "")));
    assertThat(list.list()).extracting(SlowStatement::endMicros).containsExactly(0L, 8L, 9L, 10L);
  }

  @Test
  void namesCanEndNeitherTheirFieldNorTheLine() {
    List<String> log = new ArrayList<>();
    new SlowLines(log::add).write(slow("a\" b\\", 0, "SELECT `x\r\n\033[2J\u2028`"));
    assertThat(log)
        .containsExactly(
            "Slow statement: seconds=1.500 user=\"a\\\" b\\\\\" database=\"shop\" connection=7"
                + " returned=1 affected=0 error=0 digest=00000000000000ff"
                + " shape=\"SELECT `x\\u000d\\u000a\\u001b[2J\\u2028`\"");
  }

  @Test
  void linesBeyondTheRateAreCountedInTheNext() {
    List<String> log = new ArrayList<>();
    SlowLines lines = new SlowLines(log::add);
    LongStream.range(0, 100).forEach(time -> lines.write(slow("ann", time, "")));
    assertThat(log).hasSize(SlowLines.MAX_PER_MINUTE);
    lines.write(slow("ann", 60_000_000, ""));
    assertThat(log.getLast()).endsWith(" not_logged_before=40");
  }
}
