package io.teraleaf.sql;

import io.teraleaf.sql.binder.ParsedCells;
import io.teraleaf.sql.binder.StatementBinder;
import io.teraleaf.sql.cache.PlanCache;
import io.teraleaf.sql.expression.FunctionCatalog;
import io.teraleaf.sql.parameter.Parameters;
import io.teraleaf.sql.parameter.StatementShape;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.values.ExpressionCells;
import io.teraleaf.sql.values.LiteralInsert;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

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
    Function<String, Statement> openings = text -> planThroughCache(text, session).statement();
    Optional<PlannedStatement> insert;
    if (sql.length() <= PlanCache.MAX_STATEMENT_LENGTH) {
      // One with expressions is better served by the cache.
      insert =
          LiteralInsert.read(sql, openings, ExpressionCells.NONE)
              .map(statement -> new PlannedStatement(statement, List.of()));
    } else {
      Parameters parameters = new Parameters(session, null);
      ExpressionCells cells = new ParsedCells(new StatementBinder(session, functions, parameters));
      insert =
          LiteralInsert.read(sql, openings, cells)
              .map(statement -> new PlannedStatement(statement, parameters.values()));
    }
    return insert.orElseGet(() -> planThroughCache(sql, session));
  }

  /**
   * Prepares one statement, in which question marks stand for values.
   *
   * @throws SqlException if it is wrong, or not supported
   */
  public PreparedStatement prepare(String sql, SessionView session) {
    return new PreparedStatement(sql, session, functions);
  }

  private PlannedStatement planThroughCache(String sql, SessionView session) {
    if (sql.length() > PlanCache.MAX_STATEMENT_LENGTH) {
      misses.increment();
      Parameters parameters = new Parameters(session, null);
      Statement statement =
          new StatementBinder(session, functions, parameters).bind(StatementParser.parse(sql));
      return new PlannedStatement(statement, parameters.values());
    }
    StatementShape shape = new StatementShape(sql);
    PlanCache.Key key = PlanCache.Key.of(shape, session);
    Optional<PlannedStatement> cached = cache.find(key, shape, session);
    if (cached.isPresent()) {
      hits.increment();
      return cached.get();
    }
    misses.increment();

    Parameters parameters = new Parameters(session, shape);
    StatementBinder binder = new StatementBinder(session, functions, parameters);
    Statement statement = binder.bind(StatementParser.parse(sql));
    if (binder.isReusable()) {
      cache.add(key, shape, parameters, statement, sql.length() + binder.boundSize());
    }
    return new PlannedStatement(statement, parameters.values());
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
