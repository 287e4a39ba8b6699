package io.teraleaf.sql.ast;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.plan.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A window as written.
 *
 * @param name that of its entry in the WINDOW clause, or else {@link #UNNAMED}
 * @param base the window that it builds on
 * @param alias whether it is that window itself, as in {@code OVER w}, with its frame too
 */
public record WindowNode(
    String name,
    @Nullable String base,
    boolean alias,
    List<ExpressionNode> partition,
    List<QueryNode.Ordering> order,
    @Nullable FrameNode frame) {
  public static final String UNNAMED = "<unnamed window>";

  public record FrameNode(boolean range, BoundNode start, BoundNode end) {}

  /** With a {@code unit}, the offset is an INTERVAL. */
  public record BoundNode(
      Frame.Bound kind, @Nullable ExpressionNode offset, @Nullable ExpressionNode unit) {}

  /** An error whose message goes on after the window's name. */
  public SqlException error(ErrorCode code, String rest) {
    return new SqlException(code, "Window '" + name + "'" + rest);
  }
}
