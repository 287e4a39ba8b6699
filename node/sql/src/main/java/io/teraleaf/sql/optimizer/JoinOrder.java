package io.teraleaf.sql.optimizer;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the order of a region's joins: the cheapest of all trees, by dynamic programming. With
 * too many members for that, the pairs that give the fewest rows are joined first.
 */
final class JoinOrder {
  private static final int MAX_SEARCHED = 10;

  // Costs of a row, in units of a probe of a small table.
  private static final double BUILD = 4;
  private static final double KEY_FILTER = 0.25;
  private static final double PAIR = 0.5;
  private static final double OUTPUT = 1;
  private static final double PROBE_OF_LARGE_TABLE = 2;
  private static final double LARGE_TABLE_ROWS = 100_000;

  /** One member, or the join of two trees. */
  record Tree(long members, long neighbours, double rows, double cost, List<Tree> sides) {}

  private final JoinGraph graph;
  private final List<Tree> parts = new ArrayList<>();

  JoinOrder(JoinGraph graph) {
    this.graph = graph;
    for (int member = 0; member < graph.members().size(); member++) {
      long set = 1L << member;
      parts.add(new Tree(set, graph.neighbours(member), graph.rows(set), 0, List.of()));
    }
  }

  Tree asWritten() {
    return parts.stream().reduce(this::join).orElseThrow();
  }

  Tree cheapest() {
    while (parts.size() > MAX_SEARCHED) {
      Tree best = smallestPair(false).or(() -> smallestPair(true)).orElseThrow();
      parts.removeIf(part -> JoinGraph.within(part.members, best.members));
      parts.add(best);
    }
    return search(false).or(() -> search(true)).orElseThrow();
  }

  private Optional<Tree> smallestPair(boolean crossing) {
    Tree best = null;
    for (int first = 0; first < parts.size(); first++) {
      for (int second = first + 1; second < parts.size(); second++) {
        Tree joined = tryJoin(parts.get(first), parts.get(second), crossing);
        if (joined != null && (best == null || joined.rows < best.rows)) {
          best = joined;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Finds the best tree for each subset of the parts from those of its own subsets. */
  private Optional<Tree> search(boolean crossing) {
    @Nullable Tree[] best = new Tree[1 << parts.size()];
    for (int part = 0; part < parts.size(); part++) {
      best[1 << part] = parts.get(part);
    }
    for (int set = 1; set < best.length; set++) {
      for (int second = (set - 1) & set; second > (set ^ second); second = (second - 1) & set) {
        Tree one = best[set ^ second];
        Tree other = best[second];
        Tree joined = one == null || other == null ? null : tryJoin(one, other, crossing);
        Tree known = best[set];
        if (joined != null && (known == null || joined.cost < known.cost)) {
          best[set] = joined;
        }
      }
    }
    return Optional.ofNullable(best[best.length - 1]);
  }

  /** The flag says whether sides that no condition connects may be joined. */
  private @Nullable Tree tryJoin(Tree one, Tree other, boolean crossing) {
    if (!crossing && (one.neighbours & other.members) == 0) {
      return null;
    }
    if (graph.canJoin(one.members, other.members)) {
      return join(one, other);
    }
    return graph.canJoin(other.members, one.members) ? join(other, one) : null;
  }

  private Tree join(Tree left, Tree right) {
    long members = left.members | right.members;
    double rows = graph.rows(members);
    return new Tree(
        members,
        left.neighbours | right.neighbours,
        rows,
        left.cost + right.cost + matching(left, right, rows) + OUTPUT * rows,
        List.of(left, right));
  }

  static boolean buildsLeft(Tree left, Tree right) {
    return left.rows < right.rows;
  }

  private double matching(Tree left, Tree right, double rows) {
    double build = Math.min(left.rows, right.rows);
    double probe = Math.max(left.rows, right.rows);
    if (!graph.haveKeys(left.members, right.members)) {
      return BUILD * build + PAIR * build * probe;
    }
    double perProbe = build > LARGE_TABLE_ROWS ? PROBE_OF_LARGE_TABLE : 1;
    // The build side's keys filter the probe side's scan, unless all of its rows are kept.
    boolean filtered = buildsLeft(left, right) || !graph.kind(right.members).keepsUnmatchedLeft();
    double probes = filtered ? Math.min(probe, KEY_FILTER * probe + rows) : probe;
    return BUILD * build + perProbe * probes;
  }
}
