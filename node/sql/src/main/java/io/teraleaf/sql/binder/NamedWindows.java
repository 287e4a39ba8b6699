package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.WindowNode;
import java.util.List;

/** The WINDOW clause of one query. Its names are not case-sensitive. */
final class NamedWindows {
  /** Bounds the length of a chain of windows that build on each other. */
  private static final int MAX_WINDOWS = 127;

  private final List<WindowNode> windows;

  NamedWindows(List<WindowNode> windows) {
    this.windows = windows;
    if (windows.size() > MAX_WINDOWS) {
      throw new SqlException(
          ErrorCode.NESTING_TOO_DEEP, "The query names more than " + MAX_WINDOWS + " windows");
    }
    for (int index = 0; index < windows.size(); index++) {
      WindowNode window = windows.get(index);
      if (indexOf(window.name()) < index) {
        throw window.error(ErrorCode.WINDOW_DEFINED_TWICE, " is defined twice.");
      }
    }
  }

  List<WindowNode> all() {
    return windows;
  }

  /** The window with all that it inherits. */
  WindowNode resolve(WindowNode window) {
    return resolve(window, 0);
  }

  private WindowNode resolve(WindowNode window, int steps) {
    if (window.base() == null) {
      return window;
    }
    if (steps > windows.size()) {
      throw new SqlException(
          ErrorCode.CIRCULAR_WINDOWS, "There is a circularity in the window dependency graph.");
    }
    WindowNode base = resolve(windows.get(indexOf(window.base())), steps + 1);
    if (window.alias()) {
      return base;
    }
    if (!window.partition().isEmpty()) {
      throw new SqlException(
          ErrorCode.WINDOW_REPARTITIONED,
          "A window which depends on another cannot define partitioning.");
    }
    if (base.frame() != null) {
      throw base.error(
          ErrorCode.WINDOW_INHERITS_FRAME,
          " has a frame definition, so cannot be referenced by another window.");
    }
    if (!window.order().isEmpty() && !base.order().isEmpty()) {
      throw window.error(
          ErrorCode.WINDOW_REORDERED,
          " cannot inherit '" + base.name() + "' since both contain an ORDER BY clause.");
    }
    return new WindowNode(
        window.name(),
        null,
        false,
        base.partition(),
        window.order().isEmpty() ? base.order() : window.order(),
        window.frame());
  }

  private int indexOf(String name) {
    for (int index = 0; index < windows.size(); index++) {
      if (windows.get(index).name().equalsIgnoreCase(name)) {
        return index;
      }
    }
    throw new SqlException(ErrorCode.UNKNOWN_WINDOW, "Window name '" + name + "' is not defined.");
  }
}
