package io.teraleaf.storage.table;

/** A committed run, whose rows all become visible at one timestamp. */
public final class StoredRun extends Piece {
  private final Run run;
  private final long visibleFrom;

  StoredRun(long id, Run run, long visibleFrom) {
    super(id);
    this.run = run;
    this.visibleFrom = visibleFrom;
  }

  public Run run() {
    return run;
  }

  @Override
  long newestCommit() {
    return visibleFrom;
  }

  @Override
  void free() {
    if (isLive()) {
      run.release();
    } else {
      run.discard();
    }
  }
}
