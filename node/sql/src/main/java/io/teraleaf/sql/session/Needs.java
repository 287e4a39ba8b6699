package io.teraleaf.sql.session;

import io.teraleaf.core.access.Need;
import io.teraleaf.core.access.User;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The privileges that a plan asks of whoever runs it. Only its binder adds to them. */
public final class Needs {
  private final Set<Need> all = new HashSet<>();

  /** A user is immutable, so a race here only repeats a check. */
  private @Nullable User lastAllowed;

  public void add(Need need) {
    all.add(need);
  }

  @SuppressWarnings("ReferenceEquality")
  boolean areMetIn(SessionView session) {
    if (all.isEmpty()) {
      return true;
    }
    User user = session.user();
    if (user == lastAllowed || user.isRoot()) {
      return true;
    }
    for (Need need : all) {
      if (!user.has(need)) {
        return false;
      }
    }
    lastAllowed = user;
    return true;
  }
}
