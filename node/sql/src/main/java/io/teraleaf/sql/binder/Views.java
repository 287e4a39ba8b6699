package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.Account;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.ProcedureSchema;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.schema.Security;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.schema.ViewSchema;
import io.teraleaf.sql.ast.QueryExpression;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.TextEdits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The views that one statement reads. Each is bound in place, as a derived table is. */
final class Views {
  static final int MAX_DEPTH = 32;

  /** A view that reads another twice doubles the work with each level. */
  private static final int MAX_USES = 4096;

  /** The view that a statement is making, and what binding its query has shown. */
  static final class Draft {
    final Statement.TableName name;
    final TextEdits stars = new TextEdits();

    /** As the query names them, and as they were found. */
    final List<TableNode> written = new ArrayList<>();

    final List<Statement.TableName> found = new ArrayList<>();

    Draft(Statement.TableName name) {
      this.name = name;
    }
  }

  private final BindingContext context;
  private final Deque<ViewSchema> open = new ArrayDeque<>();
  private final IdentityHashMap<ViewSchema, QueryExpression> parsed = new IdentityHashMap<>(0);
  private @Nullable Draft draft;
  private int uses;

  Views(BindingContext context) {
    this.context = context;
  }

  /** The view whose query is being bound, within which no name of the connection's counts. */
  @Nullable ViewSchema innermost() {
    return open.peek();
  }

  /** Whose privileges count within the open views, unless those of the current user do. */
  Optional<Account> definer() {
    return open.stream()
        .filter(view -> view.security() == Security.DEFINER)
        .map(ViewSchema::definer)
        .findFirst();
  }

  /** Empty if the name is not a view's. */
  Optional<ViewSchema> find(TableNode name) {
    return temporaryTable(name).isPresent()
        ? Optional.empty()
        : context.session().objects(context.databaseName(name.database())).view(name.name());
  }

  Optional<TableSchema> temporaryTable(TableNode name) {
    if (!open.isEmpty()) {
      return Optional.empty();
    }
    Optional<TableSchema> table =
        context.session().temporaryTable(context.databaseName(name.database()), name.name());
    if (table.isPresent() && draft != null) {
      throw new SqlException(
          ErrorCode.VIEW_OF_TEMPORARY_TABLE,
          "View's SELECT refers to a temporary table '" + name.name() + "'");
    }
    return table;
  }

  /** What FROM names, if that is a view. */
  Optional<ViewSchema> named(TableNode name) {
    if (draft != null) {
      var found = new Statement.TableName(context.databaseName(name.database()), name.name());
      if (found.equals(draft.name) && find(name).isPresent()) {
        throw recursion(found.database(), found.name());
      }
      if (open.isEmpty()) {
        draft.written.add(name);
        draft.found.add(found);
      }
    }
    return find(name);
  }

  /** The rows of a view, with its columns under an alias. */
  Relation relation(ViewSchema view, String alias, @Nullable OuterQuery outer) {
    QueryBinder.Bound bound = bind(view);
    List<Scope.Field> fields = new ArrayList<>();
    for (ResultColumn column : bound.columns()) {
      String name = view.columns().get(fields.size()).name();
      var origin = new ResultColumn.Origin(view.database(), view.name(), alias, name);
      fields.add(
          new Scope.Field(
              view.database(),
              alias,
              new ResultColumn(name, column.type(), column.nullable(), origin),
              new Expression.ColumnRef(fields.size(), column.type())));
    }
    return new Relation(bound.plan(), new Scope(List.copyOf(fields), outer));
  }

  /** The view with the types that its columns have now. */
  TableSchema describe(ViewSchema view) {
    List<ColumnSchema> columns = view.columns();
    try {
      columns =
          ResultTables.columns(
              context, bind(view).columns(), columns.stream().map(ColumnSchema::name).toList());
    } catch (SqlException failure) {
      // A dump describes every view, also one that cannot be read.
      if (failure.code() != ErrorCode.NOT_SUPPORTED) {
        throw failure;
      }
    }
    return new TableSchema(0, view.database(), view.name(), columns, List.of(), List.of(), "");
  }

  private QueryBinder.Bound bind(ViewSchema view) {
    if (open.contains(view)) {
      throw recursion(view.database(), view.name());
    }
    enter(view);
    try {
      return bindAlone(
          parsed.computeIfAbsent(
              view, _ -> StatementParser.parseQuery(view.query(), view.syntaxMode())));
    } catch (SqlException e) {
      throw switch (e.code()) {
        case NO_SUCH_TABLE, UNKNOWN_DATABASE, UNKNOWN_COLUMN, AMBIGUOUS_COLUMN, UNKNOWN_FUNCTION ->
            new SqlException(
                ErrorCode.INVALID_VIEW,
                "View '%s.%s' references invalid table(s) or column(s): %s"
                    .formatted(view.database(), view.name(), e.getMessage()),
                e);
        case TABLE_ACCESS_DENIED, DATABASE_ACCESS_DENIED ->
            new SqlException(
                ErrorCode.INVALID_VIEW,
                "View '%s.%s' references tables that its definer or invoker lacks the rights to use"
                    .formatted(view.database(), view.name()));
        default -> e;
      };
    } finally {
      open.pop();
    }
  }

  /** Binds a function's body, whose names and privileges are found as those of a view's query. */
  Expression within(ProcedureSchema function, Supplier<Expression> body) {
    ViewSchema standIn =
        new ViewSchema(
            function.database(),
            function.filingName(),
            function.body(),
            function.sqlMode(),
            List.of(),
            false,
            ViewSchema.Algorithm.UNDEFINED,
            function.definer(),
            function.traits().security(),
            ViewSchema.CheckOption.NONE);
    if (open.contains(standIn)) {
      throw new SqlException(
          ErrorCode.RECURSIVE_FUNCTION, "Recursive stored functions are not allowed");
    }
    enter(standIn);
    try {
      return body.get();
    } finally {
      open.pop();
    }
  }

  boolean isInFunction() {
    return !open.isEmpty() && ProcedureSchema.namesFunction(open.element().name());
  }

  private void enter(ViewSchema view) {
    if (open.size() + (draft == null ? 0 : 1) == MAX_DEPTH || ++uses > MAX_USES) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP,
          "Views and functions may be nested %d levels deep, and be read %d times in a statement"
              .formatted(MAX_DEPTH, MAX_USES));
    }
    context.permissions().toOpen(view);
    open.push(view);
  }

  /** Its literals stay in the plan, as they are no part of the statement's text. */
  private QueryBinder.Bound bindAlone(QueryExpression query) {
    return new QueryBinder(context, null, false).bind(query);
  }

  QueryBinder.Bound bindDraft(String query, Draft made) {
    draft = made;
    return bindAlone(StatementParser.parseQuery(query, context.session().sqlMode()));
  }

  /** Notes what a {@code *} stands for, so that a view keeps its columns when a table gains one. */
  void noteStar(QueryNode.AllColumns star, List<Scope.Field> fields) {
    if (draft != null && open.isEmpty() && star.end() > star.start()) {
      draft.stars.replace(
          star.start(),
          star.end(),
          fields.stream()
              .map(field ->
                  (field.table().isEmpty() ? "" : SqlText.quoteName(field.table()) + ".")
                      + SqlText.quoteName(field.column().name()))
              .collect(Collectors.joining(", ")));
    }
  }

  private static SqlException recursion(String database, String name) {
    return new SqlException(
        ErrorCode.VIEW_RECURSION,
        SqlText.quoteName(database) + "." + SqlText.quoteName(name) + " contains view recursion");
  }
}
