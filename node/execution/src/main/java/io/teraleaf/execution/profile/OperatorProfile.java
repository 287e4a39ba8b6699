package io.teraleaf.execution.profile;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.collect.Lists;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * What an operator did, with its inputs below it.
 *
 * @param rows the rows that it gave
 * @param nanos its own time without that of its inputs, summed over threads and leaves
 * @param peakBytes the most memory that one run of it held on one node
 * @param counters such as the segments scanned and skipped
 * @param labels such as the kernels used
 */
public record OperatorProfile(
    String name,
    String detail,
    long rows,
    long nanos,
    long peakBytes,
    WorkShares shares,
    SortedMap<String, Long> counters,
    SortedMap<String, SortedSet<String>> labels,
    List<OperatorProfile> inputs) {

  /** The sum of two runs of one plan, as on two leaves. A join may have filtered only one scan. */
  public OperatorProfile plus(OperatorProfile other) {
    if (inputs.size() < other.inputs.size()) {
      return other.plus(this);
    }
    if (inputs.size() > other.inputs.size()) {
      return plus(
          new OperatorProfile(
              name,
              detail,
              other.rows,
              0,
              0,
              other.shares.passedOn(),
              new TreeMap<>(),
              new TreeMap<>(),
              List.of(other)));
    }
    OperatorStats sum = new OperatorStats();
    for (OperatorProfile part : List.of(this, other)) {
      sum.add(part.rows, part.nanos);
      part.counters.forEach(sum::count);
      part.labels.forEach((label, values) -> values.forEach(value -> sum.label(label, value)));
    }
    return sum.toProfile(name, detail, List.of())
        .with(
            Math.max(peakBytes, other.peakBytes),
            shares.plus(other.shares),
            IntStream.range(0, inputs.size())
                .mapToObj(i -> inputs.get(i).plus(other.inputs.get(i)))
                .toList());
  }

  /** Says which leaf ran all of this profile. */
  public OperatorProfile onLeaf(String leaf) {
    return with(
        peakBytes,
        shares.allOn(new LeafWork(leaf, rows, nanos)),
        inputs.stream().map(input -> input.onLeaf(leaf)).toList());
  }

  public OperatorProfile withMoreInputs(List<OperatorProfile> more) {
    return with(peakBytes, shares, Lists.concat(inputs, more));
  }

  private OperatorProfile with(long peak, WorkShares newShares, List<OperatorProfile> newInputs) {
    return new OperatorProfile(
        name, detail, rows, nanos, peak, newShares, counters, labels, newInputs);
  }

  /** For one leaf's profile, whose reader knows the leaf. */
  public void write(ByteWriter out) {
    out.writeString(name);
    out.writeString(detail);
    out.writeLong(rows);
    out.writeLong(nanos);
    out.writeList(
        counters.entrySet(),
        (_, counter) -> {
          out.writeString(counter.getKey());
          out.writeLong(counter.getValue());
        });
    out.writeList(
        labels.entrySet(),
        (_, label) -> {
          out.writeString(label.getKey());
          out.writeList(label.getValue(), ByteWriter::writeString);
        });
    out.writeLong(peakBytes);
    out.writeList(shares.partitions(), (_, partition) -> partition.write(out));
    out.writeList(inputs, (_, input) -> input.write(out));
  }

  public static OperatorProfile read(ByteReader in) {
    String name = in.readString();
    String detail = in.readString();
    OperatorStats stats = new OperatorStats();
    stats.add(in.readLong(), in.readLong());
    for (int left = in.readCount(); left > 0; left--) {
      stats.count(in.readString(), in.readLong());
    }
    for (int left = in.readCount(); left > 0; left--) {
      String label = in.readString();
      in.readList(ByteReader::readString).forEach(value -> stats.label(label, value));
    }
    return stats
        .toProfile(name, detail, List.of())
        .with(
            in.readLong(),
            new WorkShares(in.readList(PartitionWork::read), List.of()),
            in.readList(OperatorProfile::read));
  }
}
