// A bar for each partition or leaf that an operator worked on.

import { Bar, Segments } from "../shared/components.js";
import { formatCompact, formatCount, formatMillis } from "../shared/format.js";
import { html, useState } from "../shared/preact.js";

/** @typedef {"rows_read" | "rows" | "time_ms"} Measure */

/** @type {[Measure, string][]} */
const MEASURES = [
  ["rows_read", "Read"],
  ["rows", "Rows"],
  ["time_ms", "Time"],
];

/** @param {{ facts: import("./plan.js").Facts }} props */
export function Partitions({ facts: { by_partition: listed = [], partitions = 0 } }) {
  const [measure, setMeasure] = useState(/** @type {Measure} */ ("rows_read"));
  const bars = listed.map((work) => ({
    name: String(work.partition),
    title: `Partition ${work.partition} on ${work.leaf}`,
    value: work[measure],
  }));
  return html`<section>
    <header>
      <h3>Partitions</h3>
      <${Segments}
        label="Measure of partitions"
        options=${MEASURES}
        value=${measure}
        onChange=${setMeasure}
      />
    </header>
    <${Bars} bars=${bars} measure=${measure} />
    ${measure === "time_ms" && html`<p class="muted">With the operators that the scan's threads fed.</p>`}
    ${
      partitions > listed.length &&
      html`<p class="muted">
        The ${listed.length} of ${formatCount(partitions)} in which the most rows were read.
      </p>`
    }
  </section>`;
}

/** @param {{ leaves: import("./plan.js").LeafWork[] }} props */
export function Leaves({ leaves }) {
  const [measure, setMeasure] = useState(/** @type {"rows" | "time_ms"} */ ("rows"));
  const bars = leaves.map((work) => ({
    name: work.leaf,
    title: `Leaf ${work.leaf}`,
    value: work[measure],
  }));
  return html`<section>
    <header>
      <h3>Leaves</h3>
      <${Segments}
        label="Measure of leaves"
        options=${MEASURES.slice(1)}
        value=${measure}
        onChange=${setMeasure}
      />
    </header>
    <${Bars} bars=${bars} measure=${measure} />
  </section>`;
}

/** @param {{ bars: { name: string, title: string, value: number }[], measure: Measure }} props */
function Bars({ bars, measure }) {
  const most = Math.max(...bars.map(({ value }) => value));
  const [brief, exact] =
    measure === "time_ms" ? [formatMillis, formatMillis] : [formatCompact, formatCount];
  return html`<div class="profile-bars">
    ${bars.map(
      ({ name, title, value }) =>
        html`<span class="muted" title=${title}>${name}</span>
          <${Bar} parts=${[{ value }]} total=${most} label=${`${title}: ${exact(value)}`} />
          <span>${brief(value)}</span>`,
    )}
  </div>`;
}
