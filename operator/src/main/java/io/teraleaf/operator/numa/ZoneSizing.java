package io.teraleaf.operator.numa;

import io.fabric8.kubernetes.api.model.Quantity;
import io.teraleaf.crds.cluster.PlacementStatus.ZoneSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Chooses the one size of all leaves that each fill a zone. */
final class ZoneSizing {
  private static final Comparator<Host> LARGEST_FIRST =
      Comparator.comparing(
              Host::wholeZone,
              Comparator.comparingInt(Size::cpus).thenComparingLong(Size::memoryBytes))
          .reversed();

  private ZoneSizing() {}

  /** A size is kept once chosen, as a new one restarts every leaf. */
  static Optional<ZoneSize> of(Scene scene) {
    if (!scene.spec().placement().wholeZone()) {
      return Optional.empty();
    }
    String selection = Selection.of(scene.spec()).hash();
    return Optional.ofNullable(scene.status().zoneSize())
        .filter(kept -> kept.selection().equals(selection))
        .or(() -> choose(scene).map(size -> new ZoneSize(size.cpus(), size.memory(), selection)));
  }

  static Size toSize(ZoneSize size) {
    return new Size(size.cpus(), new Quantity(size.memory()).getNumericalAmount().longValue());
  }

  /** The smallest zone of the largest nodes that hold all leaves and keep the copies apart. */
  private static Optional<Size> choose(Scene scene) {
    Selection selection = Selection.of(scene.spec());
    List<Host> usable =
        scene.selectedHosts().stream()
            .filter(host -> selection.obstacle(host).or(host::lackForPinning).isEmpty())
            .filter(host -> host.wholeZone().memoryBytes() > 0)
            .sorted(LARGEST_FIRST)
            .toList();
    List<Size> sizes = new ArrayList<>();
    int zones = 0;
    for (Host host : usable) {
      if (zones >= scene.spec().count() && sizes.size() >= scene.copies()) {
        break;
      }
      sizes.add(host.wholeZone());
      zones += host.leafZones();
    }
    return sizes.stream().reduce(Size::least);
  }
}
