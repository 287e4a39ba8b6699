// The machines, each with its processes.

import { Badge } from "../shared/components.js";
import { formatCount, formatMillis, plural } from "../shared/format.js";
import { html } from "../shared/preact.js";
import { byName } from "./listings.js";

/**
 * @typedef {import("./listings.js").ClusterNode} ClusterNode
 * @typedef {import("./listings.js").Row} Row
 */

/** @param {{ nodes: ClusterNode[] }} props */
export function Hosts({ nodes }) {
  const hosts = [...Map.groupBy(nodes, ({ common }) => `${common.zone ?? ""} ${hostOf(common)}`)];
  return html`<div class="cluster-hosts">
    ${hosts
      .sort(([a], [b]) => byName(a, b))
      .map(([key, onHost]) => {
        const [{ common }] = onHost;
        return html`<section class="cluster-host" key=${key}>
          <header class="row">
            <h3>${hostOf(common)}</h3>
            ${common.zone && html`<span class="muted">zone ${common.zone}</span>`}
          </header>
          ${onHost.map((node) => html`<${Process} key=${node.common.id} node=${node} />`)}
        </section>`;
      })}
  </div>`;
}

/** @param {Row} node */
function hostOf({ host_name, host }) {
  return host_name ?? host;
}

/** @param {{ node: ClusterNode }} props */
function Process({ node: { address, common, aggregator, leaf } }) {
  const online = common.state === "online";
  const away = Number(common.offline_seconds) * 1000;
  return html`<div
    class="cluster-node"
    data-leaf=${leaf && address}
    data-aggregator=${aggregator && address}
    data-state=${common.state}
  >
    <div class="row">
      <strong>${aggregator ? (leaf ? "Aggregator and leaf" : "Aggregator") : "Leaf"}</strong>
      <span class="mono muted" title="Node ${common.id}">${address}</span>
      <${Badge} tone=${online ? "good" : "bad"}>
        ${common.state}${away > 0 && ` for ${formatMillis(away)}`}
      <//>
    </div>
    <dl class="cluster-facts">
      ${
        common.duty !== "serving" &&
        (online || common.duty !== "handing_over") &&
        fact("Duty", html`<${Badge} tone="warn">${common.duty?.replace("_", " ")}<//>`)
      }
      ${aggregator && fact("Role", roleOf(aggregator))} ${leaf && leafFacts(leaf)}
    </dl>
  </div>`;
}

/**
 * @param {string} name
 * @param {import("../shared/preact.js").Content} value
 */
function fact(name, value) {
  return html`<dt>${name}</dt>
    <dd>${value}</dd>`;
}

/** @param {Row} aggregator */
function roleOf({ leader, voter }) {
  if (leader === "1") return html`<${Badge} tone="accent">leader<//> and voter`;
  return voter === "1" ? "Voter" : "No vote";
}

/** @param {Row} leaf */
function leafFacts(leaf) {
  const followers = Number(leaf.partitions) - Number(leaf.primaries);
  const kernels = leaf.vector_bits === "0" ? "no SIMD" : `${leaf.vector_bits}-bit SIMD`;
  return [
    fact("Copies", [
      `${plural(leaf.primaries, "primary", "primaries")}, ${plural(followers, "follower")} `,
      leaf.out_of_sync !== "0" &&
        html`<${Badge} tone="warn">${formatCount(leaf.out_of_sync)} out of sync<//>`,
    ]),
    leaf.cpu_list !== null &&
      fact("CPUs", `${leaf.cpu_list} (${plural(leaf.physical_cores, "core")})`),
    fact("NUMA", numaOf(leaf)),
    fact("Scans", `${plural(leaf.scan_threads, "thread")}, ${kernels}`),
  ];
}

/** @param {Row} leaf */
function numaOf({ numa_aligned, cpu_nodes, memory_nodes }) {
  if (numa_aligned === null) return html`<span class="muted">Not reported by this system</span>`;
  if (numa_aligned === "1") return `Node ${cpu_nodes} has all its CPUs and memory`;
  return [
    `CPUs in ${cpu_nodes}, memory in ${memory_nodes} `,
    html`<${Badge} tone="warn" title="Its scans may read another socket's memory">not bound<//>`,
  ];
}
