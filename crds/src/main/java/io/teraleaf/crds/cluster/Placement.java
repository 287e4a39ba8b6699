package io.teraleaf.crds.cluster;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.ValidationRule;

/** The processors that leaves are to get. */
@ValidationRule(
    value = "!has(self.wholeZone) || !self.wholeZone || self.numaPolicy != 'None'",
    message = "wholeZone needs numaPolicy: Preferred or Required")
public record Placement(
    @JsonPropertyDescription(
            "The nodes to use, by the labels of Node Feature Discovery. Skylake means AVX-512 F and BW, from any maker.")
        @Default("Any")
        CpuClass cpuClass,
    @JsonPropertyDescription(
            "Whether each leaf is pinned within one NUMA zone, with its CPUs rounded up to whole ones. Where that cannot be, Preferred runs it unpinned and Required waits.")
        @Default("None")
        NumaPolicy numaPolicy,
    @JsonPropertyDescription(
            "Gives each leaf the CPUs and memory of a whole NUMA zone, in place of those in resources.")
        @Default("false")
        boolean wholeZone) {
  /** The least vector instructions of a leaf's CPU. */
  public enum CpuClass {
    @JsonProperty("Any")
    ANY,
    @JsonProperty("AVX2")
    AVX2,
    @JsonProperty("Skylake")
    SKYLAKE
  }

  /** How much it matters that a leaf's CPUs and memory are in one zone. */
  public enum NumaPolicy {
    @JsonProperty("None")
    NONE,
    @JsonProperty("Preferred")
    PREFERRED,
    @JsonProperty("Required")
    REQUIRED
  }
}
