package io.teraleaf.sql.statement;

import io.teraleaf.core.type.SqlType;
import java.util.OptionalInt;

/**
 * Where one field of a line goes.
 *
 * @param column the table's column, or empty for a user variable
 * @param type the type that {@link ComputedColumn}s read it as: the column's, or text
 */
public record LoadField(OptionalInt column, SqlType type) {}
