package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.KeyNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.parser.ColumnRenaming;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.plan.PlanCodec;
import io.teraleaf.sql.statement.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Binds the conditions of partial indexes, and the statements that change them. */
final class PartialIndexBinder {
  private static final Set<String> CLOCKS =
      Set.of(
          "now",
          "current_timestamp",
          "localtime",
          "localtimestamp",
          "sysdate",
          "utc_timestamp",
          "curdate",
          "current_date",
          "utc_date",
          "curtime",
          "current_time",
          "utc_time");
  private static final String ADVICE =
      "Write a constant, and move it later with ALTER INDEX ... WHERE";

  private final BindingContext context;

  PartialIndexBinder(BindingContext context) {
    this.context = context;
  }

  Statement bind(StatementNode.AlterIndexNode alter) {
    TableSchema table = owner(alter.table(), alter.name());
    IndexSchema index = require(table, alter.name());
    return new Statement.AlterIndex(
        table, index, condition(table, index.kind(), alter.condition()), alter.deferred());
  }

  Statement bind(StatementNode.BuildIndexNode build) {
    TableSchema table = owner(build.table(), build.name());
    return new Statement.BuildIndex(
        table, require(table, build.name()), build.leaf(), build.anew());
  }

  /** Null for a condition that is plainly true. */
  @Nullable IndexCondition condition(
      TableSchema table, IndexSchema.Kind kind, KeyNode.Condition written) {
    if (written.text().length() > IndexCondition.MAX_TEXT_LENGTH) {
      throw refusal(
          "be longer than " + IndexCondition.MAX_TEXT_LENGTH + " characters",
          "Use ranges in place of long lists");
    }
    Scope scope = Relation.ofTable(context, table, table.name(), null).scope();
    Expression bound =
        new ExpressionBinder(context, scope, name -> scope.resolve(name, "index condition"))
            .bindCondition(written.expression());
    if (bound instanceof Expression.Literal(Value.OfLong(long truth), _) && truth != 0) {
      return null;
    }
    if (kind != IndexSchema.Kind.PLAIN) {
      throw new SqlException(
          ErrorCode.BAD_INDEX_CONDITION,
          "A UNIQUE or PRIMARY key cannot be partial, as it is checked against all rows. Leave out UNIQUE or the WHERE");
    }
    bound.descendants().forEach(PartialIndexBinder::requireLasting);
    return new IndexCondition(
        written.text(),
        PlanCodec.encode(bound),
        context.session().timeZone(),
        context.session().dateOrder());
  }

  /**
   * An index's condition after an ALTER TABLE.
   *
   * @param origins for each column of {@code altered}, its position in {@code table}
   */
  @Nullable IndexCondition carryOver(
      IndexSchema index, TableSchema table, TableSchema altered, List<Integer> origins) {
    IndexCondition old = index.condition();
    if (old == null) {
      return null;
    }
    IntFunction<ColumnSchema> successor =
        column -> {
          if (!origins.contains(column)) {
            throw new SqlException(
                ErrorCode.BAD_INDEX_CONDITION,
                "Column '%s' cannot be dropped, as the condition of index '%s' uses it"
                    .formatted(table.columns().get(column).name(), index.name()));
          }
          return altered.columns().get(origins.indexOf(column));
        };
    String text =
        ColumnRenaming.apply(
            old.text(), name -> successor.apply(table.indexOf(name).orElseThrow()).name());
    Expression bound = PlanCodec.decode(old.expression());
    Value.OfBytes expression;
    if (bound.inputColumns().stream()
        .allMatch(
            column -> successor.apply(column).type().equals(table.columns().get(column).type()))) {
      expression =
          PlanCodec.encode(
              bound.mapColumns(column ->
                  new Expression.ColumnRef(origins.indexOf(column.index()), column.type())));
    } else {
      ExpressionNode parsed = StatementParser.parseExpression(text, SqlMode.DEFAULT).orElseThrow();
      IndexCondition anew = condition(altered, index.kind(), new KeyNode.Condition(parsed, text));
      if (anew == null) {
        return null;
      }
      expression = anew.expression();
    }
    return new IndexCondition(text, expression, old.timeZone(), old.dateOrder());
  }

  /** A row must stay inside or outside for as long as it does not change. */
  private static void requireLasting(Expression part) {
    switch (part) {
      case Expression.ScalarSubquery _, Expression.InSubquery _ ->
          throw refusal("have a subquery, whose result may change", ADVICE);
      case Expression.Call call when SubqueryCalls.isCall(call) ->
          throw refusal("have a subquery, whose result may change", ADVICE);
      case Expression.Parameter _ ->
          throw refusal("use a variable, a ? or a value of the connection", ADVICE);
      case Expression.Call call when readsClock(call) ->
          throw refusal(
              "use " + nameOf(call) + ", as rows would cross it while time passes", ADVICE);
      case Expression.Call call when !call.deterministic() && !SharedValues.isMark(call) ->
          throw refusal("use " + nameOf(call) + ", which is not deterministic", ADVICE);
      case Expression.Cast(Expression time, SqlType to)
          when time.type().kind() == TypeKind.TIME
              && to.isTemporal()
              && to.kind() != TypeKind.TIME ->
          throw refusal(
              "turn a TIME into a date, which would be today's", "Compare it with a TIME");
      default -> {}
    }
  }

  static boolean readsClock(Expression.Call call) {
    return CLOCKS.contains(call.function())
        || (call.function().equals("unix_timestamp") && call.arguments().isEmpty());
  }

  private static String nameOf(Expression.Call call) {
    return call.function().toUpperCase(Locale.ROOT) + "()";
  }

  private static SqlException refusal(String what, String advice) {
    return new SqlException(
        ErrorCode.BAD_INDEX_CONDITION, "The condition of an index cannot " + what + ". " + advice);
  }

  private TableSchema owner(@Nullable TableNode written, String index) {
    if (written != null) {
      return context.writableTable(written);
    }
    String database = context.database(context.writableDatabaseName(null)).name();
    List<TableSchema> owners =
        context.session().tableNames(database).stream()
            .sorted()
            .flatMap(name -> context.session().table(database, name).stream())
            .filter(table -> named(table, index).isPresent())
            .toList();
    if (owners.isEmpty()) {
      throw new SqlException(
          ErrorCode.UNKNOWN_KEY,
          "Key '" + index + "' doesn't exist in database '" + database + "'");
    }
    if (owners.size() > 1) {
      throw new SqlException(
          ErrorCode.AMBIGUOUS_COLUMN,
          "Index '%s' is ambiguous: tables '%s' and '%s' both have one. Name the table with ON"
              .formatted(index, owners.get(0).name(), owners.get(1).name()));
    }
    return owners.getFirst();
  }

  private static IndexSchema require(TableSchema table, String index) {
    return named(table, index)
        .orElseThrow(() ->
            new SqlException(
                ErrorCode.UNKNOWN_KEY,
                "Key '" + index + "' doesn't exist in table '" + table.name() + "'"));
  }

  private static Optional<IndexSchema> named(TableSchema table, String index) {
    return TableKeys.ready(table).stream()
        .filter(each -> each.name().equalsIgnoreCase(index))
        .findAny();
  }
}
