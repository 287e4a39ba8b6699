package io.teraleaf.operator.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.database.JdbcSession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TasksTest {
  private final Tasks<Integer> tasks = new Tasks<>();
  private final Semaphore ends = new Semaphore(0);

  @Test
  void stoppingATaskEndsItsConnectionAndLeavesNoOutcome() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      tasks.start(
          "a",
          new Task<>("long", _ -> UnaryOperator.identity()),
          () ->
              JdbcSession.open(
                  silent.getInetAddress().getHostAddress(),
                  silent.getLocalPort(),
                  new JdbcSession.Login("nobody", "", false),
                  Duration.ZERO),
          ends::release);
      try (Socket connection = silent.accept()) {
        tasks.stop("a");
        assertThat(connection.getInputStream().read()).isEqualTo(-1);
      }
    }
    assertThat(tasks.of("a")).isEqualTo(new Tasks.Activity<>(Set.of(), Map.of()));
  }

  @Test
  void anOutcomeIsKeptForItsOwnerUntilItIsAcknowledged() throws InterruptedException {
    tasks.start(
        "a",
        new Task<>("quick", _ -> number -> number + 1),
        () -> new FakeSession(_ -> List.of()),
        ends::release);
    ends.acquire();
    assertThat(tasks.of("b").ended()).isEmpty();
    Tasks.Activity<Integer> seen = tasks.of("a");
    assertThat(seen.running()).isEmpty();
    assertThat(seen.ended().get("quick")).isInstanceOf(Task.Done.class);
    assertThat(tasks.of("a")).isEqualTo(seen);
    tasks.acknowledge("a", seen);
    assertThat(tasks.of("a").ended()).isEmpty();
  }
}
