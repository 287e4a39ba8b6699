package io.teraleaf.e2e.kubernetes.local;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.teraleaf.e2e.node.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * Gives each claim a new folder as a local volume, grows it on request, and deletes it with the
 * claim. A size is only a figure: nothing limits the folder.
 */
final class FolderProvisioner implements AutoCloseable {
  private static final String NAME = "e2e.teraleaf.io/folders";
  private static final PatchContext MERGE = PatchContext.of(PatchType.JSON_MERGE);
  private static final Duration INTERVAL = Duration.ofMillis(100);

  private final KubernetesClient client;
  private final Path folder;
  private final SharedIndexInformer<PersistentVolumeClaim> claims;
  private final SharedIndexInformer<PersistentVolume> volumes;
  private final Thread worker;

  FolderProvisioner(KubernetesClient client, Path folder) {
    this.client = client;
    this.folder = folder;
    client
        .resource(
            """
            apiVersion: storage.k8s.io/v1
            kind: StorageClass
            metadata:
              name: folders
              annotations: {storageclass.kubernetes.io/is-default-class: "true"}
            provisioner: %s
            volumeBindingMode: WaitForFirstConsumer
            allowVolumeExpansion: true
            """
                .formatted(NAME))
        .create();
    claims = client.persistentVolumeClaims().inAnyNamespace().inform();
    volumes = client.persistentVolumes().inform();
    worker = Thread.ofPlatform().daemon().start(this::work);
  }

  private void work() {
    try {
      while (true) {
        claims.getStore().list().forEach(claim -> attempt(() -> serve(claim)));
        volumes.getStore().list().forEach(volume -> attempt(() -> reclaim(volume)));
        Thread.sleep(INTERVAL);
      }
    } catch (InterruptedException closed) {
      // That is how it ends.
    }
  }

  private interface Chore {
    void run() throws IOException;
  }

  /** What fails, as when the informers are behind, is tried again in the next round. */
  private static void attempt(Chore chore) {
    try {
      chore.run();
    } catch (IOException | UncheckedIOException | KubernetesClientException e) {
      System.getLogger(NAME).log(System.Logger.Level.DEBUG, "A volume must wait", e);
    }
  }

  private void serve(PersistentVolumeClaim claim) throws IOException {
    Map<String, String> notes = claim.getMetadata().getAnnotations();
    String node = notes.get("volume.kubernetes.io/selected-node");
    if (node == null || !NAME.equals(notes.get("volume.kubernetes.io/storage-provisioner"))) {
      return;
    }
    String name = "pvc-" + claim.getMetadata().getUid();
    Quantity wanted = requireNonNull(claim.getSpec().getResources().getRequests().get("storage"));
    Quantity given = claim.getStatus().getCapacity().get("storage");
    if (given == null && volumes.getStore().getByKey(name) == null) {
      provision(name, claim, wanted, node);
    } else if (given != null && given.compareTo(wanted) < 0) {
      String growth = "{\"%s\": {\"capacity\": {\"storage\": \"%s\"}}}";
      client.persistentVolumes().withName(name).patch(MERGE, growth.formatted("spec", wanted));
      client.resource(claim).subresource("status").patch(MERGE, growth.formatted("status", wanted));
    }
  }

  private void provision(String name, PersistentVolumeClaim claim, Quantity wanted, String node)
      throws IOException {
    client
        .resource(
            """
            apiVersion: v1
            kind: PersistentVolume
            metadata:
              name: %s
              annotations: {pv.kubernetes.io/provisioned-by: %s}
            spec:
              accessModes: %s
              persistentVolumeReclaimPolicy: Delete
              storageClassName: %s
              capacity: {storage: "%s"}
              claimRef: {namespace: "%s", name: "%s", uid: "%s"}
              local: {path: "%s"}
              nodeAffinity:
                required:
                  nodeSelectorTerms:
                    - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: ["%s"]}]
            """
                .formatted(
                    name,
                    NAME,
                    claim.getSpec().getAccessModes(),
                    claim.getSpec().getStorageClassName(),
                    wanted,
                    claim.getMetadata().getNamespace(),
                    claim.getMetadata().getName(),
                    claim.getMetadata().getUid(),
                    Files.createDirectories(folder.resolve(name)),
                    node))
        .create();
  }

  private void reclaim(PersistentVolume volume) throws IOException {
    if (NAME.equals(volume.getMetadata().getAnnotations().get("pv.kubernetes.io/provisioned-by"))
        && "Released".equals(volume.getStatus().getPhase())) {
      Folders.delete(folder.resolve(volume.getMetadata().getName()));
      client.resource(volume).delete();
    }
  }

  @Override
  public void close() {
    worker.interrupt();
    claims.close();
    volumes.close();
  }
}
