// One operator in the diagram.

import { Badge } from "../shared/components.js";
import { formatBytes, formatCompact, formatMillis, formatPercent } from "../shared/format.js";
import { html } from "../shared/preact.js";
import { isSkewed, misestimate } from "./findings.js";
import { readKernel } from "./glossary.js";
import { BOX_WIDTH } from "./layout.js";
import { rowsOf, segmentsOf } from "./plan.js";

/** @typedef {import("./plan.js").Operator} Operator */

/** These follow profile.css. */
const FRAME_HEIGHT = 14;
const LINE_HEIGHT = 19;
const TAGS_IN_A_LINE = 2;

/** @param {Operator} operator */
export function boxHeight(operator) {
  const optional = [subtitleOf(operator), kernelsOf(operator)].filter(Boolean).length;
  return FRAME_HEIGHT + LINE_HEIGHT * (2 + optional + tagLinesOf(operator).length);
}

/**
 * How strongly to shade it, from 0 to 1. The root keeps small shares apart.
 * @param {Operator} operator
 */
function heatOf({ share }) {
  return share < 0.01 ? 0 : Math.sqrt(share);
}

/**
 * @param {{ operator: Operator, place: import("./layout.js").Place, selected: boolean,
 *   onSelect: (operator: Operator) => void }} props
 */
export function Box({ operator, place, selected, onSelect }) {
  const { name, facts, share } = operator;
  const ran = facts.rows !== undefined;
  const rows = rowsOf(operator);
  const subtitle = subtitleOf(operator);
  const kernels = kernelsOf(operator);
  const estimate = `est. ${formatCompact(facts.est_rows)}`;
  return html`<button
    type="button"
    class="profile-box"
    data-operator=${name}
    aria-pressed=${selected}
    tabindex=${selected ? 0 : -1}
    onClick=${() => onSelect(operator)}
    style=${{
      left: `${place.x - BOX_WIDTH / 2}px`,
      top: `${place.y}px`,
      width: `${BOX_WIDTH}px`,
      height: `${place.height}px`,
      "--heat": String(heatOf(operator)),
    }}
  >
    <span
      ><strong>${name}</strong
      >${ran && html`<b class="profile-end">${formatPercent(share)}</b>`}</span
    >
    ${subtitle && html`<span><code title=${subtitle}>${subtitle}</code></span>`}
    <span>
      ${ran ? "" : "about "}${formatCompact(rows)} ${rows === 1 ? "row" : "rows"}
      ${
        ran &&
        facts.est_rows !== undefined &&
        (misestimate(operator)
          ? html`<${Badge} tone="warn" title="The estimate is far off">${estimate} ⚠<//>`
          : html`<small>${estimate}</small>`)
      }
      ${ran && html`<span class="profile-end">${formatMillis(facts.time_ms)}</span>`}
    </span>
    ${kernels && html`<span><small title=${kernels}>${kernels}</small></span>`}
    ${tagLinesOf(operator).map(
      (tags) =>
        html`<span
          >${tags.map(({ tone, text }) => html`<${Badge} tone=${tone}>${text}<//>`)}</span
        >`,
    )}
  </button>`;
}

/** @param {Operator} operator */
function subtitleOf({ facts }) {
  // In the one line that there is, conditions and keys say more than the list of columns.
  const detail = facts.detail?.replace(/ columns=\[[^\]]*\]/, "");
  return detail || (facts.condition ?? []).join(", ");
}

/** @param {Operator} operator */
function kernelsOf({ facts }) {
  return [...new Set(facts.kernels?.map((label) => readKernel(label).name))].join(" · ");
}

/** @param {Operator} operator */
function tagLinesOf(operator) {
  const { facts } = operator;
  const { skipped, all } = segmentsOf([operator]);
  /** @type {{ tone: import("../shared/components.js").Tone, text: string }[]} */
  const tags = [];
  for (const way of facts.join_strategy ?? [])
    tags.push({ tone: way === "join index" ? "good" : "info", text: way });
  if (all > 0) {
    tags.push({
      tone: skipped > 0 ? "good" : "neutral",
      text: `${formatCompact(skipped)}/${formatCompact(all)} seg. skipped`,
    });
  }
  if (facts.skew)
    tags.push({
      tone: isSkewed(operator) ? "warn" : "neutral",
      text: `skew ${facts.skew.toFixed(1)}×`,
    });
  if (facts.memory_bytes)
    tags.push({ tone: "neutral", text: `memory ${formatBytes(facts.memory_bytes)}` });
  if (facts.spilled_bytes)
    tags.push({ tone: "warn", text: `spilled ${formatBytes(facts.spilled_bytes)}` });
  if (facts.index) tags.push({ tone: "good", text: `index ${facts.index.join(", ")}` });
  return Array.from({ length: Math.ceil(tags.length / TAGS_IN_A_LINE) }, (_, line) =>
    tags.slice(line * TAGS_IN_A_LINE, (line + 1) * TAGS_IN_A_LINE),
  );
}
