package io.teraleaf.core.json;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A path such as {@code $.items[last].*}. */
public record JsonPath(List<Leg> legs) {
  /** One step, from a value to some of those within it. */
  public sealed interface Leg {}

  public record Member(Json key) implements Leg {}

  /** An element, counted from the first or back from the last. */
  public record Cell(int offset, boolean fromLast) implements Leg {
    /** Its position in an array of this size, which may lie outside it. */
    public int in(int size) {
      return fromLast ? size - 1 - offset : offset;
    }
  }

  record Range(Cell first, Cell last) implements Leg {}

  enum Wildcard implements Leg {
    MEMBERS,
    ELEMENTS,
    DESCENDANTS
  }

  public static JsonPath parse(String text) {
    return new JsonPathParser(text).path();
  }

  /** Whether it names one value at the most. */
  public boolean isSingle() {
    for (Leg leg : legs) {
      if (leg instanceof Range || leg instanceof Wildcard) {
        return false;
      }
    }
    return true;
  }

  public JsonPath parent() {
    return new JsonPath(legs.subList(0, legs.size() - 1));
  }

  /** The value that a {@link #isSingle} path names. */
  public @Nullable Json find(Json document) {
    Json found = document;
    for (int i = 0; i < legs.size() && found != null; i++) {
      found = step(found, legs.get(i));
    }
    return found;
  }

  /** What is no array counts as an array of itself. */
  private static @Nullable Json step(Json value, Leg leg) {
    if (leg instanceof Member(Json key)) {
      return value.member(key);
    }
    Cell cell = (Cell) leg;
    if (!value.isArray()) {
      return cell.offset == 0 ? value : null;
    }
    int wanted = cell.fromLast ? cell.in(value.size()) : cell.offset;
    Json.Children elements = value.children();
    for (int position = 0; elements.next(); position++) {
      if (position == wanted) {
        return elements.value();
      }
    }
    return null;
  }

  /** All values that it names, each once. */
  public List<Json> findAll(Json document) {
    List<Json> found = List.of(document);
    for (Leg leg : legs) {
      List<Json> next = new ArrayList<>();
      IntSet seen = new IntOpenHashSet();
      for (Json value : found) {
        steps(value, leg, reached -> seen.add(reached.from()) && next.add(reached));
      }
      found = next;
    }
    return found;
  }

  /** The collector says whether a value is new to it. */
  private static void steps(Json value, Leg leg, Predicate<Json> collector) {
    switch (leg) {
      case Member _, Cell _ -> {
        Json reached = step(value, leg);
        var _ = reached != null && collector.test(reached);
      }
      case Range(Cell first, Cell last) -> {
        int size = value.isArray() ? value.size() : 1;
        if (value.isArray()) {
          children(value, first.in(size), last.in(size), collector);
        } else if (first.in(size) <= 0 && last.in(size) >= 0) {
          var _ = collector.test(value);
        }
      }
      case Wildcard.DESCENDANTS -> {
        if (collector.test(value)) {
          for (Json.Children children = value.children(); children.next(); ) {
            steps(children.value(), leg, collector);
          }
        }
      }
      case Wildcard wildcard -> {
        if (wildcard == Wildcard.MEMBERS ? value.isObject() : value.isArray()) {
          children(value, 0, Integer.MAX_VALUE, collector);
        }
      }
    }
  }

  private static void children(Json value, int first, int last, Predicate<Json> collector) {
    Json.Children children = value.children();
    for (int position = 0; position <= last && children.next(); position++) {
      var _ = position >= first && collector.test(children.value());
    }
  }
}
