package io.teraleaf.sql.ast;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query that WITH names. Each derived table that reads it holds this one object, and so may its
 * own query, which is why it is no record. It changes only while the statement is parsed.
 */
public final class CommonTable implements QueryExpression {
  private final String name;
  private final List<String> columnNames;
  private @Nullable QueryExpression query;
  private List<CommonTable> sources = List.of();
  private boolean recursive;
  private int readers;

  public CommonTable(String name, List<String> columnNames) {
    this.name = name;
    this.columnNames = columnNames;
  }

  /** Completes it with its query, and the common tables from outside which that reads. */
  public void define(QueryExpression body, List<CommonTable> read) {
    query = body;
    sources = read;
  }

  public void addReader() {
    if (query == null) {
      recursive = true;
    } else {
      readers++;
    }
  }

  public String name() {
    return name;
  }

  /** If there are none, the query's own names hold. */
  public List<String> columnNames() {
    return columnNames;
  }

  public QueryExpression query() {
    return requireNonNull(query);
  }

  public List<CommonTable> sources() {
    return sources;
  }

  public boolean isRecursive() {
    return recursive;
  }

  /** How often it is named outside its own query. */
  public int readers() {
    return readers;
  }
}
