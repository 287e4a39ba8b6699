package io.teraleaf.execution.profile;

import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * How an operator's work was divided.
 *
 * @param partitions of a scan, in order
 * @param leaves in order; none for an operator of the aggregator
 */
public record WorkShares(List<PartitionWork> partitions, List<LeafWork> leaves) {
  /** The most rows read in one partition over the mean; empty with nothing to compare. */
  public OptionalDouble skew() {
    LongSummaryStatistics read =
        partitions.stream().mapToLong(PartitionWork::rowsRead).summaryStatistics();
    return read.getCount() < 2 || read.getSum() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(read.getMax() / read.getAverage());
  }

  /** The partitions in which the most rows were read, in order. */
  List<PartitionWork> largestPartitions(int most) {
    return partitions.stream()
        .sorted(Comparator.comparingLong(PartitionWork::rowsRead).reversed())
        .limit(most)
        .sorted(Comparator.comparingInt(PartitionWork::partition))
        .toList();
  }

  WorkShares plus(WorkShares other) {
    return new WorkShares(
        merged(
            partitions,
            other.partitions,
            Comparator.comparingInt(PartitionWork::partition).thenComparing(PartitionWork::leaf),
            PartitionWork::plus),
        merged(leaves, other.leaves, Comparator.comparing(LeafWork::leaf), LeafWork::plus));
  }

  private static <T> List<T> merged(
      List<T> some, List<T> others, Comparator<T> order, BinaryOperator<T> sum) {
    Map<T, T> all = new TreeMap<>(order);
    Stream.concat(some.stream(), others.stream()).forEach(each -> all.merge(each, each, sum));
    return List.copyOf(all.values());
  }

  WorkShares allOn(LeafWork leaf) {
    return new WorkShares(
        partitions.stream().map(each -> each.on(leaf.leaf())).toList(), List.of(leaf));
  }

  /** Of an operator that passes these rows on at no cost. */
  WorkShares passedOn() {
    return new WorkShares(
        List.of(), leaves.stream().map(each -> new LeafWork(each.leaf(), each.rows(), 0)).toList());
  }
}
