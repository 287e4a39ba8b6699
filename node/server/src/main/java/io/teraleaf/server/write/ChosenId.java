package io.teraleaf.server.write;

/** The value of {@code insert_id}, for all tries of one statement. */
public final class ChosenId {
  private final long id;
  private volatile boolean taken;

  public ChosenId(long id) {
    this.id = id;
  }

  long take() {
    taken = true;
    return id;
  }

  /** Whether an id was generated, which uses the value up even if the statement fails. */
  public boolean isTaken() {
    return taken;
  }
}
