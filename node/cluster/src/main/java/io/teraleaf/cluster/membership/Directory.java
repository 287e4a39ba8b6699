package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.Parallel;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * The aggregator's catalog and its contacts with leaves, kept in step. Readers take no lock;
 * changes and joins happen one at a time.
 *
 * <p>A change is stored, then sent to the online leaves, and then shown to statements. So no leaf
 * knows of a version that a crash could undo, and no statement names a table too new for a leaf.
 */
public final class Directory {
  private static final System.Logger LOG = System.getLogger(Directory.class.getName());

  private final NodeFolder folder;
  private final HybridClock clock;
  private final long term = UUID.randomUUID().getLeastSignificantBits();
  private final ReentrantLock changing = new ReentrantLock();
  private final Map<UUID, Member> members = new ConcurrentHashMap<>();
  private final Set<UUID> behind = ConcurrentHashMap.newKeySet();
  private final Map<Long, Route> routes = new ConcurrentHashMap<>();
  private volatile Catalog catalog;

  public Directory(NodeFolder folder, HybridClock clock) {
    this.folder = folder;
    this.clock = clock;
    this.catalog = folder.loadOrFoundCatalog();
  }

  public Catalog catalog() {
    return catalog;
  }

  public Optional<Member> online(UUID leaf) {
    return Optional.ofNullable(members.get(leaf)).filter(member -> member.leaf().isReachable());
  }

  public List<Member> online() {
    return catalog.leaves().stream().flatMap(leaf -> online(leaf.id()).stream()).toList();
  }

  /** The leaves of a table's database, or error 1429 for one that is offline. */
  public Route routeTo(TableSchema table) {
    return routeTo(catalog.databaseOf(table));
  }

  public Route routeTo(Database database) {
    Route route = routes.get(database.id());
    if (route == null || !route.isIntact()) {
      List<Member> byPartition =
          database.primaries().stream()
              .map(id -> online(id).orElseThrow(() -> offline(id, database)))
              .toList();
      route = new Route(database, byPartition, byPartition.stream().distinct().toList());
      routes.put(database.id(), route);
    }
    return route;
  }

  private SqlException offline(UUID id, Database database) {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE,
        "Leaf %s is unavailable: it is offline and holds partitions of database '%s'"
            .formatted(
                catalog.node(id).map(leaf -> leaf.address().toString()).orElse(id.toString()),
                database.name()));
  }

  public List<LeafStatus> status() {
    Catalog current = catalog;
    return current.leaves().stream()
        .map(leaf ->
            new LeafStatus(
                leaf.id(),
                leaf.address(),
                online(leaf.id()).isPresent(),
                leaf.cores(),
                current.partitionsOn(leaf.id()).size()))
        .toList();
  }

  /** Runs work during which only it can change the catalog, and no leaf joins. */
  public <T> T exclusively(Supplier<T> work) {
    changing.lock();
    try {
      return work.get();
    } finally {
      changing.unlock();
    }
  }

  /** Makes a change durable. Leaves that miss it get it later. */
  public void change(CatalogChange change) {
    changing.lock();
    try {
      Catalog next = catalog.after(change, term);
      store(next);
      Parallel.forEach(online(), member -> send(member, next));
      catalog = next;
      routes.clear();
    } finally {
      changing.unlock();
    }
  }

  private void store(Catalog next) {
    try {
      folder.storeCatalog(next);
    } catch (SqlException e) {
      // The failure may have come after the rename, and a refused change must not surface later.
      try {
        folder.storeCatalog(catalog);
      } catch (SqlException again) {
        e.addSuppressed(again);
      }
      throw e;
    }
  }

  /** Sends the catalog again if the leaf failed to apply it. */
  public void catchUp(Member member) {
    if (behind.contains(member.entry().id())) {
      changing.lock();
      try {
        send(member, catalog);
      } finally {
        changing.unlock();
      }
    }
  }

  private void send(Member member, Catalog version) {
    try {
      member.leaf().apply(version);
      behind.remove(member.entry().id());
    } catch (RuntimeException e) {
      if (behind.add(member.entry().id())) {
        LOG.log(
            System.Logger.Level.WARNING,
            "Leaf " + member.entry().address() + " missed a catalog change: " + e.getMessage());
      }
    }
  }

  /** Brings a leaf up to date and online, or refuses it. */
  public Member admit(JoinRequest request, Leaf leaf) {
    return exclusively(() -> {
      NodeEntry entry = request.leaf();
      request.checkAgainst(catalog);
      if (online(entry.id()).isPresent()) {
        throw new SqlException(
            ErrorCode.NODE_UNAVAILABLE,
            "A leaf with the identity " + entry.id() + " is still online");
      }
      if (catalog.node(entry.id()).isEmpty()) {
        replacePredecessor(request);
      }
      if (!catalog.leaves().contains(entry)) {
        change(new CatalogChange.PutNode(entry));
      }
      leaf.apply(catalog);
      clock.observe(leaf.exchangeClocks(clock.next()));
      Member member = new Member(entry, leaf, clock.next());
      members.put(entry.id(), member);
      return member;
    });
  }

  /** A new leaf at the address of an offline one is most likely that leaf with a wiped folder. */
  private void replacePredecessor(JoinRequest request) {
    for (NodeEntry old : catalog.leaves()) {
      if (old.address().equals(request.leaf().address())) {
        if (online(old.id()).isPresent()) {
          throw new SqlException(
              ErrorCode.NODE_UNAVAILABLE, "Another leaf is still online at " + old.address());
        }
        List<String> databases =
            catalog.databases().values().stream()
                .filter(database -> database.primaries().contains(old.id()))
                .map(Database::name)
                .toList();
        if (!databases.isEmpty()) {
          throw request.refusal(
              "its data folder is new or was wiped, but the leaf at this address holds partitions"
                  + " of the databases "
                  + databases
                  + "; restore the folder, drop those databases, or use another node port");
        }
        change(new CatalogChange.RemoveNode(old.id()));
        members.remove(old.id());
      }
    }
  }
}
