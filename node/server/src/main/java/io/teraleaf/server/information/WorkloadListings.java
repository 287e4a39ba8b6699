package io.teraleaf.server.information;

import io.teraleaf.core.access.User;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.server.workload.Figures;
import io.teraleaf.server.workload.Shape;
import io.teraleaf.server.workload.SlowStatement;
import io.teraleaf.server.workload.Workload;
import io.teraleaf.sql.session.SystemTable;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The system tables about the statements that have run, each made for the user who asks. */
final class WorkloadListings {
  private static final SqlType MILLIS = SqlType.decimal(SqlType.MAX_LONG_DIGITS, 3);

  private WorkloadListings() {}

  static SystemTable shapes(Workload workload, User user) {
    return new ListedTable<Shape>("STATEMENT_SHAPES", () -> workload.shapesVisibleTo(user))
        .word("DIGEST", shape -> shape.digest().hex())
        .name("DB", shape -> shape.digest().database())
        .word("USER", shape -> shape.caller().user())
        .text("SHAPE", shape -> shape.digest().text())
        .number("CALLS", shape -> shape.figures().calls())
        .number("ERRORS", shape -> shape.figures().errors())
        .number("TOTAL_MS", MILLIS, time(Figures::totalNanos))
        .number("MEAN_MS", MILLIS, time(Figures::meanNanos))
        .number("MIN_MS", MILLIS, time(Figures::minNanos))
        .number("P50_MS", MILLIS, time(figures -> figures.percentileNanos(50)))
        .number("P95_MS", MILLIS, time(figures -> figures.percentileNanos(95)))
        .number("P99_MS", MILLIS, time(figures -> figures.percentileNanos(99)))
        .number("MAX_MS", MILLIS, time(Figures::maxNanos))
        .number("ROWS_RETURNED", shape -> shape.figures().rowsReturned())
        .number("ROWS_AFFECTED", shape -> shape.figures().rowsAffected())
        .time("FIRST_SEEN", Shape::firstSeenMicros)
        .time("LAST_SEEN", Shape::lastSeenMicros);
  }

  static SystemTable slow(Workload workload, User user) {
    return new ListedTable<SlowStatement>("SLOW_STATEMENTS", () -> workload.slowVisibleTo(user))
        .number("ENDED", SqlType.timestamp(SqlType.MAX_TIME_SCALE), SlowStatement::endMicros)
        .number("TIME_MS", MILLIS, slow -> micros(slow.nanos()))
        .word("AGGREGATOR", slow -> user.seesCluster() ? slow.aggregator() : null)
        .size("CONNECTION_ID", SlowStatement::connectionId)
        .word("USER", slow -> slow.caller().user())
        .word("HOST", SlowStatement::host)
        .name("DB", slow -> slow.digest().database())
        .number("ROWS_RETURNED", SlowStatement::rowsReturned)
        .number("ROWS_AFFECTED", SlowStatement::rowsAffected)
        .number("ERROR_CODE", SqlType.INT, slow -> slow.errorCode() == 0 ? null : slow.errorCode())
        .word("DIGEST", slow -> slow.digest().hex())
        .text("SQL_TEXT", SlowStatement::text)
        .flag("IS_COMPLETE", SlowStatement::whole);
  }

  private static Function<Shape, @Nullable Number> time(ToLongFunction<Figures> nanos) {
    return shape -> micros(nanos.applyAsLong(shape.figures()));
  }

  /** These are the digits of milliseconds with three decimals. */
  private static long micros(long nanos) {
    return (nanos + 500) / 1000;
  }
}
