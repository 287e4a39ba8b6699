package io.teraleaf.operator.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.operator.database.ListedDatabase;
import io.teraleaf.operator.database.ListedNode;
import io.teraleaf.operator.database.ListedNode.Duty;
import io.teraleaf.operator.database.ListedNode.Objection;
import io.teraleaf.operator.database.Listing;
import io.teraleaf.operator.model.Role;
import io.teraleaf.operator.model.Seat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rules of docs/cluster.md, for one database under constant writes. Every aggregator votes, and
 * each tick makes one move for each partition.
 */
final class FakeDatabase {
  private static final int PARTITIONS = 6;

  private static final class Member {
    final String id;
    final Seat seat;
    boolean online = true;
    Duty duty = Duty.SERVING;

    Member(String id, Seat seat) {
      this.id = id;
      this.seat = seat;
    }
  }

  /** The first copy that is in sync is the primary. */
  private static final class Partition {
    final List<Member> copies = new ArrayList<>();
    final List<Member> inSync = new ArrayList<>();
  }

  final FakeAccounts accounts = new FakeAccounts();

  /** Those that the operator has created, which stay empty and healthy. */
  private final List<ListedDatabase> declared = new ArrayList<>();

  private final Map<String, Member> members = new LinkedHashMap<>();
  private final Set<String> removed = new HashSet<>();
  private final List<Partition> partitions = new ArrayList<>();
  private Member leader;
  private int replicas;
  private boolean rebalancing;

  void create(int copies) {
    replicas = copies;
    for (int ordinal = 0; ordinal < PARTITIONS; ordinal++) {
      Partition partition = new Partition();
      partitions.add(partition);
      for (int copy = 0; copy < copies; copy++) {
        partition.copies.add(emptiestFor(partition).orElseThrow());
      }
      partition.inSync.addAll(partition.copies);
    }
  }

  boolean isRemoved(String id) {
    return removed.contains(id);
  }

  /** A node starts. A new one needs a leader, unless it founds the cluster. */
  void start(String id, Seat seat, boolean founds) {
    if (!members.containsKey(id) && (founds || hasLeader())) {
      members.values().stream()
          .filter(old -> old.seat.equals(seat))
          .findFirst()
          .ifPresent(this::forget);
      members.put(id, new Member(id, seat));
    }
    Member member = members.get(id);
    if (member != null) {
      member.online = true;
    }
  }

  void stop(String id) {
    Member member = members.get(id);
    if (member != null) {
      member.online = false;
      member.duty = member.duty == Duty.HANDING_OVER ? Duty.SERVING : member.duty;
    }
  }

  boolean serves(String id) {
    return hasLeader() && members.containsKey(id) && members.get(id).online;
  }

  /** Whether the cluster would lose rows or its majority with this node's volume. */
  boolean dependsOn(String id) {
    Member member = members.get(id);
    return member != null
        && (partitions.stream().anyMatch(partition -> partition.inSync.equals(List.of(member)))
            || (member.seat.role() == Role.AGGREGATOR && !hasMajorityWithout(member)));
  }

  boolean has(String id) {
    return members.containsKey(id);
  }

  long copiesOn(Seat seat) {
    return partitions.stream()
        .filter(partition -> partition.copies.stream().anyMatch(copy -> copy.seat.equals(seat)))
        .count();
  }

  Seat leader() {
    return leader.seat;
  }

  private void forget(Member member) {
    for (Partition partition : partitions) {
      partition.copies.remove(member);
      partition.inSync.remove(member);
      assertThat(partition.inSync).as("in-sync copies without " + member.seat).isNotEmpty();
    }
    members.remove(member.id);
    removed.add(member.id);
  }

  private Stream<Member> all(Role role) {
    return members.values().stream().filter(member -> member.seat.role() == role);
  }

  /** Two aggregators have one vote between them, which is taken to be where it is needed. */
  private boolean hasMajorityWithout(Member absent) {
    long voters = all(Role.AGGREGATOR).count();
    long votes =
        all(Role.AGGREGATOR).filter(member -> member.online && !member.equals(absent)).count();
    return votes > 0 && votes * 2 >= voters;
  }

  boolean hasLeader() {
    return hasMajorityWithout(null);
  }

  void tick() {
    if (!hasLeader()) {
      return;
    }
    if (leader == null || !takesWork(leader)) {
      leader =
          all(Role.AGGREGATOR)
              .filter(member -> member.online)
              .max(Comparator.comparing(FakeDatabase::takesWork))
              .orElseThrow();
    }
    partitions.forEach(this::advance);
    rebalancing &= !isBalanced();
    members.values().stream()
        .filter(member ->
            member.duty == Duty.LEAVING && !member.equals(leader) && copiesOn(member.seat) == 0)
        .toList()
        .forEach(this::forget);
  }

  private static boolean takesWork(Member member) {
    return member.online && member.duty == Duty.SERVING;
  }

  private static boolean keepsCopies(Member member) {
    return member.duty == Duty.SERVING || member.duty == Duty.HANDING_OVER;
  }

  private void advance(Partition partition) {
    if (partition.inSync.stream().noneMatch(copy -> copy.online)) {
      return;
    }
    partition.inSync.removeIf(copy -> !copy.online);
    partition.inSync.sort(Comparator.comparing(copy -> !takesWork(copy)));
    Optional<Member> behind =
        partition.copies.stream()
            .filter(copy -> copy.online && !partition.inSync.contains(copy))
            .findFirst();
    if (behind.isPresent()) {
      partition.inSync.add(behind.get());
    } else if (partition.copies.stream().filter(FakeDatabase::keepsCopies).count() < replicas
        || isWorthMoving(partition)) {
      emptiestFor(partition).ifPresent(partition.copies::add);
    } else if (partition.copies.size() > replicas) {
      Member spare =
          Collections.max(
              partition.copies,
              Comparator.<Member, Boolean>comparing(copy -> !keepsCopies(copy))
                  .thenComparing(copy -> !copy.online)
                  .thenComparingLong(copy -> copiesOn(copy.seat)));
      if (!partition.inSync.equals(List.of(spare))) {
        partition.copies.remove(spare);
        partition.inSync.remove(spare);
      }
    }
  }

  private boolean isWorthMoving(Partition partition) {
    return rebalancing
        && partitions.stream().allMatch(each -> each.copies.size() == replicas)
        && isLopsided(partition);
  }

  private boolean isLopsided(Partition partition) {
    return emptiestFor(partition)
        .filter(leaf ->
            partition.copies.stream()
                .anyMatch(copy -> copiesOn(copy.seat) > copiesOn(leaf.seat) + 1))
        .isPresent();
  }

  private boolean isBalanced() {
    return partitions.stream()
        .noneMatch(partition -> isLopsided(partition) || partition.copies.size() > replicas);
  }

  private Optional<Member> emptiestFor(Partition partition) {
    return all(Role.LEAF)
        .filter(leaf -> leaf.online && keepsCopies(leaf) && !partition.copies.contains(leaf))
        .min(Comparator.comparingLong(leaf -> copiesOn(leaf.seat)));
  }

  void declare(String sql) {
    if (!sql.startsWith("CREATE DATABASE")) {
      accounts.execute(sql, false);
      return;
    }
    String name = sql.substring(sql.indexOf('`') + 1, sql.lastIndexOf('`')).replace("``", "`");
    assertThat(listing().databases()).noneMatch(database -> database.name().equals(name));
    int copies = sql.contains(" REPLICAS ") ? Integer.parseInt(sql.replaceAll(".* ", "")) : 2;
    declared.add(new ListedDatabase(name, copies, 1, 0, 0, 0, 0, 0, true));
  }

  void execute(String sql) {
    assertThat(accounts.ofOperator()).contains("CLUSTER_ADMIN");
    List<String> words =
        List.of(sql.replace("HAND OVER", "HAND_OVER").replace("'", "").split(" ", -1));
    // The grammar allows it after all others, and they would hold the operator up without it.
    assertThat(words.getLast().equals("NOWAIT"))
        .as(sql)
        .isEqualTo(!words.getFirst().equals("RESUME"));
    switch (words.getFirst()) {
      case "ALTER" -> replicas = Integer.parseInt(words.get(4));
      case "REBALANCE" -> rebalancing = true;
      case "HAND_OVER" -> members.get(words.get(2)).duty = Duty.HANDING_OVER;
      case "DRAIN" -> members.get(words.get(2)).duty = Duty.DRAINING;
      case "REMOVE" -> members.get(words.get(2)).duty = Duty.LEAVING;
      case "RESUME" -> members.get(words.get(2)).duty = Duty.SERVING;
      default -> throw new AssertionError(sql);
    }
  }

  Listing listing() {
    List<ListedNode> nodes =
        members.values().stream()
            .map(member ->
                new ListedNode(
                    member.id,
                    member.seat.host(),
                    member.online,
                    member.duty,
                    member.equals(leader),
                    (int) copiesOn(member.seat),
                    count(partition ->
                        partition.copies.contains(member) && !partition.inSync.contains(member)),
                    objectionTo(member),
                    ""))
            .toList();
    var database =
        new ListedDatabase(
            "shop",
            replicas,
            1,
            0,
            count(partition -> sound(partition) == 0),
            0,
            count(partition -> sound(partition) > 0 && sound(partition) < replicas),
            count(partition -> sound(partition) >= replicas && partition.copies.size() > replicas),
            isBalanced());
    return new Listing(
        nodes,
        Stream.concat(Stream.of(database).filter(_ -> !partitions.isEmpty()), declared.stream())
            .toList(),
        accounts.listing());
  }

  private Objection objectionTo(Member member) {
    if (!member.online) {
      return Objection.NONE;
    }
    if (count(partition -> partition.inSync.contains(member) && sound(partition) == 1) > 0) {
      return Objection.LAST_COPY;
    }
    if (member.seat.role() == Role.AGGREGATOR && !hasMajorityWithout(member)) {
      return Objection.MAJORITY;
    }
    if (count(partition -> partition.inSync.getFirst().equals(member)) > 0) {
      return Objection.LEADS_PARTITIONS;
    }
    return member.equals(leader) ? Objection.LEADS_CLUSTER : Objection.NONE;
  }

  private static long sound(Partition partition) {
    return partition.inSync.stream().filter(copy -> copy.online).count();
  }

  private int count(Predicate<Partition> test) {
    return (int) partitions.stream().filter(test).count();
  }
}
