package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.StatementNode;
import io.teraleaf.sql.ast.StatementNode.ColumnValue;
import io.teraleaf.sql.ast.StatementNode.DeleteNode;
import io.teraleaf.sql.ast.StatementNode.DuplicateRule;
import io.teraleaf.sql.ast.StatementNode.InsertQuery;
import io.teraleaf.sql.ast.StatementNode.InsertRows;
import io.teraleaf.sql.ast.StatementNode.LoadNode;
import io.teraleaf.sql.ast.StatementNode.RowAlias;
import io.teraleaf.sql.ast.StatementNode.RowChoice;
import io.teraleaf.sql.ast.StatementNode.UpdateNode;
import io.teraleaf.sql.ast.TableNode;
import io.teraleaf.sql.parser.SqlParser.AssignmentsContext;
import io.teraleaf.sql.parser.SqlParser.ColumnNameContext;
import io.teraleaf.sql.parser.SqlParser.DeleteContext;
import io.teraleaf.sql.parser.SqlParser.InsertContext;
import io.teraleaf.sql.parser.SqlParser.LoadDataContext;
import io.teraleaf.sql.parser.SqlParser.LoadTargetContext;
import io.teraleaf.sql.parser.SqlParser.RowAliasContext;
import io.teraleaf.sql.parser.SqlParser.RowChoiceContext;
import io.teraleaf.sql.parser.SqlParser.UpdateContext;
import io.teraleaf.sql.statement.OnDuplicate;
import io.teraleaf.sql.text.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the statements that write rows from the parse tree. */
final class WriteBuilder {
  private final Source source;
  private final ExpressionBuilder expressions;

  WriteBuilder(Source source, ExpressionBuilder expressions) {
    this.source = source;
    this.expressions = expressions;
  }

  StatementNode insert(InsertContext insert) {
    TableNode table = Source.table(insert.tableName());
    DuplicateRule rule = duplicateRule(insert.ignore, insert.replace, insert.upsert());
    RowAlias alias = insert.rowAlias() == null ? null : alias(insert.rowAlias());
    if (insert.assignments() != null) {
      return new InsertRows(
          table,
          columns(insert.assignments().columnName()),
          List.of(expressions.expressions(insert.assignments().expression())),
          alias,
          rule);
    }
    List<ColumnName> columns =
        insert.columnList() == null ? List.of() : columns(insert.columnList().columnName());
    return insert.queryExpression() == null
        ? new InsertRows(
            table,
            columns,
            insert.row().stream().map(row -> expressions.expressions(row.expression())).toList(),
            alias,
            rule)
        : new InsertQuery(
            table, columns, expressions.queries().query(insert.queryExpression()), rule);
  }

  StatementNode update(UpdateContext update) {
    QueryNode.From from = from(update.relations());
    RowChoice rows = rows(from, update.rowChoice());
    if (from instanceof QueryNode.JoinedTables
        && (!rows.orderBy().isEmpty() || rows.limit() != null)) {
      throw new SqlException(
          ErrorCode.WRONG_USAGE,
          "Incorrect usage of UPDATE and " + (rows.orderBy().isEmpty() ? "LIMIT" : "ORDER BY"));
    }
    return new UpdateNode(rows, assignments(update.assignments()), update.ignore != null);
  }

  StatementNode delete(DeleteContext delete) {
    if (delete.relations() != null) {
      return new DeleteNode(
          delete.deleteTargets().tableName().stream().map(Source::table).toList(),
          new RowChoice(
              from(delete.relations()),
              expressions.optional(delete.expression()),
              List.of(),
              null));
    }
    TableNode table = Source.table(delete.tableName());
    String alias = delete.alias == null ? table.name() : Source.name(delete.alias);
    return new DeleteNode(
        List.of(new TableNode(null, alias)),
        rows(expressions.queries().table(table, alias, List.of()), delete.rowChoice()));
  }

  StatementNode loadData(LoadDataContext load) {
    if (load.local == null) {
      throw SqlException.notSupported("LOAD DATA without LOCAL");
    }
    List<ExpressionNode> fields = new ArrayList<>();
    for (LoadTargetContext target : load.loadTarget()) {
      fields.add(
          target.columnName() == null
              ? new ExpressionNode.VariableValue(Source.userVariable(target.getStart()))
              : Source.column(target.columnName()));
    }
    return new LoadNode(
        Source.table(load.tableName()),
        SqlText.unquote(load.file.getText()),
        LoadFormatBuilder.format(source, load.loadOption()),
        List.copyOf(fields),
        load.assignments() == null ? List.of() : assignments(load.assignments()),
        duplicateRule(load.ignore, load.replace, load.upsert()));
  }

  private QueryNode.From from(SqlParser.RelationsContext relations) {
    return new FromBuilder(source, expressions.queries(), expressions).from(relations);
  }

  private RowChoice rows(QueryNode.From from, RowChoiceContext rows) {
    return new RowChoice(
        from,
        expressions.optional(rows.expression()),
        rows.orderBy() == null ? List.of() : expressions.queries().orderBy(rows.orderBy()),
        rows.count == null ? null : new QueryNode.Range(0, source.count(rows.count)));
  }

  private List<ColumnValue> assignments(AssignmentsContext context) {
    List<ExpressionNode> values = expressions.expressions(context.expression());
    List<ColumnName> columns = columns(context.columnName());
    return IntStream.range(0, columns.size())
        .mapToObj(index -> new ColumnValue(columns.get(index), values.get(index)))
        .toList();
  }

  private DuplicateRule duplicateRule(
      @Nullable Token ignore, @Nullable Token replace, SqlParser.@Nullable UpsertContext upsert) {
    if (replace != null && upsert != null) {
      throw source.errorAt(upsert.getStart());
    }
    return new DuplicateRule(
        onDuplicate(ignore, replace),
        upsert == null ? List.of() : assignments(upsert.assignments()));
  }

  static OnDuplicate onDuplicate(@Nullable Token ignore, @Nullable Token replace) {
    if (replace != null) {
      return new OnDuplicate.Replace();
    }
    return ignore == null ? new OnDuplicate.Fail() : new OnDuplicate.Ignore();
  }

  private static RowAlias alias(RowAliasContext context) {
    return new RowAlias(
        Source.name(context.alias), context.columns.stream().map(Source::name).toList());
  }

  private static List<ColumnName> columns(List<ColumnNameContext> names) {
    return names.stream().map(Source::column).toList();
  }
}
