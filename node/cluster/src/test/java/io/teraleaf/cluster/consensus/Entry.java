package io.teraleaf.cluster.consensus;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An entry of a simulated log. It holds the whole state, so a seat keeps only its last one.
 *
 * @param formerVoters not empty while the voters change, when both groups need a majority
 */
record Entry(
    long term,
    long index,
    List<UUID> voters,
    List<UUID> formerVoters,
    SortedMap<String, byte[]> values) {

  static Entry first(List<UUID> voters) {
    return new Entry(0, 0, voters, List.of(), new TreeMap<>());
  }

  boolean isAfter(long otherTerm, long otherIndex) {
    return term != otherTerm ? term > otherTerm : index > otherIndex;
  }

  Entry inTerm(long later) {
    return new Entry(later, index + 1, voters, formerVoters, values);
  }

  Entry withVoters(List<UUID> changed, List<UUID> former) {
    return new Entry(term, index + 1, List.copyOf(changed), former, values);
  }

  Entry with(String name, byte[] value) {
    SortedMap<String, byte[]> changed = new TreeMap<>(values);
    changed.put(name, value.clone());
    return new Entry(term, index + 1, voters, formerVoters, changed);
  }

  List<UUID> members() {
    return Stream.concat(voters.stream(), formerVoters.stream()).distinct().toList();
  }

  boolean isMajority(Set<UUID> nodes) {
    return isMajorityOf(voters, nodes)
        && (formerVoters.isEmpty() || isMajorityOf(formerVoters, nodes));
  }

  private static boolean isMajorityOf(List<UUID> group, Set<UUID> nodes) {
    return 2 * group.stream().filter(nodes::contains).count() > group.size();
  }

  void write(ByteWriter out) {
    out.writeLong(term);
    out.writeLong(index);
    out.writeList(voters, Ids::write);
    out.writeList(formerVoters, Ids::write);
    out.writeCount(values.size());
    values.forEach((name, value) -> {
      out.writeString(name);
      out.writeBytes(value);
    });
  }

  static Entry read(ByteReader in) {
    Entry entry =
        new Entry(
            in.readLong(),
            in.readLong(),
            in.readList(Ids::read),
            in.readList(Ids::read),
            new TreeMap<>());
    for (int left = in.readCount(); left > 0; left--) {
      entry.values.put(in.readString(), in.readBytes());
    }
    return entry;
  }
}
