package io.teraleaf.e2e.bench.fanout;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.bench.fanout.ThreadTimes.Reading;
import io.teraleaf.e2e.bench.fanout.ThreadTimes.Task;
import java.lang.management.ManagementFactory;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ThreadTimesTest {
  private static final Task SCAN = new Task("1", "scan-0");
  private static final Task COMPILER = new Task("2", "C2 CompilerThre");

  @Test
  void threadsThatHaveEndedCountAndTheCompilerDoesNot() {
    Reading before = new Reading(Map.of(SCAN, 1.0, COMPILER, 2.0, new Task("3", "pump"), 4.0), 8);
    Reading after = new Reading(Map.of(SCAN, 11.0, COMPILER, 22.0), 44);

    ThreadTimes times = after.perRunSince(before, 2);

    assertThat(times.outsideScan()).isEqualTo(3);
    assertThat(times.total()).isEqualTo(8);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void theTimeOfAProcessIncludesThatOfItsThreads() throws Exception {
    double ownSeconds = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;

    Reading reading = Reading.of(ProcessHandle.current().pid());

    double living = new ThreadTimes(reading.living()).total();
    assertThat(living).isGreaterThanOrEqualTo(ownSeconds);
    assertThat(reading.processSeconds()).isGreaterThanOrEqualTo(living);
  }
}
