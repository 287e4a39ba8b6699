package io.teraleaf.operator.plan;

import io.teraleaf.operator.database.Sql;
import io.teraleaf.operator.model.Seat;
import java.util.List;

/** One thing to do. Doing it twice is harmless. */
public sealed interface Step {
  /** Nothing to do now. */
  enum Idle implements Step {
    /** The cluster is as its spec says, or paused. */
    REST,
    /** Something is under way. */
    WAIT,
    /** It takes a person to go on. */
    BLOCKED
  }

  record CreateClaim(Seat seat) implements Step {}

  record GrowClaim(Seat seat, String size) implements Step {}

  record RetireClaim(Seat seat) implements Step {}

  record DeleteClaim(Seat seat) implements Step {}

  record CreatePod(Seat seat, boolean founder) implements Step {}

  record TellZone(Seat seat) implements Step {}

  /** Deletes a pod that serves, unless the API server would refuse its successor. */
  record RestartPod(Seat seat) implements Step {}

  record DeletePods(List<Seat> seats) implements Step {
    DeletePods(Seat seat) {
      this(List.of(seat));
    }
  }

  /** A statement about the operator's own account, which root runs. */
  record MendAccount(String sql) implements Step {}

  /** A statement toward a user or a database of the spec. */
  record Declare(String sql) implements Step {}

  /** A statement that records an intention, which the database carries out by itself. */
  record Administer(String sql) implements Step {
    static Administer on(String verb, SeatState state) {
      return new Administer(verb + " " + node(state) + " NOWAIT");
    }

    /** It is done at once, and takes no {@code NOWAIT}. */
    static Administer resume(SeatState state) {
      return new Administer("RESUME " + node(state));
    }

    /** A node is named by its id, so the statement cannot hit a successor in its seat. */
    private static String node(SeatState state) {
      return state.seat().role() + " " + Sql.literal(state.node().orElseThrow().id());
    }
  }
}
