package io.teraleaf.execution.query;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Which of an exchange's receivers gets the rows whose hash leads to each partition.
 *
 * @param byPartition -1 for a partition whose rows nobody wants
 */
public record Routing(int receivers, int[] byPartition) {
  public static Routing to(List<Leaves.Target> targets) {
    int[] byPartition = new int[targets.getFirst().partitionCount()];
    Arrays.fill(byPartition, -1);
    for (int receiver = 0; receiver < targets.size(); receiver++) {
      for (int partition : targets.get(receiver).partitions()) {
        byPartition[partition] = receiver;
      }
    }
    return new Routing(targets.size(), byPartition);
  }

  /** Each receiver's rows of a batch, which may be none. */
  public List<Batch> deal(Batch batch, long[] hashes) {
    int[][] rows = new int[receivers][];
    int[] counts = new int[receivers];
    Arrays.setAll(rows, _ -> new int[Math.min(hashes.length, 2 * hashes.length / receivers + 1)]);
    for (int row = 0; row < hashes.length; row++) {
      int receiver = byPartition[RowHashes.bucket(hashes[row], byPartition.length)];
      if (receiver >= 0) {
        if (counts[receiver] == rows[receiver].length) {
          rows[receiver] = Arrays.copyOf(rows[receiver], hashes.length);
        }
        rows[receiver][counts[receiver]++] = row;
      }
    }
    List<Batch> shares = new ArrayList<>(receivers);
    for (int receiver = 0; receiver < receivers; receiver++) {
      int count = counts[receiver];
      shares.add(count == batch.size() ? batch : batch.gather(rows[receiver], count));
    }
    return shares;
  }

  public void write(ByteWriter out) {
    out.writeCount(receivers);
    out.writeList(
        Arrays.stream(byPartition).boxed().toList(), (_, receiver) -> out.writeCount(receiver + 1));
  }

  public static Routing read(ByteReader in) {
    return new Routing(
        in.readCount(),
        in.readList(ByteReader::readCount).stream().mapToInt(receiver -> receiver - 1).toArray());
  }
}
