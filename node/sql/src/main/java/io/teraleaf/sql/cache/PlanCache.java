package io.teraleaf.sql.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.parameter.ParameterSource;
import io.teraleaf.sql.parameter.Parameters;
import io.teraleaf.sql.parameter.StatementShape;
import io.teraleaf.sql.session.Assumptions;
import io.teraleaf.sql.session.OptimizerRules;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.statement.Digest;
import io.teraleaf.sql.statement.PlannedStatement;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Plans by statement shape. A first look-up tells which literals of a shape are parameters; the
 * second is by all that the binder saw besides: the other literals and the parameters' types. Plans
 * for an older catalog are never found again, and are dropped. Safe for many threads.
 */
public final class PlanCache {
  /** Longer statements are seldom repeated. */
  public static final int MAX_STATEMENT_LENGTH = 16 * 1024;

  /** In characters of text and nodes of expressions; some tens of megabytes in all. */
  private static final int MAX_WEIGHT = 1 << 20;

  private static final int MIN_ENTRY_WEIGHT = 256;

  /** A shape with all of the connection that gives it meaning. */
  public record Key(
      String skeleton,
      @Nullable String database,
      long namespace,
      String timeZone,
      DateOrder dateOrder,
      OptimizerRules rules,
      SqlMode mode,
      long catalogVersion) {
    public static Key of(StatementShape shape, SessionView session) {
      return new Key(
          shape.skeleton(),
          session.currentDatabase(),
          session.namespace(),
          session.timeZone(),
          session.dateOrder(),
          session.optimizerRules(),
          session.sqlMode(),
          session.catalogVersion());
    }
  }

  private record Variant(
      Key key, List<ParameterSource> sources, List<SqlType> types, List<String> fixedLiterals) {}

  private record Kept(Statement statement, Assumptions assumptions, Digest digest) {}

  private record Entry<T>(T value, int weight) {}

  private final Cache<Key, Entry<List<ParameterSource>>> shapes = newCache();
  private final Cache<Variant, Entry<Kept>> plans = newCache();

  private final AtomicLong newestCatalog = new AtomicLong();

  private static <K, T> Cache<K, Entry<T>> newCache() {
    return Caffeine.newBuilder()
        .maximumWeight(MAX_WEIGHT)
        .executor(Runnable::run)
        .weigher((K _, Entry<T> entry) -> entry.weight)
        .build();
  }

  public Optional<PlannedStatement> find(Key key, StatementShape shape, SessionView session) {
    Entry<List<ParameterSource>> sources = shapes.getIfPresent(key);
    if (sources == null) {
      return Optional.empty();
    }
    Parameters parameters = new Parameters(session, shape);
    parameters.addAll(sources.value);
    Entry<Kept> plan = plans.getIfPresent(variant(key, shape, sources.value, parameters));
    List<Value> values = parameters.values();
    return plan == null || !plan.value.assumptions.holdFor(values, session)
        ? Optional.empty()
        : Optional.of(new PlannedStatement(plan.value.statement, values, plan.value.digest));
  }

  /**
   * Keeps a plan.
   *
   * @param size the characters of its text and the nodes of its expressions
   */
  public void add(
      Key key,
      StatementShape shape,
      Parameters parameters,
      PlannedStatement planned,
      Assumptions assumptions,
      long size) {
    if (newestCatalog.getAndAccumulate(key.catalogVersion, Math::max) < key.catalogVersion) {
      shapes.asMap().keySet().removeIf(old -> old.catalogVersion < key.catalogVersion);
      plans.asMap().keySet().removeIf(old -> old.key.catalogVersion < key.catalogVersion);
    }
    List<ParameterSource> sources = parameters.sources();
    shapes.put(key, new Entry<>(sources, MIN_ENTRY_WEIGHT + key.skeleton.length()));
    plans.put(
        variant(key, shape, sources, parameters),
        new Entry<>(
            new Kept(planned.statement(), assumptions, planned.digest()),
            MIN_ENTRY_WEIGHT + Math.clamp(size, 0, MAX_WEIGHT)));
  }

  public long size() {
    plans.cleanUp();
    return plans.estimatedSize();
  }

  private static Variant variant(
      Key key, StatementShape shape, List<ParameterSource> sources, Parameters parameters) {
    return new Variant(key, sources, parameters.types(), shape.literalsApartFrom(sources));
  }
}
