package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.threads.Worker;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An aggregator's place in the consensus group, with a {@link Leader} for each term that it wins.
 */
public final class Candidate implements AutoCloseable {
  private final Post post;
  private final Worker worker;
  private final Consensus consensus;
  private volatile Runnable onChange = () -> {};
  private volatile @Nullable Leader leader;

  /** See {@link Consensus.Factory#open}. */
  public Candidate(Post post, Consensus.Factory factory, NodeFolder folder, boolean founding) {
    this.post = post;
    worker = new Worker("leader-terms", post.timing().interval());
    consensus = factory.open(folder, post.peers(), founding, worker::wake);
  }

  /** The only voter of a group leads on return. */
  void start(Runnable onNewLeader) {
    onChange = onNewLeader;
    follow();
    worker.start(this::follow);
  }

  private boolean follow() {
    Leader last = leader;
    if (last != null && last.isOver()) {
      last.close();
      leader = null;
      onChange.run();
    }
    if (leader == null) {
      consensus.term().ifPresent(this::lead);
    }
    return true;
  }

  private void lead(Consensus.Term term) {
    Leader elected = new Leader(post, term);
    elected.start();
    leader = elected;
    onChange.run();
  }

  @Nullable Leader leader() {
    Leader current = leader;
    return current == null || current.isOver() ? null : current;
  }

  Optional<UUID> hint() {
    return consensus.leader();
  }

  /** Whether this node leads, and no other has a vote. */
  public boolean isSoleVoter() {
    return consensus.term().filter(term -> term.voters().size() == 1).isPresent();
  }

  @Override
  public void close() {
    worker.close();
    Optional<Leader> last = Optional.ofNullable(leader);
    last.ifPresent(Leader::retireIfSoleVoter);
    try {
      consensus.close();
    } finally {
      last.ifPresent(Leader::close);
    }
  }
}
