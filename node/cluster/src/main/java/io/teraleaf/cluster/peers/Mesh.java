package io.teraleaf.cluster.peers;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Connection;
import io.teraleaf.cluster.transport.Transport;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/**
 * Finds nodes by their identity. A node is dialled at every address that it may have: the one that
 * it last gave itself, the catalog's, and one that another node has named. Whoever answers is
 * noted, so nodes that have swapped addresses are found too. An aggregator that is at none of them
 * is asked for at the addresses of {@code --join}, and of the aggregators in reach.
 */
public final class Mesh implements Peers {
  private static final System.Logger LOG = System.getLogger(Mesh.class.getName());
  private static final long INQUIRY_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final int MAX_REMEMBERED_ADDRESSES = 1024;

  private final Transport transport;
  private final UUID id;
  private final List<Address> join;
  private final AddressBook book;
  private final Introductions introductions;
  private final Attempts<Address> dials = new Attempts<>();
  private final Attempts<Address> joins = new Attempts<>();
  private final Attempts<UUID> questions = new Attempts<>();

  /** Who last answered at each address that {@code --join} has led to. */
  private final Map<Address, Peer> answeredAt = new ConcurrentHashMap<>();

  private final Map<Address, String> loggedFailures = new ConcurrentHashMap<>();
  private volatile long nextInquiryNanos = System.nanoTime();

  /**
   * Knows no other node yet.
   *
   * @param cluster empty until the node has first joined one
   */
  public Mesh(
      Transport transport,
      UUID id,
      long life,
      Role role,
      Optional<UUID> cluster,
      List<Address> join) {
    this.transport = transport;
    this.id = id;
    this.join = List.copyOf(join);
    book = new AddressBook(id, cluster);
    introductions = new Introductions(transport, id, life, role, book, dials::forget);
  }

  /**
   * Accepts other nodes, and gives the bound address with its actual port. Dials fail until then.
   *
   * @param advertise where others should dial instead; port 0 stands for the bound one
   */
  public Address listen(Address bind, Optional<Address> advertise) {
    return introductions.listen(bind, advertise);
  }

  /** Where others reach this node. A wildcard stays one until another node has seen this one. */
  public Address address() {
    return introductions.address();
  }

  @Override
  public void serve(Request request, Service service) {
    introductions.register(request, service);
  }

  @Override
  public Optional<Peer> connected(UUID node) {
    return book.connected(node);
  }

  @Override
  public Peer dial(UUID node) {
    return book.connected(node).orElseGet(() -> dialAnew(node));
  }

  private Peer dialAnew(UUID node) {
    List<Attempts.Attempt> attempts =
        book.addressesOf(node).stream()
            .map(address -> dials.start(address, () -> reach(node, address)))
            .toList();
    dials.await(attempts, () -> book.connected(node).isPresent());
    Optional<Peer> peer = book.connected(node);
    if (peer.isPresent()) {
      return peer.get();
    }
    if (!book.isLeafOnly(node) && System.nanoTime() - nextInquiryNanos >= 0) {
      inquire();
    }
    String unavailable = book.nameOf(node) + " is unavailable: ";
    if (attempts.isEmpty()) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, unavailable + "its address is not known");
    }
    Optional<SqlException> failure = attempts.getFirst().failure();
    throw failure.isPresent()
        ? new SqlException(ErrorCode.NODE_UNAVAILABLE, unavailable + reasonOf(failure.get()))
        : new SqlException(
            ErrorCode.NODE_UNAVAILABLE, unavailable + "it does not answer", new TimeoutException());
  }

  private static String reasonOf(SqlException failure) {
    return failure.getMessage().replaceFirst("^\\S+ \\S+ is unavailable: ", "");
  }

  private void reach(UUID node, Address address) {
    Peer found;
    try {
      found = introductions.call(address);
    } catch (SqlException e) {
      if (isRefusal(e)) {
        logOnce(address, "Cannot connect to " + address + ": " + reasonOf(e));
      }
      throw e;
    }
    loggedFailures.remove(address);
    if (!found.id().equals(node)) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "another node has its address");
    }
  }

  @Override
  public List<UUID> discover() {
    List<Attempts.Attempt> attempts = inquire();
    BooleanSupplier answered = () -> attempts.stream().anyMatch(Attempts.Attempt::hasSucceeded);
    joins.await(attempts, answered);
    Optional<SqlException> refusal =
        attempts.stream()
            .flatMap(attempt -> attempt.failure().stream())
            .filter(Mesh::isRefusal)
            .findFirst();
    if (refusal.isPresent() && !answered.getAsBoolean()) {
      throw new SqlException(refusal.get().code(), refusal.get().getMessage());
    }
    return aggregators();
  }

  /** Starts to ask around for the aggregators, and gives the attempts for {@code --join}. */
  private List<Attempts.Attempt> inquire() {
    nextInquiryNanos = System.nanoTime() + INQUIRY_INTERVAL_NANOS;
    for (UUID aggregator : aggregators()) {
      book.connected(aggregator)
          .ifPresent(
              peer -> questions.start(aggregator, () -> introductions.exchange(peer.connection())));
    }
    return join.stream().map(address -> joins.start(address, () -> joinThrough(address))).toList();
  }

  private void joinThrough(Address given) {
    try {
      List<Address> addresses = transport.resolve(given);
      List<RuntimeException> failures = Parallel.attemptEach(addresses, this::ask);
      if (failures.size() == addresses.size()) {
        throw failures.stream().filter(Mesh::isRefusal).findFirst().orElse(failures.getFirst());
      }
      loggedFailures.remove(given);
    } catch (SqlException e) {
      String message = "Cannot join through " + given + ": " + reasonOf(e);
      logOnce(given, message);
      throw new SqlException(e.code(), message);
    }
  }

  private void ask(Address address) {
    Peer known = answeredAt.get(address);
    if (known != null && known.connection().isOpen()) {
      introductions.exchange(known.connection());
      return;
    }
    UUID found = introductions.call(address).id();
    if (found.equals(id)) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "that is this node itself");
    }
    book.connected(found).ifPresent(peer -> remember(answeredAt, address, peer));
  }

  private static boolean isRefusal(RuntimeException failure) {
    return failure instanceof SqlException e
        && (e.code() == ErrorCode.ACCESS_DENIED || e.code() == ErrorCode.BAD_HANDSHAKE);
  }

  private void logOnce(Address address, String message) {
    if (!message.equals(loggedFailures.get(address))) {
      remember(loggedFailures, address, message);
      LOG.log(System.Logger.Level.WARNING, message);
    }
  }

  private static <V> void remember(Map<Address, V> memory, Address address, V value) {
    if (memory.size() >= MAX_REMEMBERED_ADDRESSES) {
      memory.clear();
    }
    memory.put(address, value);
  }

  @Override
  public void learn(Catalog catalog) {
    book.learn(catalog).forEach(Connection::close);
  }

  @Override
  public List<UUID> aggregators() {
    return book.aggregators();
  }

  @Override
  public Optional<Address> addressOf(UUID node) {
    return book.addressesOf(node).stream().findFirst();
  }

  @Override
  public void disconnect(UUID node) {
    book.connectionsWith(node).forEach(Connection::close);
  }
}
