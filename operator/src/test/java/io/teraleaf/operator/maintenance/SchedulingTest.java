package io.teraleaf.operator.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.crds.maintenance.MaintenanceStatus;
import io.teraleaf.crds.run.Run;
import io.teraleaf.operator.run.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** When runs start, stop and go on. Backups have the same planner. */
class SchedulingTest {
  private static final String NIGHTLY = "schedule: '0 2 * * *'";

  private final Rig rig = new Rig(MaintenanceTest.ADVANCE);

  @Test
  void withoutAScheduleThereIsOneRunUntilTheWorkOrTheTokenChanges() {
    rig.runToEnd();
    MaintenanceStatus done = rig.status();
    assertThat(done.nextRunTime()).isNull();
    rig.set("cpuPercent: 5").at("2026-02-01T00:00:00Z");
    assertThat(rig.status()).isEqualTo(done);

    assertThat(rig.set("runToken: a").reconcile()).isEqualTo("Running");
    assertThat(rig.runToEnd()).isEqualTo("Completed");
    assertThat(rig.status().boundary()).isEqualTo("2026-01-31T23:00:00Z");
    assertThat(rig.set("runToken: null").reconcile()).isEqualTo("Completed");
    assertThat(rig.set("indexes: [by_side]").reconcile()).isEqualTo("Running");
  }

  @Test
  void aScheduleStartsOnTimeAndMakesUpForMissedRunsOnce() {
    assertThat(rig.set(NIGHTLY).at("2026-01-06T01:59:30Z")).isEqualTo("Scheduled");
    assertThat(rig.status().nextRunTime()).isEqualTo("2026-01-06T02:00:00Z");
    assertThat(rig.pause()).isEqualTo("Running");
    assertThat(rig.status().boundary()).isEqualTo("2026-01-06T01:00:00Z");
    rig.runToEnd();

    assertThat(rig.at("2026-01-10T09:00:00Z")).isEqualTo("Running");
    rig.runToEnd();
    assertThat(rig.pause()).isEqualTo("Completed");
    assertThat(rig.status().nextRunTime()).isEqualTo("2026-01-11T02:00:00Z");
  }

  @Test
  void betweenRunsNamesAreCheckedButLeavesCountNothing() {
    assertThat(rig.set(NIGHTLY).reconcile()).isEqualTo("Scheduled");
    assertThat(rig.set("indexes: [by_prize]").reconcile()).isEqualTo("UnknownIndex");
    assertThat(rig.coverageReads).isZero();
  }

  @Test
  void aTokenThatComesDuringARunAsksForAnother() {
    rig.set(NIGHTLY + ", runToken: a").reconcile();
    rig.set("runToken: b").runToEnd();
    assertThat(rig.decision.pause()).isLessThanOrEqualTo(Duration.ofSeconds(5));
    assertThat(rig.pause()).isEqualTo("Running");
    rig.runToEnd();
    assertThat(rig.pause()).isEqualTo("Completed");
  }

  @Test
  void aRunStopsWhenItsWindowClosesAndGoesOnInTheNext() {
    assertThat(rig.set("timeZone: Europe/Oslo, window: {start: '02:00', end: '03:00'}").reconcile())
        .isEqualTo("OutsideWindow");
    assertThat(rig.status().lastRun()).isNull();
    rig.at("2026-01-06T01:00:00Z");
    rig.finish("boundary");
    rig.finish("leaf-0");
    assertThat(rig.at("2026-01-06T01:59:58Z")).isEqualTo("Running");
    assertThat(rig.pause()).isEqualTo("OutsideWindow");
    assertThat(rig.now).isEqualTo("2026-01-06T02:00:00Z");
    assertThat(rig.running).isEmpty();

    rig.at("2026-01-07T01:00:00Z");
    assertThat(rig.running).containsOnlyKeys("leaf-1");
    assertThat(rig.runToEnd()).isEqualTo("Completed");
    assertThat(rig.status().boundary()).isEqualTo("2026-01-06T00:00:00Z");
  }

  @Test
  void suspendingStopsARunAndKeepsItsPlace() {
    rig.reconcile();
    rig.finish("boundary");
    rig.finish("leaf-0");
    assertThat(rig.set("suspend: true").reconcile()).isEqualTo("Suspended");
    assertThat(rig.running).isEmpty();
    rig.set("suspend: false").reconcile();
    assertThat(rig.running).containsOnlyKeys("leaf-1");
  }

  @Test
  void aRunWaitsForAnotherOnItsTableAndSaysSinceWhen() {
    rig.rival = Optional.of("weekly");
    rig.reconcile();
    assertThat(rig.pause()).isEqualTo("AnotherRun");
    assertThat(rig.decision.verdict().message()).contains("weekly");
    assertThat(rig.status().nextRunTime()).isEqualTo("2026-01-05T12:00:00Z");
    assertThat(rig.running).isEmpty();
    rig.rival = Optional.empty();
    assertThat(rig.pause()).isEqualTo("Running");
  }

  @Test
  void otherWorkReplacesTheRunThatIsUnderWay() {
    rig.set(NIGHTLY).at("2026-01-06T02:00:00Z");
    rig.finish("boundary");
    rig.finish("leaf-0");
    rig.set("advance: null, optimize: Full").reconcile();
    assertThat(rig.running).containsOnlyKeys("leaf-0");
    assertThat(rig.status().boundary()).isNull();
  }

  @Test
  void aRunWhoseIndexIsDroppedFreesTheTable() {
    rig.set("indexes: [by_price]").reconcile();
    rig.conditions.remove("by_price");
    assertThat(rig.reconcile()).isEqualTo("UnknownIndex");
    assertThat(rig.status().lastRun().phase()).isEqualTo(Run.Phase.ABANDONED);
    assertThat(rig.running).isEmpty();
  }

  @Test
  void errorsAreTriedAgainEverLaterAndTheFifthEndsTheRun() {
    rig.set(NIGHTLY).at("2026-01-06T02:00:00Z");
    rig.finish("boundary");
    List<Long> waits = new ArrayList<>();
    while (rig.fail("leaf-0", 1021).equals("Retrying")) {
      Instant failed = rig.now;
      while (rig.running.isEmpty()) {
        rig.pause();
      }
      waits.add(Duration.between(failed, rig.now).toSeconds());
    }
    assertThat(waits).containsExactly(5L, 10L, 20L, 40L);
    assertThat(rig.pause()).isEqualTo("RunFailed");
    assertThat(rig.decision.verdict())
        .isEqualTo(new Decision.Verdict(Optional.of(false), "RunFailed", "Error 1021"));
    assertThat(rig.at("2026-01-07T02:00:00Z")).isEqualTo("Running");
  }
}
