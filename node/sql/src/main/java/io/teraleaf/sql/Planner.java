package io.teraleaf.sql;

import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.binder.ParsedCells;
import io.teraleaf.sql.binder.StatementBinder;
import io.teraleaf.sql.cache.PlanCache;
import io.teraleaf.sql.digest.Digests;
import io.teraleaf.sql.expression.FunctionCatalog;
import io.teraleaf.sql.parameter.Parameters;
import io.teraleaf.sql.parameter.StatementShape;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.program.Fragment;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.values.ExpressionCells;
import io.teraleaf.sql.values.LiteralInsert;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** Turns SQL text into statements. One serves a whole node, and is safe for many threads. */
public final class Planner {
  private final FunctionCatalog functions;
  private final PlanCache cache = new PlanCache();
  private final LongAdder hits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  public Planner(FunctionCatalog functions) {
    this.functions = functions;
  }

  /**
   * Plans one statement.
   *
   * @throws SqlException if it is wrong, or not supported
   */
  public PlannedStatement plan(String sql, SessionView session) {
    if (sql.length() > PlanCache.MAX_STATEMENT_LENGTH) {
      misses.increment();
      return planLong(sql, session);
    }
    // An INSERT with expressions is better served by the cache.
    return LiteralInsert.read(
            sql, session.sqlMode(), text -> planThroughCache(text, session), ExpressionCells.NONE)
        .orElseGet(() -> planThroughCache(sql, session));
  }

  private PlannedStatement planLong(String sql, SessionView session) {
    Parameters parameters = new Parameters(session, null);
    StatementBinder binder = new StatementBinder(session, functions, parameters);
    SqlMode mode = session.sqlMode();
    return LiteralInsert.read(
            sql,
            mode,
            text -> bind(text, session, binder, parameters),
            new ParsedCells(binder, mode))
        .map(insert ->
            new PlannedStatement(insert.statement(), parameters.values(), insert.digest()))
        .orElseGet(() -> {
          Parameters fresh = new Parameters(session, null);
          return bind(sql, session, new StatementBinder(session, functions, fresh), fresh);
        });
  }

  private static PlannedStatement bind(
      String sql, SessionView session, StatementBinder binder, Parameters parameters) {
    SqlMode mode = session.sqlMode();
    Statement statement = binder.bind(StatementParser.parse(sql, mode));
    return new PlannedStatement(
        statement, parameters.values(), Digests.of(sql, mode, session.currentDatabase()));
  }

  /**
   * Prepares one statement, in which question marks stand for values.
   *
   * @throws SqlException if it is wrong, or not supported
   */
  public PreparedStatement prepare(String sql, SessionView session) {
    PreparedStatement statement =
        new PreparedStatement(
            sql, session.currentDatabase(), Map.of(), session.sqlMode(), functions);
    statement.check(session);
    return statement;
  }

  /** Prepares a statement of a procedure. Its faults show when it is first planned. */
  public PreparedStatement prepare(Fragment fragment, ProcedureSchema procedure) {
    return new PreparedStatement(
        fragment.sql(), procedure.database(), fragment.locals(), procedure.sqlMode(), functions);
  }

  private PlannedStatement planThroughCache(String sql, SessionView session) {
    StatementShape shape = new StatementShape(sql, session.sqlMode());
    PlanCache.Key key = PlanCache.Key.of(shape, session);
    Optional<PlannedStatement> cached = cache.find(key, shape, session);
    if (cached.isPresent()) {
      hits.increment();
      return cached.get();
    }
    misses.increment();

    Parameters parameters = new Parameters(session, shape);
    StatementBinder binder = new StatementBinder(session, functions, parameters);
    PlannedStatement planned = bind(sql, session, binder, parameters);
    if (binder.isReusable()) {
      cache.add(
          key, shape, parameters, planned, binder.assumptions(), sql.length() + binder.boundSize());
    }
    return planned;
  }

  /** The statements that were planned without the parser. */
  public long cacheHits() {
    return hits.sum();
  }

  public long cacheMisses() {
    return misses.sum();
  }

  public long cachedPlans() {
    return cache.size();
  }
}
