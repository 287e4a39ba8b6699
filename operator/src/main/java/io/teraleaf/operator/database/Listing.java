package io.teraleaf.operator.database;

import io.teraleaf.operator.database.ListedNode.Duty;
import io.teraleaf.operator.database.ListedNode.Objection;
import io.teraleaf.operator.model.Seat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The leader's view of its cluster. It is read in several statements, so it is no snapshot. */
public record Listing(List<ListedNode> nodes, List<ListedDatabase> databases, Accounts accounts) {
  public static Listing read(Session session) {
    List<Row> nodes = new ArrayList<>(table(session, "AGGREGATORS"));
    nodes.addAll(table(session, "LEAVES"));
    List<Row> databases = table(session, "DATABASE_REDUNDANCY");
    Accounts accounts = Accounts.read(session);
    // Last, as a pod is stopped on its word.
    Map<String, Row> checks = new HashMap<>();
    table(session, "STOP_CHECKS").forEach(check -> checks.put(check.text("ID"), check));
    return new Listing(
        nodes.stream().map(node -> node(node, checks.get(node.text("ID")))).toList(),
        databases.stream().map(Listing::database).toList(),
        accounts);
  }

  private static List<Row> table(Session session, String name) {
    return session.query("SELECT * FROM information_schema." + name);
  }

  private static ListedNode node(Row node, @Nullable Row check) {
    return new ListedNode(
        node.text("ID"),
        node.text("HOST"),
        node.text("STATE").equals("online"),
        constant(node.text("DUTY"), Duty.UNKNOWN),
        node.flag("LEADER"),
        (int) node.number("PARTITIONS"),
        (int) node.number("OUT_OF_SYNC"),
        check == null
            ? Objection.UNKNOWN
            : check.flag("CAN_STOP")
                ? Objection.NONE
                : constant(check.text("REASON"), Objection.UNKNOWN),
        check == null ? "" : check.text("DETAIL"));
  }

  private static ListedDatabase database(Row row) {
    return new ListedDatabase(
        row.text("DATABASE_NAME"),
        (int) row.number("REPLICAS"),
        (int) row.number("MIN_IN_SYNC"),
        (int) row.number("CREATING"),
        (int) row.number("UNAVAILABLE"),
        (int) row.number("READ_ONLY"),
        (int) row.number("UNDER_REPLICATED"),
        (int) row.number("MOVING"),
        row.flag("BALANCED"));
  }

  /** A newer node may have words that this operator does not know. */
  private static <E extends Enum<E>> E constant(String word, E unknown) {
    return EnumSet.allOf(unknown.getDeclaringClass()).stream()
        .filter(constant -> constant.name().equalsIgnoreCase(word))
        .findFirst()
        .orElse(unknown);
  }

  /** The node in a seat; if there are several, one that is online. */
  public Optional<ListedNode> node(Seat seat) {
    return nodes.stream()
        .filter(node -> node.host().equals(seat.host()))
        .max(Comparator.comparing(ListedNode::online));
  }

  public Optional<ListedDatabase> firstDatabase(Predicate<ListedDatabase> test) {
    return databases.stream().filter(test).findFirst();
  }
}
