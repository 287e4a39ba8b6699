package io.teraleaf.sql.program;

import io.teraleaf.sql.session.Variable;
import java.util.List;
import java.util.Map;

/**
 * A statement within a procedure, which is prepared when it first runs. An expression is a DO.
 *
 * @param locals the variables that its names can mean, by those names in lower case
 * @param counts the variable for each question mark; those stand for the numbers of LIMIT
 */
public record Fragment(int id, String sql, Map<String, Variable> locals, List<Variable> counts) {}
