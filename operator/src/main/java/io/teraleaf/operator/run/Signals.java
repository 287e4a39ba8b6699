package io.teraleaf.operator.run;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import java.util.Set;
import java.util.function.Consumer;

/** Has a resource reconciled when a task ends, and tells of deletions, which need no finalizer. */
final class Signals<R extends HasMetadata> extends AbstractEventSource<Void, R>
    implements ResourceEventAware<R> {
  private final Consumer<R> onDelete;

  Signals(Consumer<R> onDelete) {
    super(Void.class, "signals");
    this.onDelete = onDelete;
  }

  void wake(R resource) {
    getEventHandler().handleEvent(new Event(ResourceID.fromResource(resource)));
  }

  @Override
  public void onResourceDeleted(R resource) {
    onDelete.accept(resource);
  }

  @Override
  public Set<Void> getSecondaryResources(R primary) {
    return Set.of();
  }
}
