package io.teraleaf.sql.program;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.session.Variable;
import java.util.List;
import java.util.Map;

/**
 * A procedure's body.
 *
 * @param parameters the variables that hold them, in order
 * @param types of all variables but the subjects of CASE, which take any value as it is
 * @param fragments by their ids
 */
public record Program(
    Step body, List<Variable> parameters, Map<Variable, SqlType> types, List<Fragment> fragments) {}
