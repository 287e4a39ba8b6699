// A run at a glance: its totals, where its time went, and why.

import { Badge, Stat } from "../shared/components.js";
import {
  formatBytes,
  formatCompact,
  formatCount,
  formatMillis,
  formatPercent,
  plural,
} from "../shared/format.js";
import { html, useState } from "../shared/preact.js";
import { findingsOf } from "./findings.js";
import { segmentsOf, titleOf, total } from "./plan.js";

/**
 * @typedef {import("./plan.js").Operator} Operator
 * @typedef {{ tree: import("./plan.js").Tree, onSelect: (operator: Operator) => void }} Props
 */

const LISTED = 3;

/** @param {Props} props */
export function Summary({ tree, onSelect }) {
  const { operators, workMillis } = tree;
  const { facts } = operators[0];
  const { skipped, fromMetadata, all } = segmentsOf(operators);
  const spilled = total(operators, "spilled_bytes");
  const memory = operators.reduce((most, each) => Math.max(most, each.facts.memory_bytes ?? 0), 0);
  return html`<div class="profile-summary">
    <div class="card profile-totals">
      <${Stat}
        label="Total time"
        value=${formatMillis(facts.elapsed_ms)}
        hint=${`${formatMillis(workMillis)} of work`}
      />
      <${Stat}
        label="Rows read"
        value=${formatCompact(total(operators, "rows_read"))}
        hint=${`${formatCompact(facts.rows)} returned`}
      />
      <${Stat}
        label="Segments unread"
        value=${all > 0 ? formatPercent((skipped + fromMetadata) / all) : "–"}
        hint=${all > 0 ? `${formatCount(skipped + fromMetadata)} of ${formatCount(all)}` : "no segments"}
      />
      <${Stat}
        label="Largest memory"
        value=${formatBytes(memory)}
        tone=${spilled > 0 ? "warn" : undefined}
        hint=${spilled > 0 ? `${formatBytes(spilled)} spilled` : "nothing spilled"}
      />
    </div>
    <${Costliest} tree=${tree} onSelect=${onSelect} />
    <${Findings} tree=${tree} onSelect=${onSelect} />
  </div>`;
}

/** @param {Operator[]} operators */
export function byCost(operators) {
  return [...operators].sort((a, b) => b.share - a.share);
}

/** @param {Props} props */
function Costliest({ tree, onSelect }) {
  return html`<section class="card profile-list">
    <h2>Where the time went</h2>
    ${byCost(tree.operators)
      .slice(0, LISTED)
      .map(
        (operator) =>
          html`<button
            type="button"
            class="profile-cost"
            style=${{ "--share": `${100 * operator.share}%` }}
            onClick=${() => onSelect(operator)}
          >
            <span>${titleOf(operator)}</span>
            <span class="muted profile-end">${formatMillis(operator.facts.time_ms)}</span>
            <b>${formatPercent(operator.share)}</b>
          </button>`,
      )}
  </section>`;
}

/** @param {Props} props */
function Findings({ tree, onSelect }) {
  const [whole, setWhole] = useState(false);
  const findings = findingsOf(tree.operators);
  return html`<section class="card profile-list">
    <header>
      <h2>What stands out</h2>
      ${
        findings.length > LISTED &&
        html`<button
          type="button"
          class="profile-more"
          aria-expanded=${whole}
          onClick=${() => setWhole(!whole)}
        >
          ${whole ? "Fewer" : `All ${plural(findings.length, "finding")}`}
        </button>`
      }
    </header>
    ${findings.slice(0, whole ? undefined : LISTED).map(
      ({ operator, tone, title, text }) =>
        html`<button type="button" title=${text} onClick=${() => onSelect(operator)}>
          <${Badge} tone=${tone}>${title}<//>
          <span class="muted">${titleOf(operator).replace(/^\w+ /, "")}</span>
        </button>`,
    )}
    ${findings.length === 0 && html`<p class="muted">Nothing spilled, and no estimate or partition was far out.</p>`}
  </section>`;
}
