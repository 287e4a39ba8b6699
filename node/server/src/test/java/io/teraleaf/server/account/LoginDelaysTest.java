package io.teraleaf.server.account;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoginDelaysTest {
  private static final LoginDelays.Source ANN = source("ann", "10.0.0.1");

  private long nowNanos;
  private final LoginDelays delays = new LoginDelays(() -> nowNanos);

  private static LoginDelays.Source source(String user, String address) {
    return new LoginDelays.Source(user, InetAddress.ofLiteral(address));
  }

  /** Gives the milliseconds that each attempt has waited. */
  private List<Long> fail(int times) {
    List<Long> waits = new ArrayList<>();
    for (int attempt = 0; attempt < times; attempt++) {
      Duration wait = delays.takeTurn(ANN).orElseThrow();
      nowNanos += wait.toNanos();
      delays.failed(ANN);
      waits.add(wait.toMillis());
    }
    return waits;
  }

  @Test
  void waitsGrowUntilASuccess() {
    assertThat(fail(10)).containsExactly(0L, 0L, 0L, 100L, 200L, 400L, 800L, 1600L, 2000L, 2000L);
    assertThat(delays.takeTurn(source("ann", "10.0.0.2"))).contains(Duration.ZERO);
    assertThat(delays.takeTurn(source("bob", "10.0.0.1"))).contains(Duration.ZERO);
    delays.succeeded(ANN);
    assertThat(fail(4)).containsExactly(0L, 0L, 0L, 100L);
  }

  @Test
  void attemptsAtOnceTakeTurns() {
    fail(100);
    assertThat(delays.takeTurn(ANN)).contains(Duration.ofSeconds(2));
    assertThat(delays.takeTurn(ANN)).contains(Duration.ofSeconds(4));
    assertThat(delays.takeTurn(ANN)).isEmpty();
  }

  @Test
  void oldFailuresAreForgotten() {
    fail(10);
    nowNanos += LoginDelays.MEMORY.toNanos() + 1;
    assertThat(fail(4)).containsExactly(0L, 0L, 0L, 100L);

    for (int other = 0; other < LoginDelays.MAX_SOURCES; other++) {
      delays.failed(source("user" + other, "10.0.0.1"));
    }
    assertThat(delays.takeTurn(ANN)).contains(Duration.ZERO);
  }
}
